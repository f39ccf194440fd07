//! What a person has typed or uploaded, whether it came in the address, in a form, or from a draft.

use std::{collections::HashMap, fmt::Display, str::FromStr};

use axum::body::Bytes;
use kernel_http::problem::{Problem, Result};
use kernel_sheets::sheet::{self, read_amount};
use kernel_values::{Day, Kopecks, text::guid_in};
use uuid::Uuid;

#[derive(Clone, Debug, Default)]
pub struct Input {
    pub fields: HashMap<String, String>,
    pub file: Option<File>,
}

#[derive(Clone, Debug)]
pub struct File {
    pub name: String,
    pub bytes: Bytes,
}

pub fn wrong(what: &str, fault: impl Display) -> Problem {
    Problem::bad_request(format!("the {what} is wrong: {fault}"))
}

pub fn empty(what: &str) -> Problem {
    Problem::bad_request(format!("the {what} is empty"))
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

    /// `what` names the field in an error.
    pub fn parse<T: FromStr<Err: Display>>(&self, name: &str, what: &str) -> Result<Option<T>> {
        self.get(name).map(str::parse).transpose().map_err(|fault| wrong(what, fault))
    }

    pub fn number<T: FromStr>(&self, name: &str, what: &str) -> Result<Option<T>> {
        self.get(name).map(str::parse).transpose().map_err(|_| wrong(what, "is not a whole number"))
    }

    /// It may stand beside a name.
    pub fn guid(&self, name: &str, what: &str) -> Result<Option<Uuid>> {
        self.get(name).map(|text| guid_in(text).ok_or_else(|| wrong(what, "is not a Guid"))).transpose()
    }

    pub fn amount(&self, name: &str) -> Result<Option<Kopecks>> {
        self.get(name).map(read_amount).transpose().map_err(|fault| Problem::bad_request(format!("the amount {fault}")))
    }

    /// Unless the person has spoken of the period, even by emptying it.
    pub fn default_period(&mut self, (from, to): (Day, Day)) {
        if !self.fields.contains_key("from") && !self.fields.contains_key("to") {
            self.set("from", from);
            self.set("to", to);
        }
    }

    pub fn table(&self) -> Result<(File, sheet::Options)> {
        let encoding = self.get("encoding").map(sheet::encoding).transpose().map_err(Problem::bad_request)?;
        let file = self.file.clone().ok_or_else(|| Problem::bad_request("choose a file"))?;
        Ok((file, sheet::Options { encoding, sheet: self.text("sheet") }))
    }
}
