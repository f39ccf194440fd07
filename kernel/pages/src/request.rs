//! What every page knows of its reader and of what they typed.

use std::{collections::HashMap, sync::Arc};

use askama::Template;
use axum::{
    extract::FromRequestParts,
    http::{StatusCode, request::Parts},
    response::{Html, IntoResponse, Redirect, Response},
};
use kernel_http::{
    problem::{Problem, Result},
    tokens::Caller,
};
use kernel_values::{Audience, Cell, Door, Lang, Phrase, phrase, text::IS_EMPTY, words};
use uuid::Uuid;

use crate::{
    Value,
    address::with,
    cookies::Cookies,
    drafts::{Draft, Notice},
    input::Input,
    sessions::Session,
    site::{Menu, Site},
};

#[derive(Clone)]
pub struct PageRequest {
    pub site: Arc<Site>,
    pub lang: Lang,
    pub caller: Option<Caller>,
    pub(crate) cookies: Cookies,
    /// Also one whose tokens have expired.
    pub(crate) session: Option<Session>,
    /// The path and query that were asked for.
    pub here: String,
    /// The same, or for a form the page that it was sent from.
    pub page: String,
    pub input: Input,
    /// The id that the address gives its form, so that Back leads to the same form and not to a second one.
    pub once: Option<Uuid>,
    pub draft: Option<Uuid>,
    /// The address of what the draft has done, if it has been carried out.
    pub(crate) outcome: Option<String>,
    pub notice: Option<Notice>,
    /// Links to what the notice names.
    pub mentions: Vec<Value>,
    /// What the ids on the page are called.
    pub names: HashMap<Uuid, String>,
}

/// Where a response leads, with the draft that must first be kept.
#[derive(Clone)]
struct Onward(String, Draft);

impl<S: Sync> FromRequestParts<S> for PageRequest {
    type Rejection = StatusCode;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, StatusCode> {
        parts.extensions.get().cloned().ok_or(StatusCode::INTERNAL_SERVER_ERROR)
    }
}

impl From<Problem> for Notice {
    fn from(Problem { status, detail, .. }: Problem) -> Self {
        Self { status: StatusCode::from_u16(status).unwrap_or(StatusCode::BAD_REQUEST), words: detail }
    }
}

impl PageRequest {
    pub(crate) fn new(site: Arc<Site>, lang: Lang, here: &str, cookies: Cookies) -> Self {
        let (caller, input, once, draft, outcome, notice, mentions, names) = Default::default();
        Self {
            site,
            lang,
            caller,
            cookies,
            session: None,
            here: here.into(),
            page: here.into(),
            input,
            once,
            draft,
            outcome,
            notice,
            mentions,
            names,
        }
    }

    pub fn no_such_page() -> Problem {
        Problem::not_found(words!("there-is-no-such-page"))
    }

    pub fn user(&self) -> &str {
        self.caller.as_ref().map_or("", |caller| &caller.subject)
    }

    pub fn has_token(&self, token: &str) -> bool {
        self.session.as_ref().is_some_and(|session| session.granted.access_token == token)
    }

    pub fn signed_in(&self) -> Result<&Caller> {
        self.caller.as_ref().ok_or_else(|| Problem::unauthorized(words!("token-has-expired")))
    }

    pub fn menu(&self) -> Menu {
        self.caller.as_ref().map(|caller| (self.site.menu)(caller, self.path(), &self.input)).unwrap_or_default()
    }

    pub fn status(&self) -> StatusCode {
        self.notice.as_ref().map_or(StatusCode::OK, |notice| notice.status)
    }

    /// The address names a draft that is no longer kept.
    pub(crate) fn has_lapsed(&self) -> bool {
        self.draft.is_none() && self.input.has("draft")
    }

    pub fn path(&self) -> &str {
        self.here.split('?').next().unwrap_or_default()
    }

