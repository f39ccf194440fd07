//! What every page knows of its reader and of what they typed.

use std::{collections::HashMap, sync::Arc};

use askama::Template;
use axum::{
    http::StatusCode,
    response::{Html, IntoResponse, Redirect, Response},
};
use kernel_http::{
    problem::{Problem, Result},
    tokens::Caller,
};
use kernel_sheets::{Cell, Lang, Worded, Words};
use kernel_values::Kopecks;
use uuid::Uuid;

use crate::{
    Draft, Menu, Site,
    cookies::{self, Cookies},
    guids,
    input::Input,
    short, unbroken, with,
};

#[derive(Clone)]
pub struct PageRequest {
    pub site: Arc<Site>,
    pub lang: Lang,
    pub caller: Option<Caller>,
    pub(crate) cookies: Cookies,
    /// The path and query that were asked for.
    pub here: String,
    /// The same, or for a form the page that it was sent from.
    pub page: String,
    pub input: Input,
    pub draft: Option<Uuid>,
    /// The address names a draft that is no longer kept.
    pub has_lapsed: bool,
    pub notice: Option<Notice>,
    /// What the ids on the page are called.
    pub names: HashMap<Uuid, String>,
}

/// What came of a form.
#[derive(Clone)]
pub struct Notice {
    pub status: StatusCode,
    pub words: Worded,
}

pub(crate) fn lapsed() -> Problem {
    Problem::new(StatusCode::GONE, "the form has lapsed, and nothing was done; fill it in again")
}

impl PageRequest {
    pub(crate) fn new(site: Arc<Site>, lang: Lang, here: &str, cookies: Cookies) -> Self {
        let (caller, input, draft, has_lapsed, notice, names) = Default::default();
        let (here, page) = (here.into(), here.into());
        Self { site, lang, caller, cookies, here, page, input, draft, has_lapsed, notice, names }
    }

    pub fn user(&self) -> &str {
        self.caller.as_ref().map_or("", |caller| &caller.subject)
    }

    pub fn may(&self, permission: impl AsRef<str>) -> bool {
        self.caller.as_ref().is_some_and(|caller| caller.may(permission))
    }

    pub fn has_token(&self, token: &str) -> bool {
        self.cookies.get(cookies::TOKEN).is_some_and(|own| own == token)
    }

    pub fn signed_in(&self) -> Result<&Caller> {
        self.caller.as_ref().ok_or_else(|| Problem::unauthorized("the token has expired"))
    }

    /// A confirmation is only ever of a form that this person has sent, never of an address that they were given.
    pub fn require_draft(&self) -> Result<Uuid> {
        self.draft.ok_or_else(lapsed)
    }

    pub fn menu(&self) -> Menu {
        if self.caller.is_some() { (self.site.menu)(self) } else { Menu::default() }
    }

    pub fn status(&self) -> StatusCode {
        self.notice.as_ref().map_or(StatusCode::OK, |notice| notice.status)
    }

    pub fn path(&self) -> &str {
        self.here.split('?').next().unwrap_or_default()
    }

    pub fn here_with(&self, name: &str, value: impl ToString) -> String {
        with(&self.here, name, value)
    }

    pub fn value(&self, name: &str) -> &str {
        self.input.get(name).unwrap_or_default()
    }

    /// What was typed into the form of this name, or else the default.
    pub fn typed(&self, form: &str, name: &str, default: impl ToString) -> String {
        let typed = self.input.fields.get(name).filter(|_| self.value("form") == form);
        typed.cloned().unwrap_or(default.to_string())
    }

    pub fn is_ticked(&self, form: &str, name: &str, default: bool) -> bool {
        if self.draft.is_some() && self.value("form") == form { self.input.has(name) } else { default }
    }

    /// The page is to show the result of a form, and not only the form.
    pub fn is_submitted(&self) -> bool {
        self.draft.is_some() && self.notice.is_none()
    }
}

/// Wording.
impl PageRequest {
    pub fn t(&self, english: &'static str, russian: &'static str) -> &'static str {
        self.lang.say(Words(english, russian))
    }

    pub fn show<T: Clone + Into<Cell>>(&self, value: &T) -> String {
        value.clone().into().shown(self.lang)
    }

    pub fn money(&self, amount: &Kopecks) -> String {
        unbroken(&format!("{} ₽", self.show(amount)))
    }

    /// Its name or number, or else its start.
    pub fn id(&self, id: &Uuid) -> String {
        self.names.get(id).cloned().unwrap_or(short(*id))
    }

    pub fn person(&self, actor: &str) -> String {
        actor.parse().map_or(actor.into(), |id| self.id(&id))
    }

    /// A text of the program's own, with names in place of its ids and terms.
    pub fn plain(&self, text: &str) -> String {
        let mut plain = (self.site.in_plain_terms)(text, self.lang);
        let mut end = plain.len();
        for (place, id) in guids(&plain).collect::<Vec<_>>().into_iter().rev() {
            if place.end <= end {
                // A number that follows its id in brackets would stand twice.
                let (name, after) = (self.id(&id), &plain[place.end..]);
                let repeated = Some(format!(" ({name})")).filter(|it| after.starts_with(it)).map_or(0, |it| it.len());
                end = place.start;
                plain.replace_range(place.start..place.end + repeated, &name);
            }
        }
        unbroken(&plain)
    }

    pub fn say(&self, words: &Worded) -> String {
        self.plain(words.say(self.lang))
    }

    /// One of the program's messages.
    pub fn message(&self, message: impl ToString) -> String {
        self.say(&(self.site.sentence)(&message.to_string()))
    }

    pub fn notice_of(&self, problem: &Problem) -> Notice {
        let status = StatusCode::from_u16(problem.status).unwrap_or(StatusCode::BAD_REQUEST);
        Notice { status, words: (self.site.sentence)(&problem.detail) }
    }
}

/// Answers.
impl PageRequest {
    pub fn render(&self, page: impl Template) -> Response {
        page.render().map_or_else(
            |cause| self.fail(Problem::internal(cause)),
            |html| (self.status(), Html(html)).into_response(),
        )
    }

    /// The gate shows it as a page, or above the form that was sent.
    pub fn fail(&self, problem: Problem) -> Response {
        problem.response(self.site.service)
    }

    pub fn go_on(&self, address: &str, draft: Draft) -> Response {
        let id = self.site.drafts.keep(self.user(), draft);
        Redirect::to(&with(self.site.own_page(address), "draft", id)).into_response()
    }

    /// Goes to a page that says what was done.
    pub fn tell(&self, address: &str, english: impl Into<String>, russian: impl Into<String>) -> Response {
        let notice = Notice { status: StatusCode::OK, words: Worded::new(english, russian) };
        self.go_on(address, Draft { notice: Some(notice), ..Draft::default() })
    }

    /// The same, for something that was not done.
    pub fn regret(&self, address: &str, english: impl Into<String>, russian: impl Into<String>) -> Response {
        let notice = Notice { status: StatusCode::CONFLICT, words: Worded::new(english, russian) };
        self.go_on(address, Draft { notice: Some(notice), ..Draft::default() })
    }
}
