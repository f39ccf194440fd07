//! Values as the rows of a report hold them: text in JSON, and typed in a table.

use kernel_sheets::{Cell, Lang};
use serde::{Serialize, Serializer};
use utoipa::openapi::{RefOr, Schema};
use wallet_domain::{Day, Kopecks, Timestamp};

use crate::vocabulary::russian;

macro_rules! written_as_text {
    ($(#[$meta:meta])* $name:ident($inner:ty)) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, utoipa::ToSchema)]
        $(#[$meta])*
        pub struct $name(pub $inner);

        impl Serialize for $name {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(&self.0)
            }
        }

        impl From<$name> for Cell {
            fn from($name(value): $name) -> Self {
                value.into()
            }
        }
    };
}

written_as_text! {
    /// Rubles with two decimals, as a string so that no reader takes it for a float.
    #[derive(Default)]
    #[schema(value_type = String, pattern = r"^-?\d+\.\d{2}$", example = "1234.50")]
    Money(Kopecks)
}
written_as_text! {
    /// RFC 3339, in UTC.
    #[schema(value_type = String, format = DateTime)]
    Time(Timestamp)
}
written_as_text! {
    /// A day in Moscow.
    #[schema(value_type = String, format = Date)]
    Date(Day)
}

/// A kind, a state or a code. A Russian table has its Russian name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, utoipa::ToSchema)]
#[schema(value_type = String)]
pub struct Term(pub &'static str);

impl From<Term> for Cell {
    fn from(Term(identifier): Term) -> Self {
        Self::Worded(identifier.into(), russian(identifier).into())
    }
}

/// Text that a table shows otherwise than JSON has it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(into = "String")]
pub struct Worded {
    json: String,
    shown: [String; 2],
}

impl utoipa::PartialSchema for Worded {
    fn schema() -> RefOr<Schema> {
        String::schema()
    }
}

impl utoipa::ToSchema for Worded {}

impl Worded {
    pub fn new(english: impl Into<String>, russian: impl Into<String>) -> Self {
        let english = english.into();
        Self { json: english.clone(), shown: [english, russian.into()] }
    }

    #[must_use]
    pub fn with_json(self, json: String) -> Self {
        Self { json, ..self }
    }

    pub fn say(&self, lang: Lang) -> &str {
        lang.pick(&self.shown[0], &self.shown[1])
    }
}

/// Already in its reader's language.
impl From<String> for Worded {
    fn from(text: String) -> Self {
        Self::new(text.clone(), text)
    }
}

impl From<Worded> for String {
    fn from(worded: Worded) -> Self {
        worded.json
    }
}

impl From<Worded> for Cell {
    fn from(Worded { shown: [english, russian], .. }: Worded) -> Self {
        Self::Worded(english, russian)
    }
}
