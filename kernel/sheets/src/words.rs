use std::sync::Arc;

use kernel_values::named_enum;
use serde::Serialize;
use utoipa::openapi::{RefOr, Schema};

use crate::Cell;

named_enum! {
    #[derive(Default)]
    pub enum Lang {
        #[default]
        En = "en",
        Ru = "ru",
    }
}

/// The same thing in English and in Russian.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Words(pub &'static str, pub &'static str);

impl Lang {
    pub fn pick<T>(self, english: T, russian: T) -> T {
        if self == Self::En { english } else { russian }
    }

    pub fn say(self, Words(english, russian): Words) -> &'static str {
        self.pick(english, russian)
    }
}

/// Text that a table shows otherwise than JSON has it. Its clones share the text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(into = "String")]
pub struct Worded {
    json: Arc<str>,
    shown: [Arc<str>; 2],
}

impl utoipa::PartialSchema for Worded {
    fn schema() -> RefOr<Schema> {
        String::schema()
    }
}

impl utoipa::ToSchema for Worded {}

impl Worded {
    pub fn new(english: impl Into<String>, russian: impl Into<String>) -> Self {
        let english = Arc::from(english.into());
        Self { json: Arc::clone(&english), shown: [english, russian.into().into()] }
    }

    #[must_use]
    pub fn with_json(self, json: String) -> Self {
        Self { json: json.into(), ..self }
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
        worded.json.to_string()
    }
}

impl From<Worded> for Cell {
    fn from(Worded { shown: [english, russian], .. }: Worded) -> Self {
        Self::Worded(english.to_string(), russian.to_string())
    }
}
