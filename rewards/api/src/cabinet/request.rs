//! A request that is allowed.

use axum::{extract::FromRequestParts, http::request::Parts, response::Response};
use kernel_http::problem::Problem;
use kernel_pages::{PageRequest, with};
use kernel_store::ReadTx;
use rewards_service::{Author, New, Result, Target};
use rewards_storage::{Entity, Filter};
use uuid::Uuid;

use super::{CABINET, Cabinet, map};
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
    pub f: PageRequest,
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
        &self.f
    }
}

impl FromRequestParts<Cabinet> for CabinetRequest {
    type Rejection = Response;

    async fn from_request_parts(parts: &mut Parts, cabinet: &Cabinet) -> Result<Self, Response> {
        let admit = || {
            let f: PageRequest =
                parts.extensions.get().cloned().ok_or_else(|| Problem::internal("a page is outside the gate"))?;
            let party = cabinet.map.party(f.signed_in()?, f.path())?;
            let role = map::parts(f.path()).next().unwrap_or_default().parse().map_err(Problem::internal)?;
            let id = map::parts(f.path()).find_map(|part| Uuid::try_parse(part).ok());
            Ok(Self { f, cabinet: cabinet.clone(), role, party, id })
        };
        admit().map_err(|problem: Problem| problem.response(SERVICE))
    }
}

/// What a party may see of an entity's kind.
pub trait Owned: Entity {
    fn of(r: &CabinetRequest) -> Filter;
}

impl CabinetRequest {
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

    /// This page, without what has been typed or said.
    pub fn afresh(&self) -> String {
        with(&self.here, "draft", "")
    }

    pub fn author(&self) -> Author {
        Author { actor: self.user().into(), traceparent: None }
    }

    /// What is made takes the id of its form.
    pub fn new_entity(&self) -> Result<New> {
        Ok(New { id: self.needed("once", Self::guid)?, company_id: self.party, has_own_id: true })
    }

    /// The entity of the address, at the version that its form has shown.
    pub fn target<T: Owned>(&self) -> Result<Target> {
        Ok(Target {
            expected_version: Some(self.needed("version", Self::whole)?),
            ..self.own::<T>(self.id.unwrap_or_default())
        })
    }

    pub fn own<T: Owned>(&self, id: Uuid) -> Target {
        Target { id, among: T::of(self), expected_version: None }
    }

    pub async fn read<T: Owned>(&self, tx: &mut ReadTx) -> Result<T> {
        self.own::<T>(self.id.unwrap_or_default()).read(tx).await
    }

    /// What a form starts from: the entity that it edits or copies.
    pub async fn original<T: Owned>(&self, tx: &mut ReadTx) -> Result<Option<T>> {
        match self.id.or(self.optional("copy", Self::guid)?) {
            Some(id) => self.own::<T>(id).read(tx).await.map(Some),
            None => Ok(None),
        }
    }
}
