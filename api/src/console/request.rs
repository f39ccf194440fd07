//! A visit to the console, with the wallet that its pages read.

use std::ops::{Deref, DerefMut};

use askama::Template;
use axum::{
    extract::FromRequestParts,
    http::{StatusCode, request::Parts},
    response::{Html, IntoResponse, Response},
};
use kernel_http::{problem::Problem, tokens::Caller};
use kernel_pages::{PageRequest, input::Input};
use uuid::Uuid;
use wallet_audit::{Labels, Period};
use wallet_domain::Attribution;

use crate::{
    Permission,
    app::App,
    error::{Error, Result},
    extract::by,
};

#[derive(Clone)]
pub struct ConsoleRequest {
    visit: PageRequest,
    pub app: App,
    pub labels: Labels,
}

impl Deref for ConsoleRequest {
    type Target = PageRequest;

    fn deref(&self) -> &PageRequest {
        &self.visit
    }
}

impl DerefMut for ConsoleRequest {
    fn deref_mut(&mut self) -> &mut PageRequest {
        &mut self.visit
    }
}

impl FromRequestParts<App> for ConsoleRequest {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self> {
        let visit = parts.extensions.get().cloned().ok_or_else(|| Problem::internal("a page is outside the gate"))?;
        Ok(Self { visit, app: app.clone(), labels: Labels::default() })
    }
}

pub fn render(status: StatusCode, page: impl Template) -> Response {
    page.render().map_or_else(
        |cause| Error(Problem::internal(cause)).into_response(),
        |html| (status, Html(html)).into_response(),
    )
}

pub fn period(input: &Input) -> Result<Period> {
    Ok(Period::new(input.parse("from", "first day")?, input.parse("to", "last day")?)?)
}

impl ConsoleRequest {
    pub fn require(&self, permission: Permission) -> Result<&Caller> {
        let caller = self.signed_in()?;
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
            let wanted = ids.clone();
            let found = self.app.read(async |tx| Ok(Labels::of(tx, wanted).await?)).await?;
            let named = |id| Some((id, found.name(Some(id)).or(found.number(Some(id)))?));
            self.names.extend(ids.into_iter().filter_map(named));
            self.labels.extend(found);
        }
        Ok(())
    }
}
