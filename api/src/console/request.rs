//! A request for a page of the console, with the wallet that it reads.

use std::ops::{Deref, DerefMut};

use axum::{
    extract::FromRequestParts,
    http::{StatusCode, request::Parts},
    response::Response,
};
use kernel_pages::{Field, Page, PageRequest};
use kernel_store::ReadTx;
use kernel_values::{Cell, Day, Phrase, Timestamp, phrase, text};
use uuid::Uuid;
use wallet_audit::{KnownAt, Labels, Period};
use wallet_domain::Person;
use wallet_operations::Request;

use super::{menu, wording::day_in_words};
use crate::{app::App, error::Result, extract::person_of};

#[derive(Clone)]
pub struct ConsoleRequest {
    request: PageRequest,
    pub app: App,
    pub person: Person,
}

impl Deref for ConsoleRequest {
    type Target = PageRequest;

    fn deref(&self) -> &PageRequest {
        &self.request
    }
}

impl DerefMut for ConsoleRequest {
    fn deref_mut(&mut self) -> &mut PageRequest {
        &mut self.request
    }
}

impl FromRequestParts<App> for ConsoleRequest {
    type Rejection = StatusCode;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self, StatusCode> {
        let request = PageRequest::from_request_parts(parts, app).await?;
        let person = request.caller.clone().map(person_of).ok_or(StatusCode::UNAUTHORIZED)?;
        Ok(Self { request, app: app.clone(), person })
    }
}

impl ConsoleRequest {
    pub fn may<R: Request>(&self) -> bool {
        self.person.may(R::PERMISSIONS)
    }

    /// Looks up what these are called.
    pub async fn learn(&mut self, ids: Vec<Uuid>) -> Result<()> {
        let found = self.app.read(async move |tx| {
            let labels = Labels::of(tx, ids.clone()).await?;
            Ok(Vec::from_iter(
                ids.into_iter().filter_map(|id| Some((id, labels.name(Some(id)).or(labels.number(Some(id)))?))),
            ))
        });
        let found = found.await?;
        self.names.extend(found);
        Ok(())
    }

    pub async fn draw(mut self, mut page: Page) -> Result<Response> {
        self.learn(page.ids(&self)).await?;
        Ok(page.render(&self))
    }

    /// The start of the day that a field gives.
    pub fn time(&self, name: &str) -> Result<Option<Timestamp>> {
        Ok(self.optional(name, text::parsed::<Day>)?.map(Day::start))
    }

    pub fn period(&self) -> Result<Period> {
        Ok(Period::new(self.optional("from", text::parsed)?, self.optional("to", text::parsed)?)?)
    }

    /// Unless the person has spoken of the period, even by emptying it.
    pub fn default_period(&mut self, (from, to): (Day, Day)) {
        if !self.input.fields.contains_key("from") && !self.input.fields.contains_key("to") {
            self.input.set("from", from);
            self.input.set("to", to);
        }
    }

    pub fn period_fields(&self) -> [Field; 2] {
        ["from", "to"].map(|name| Field::day(name, self.value(name).parse().ok()))
    }

    /// A date field follows the browser's language, so `03/04` could be read two ways.
    pub fn period_in_words(&self) -> Phrase {
        match ["from", "to"].map(|name| self.value(name).parse().ok().map(day_in_words)) {
            [Some(from), Some(to)] => phrase!("between-days", from, to),
            [Some(from), None] => phrase!("since-day", from),
            [None, Some(to)] => phrase!("until-day", to),
            [None, None] => phrase!("all-time"),
        }
    }

    /// An address with the period of this page.
    pub fn in_period(&self, address: &str) -> String {
        menu::in_period(&self.input, address)
    }

    /// The last position that this page counts.
    pub async fn known(&self, tx: &mut ReadTx) -> Result<i64> {
        Ok(KnownAt::position(self.optional("knownAt", text::parsed)?, tx).await?)
    }

    /// Says that the page has old figures.
    pub fn known_at_notice(&self) -> Option<Phrase> {
        let typed = self.input.get("knownAt").filter(|text| text.parse::<KnownAt>().is_ok())?;
        let known_at =
            typed.parse::<i64>().map_or(Cell::from(typed), |position| phrase!("as-of-position", position).into());
        Some(phrase!("known-at-notice", known_at))
    }
}
