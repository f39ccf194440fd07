//! One field of a form. Its name leads to its label, also in a refusal.

use axum::http::StatusCode;
use kernel_values::{
    Cell, Day, Kopecks,
    text::{alphabetical, guid_in},
    words,
};
use uuid::Uuid;

use crate::request::PageRequest;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Text,
    /// Of several lines.
    Lines,
    Decimal,
    Day,
    Choice,
    /// With whether it starts ticked.
    Tick(bool),
    /// The same, in a table's row, where "Tick all" reaches it.
    RowTick(bool),
    File,
    Hidden,
    /// The fields after it start a new line.
    Break,
}

#[derive(Clone)]
pub struct Field {
    pub(crate) name: String,
    label: Option<Cell>,
    pub(crate) kind: Kind,
    pub(crate) is_required: bool,
    /// A tick that the page has set since its form was sent.
    is_set: bool,
    value: String,
    /// For a text, those that it offers. Those of parties are put in the order of their names.
    choices: Vec<(String, Cell)>,
}

impl Field {
    fn new(name: impl Into<String>, kind: Kind, value: Option<impl ToString>) -> Self {
        let value = value.map(|it| it.to_string()).unwrap_or_default();
        Self { name: name.into(), label: None, kind, is_required: false, is_set: false, value, choices: Vec::new() }
    }

    pub fn text(name: &str, value: Option<impl ToString>) -> Self {
        Self::new(name, Kind::Text, value)
    }

    pub fn empty(name: &str) -> Self {
        Self::text(name, Some(""))
    }

    pub fn lines(name: &str) -> Self {
        Self::new(name, Kind::Lines, Some(""))
    }

    pub fn reason() -> Self {
        Self::empty("reason").required()
    }

    pub fn decimal(name: impl Into<String>, value: Option<impl ToString>) -> Self {
        Self::new(name, Kind::Decimal, value)
    }

    pub fn rubles(name: impl Into<String>, value: Option<Kopecks>) -> Self {
        Self::decimal(name, value.map(Cell::Money))
    }

    pub fn day(name: &str, value: Option<Day>) -> Self {
        Self::new(name, Kind::Day, value)
    }

    pub fn hidden(name: &str, value: impl ToString) -> Self {
        Self::new(name, Kind::Hidden, Some(value))
    }

    pub fn tick(name: &str, value: impl ToString, is_ticked: bool) -> Self {
        Self::new(name, Kind::Tick(is_ticked), Some(value))
    }

    pub fn row_tick(name: String, value: impl ToString, is_ticked: bool) -> Self {
        Self::new(name, Kind::RowTick(is_ticked), Some(value))
    }

    /// Ticks it, if `is_set`, whatever its form has sent.
    #[must_use]
    pub fn set(self, is_set: bool) -> Self {
        Self { is_set, ..self }
    }

    pub fn file() -> Self {
        Self::new("file", Kind::File, Some(""))
    }

    pub fn line_break() -> Self {
        Self::new("", Kind::Break, Some(""))
    }

    pub fn choice(name: &str, value: Option<impl ToString>, choices: impl IntoIterator<Item = (String, Cell)>) -> Self {
        Self { choices: choices.into_iter().collect(), ..Self::new(name, Kind::Choice, value) }
    }

    pub fn party(name: &str, value: Option<impl ToString>, ids: Vec<Uuid>) -> Self {
        Self::choice(name, value, ids.into_iter().map(|id| (id.to_string(), id.into())))
    }

    /// Adds a first choice, which leaves the field empty.
    pub fn or(mut self, none: impl Into<Cell>) -> Self {
        self.choices.insert(0, (String::new(), none.into()));
        self
    }

    /// Any other text can still be typed.
    pub fn offering(self, texts: &[String]) -> Self {
        Self { choices: texts.iter().map(|text| (text.clone(), Cell::Empty)).collect(), ..self }
    }

    pub fn required(self) -> Self {
        Self { is_required: true, ..self }
    }

    pub fn called(self, label: impl Into<Cell>) -> Self {
        Self { label: Some(label.into()), ..self }
    }

    pub(crate) fn ids(&self) -> impl Iterator<Item = Uuid> {
        self.choices.iter().map(|(_, name)| name).chain(&self.label).flat_map(Cell::ids)
    }

    pub(crate) fn label(&self, r: &PageRequest) -> String {
        r.show(self.label.clone().unwrap_or_else(|| r.label(&self.name)))
    }

    /// A form that comes back after a mistake keeps its version, until its person has been told of the newer one.
    pub fn value(&self, r: &PageRequest, form: &str) -> String {
        let is_its_own = matches!(self.kind, Kind::Hidden | Kind::Tick(_) | Kind::RowTick(_));
        let is_renewed = is_its_own && r.status() == StatusCode::CONFLICT;
        let typed = r.input.fields.get(&self.name).filter(|_| r.value("form") == form && !is_renewed);
        typed.cloned().unwrap_or_else(|| self.stored(r))
    }

    /// What is stored now, where an edit that someone has overtaken has something else.
    pub(crate) fn overtaken_by(&self, r: &PageRequest, form: &str) -> Option<String> {
        if r.status() != StatusCode::CONFLICT || !r.path().ends_with("/edit") {
            return None;
        }
        let stored = match self.kind {
            Kind::Tick(was) | Kind::RowTick(was) => {
                (was != self.is_ticked(r, form)).then(|| if was { "✓" } else { "" }.into())
            }
            _ if self.value(r, form) == self.stored(r) => None,
            Kind::Choice => self.choices.iter().find(|(value, _)| *value == self.value).map(|(_, name)| r.show(name)),
            Kind::Text | Kind::Lines | Kind::Decimal | Kind::Day => Some(self.stored(r)),
            Kind::Hidden | Kind::File | Kind::Break => None,
        };
        stored.map(|text| if text.is_empty() { r.show(words!("empty")) } else { text })
    }

    fn stored(&self, r: &PageRequest) -> String {
        if self.kind == Kind::Decimal { r.show(Cell::Decimal(self.value.clone())) } else { self.value.clone() }
    }

    pub fn is_ticked(&self, r: &PageRequest, form: &str) -> bool {
        match r.input.get("ticks") {
            _ if self.is_set => true,
            Some(which) if matches!(self.kind, Kind::RowTick(_)) => which == "all",
            _ if r.draft.is_some() && r.value("form") == form => r.input.has(&self.name),
            _ => matches!(self.kind, Kind::Tick(true) | Kind::RowTick(true)),
        }
    }

    pub(crate) fn choices(&self, r: &PageRequest) -> Vec<(&str, String)> {
        let mut all: Vec<_> = self.choices.iter().map(|(value, name)| (value.as_str(), r.show(name))).collect();
        all.sort_by_cached_key(|(value, name)| guid_in(value).map(|_| alphabetical(name)));
        all
    }
}
