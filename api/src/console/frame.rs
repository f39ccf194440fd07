//! What every page knows of its reader and of what they typed.

use askama::Template;
use axum::{
    extract::FromRequestParts,
    http::{StatusCode, request::Parts},
    response::{Html, IntoResponse, Redirect, Response},
};
use kernel_http::{problem::Problem, tokens::Caller};
use kernel_sheets::Lang;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use uuid::Uuid;
use wallet_audit::{Labels, Worded};
use wallet_domain::Attribution;

use super::{cookies::Cookies, drafts::Draft, input::Input, wording};
use crate::{
    Permission,
    app::App,
    error::{Error, Result},
    extract::by,
};

#[derive(Clone)]
pub struct Frame {
    pub app: App,
    pub lang: Lang,
    pub caller: Option<Caller>,
    pub cookies: Cookies,
    /// The path and query that were asked for.
    pub here: String,
    /// The same, or for a form the page that it was sent from.
    pub page: String,
    pub input: Input,
    pub draft: Option<Uuid>,
    /// The address names a draft that is no longer kept.
    pub has_lapsed: bool,
    pub notice: Option<Notice>,
    pub labels: Labels,
}

/// What came of a form.
#[derive(Clone)]
pub struct Notice {
    pub status: StatusCode,
    pub words: Worded,
}

impl Notice {
    pub fn of(problem: &Problem) -> Self {
        let status = StatusCode::from_u16(problem.status).unwrap_or(StatusCode::BAD_REQUEST);
        Self { status, words: wording::sentence(&problem.detail) }
    }
}

impl<S: Sync> FromRequestParts<S> for Frame {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self> {
        Ok(parts.extensions.get::<Self>().cloned().ok_or_else(|| Problem::internal("a page is outside the gate"))?)
    }
}

pub fn render(status: StatusCode, page: impl Template) -> Response {
    page.render().map_or_else(
        |cause| Error(Problem::internal(cause)).into_response(),
        |html| (status, Html(html)).into_response(),
    )
}

pub fn encoded(text: impl ToString) -> String {
    utf8_percent_encode(&text.to_string(), NON_ALPHANUMERIC).to_string()
}

/// The address, if it is that of a page of the console.
pub fn own_page(address: &str) -> &str {
    let is_ours = address.starts_with("/console") && address.bytes().all(|byte| byte.is_ascii_graphic());
    if is_ours && !address.starts_with("/console/drafts") { address } else { "/console" }
}

/// The address with another value for one parameter, or with none if that is empty.
pub fn with(address: &str, name: &str, value: impl ToString) -> String {
    let ((path, query), value) = (address.split_once('?').unwrap_or((address, "")), encoded(value).replace("%2D", "-"));
    let new = format!("{name}={value}");
    let kept = query.split('&').filter(|part| !part.is_empty() && part.split('=').next() != Some(name));
    let parts: Vec<_> = kept.chain(Some(new.as_str()).filter(|_| !value.is_empty())).collect();
    if parts.is_empty() { path.into() } else { format!("{path}?{}", parts.join("&")) }
}

impl Frame {
    pub fn new(app: App, lang: Lang, here: &str, cookies: Cookies) -> Self {
        let (caller, input, draft, has_lapsed, notice, labels) = Default::default();
        Self {
            app,
            lang,
            caller,
            cookies,
            here: here.into(),
            page: here.into(),
            input,
            draft,
            has_lapsed,
            notice,
            labels,
        }
    }

    pub fn user(&self) -> &str {
        self.caller.as_ref().map_or("", |caller| &caller.subject)
    }

    pub fn may(&self, permission: impl AsRef<str>) -> bool {
        self.caller.as_ref().is_some_and(|caller| caller.may(permission))
    }

    pub fn require(&self, permission: Permission) -> Result<&Caller> {
        let caller = self.caller.as_ref().ok_or_else(|| Problem::unauthorized("the token has expired"))?;
        Ok(caller.require(permission).map(|()| caller)?)
    }

    /// The reader, with the form's reason, or else `default`.
    pub fn by(&self, permission: Permission, default: &str) -> Result<Attribution> {
        by(self.require(permission)?, self.input.get("reason").unwrap_or(default))
    }

    /// Looks up the names and numbers that the page will show.
    pub async fn learn(&mut self, ids: impl IntoIterator<Item = Uuid>) -> Result<()> {
        let ids: Vec<_> = ids.into_iter().collect();
        if !ids.is_empty() {
            self.labels.extend(self.app.read(async |tx| Ok(Labels::of(tx, ids).await?)).await?);
        }
        Ok(())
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

    /// An address with the period of this page.
    pub fn in_period(&self, address: &str) -> String {
        ["from", "to", "knownAt"].iter().fold(address.into(), |it, name| with(&it, name, self.value(name)))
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

    pub fn go_on(&self, address: &str, draft: Draft) -> Response {
        Redirect::to(&with(own_page(address), "draft", self.app.drafts.keep(self.user(), draft))).into_response()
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
