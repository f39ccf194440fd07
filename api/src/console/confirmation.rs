//! The page that says what a form would do, and asks whether to do it.

use askama::Template;
use axum::response::Response;

use super::{
    request::{ConsoleRequest, render},
    table::{Table, Tables},
};
use crate::error::Result;
use kernel_pages::with;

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
    f: ConsoleRequest,
    it: Confirmation,
    /// Where the form is.
    form: String,
}

impl Confirmation {
    pub async fn show(self, mut f: ConsoleRequest) -> Result<Response> {
        f.learn(self.tables.ids()).await?;
        let form = f.site.own_page(f.value("back"));
        let form = self.button.and(f.draft).map_or(form.into(), |draft| with(form, "draft", draft));
        Ok(render(f.status(), Page { f, it: self, form }))
    }
}
