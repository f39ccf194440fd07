//! What a person has typed or uploaded, whether it came in the address, in a form, or from a draft.

use std::collections::BTreeMap;

use axum::body::Bytes;

#[derive(Clone, Debug, Default)]
pub struct Input {
    pub fields: BTreeMap<String, String>,
    pub file: Option<File>,
}

#[derive(Clone, Debug)]
pub struct File {
    pub name: String,
    pub bytes: Bytes,
}

impl Input {
    /// `None` if it is empty.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.fields.get(name).map(|text| text.trim()).filter(|text| !text.is_empty())
    }

    pub fn text(&self, name: &str) -> Option<String> {
        self.get(name).map(Into::into)
    }

    pub fn has(&self, name: &str) -> bool {
        self.get(name).is_some()
    }

    pub fn set(&mut self, name: &str, value: impl ToString) {
        self.fields.insert(name.into(), value.to_string());
    }
}
