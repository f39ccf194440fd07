//! What people call a company, a person, a deal, a property or a layout. Names are personal data, so no event, log or error holds one.

use kernel_values::{
    Phrase, phrase,
    text::{one_line, words_in},
    words,
};
use uuid::Uuid;

const NAME_CHARS_MAX: usize = 500;
/// Of a search's word, only so many count.
const SOUGHT_CHARS_MAX: usize = 40;

names! {
    /// It lets a party be picked before it has any rule, policy, agent or bond.
    PartyKind { Developer = "Developer", Agency = "Agency", Partner = "Partner" }
}

/// Each text may be empty.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Label {
    /// Of a property, its address.
    pub name: String,
    /// Of a deal, its contract's.
    pub number: String,
    pub inn: String,
    pub kind: Option<PartyKind>,
}

/// A change of a [`Label`]. What is `None` stays as it is.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Entry {
    pub id: Uuid,
    /// An empty one erases the whole label, unless a number is given.
    pub name: Option<String>,
    pub number: Option<String>,
    pub inn: Option<String>,
    pub kind: Option<PartyKind>,
}

impl Label {
    /// Its number and its name, so far as it has them.
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        [&*self.number, &*self.name].into_iter().filter(|text| !text.is_empty())
    }

    /// Its text from each word on. A search finds it if one of these starts with what is [`sought`].
    pub fn found_by(&self) -> Vec<String> {
        let words = words_in(&format!("{} {}", self.number, self.name));
        (0..words.len()).map(|at| format!("{:.SOUGHT_CHARS_MAX$}", words[at..].join(" ") + " ")).collect()
    }
}

/// A word is found by its start, and a number only whole.
pub fn sought(typed: &str) -> Option<String> {
    let words = words_in(typed).join(" ");
    let end = if words.chars().last()?.is_ascii_digit() { " " } else { "" };
    Some(format!("{:.SOUGHT_CHARS_MAX$}", words + end))
}

impl Entry {
    pub fn named(id: Uuid, name: String) -> Self {
        Self { id, name: Some(name), ..Self::default() }
    }

    /// `None` if nothing is left.
    pub fn applied_to(&self, old: Label) -> Option<Label> {
        let Self { name, number, inn, kind, .. } = self.clone();
        if name.as_deref() == Some("") && number.as_deref().unwrap_or_default().is_empty() {
            return None;
        }
        let (name, number) = (name.unwrap_or(old.name), number.unwrap_or(old.number));
        let label = Label { name, number, inn: inn.unwrap_or(old.inn), kind: kind.or(old.kind) };
        Some(label).filter(|it| *it != Label::default())
    }

    pub fn new(id: &str, [name, number, inn]: [Option<&str>; 3], kind: &str) -> Result<Self, Phrase> {
        let id = id.parse().ok().filter(|id: &Uuid| !id.is_nil()).ok_or(phrase!("id-is-not-guid"))?;
        let kind = match kind.trim().to_lowercase().as_str() {
            "" | "agent" | "агент" => None,
            "partner" | "партнёр" | "партнер" => Some(PartyKind::Partner),
            "developer" | "застройщик" => Some(PartyKind::Developer),
            "agency" | "агентство" => Some(PartyKind::Agency),
            _ => return Err(phrase!("kind-is-none-of-developer")),
        };
        let line = |text: Option<&str>, what| {
            text.map(|text| one_line(text, NAME_CHARS_MAX)).transpose().map_err(|fault| fault.of(what))
        };
        let (name, number) = (line(name, words!("name"))?, line(number, words!("number"))?);
        Ok(Self { id, name, number, inn: inn.map(kernel_values::text::inn).transpose()?, kind })
    }
}
