//! A phrase in a store. Its English text is kept with it, so rewording or deleting its id loses nothing.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use uuid::Uuid;

use crate::{Catalog, Cell, Kopecks, Phrase, Timestamp, cell::Parts};

/// A released variant is never edited: add another.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
enum Stored {
    Text(String),
    /// Each of these two starts with the name of its catalog.
    Phrase(String, String, Vec<(String, Stored)>),
    Term(String, String),
    Id(Uuid),
    Count(i64),
    Decimal(String),
    Kopecks(i64),
    Micros(i64),
    Day(String),
}

impl From<&Cell> for Stored {
    fn from(cell: &Cell) -> Self {
        match cell {
            Cell::Empty | Cell::Text(_) => Self::Text(cell.to_string()),
            Cell::Phrase(Phrase(parts)) => {
                let args = parts.args.iter().map(|(name, value)| (name.to_string(), value.into()));
                Self::Phrase(parts.catalog.name.into(), parts.id.to_string(), args.collect())
            }
            Cell::Term(catalog, identifier) => Self::Term(catalog.name.into(), identifier.clone()),
            Cell::Id(id) => Self::Id(*id),
            Cell::Count(count) => Self::Count(*count),
            Cell::Decimal(digits) => Self::Decimal(digits.clone()),
            Cell::Money(money) => Self::Kopecks(money.0),
            Cell::Time(time) => Self::Micros(time.micros()),
            Cell::Day(day) => Self::Day(day.to_string()),
        }
    }
}

impl Stored {
    fn restore(self, catalogs: &[&'static Catalog]) -> Option<Cell> {
        let named = |name: String| catalogs.iter().copied().chain([&crate::WORDS]).find(|catalog| catalog.name == name);
        Some(match self {
            Self::Text(text) => Cell::Text(text),
            Self::Phrase(catalog, id, args) => {
                let catalog = named(catalog)?;
                let args = args.into_iter().map(|(name, value)| Some((name.into(), value.restore(catalogs)?)));
                Cell::Phrase(Phrase(Arc::new(Parts { catalog, id: id.into(), args: args.collect::<Option<_>>()? })))
            }
            Self::Term(catalog, identifier) => named(catalog)?.term(identifier),
            Self::Id(id) => Cell::Id(id),
            Self::Count(count) => Cell::Count(count),
            Self::Decimal(digits) => Cell::Decimal(digits),
            Self::Kopecks(kopecks) => Cell::Money(Kopecks(kopecks)),
            Self::Micros(micros) => Cell::Time(Timestamp::from_micros(micros)?),
            Self::Day(day) => Cell::Day(day.parse().ok()?),
        })
    }
}

impl Phrase {
    /// Its ids and arguments, as JSON.
    pub fn stored(&self) -> String {
        serde_json::to_string(&Stored::from(&Cell::Phrase(self.clone()))).expect("a phrase is plain data")
    }

    /// The phrase that was stored, if it still reads as `english`, or else that text.
    pub fn restore(english: &str, stored: Option<&str>, catalogs: &[&'static Catalog]) -> Self {
        match stored.and_then(|json| serde_json::from_str::<Stored>(json).ok()?.restore(catalogs)) {
            Some(Cell::Phrase(phrase)) if phrase.to_string() == english => phrase,
            _ => Self::verbatim(english),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::BadAmount;

    #[test]
    fn a_phrase_comes_back_unless_its_words_have_changed() {
        let phrase = Phrase::from(BadAmount::Zero).of(Uuid::max());
        let restored = |english: &str, stored: &str| Phrase::restore(english, Some(stored), &[]);
        assert_eq!(restored(&phrase.to_string(), &phrase.stored()), phrase);
        assert_eq!(restored("was nil", &phrase.stored()), Phrase::verbatim("was nil"));
        assert_eq!(restored("was nil", r#"{"phrase":["kernel-values","gone",[]]}"#), Phrase::verbatim("was nil"));
    }
}
