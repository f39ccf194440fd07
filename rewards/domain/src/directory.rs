//! What people call a company, a person or a layout. Names are personal data, so no event, log or error holds one.

use kernel_values::{Phrase, phrase, text::one_line, words};
use uuid::Uuid;

const NAME_CHARS_MAX: usize = 500;

names! {
    /// It lets a party be picked before it has any rule, policy, agent or bond.
    PartyKind { Developer = "Developer", Agency = "Agency", Partner = "Partner" }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    pub id: Uuid,
    /// An empty one erases the entry.
    pub name: String,
    /// `None` leaves it as it is.
    pub kind: Option<PartyKind>,
}

impl Entry {
    pub fn new(id: &str, name: &str, kind: &str) -> Result<Self, Phrase> {
        let id = id.parse().ok().filter(|id: &Uuid| !id.is_nil()).ok_or(phrase!("id-is-not-guid"))?;
        let kind = match kind.trim().to_lowercase().as_str() {
            "" | "agent" | "агент" => None,
            "partner" | "партнёр" | "партнер" => Some(PartyKind::Partner),
            "developer" | "застройщик" => Some(PartyKind::Developer),
            "agency" | "агентство" => Some(PartyKind::Agency),
            _ => return Err(phrase!("kind-is-none-of-developer")),
        };
        Ok(Self { id, name: one_line(name, NAME_CHARS_MAX).map_err(|fault| fault.of(words!("name")))?, kind })
    }
}
