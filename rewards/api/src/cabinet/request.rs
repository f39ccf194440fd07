//! A request that is allowed.

use std::collections::HashMap;

use axum::{
    extract::FromRequestParts,
    http::request::Parts,
    response::{IntoResponse, Response},
};
use kernel_http::problem::Problem;
use kernel_pages::PageRequest;
use kernel_store::ReadTx;
use kernel_values::{Audience, Door, Phrase, phrase, text};
use rewards_domain::{Code, Refusal};
use rewards_service::{Author, New, Result, Target};
use rewards_storage::{Entity, Filter};
use uuid::Uuid;

use super::{
    map::{self, CABINET},
    state::Cabinet,
};
use crate::SERVICE;

kernel_values::named_enum! {
    /// The first part of an address.
    pub enum Role {
        Developer = "developer",
        Agency = "agency",
        Platform = "platform",
        Person = "my",
    }
}

pub struct CabinetRequest {
    pub request: PageRequest,
    pub(super) cabinet: Cabinet,
    pub role: Role,
    /// The user or the company that it acts for.
    pub party: Uuid,
    /// The one in its path.
    pub id: Option<Uuid>,
}

impl std::ops::Deref for CabinetRequest {
    type Target = PageRequest;

    fn deref(&self) -> &PageRequest {
        &self.request
    }
}

impl FromRequestParts<Cabinet> for CabinetRequest {
    type Rejection = Response;

    async fn from_request_parts(parts: &mut Parts, cabinet: &Cabinet) -> Result<Self, Response> {
        let request = PageRequest::from_request_parts(parts, cabinet).await.map_err(IntoResponse::into_response)?;
        let address = request.path().to_owned();
        Self::new(request, cabinet, &address).map_err(|problem| problem.response(SERVICE))
    }
}

/// What a party may see of an entity's kind.
pub trait Owned: Entity {
    fn of(r: &CabinetRequest) -> Filter;

    fn is_draft(&self) -> bool {
        false
    }
}

impl CabinetRequest {
    /// It acts as `address` does, if its caller may use that.
    pub fn new(request: PageRequest, cabinet: &Cabinet, address: &str) -> Result<Self, Problem> {
        let party = cabinet.map.party(request.signed_in()?, address)?;
        let role = map::parts(address).next().unwrap_or_default().parse().map_err(Problem::internal)?;
        let id = map::parts(address).find_map(|part| Uuid::try_parse(part).ok());
        Ok(Self { request, cabinet: cabinet.clone(), role, party, id })
    }

    /// Whose deals its caller may be told of. PIN's staff are told of all.
    pub fn parties(&self) -> Option<Vec<Uuid>> {
        let company = self.caller.as_ref().and_then(|caller| caller.company);
        (self.role != Role::Platform).then(|| company.into_iter().chain(self.user().parse().ok()).collect())
    }

    /// What a page calls these ids.
    pub async fn names_of(&self, tx: &mut ReadTx, ids: &[Uuid]) -> Result<HashMap<Uuid, String>> {
        let to = Audience { lang: self.lang, door: Door::Page, names: None };
        Ok(rewards_service::names::of(tx, ids, self.parties().as_deref(), to).await?)
    }

    /// A fault is refused as the domain refuses one.
    pub fn optional<T>(&self, name: &str, read: impl Fn(&str) -> Result<T, Phrase>) -> Result<Option<T>, Refusal> {
        self.request.optional(name, read).map_err(|fault| Code::InvalidValue.because(fault))
    }

    pub fn needed<T>(&self, name: &str, read: impl Fn(&str) -> Result<T, Phrase>) -> Result<T, Refusal> {
        self.request.needed(name, read).map_err(|fault| Code::InvalidValue.because(fault))
    }

    pub fn may_use(&self, address: &str) -> bool {
        self.caller.as_ref().is_some_and(|caller| self.cabinet.map.party(caller, address).is_ok())
    }

    /// An address among those of this role.
    pub fn at(&self, path: impl std::fmt::Display) -> String {
        format!("{CABINET}/{}/{path}", self.role)
    }

    /// The address of the section's list.
    pub fn section(&self) -> String {
        self.at(map::parts(self.path()).nth(1).unwrap_or_default())
    }

    /// An address under this entity's, or under the section's if there is none.
    pub fn to(&self, action: &str) -> String {
        self.id.map_or_else(|| format!("{}/{action}", self.section()), |id| format!("{}/{action}", self.of(id)))
    }

    /// The page of one of the section's entities.
    pub fn of(&self, id: Uuid) -> String {
        format!("{}/{id}", self.section())
    }

    pub fn author(&self) -> Author {
        Author { actor: self.user().into(), traceparent: None }
    }

    /// What is made takes the id of its form.
    pub fn new_entity(&self) -> Result<New> {
        Ok(New { id: self.needed("once", text::guid)?, company_id: self.party, has_own_id: true })
    }

    /// The entity of the address, at the version that its form has shown.
    pub fn target<T: Owned>(&self) -> Result<Target> {
        Ok(Target {
            expected_version: Some(self.needed("version", text::whole)?),
            ..self.own::<T>(self.id.unwrap_or_default())
        })
    }

    pub fn own<T: Owned>(&self, id: Uuid) -> Target {
        Target { id, among: T::of(self), expected_version: None }
    }

    pub async fn read<T: Owned>(&self, tx: &mut ReadTx) -> Result<T> {
        self.own::<T>(self.id.unwrap_or_default()).read(tx).await
    }

    /// The entity of the address, if it has one. Only a draft can be edited.
    pub async fn edited<T: Owned>(&self, tx: &mut ReadTx) -> Result<Option<T>> {
        let Some(id) = self.id else { return Ok(None) };
        let it: T = self.own::<T>(id).read(tx).await?;
        Code::InvalidState.unless(it.is_draft(), phrase!("only-drafts-are-edited"))?;
        Ok(Some(it))
    }

    /// What a form starts from: the entity that it edits or copies.
    pub async fn original<T: Owned>(&self, tx: &mut ReadTx) -> Result<Option<T>> {
        match self.optional("copy", text::guid)?.filter(|_| self.id.is_none()) {
            Some(id) => self.own::<T>(id).read(tx).await.map(Some),
            None => self.edited(tx).await,
        }
    }
}
