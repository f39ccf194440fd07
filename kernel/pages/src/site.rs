use std::sync::Arc;

use kernel_http::{
    Uploads,
    problem::Result,
    tokens::{Caller, OpenId, Verifier},
};
use kernel_values::{Catalog, Cell, Words};

use crate::{drafts::Drafts, input::Input};

pub struct Site {
    /// It starts the names of cookies and the codes of problems.
    pub service: &'static str,
    /// The path that every page is under, such as `/console`.
    pub root: &'static str,
    pub name: Words,
    pub verifier: Arc<Verifier>,
    /// Without it, only a pasted token signs in.
    pub open_id: Option<OpenId>,
    /// Whom a demo lets anyone sign in as: each one's button, and their token.
    pub demo_users: Vec<(Words, String)>,
    /// Whether someone may sign in at all.
    pub admit: Box<AdmitHook>,
    pub menu: Box<MenuHook>,
    /// What can be searched for, if the site has the page `/search`.
    pub search: Option<Words>,
    /// It has a term for the name of each field, which is that field's label.
    pub labels: &'static Catalog,
    pub drafts: Drafts,
    /// Without it, no form brings a file.
    pub uploads: Option<Uploads>,
}

type AdmitHook = dyn Fn(&Caller) -> Result<()> + Send + Sync;
/// It is given the page's path, and its fields.
type MenuHook = dyn Fn(&Caller, &str, &Input) -> Menu + Send + Sync;

#[derive(Default)]
pub struct Menu {
    pub entries: Vec<Link>,
    /// The pages of the entry that is open, if it has several.
    pub tabs: Vec<Link>,
}

pub struct Link {
    pub address: String,
    pub name: Cell,
    pub is_here: bool,
}

impl Site {
    /// The address, if it is that of a page of this site.
    pub fn own_page<'a>(&self, address: &'a str) -> &'a str {
        let is_page = address.starts_with(self.root) && address.bytes().all(|byte| byte.is_ascii_graphic());
        if is_page { address } else { self.root }
    }
}
