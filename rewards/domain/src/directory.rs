//! What people call a company, a person or a layout. Names are personal data, so no event, log or error holds one.

use kernel_values::text::one_line;
use uuid::Uuid;

const NAME_CHARS_MAX: usize = 500;

names! {
    /// It lets a company be picked before it has any rule, policy or agent.
    CompanyKind { Developer = "Developer", Agency = "Agency" }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    pub id: Uuid,
    /// An empty one erases the entry.
    pub name: String,
    /// `None` leaves it as it is.
    pub kind: Option<CompanyKind>,
}

impl Entry {
    pub fn new(id: &str, name: &str, kind: &str) -> Result<Self, String> {
        let id = id.parse().ok().filter(|id: &Uuid| !id.is_nil()).ok_or("the id is not a Guid")?;
        let kind = match kind.trim().to_lowercase().as_str() {
            "" | "agent" | "partner" | "агент" | "партнёр" | "партнер" => None,
            "developer" | "застройщик" => Some(CompanyKind::Developer),
            "agency" | "агентство" => Some(CompanyKind::Agency),
            _ => return Err("the kind is none of Developer, Agency, Agent and Partner".into()),
        };
        Ok(Self { id, name: one_line("name", name, NAME_CHARS_MAX)?, kind })
    }
}
