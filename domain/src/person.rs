//! Who is acting, and what they may do.

use kernel_values::Phrase;

use crate::{Attribution, named_enum};

named_enum! {
    pub enum Permission {
        ViewOwn = "wallet.view-own",
        ViewAgency = "wallet.view-agency",
        Audit = "wallet.audit",
        Adjust = "wallet.adjust",
        Approve = "wallet.approve",
        Close = "wallet.close",
        ManageDirectory = "wallet.directory.manage",
        ManageLetters = "wallet.dead-letters.manage",
    }
}

#[derive(Clone, Debug)]
pub struct Person {
    pub name: String,
    /// Those of their token. An operator has no token: whoever can run commands against the store may do anything.
    pub permissions: Option<Vec<String>>,
}

impl Person {
    /// A token has shown who they are. Nobody else can ask for an approval, or give one.
    pub fn is_proven(&self) -> bool {
        self.permissions.is_some()
    }

    pub fn may(&self, any_of: &[Permission]) -> bool {
        let is_wanted = |held: &String| any_of.iter().any(|permission| permission.name() == held);
        self.permissions.as_ref().is_none_or(|held| held.iter().any(is_wanted))
    }

    pub fn because(&self, reason: &str) -> Result<Attribution, Phrase> {
        Attribution::new(&self.name, reason)
    }
}
