use askama::Template;
use axum::response::{Html, IntoResponse, Response};
use kernel_http::{problem::Problem, tokens::Caller};
use kernel_sheets::{Cell, Lang, Words};
use wallet_domain::Day;

use super::vocabulary;
use crate::{Permission, error::Result};

/// What every page knows of its reader.
#[derive(Clone)]
pub struct Frame {
    pub lang: Lang,
    pub caller: Option<Caller>,
    /// The path and query that were asked for.
    pub here: String,
}

pub fn render(page: impl Template) -> Result<Response> {
    Ok(Html(page.render().map_err(Problem::internal)?).into_response())
}

impl Frame {
    pub fn t(&self, english: &'static str, russian: &'static str) -> &'static str {
        self.lang.say(Words(english, russian))
    }

    /// The plain name of a kind, a state or a code.
    pub fn name<'a>(&self, identifier: &'a str) -> &'a str {
        wallet_audit::vocabulary::name(identifier).map_or(identifier, |words| self.lang.say(words))
    }

    pub fn remedy(&self, code: &str) -> &'static str {
        code.parse().map_or("", |code| self.lang.say(vocabulary::remedy(code)))
    }

    pub fn show<T: Clone + Into<Cell>>(&self, value: &T) -> String {
        value.clone().into().shown(self.lang)
    }

    /// For a date field.
    pub fn day(&self, day: &Option<Day>) -> String {
        day.map(|day| day.to_string()).unwrap_or_default()
    }

    pub fn may_adjust(&self) -> bool {
        self.caller.as_ref().is_some_and(|caller| caller.may(Permission::Adjust))
    }

    pub fn may_manage_letters(&self) -> bool {
        self.caller.as_ref().is_some_and(|caller| caller.may(Permission::ManageLetters))
    }

    pub fn menu(&self) -> impl Iterator<Item = (&'static str, &'static str, bool)> {
        let path = self.here.split('?').next().unwrap_or_default();
        let items = [
            ("/console", self.t("Overview", "Обзор")),
            ("/console/accounts", self.t("Accounts", "Счета")),
            ("/console/trial-balance", self.t("Trial balance", "Ведомость")),
            ("/console/reconcile", self.t("Reconcile", "Сверка")),
            ("/console/letters", self.t("Dead letters", "Непроведённые")),
        ];
        items
            .into_iter()
            .map(move |(link, name)| (link, name, path == link || link != "/console" && path.starts_with(link)))
    }

    /// This page with another value for one parameter.
    pub fn here_with(&self, name: &str, value: impl std::fmt::Display) -> String {
        let (path, query) = self.here.split_once('?').unwrap_or((&self.here, ""));
        let kept = query.split('&').filter(|part| !part.is_empty() && part.split('=').next() != Some(name));
        format!("{path}?{}{name}={value}", kept.map(|part| format!("{part}&")).collect::<String>())
    }
}
