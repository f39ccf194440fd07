//! The page that says what a form would do, and asks whether to do it.

use askama::Template;
use axum::{http::StatusCode, response::Response};
use kernel_http::problem::Problem;

use super::{
    frame::{Frame, own_page, render, with},
    table::{Table, Tables},
};
use crate::error::Result;

#[derive(Default)]
pub struct Confirmation {
    pub title: &'static str,
    pub lines: Vec<String>,
    pub warnings: Vec<String>,
    pub tables: Tables,
    /// `None` if there is nothing left to do.
    pub button: Option<&'static str>,
}

#[derive(Template)]
#[template(path = "confirmation.html")]
struct Page {
    f: Frame,
    it: Confirmation,
    /// Where the form is.
    form: String,
}

impl Frame {
    /// A confirmation is only ever of a form that this person has sent, never of an address that they were given.
    pub fn require_draft(&self) -> Result<()> {
        let lapsed = || Problem::new(StatusCode::GONE, "the form has lapsed, and nothing was done; fill it in again");
        Ok(self.draft.map(drop).ok_or_else(lapsed)?)
    }
}

impl Confirmation {
    pub async fn show(self, mut f: Frame) -> Result<Response> {
        f.learn(self.tables.ids()).await?;
        let form = own_page(f.value("back"));
        let form = self.button.and(f.draft).map_or(form.into(), |draft| with(form, "draft", draft));
        Ok(render(f.status(), Page { f, it: self, form }))
    }
}
