use kernel_values::phrase;
use uuid::Uuid;

use crate::problem::{Problem, Result};

/// Who a token says is asking.
#[derive(Clone, Debug)]
pub struct Caller {
    pub subject: String,
    pub company: Option<Uuid>,
    pub permissions: Vec<String>,
}

impl Caller {
    pub fn may(&self, permission: impl AsRef<str>) -> bool {
        self.permissions.iter().any(|held| held == permission.as_ref())
    }

    pub fn require(&self, permission: impl AsRef<str>) -> Result<()> {
        let permission = permission.as_ref();
        if self.may(permission) {
            Ok(())
        } else {
            Err(Problem::forbidden(phrase!("this-needs-permission", permission)))
        }
    }

    /// Whom its requests are counted for: its company, or else itself.
    pub fn party(&self) -> String {
        self.company.map_or_else(|| self.subject.clone(), |company| company.to_string())
    }

    pub fn user(&self) -> Result<Uuid> {
        guid(&self.subject).ok_or_else(|| Problem::forbidden(phrase!("tokens-user-is-not-guid")))
    }

    pub fn company(&self) -> Result<Uuid> {
        self.company.ok_or_else(|| Problem::forbidden(phrase!("token-names-no-company")))
    }
}

pub(super) fn guid(text: &str) -> Option<Uuid> {
    Uuid::try_parse(text).ok().filter(|id| !id.is_nil())
}
