//! Who may use which address.

use std::collections::HashMap;

use kernel_http::{problem::Result, tokens::Caller};
use kernel_pages::{Link, Menu, PageRequest};
use kernel_values::Words;
use uuid::Uuid;

use crate::access::{self, AnyOf};

pub const CABINET: &str = "/cabinet";

#[derive(Default)]
pub struct Map {
    pub platform_id: Option<Uuid>,
    /// By pattern, such as `agency/orders/{id}/approve`.
    pub guards: HashMap<String, AnyOf>,
    /// The menu, in its order.
    pub sections: Vec<(&'static str, Words)>,
}

/// The parts of an address's path under the cabinet's own.
pub fn parts(address: &str) -> impl Iterator<Item = &str> {
    address.split('?').next().unwrap_or_default().split('/').skip(2)
}

impl Map {
    /// The user or the company that an address acts for.
    pub fn party(&self, caller: &Caller, address: &str) -> Result<Uuid> {
        let parts: Vec<_> = parts(address).map(|part| Uuid::try_parse(part).map_or(part, |_| "{id}")).collect();
        let pattern = parts.join("/");
        let any_of = self.guards.get(&pattern).ok_or_else(PageRequest::no_such_page)?;
        access::party(caller, &pattern, any_of, self.platform_id)
    }

    pub fn sections(&self, caller: &Caller) -> impl Iterator<Item = (String, Words)> {
        // PIN's staff hold permissions that a developer or an agency has too, and are neither.
        let is_staff = caller.company.is_some() && caller.company == self.platform_id;
        let own = self
            .sections
            .iter()
            .filter(move |(path, _)| !is_staff || path.starts_with("platform") || path.starts_with("my"));
        own.map(|(path, name)| (format!("{CABINET}/{path}"), *name))
            .filter(|(address, _)| self.party(caller, address).is_ok())
    }

    pub fn menu(&self, caller: &Caller, path: &str) -> Menu {
        let link =
            |(address, name): (String, Words)| Link { is_here: path.starts_with(&address), address, name: name.into() };
        Menu { entries: self.sections(caller).map(link).collect(), tabs: Vec::new() }
    }
}