    pub fn here_with(&self, name: &str, value: impl ToString) -> String {
        with(&self.here, name, value)
    }

    /// This page, without what has been typed or said.
    pub fn afresh(&self) -> String {
        self.here_with("draft", "")
    }

    /// The page of the form that was sent.
    pub fn form_page(&self) -> &str {
        self.site.own_page(self.value("back"))
    }

    pub fn value(&self, name: &str) -> &str {
        self.input.get(name).unwrap_or_default()
    }

    /// A fault names the field by its label.
    pub fn optional<T>(&self, name: &str, read: impl Fn(&str) -> Result<T, Phrase>) -> Result<Option<T>, Phrase> {
        self.input.get(name).map(read).transpose().map_err(|fault| self.of_field(name, fault))
    }

    pub fn needed<T>(&self, name: &str, read: impl Fn(&str) -> Result<T, Phrase>) -> Result<T, Phrase> {
        self.optional(name, read)?.ok_or_else(|| self.of_field(name, IS_EMPTY.into()))
    }

    fn of_field(&self, name: &str, fault: Phrase) -> Phrase {
        phrase!("field-fault", label = self.label(name), fault)
    }

    /// The fields of a form's rows differ only in a number after their names, or an id and a dot before them.
    pub(crate) fn label(&self, name: &str) -> Cell {
        let is_known = self.site.labels.name(name, Lang::En).is_some();
        let bare = name.rsplit('.').next().unwrap_or(name).trim_end_matches(|it: char| it.is_ascii_digit());
        self.site.labels.term(if is_known { name } else { bare })
    }

    pub fn show(&self, value: impl Into<Cell>) -> String {
        value
            .into()
            .shown(Audience { lang: self.lang, door: Door::Page, names: Some(&self.names) })
            .replace(" ₽", "\u{a0}₽")
    }

    /// With a capital and a full stop.
    pub(crate) fn sentence(&self, value: impl Into<Cell>) -> String {
        let text = self.show(value);
        let mut characters = text.chars();
        let stop = (!text.ends_with(['.', '?', ':'])).then_some('.');
        characters.next().into_iter().flat_map(char::to_uppercase).chain(characters).chain(stop).collect()
    }
}

/// Answers.
impl PageRequest {
    pub(crate) fn render(&self, page: impl Template) -> Response {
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
        axum::Extension(Onward(self.site.own_page(address).into(), draft)).into_response()
    }

    /// Shows this address, with what has been typed.
    pub fn keep(&self) -> Response {
        self.go_on(&self.here, Draft { input: self.input.clone(), notice: None })
    }

    /// Goes to a page that says what was done.
    pub fn tell(&self, address: &str, said: impl Into<Phrase>) -> Response {
        self.notify(address, Notice { status: StatusCode::OK, words: said.into() })
    }

    /// The same, for something that was not done.
    pub fn regret(&self, address: &str, said: impl Into<Phrase>) -> Response {
        self.notify(address, Notice { status: StatusCode::CONFLICT, words: said.into() })
    }

    fn notify(&self, address: &str, notice: Notice) -> Response {
        self.go_on(address, Draft { notice: Some(notice), ..Draft::default() })
    }

    /// Keeps the response's draft, if it has one, and leads on to it. Also gives that address if it tells of a success.
    pub(crate) async fn follow(&self, mut response: Response) -> Result<(Response, Option<String>), Notice> {
        let Some(Onward(address, draft)) = response.extensions_mut().remove() else { return Ok((response, None)) };
        let notice = draft.notice.clone();
        let is_done = notice.as_ref().is_some_and(|notice| notice.status.is_success());
        // What was done must be told, also if the store has failed since.
        let id = self.site.drafts.keep(self.user(), draft).await.map_err(|problem| notice.unwrap_or(problem.into()))?;
        let address = with(&address, "draft", id);
        Ok((Redirect::to(&address).into_response(), is_done.then_some(address)))
    }
}
