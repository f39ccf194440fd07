//! One field of a form. It is named as the API names it, so that a refusal leads to its label.

use axum::http::StatusCode;
use kernel_pages::PageRequest;
use kernel_sheets::{Lang, Words};
use rewards_domain::{Day, Kopecks, Meta};
use uuid::Uuid;

use super::{cell::Cell, wording};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Text,
    Decimal,
    Day,
    Choice,
    /// With whether it starts ticked.
    Tick(bool),
    Hidden,
}

#[derive(Clone)]
pub struct Field {
    pub name: String,
    pub label: Cell,
    pub kind: Kind,
    pub is_required: bool,
    value: String,
    /// Those of parties are put in the order of their names.
    choices: Vec<(String, Cell)>,
}

impl Field {
    fn new(name: impl Into<String>, kind: Kind, value: Option<impl ToString>) -> Self {
        let (name, value) = (name.into(), value.map(|it| it.to_string()).unwrap_or_default());
        Self { label: wording::label(&name).into(), name, kind, is_required: false, value, choices: Vec::new() }
    }

    pub fn text(name: &str, value: Option<impl ToString>) -> Self {
        Self::new(name, Kind::Text, value)
    }

    pub fn reason() -> Self {
        Self::text("reason", Some("")).required()
    }

    pub fn decimal(name: impl Into<String>, value: Option<impl ToString>) -> Self {
        Self::new(name, Kind::Decimal, value)
    }

    pub fn rubles(name: impl Into<String>, value: Option<Kopecks>) -> Self {
        Self::decimal(name, value.map(|sum| kernel_sheets::Cell::Money(sum).shown(Lang::En)))
    }

    pub fn day(name: &str, value: Option<Day>) -> Self {
        Self::new(name, Kind::Day, value)
    }

    pub fn hidden(name: &str, value: impl ToString) -> Self {
        Self::new(name, Kind::Hidden, Some(value))
    }

    pub fn version(meta: &Meta) -> Self {
        Self::hidden("version", meta.version)
    }

    pub fn tick(name: String, value: impl ToString, is_ticked: bool) -> Self {
        Self::new(name, Kind::Tick(is_ticked), Some(value))
    }

    pub fn choice(name: &str, value: Option<impl ToString>, choices: impl IntoIterator<Item = (String, Cell)>) -> Self {
        Self { choices: choices.into_iter().collect(), ..Self::new(name, Kind::Choice, value) }
    }

    pub fn one_of<T: AsRef<str>>(name: &str, value: Option<impl ToString>, all: impl IntoIterator<Item = T>) -> Self {
        Self::choice(name, value, all.into_iter().map(|it| (it.as_ref().into(), Cell::named(it))))
    }

    pub fn party(name: &str, value: Option<impl ToString>, ids: Vec<Uuid>) -> Self {
        Self::choice(name, value, ids.into_iter().map(|id| (id.to_string(), id.into())))
    }

    /// Adds a first choice, which leaves the field empty.
    pub fn or(mut self, none: Words) -> Self {
        self.choices.insert(0, (String::new(), none.into()));
        self
    }

    pub fn required(self) -> Self {
        Self { is_required: true, ..self }
    }

    pub fn called(self, label: impl Into<Cell>) -> Self {
        Self { label: label.into(), ..self }
    }

    pub fn add_ids_to(&self, ids: &mut Vec<Uuid>) {
        self.choices.iter().map(|(_, cell)| cell).chain([&self.label]).for_each(|cell| cell.add_ids_to(ids));
    }

    /// A form that comes back after a mistake keeps its version, until its person has been told of the newer one.
    pub fn value(&self, f: &PageRequest, form: &str) -> String {
        let is_renewed = matches!(self.kind, Kind::Hidden | Kind::Tick(_)) && f.status() == StatusCode::CONFLICT;

        if is_renewed { self.value.clone() } else { f.typed(form, &self.name, self.stored(f)) }
    }

    /// What is stored now, where an edit that someone has overtaken has something else.
    pub fn overtaken_by(&self, f: &PageRequest, form: &str) -> Option<String> {
        let stored = match self.kind {
            _ if f.status() != StatusCode::CONFLICT || !f.path().ends_with("/edit") => return None,
            Kind::Tick(is_ticked) if is_ticked != self.is_ticked(f, form) => if is_ticked { "✓" } else { "" }.into(),
            Kind::Choice if self.value(f, form) != self.value => Cell::named(&self.value).shown(f),
            Kind::Text | Kind::Decimal | Kind::Day if self.value(f, form) != self.stored(f) => self.stored(f),
            Kind::Tick(_) | Kind::Hidden | Kind::Choice | Kind::Text | Kind::Decimal | Kind::Day => return None,
        };
        Some(if stored.is_empty() { f.t("empty", "пусто").into() } else { stored })
    }

    fn stored(&self, f: &PageRequest) -> String {
        self.value.replace('.', if self.kind == Kind::Decimal { f.t(".", ",") } else { "." })
    }

    pub fn is_ticked(&self, f: &PageRequest, form: &str) -> bool {
        // "Tick all" is for a table's rows, and not for a choice beside it.
        f.input
            .get("ticks")
            .filter(|_| self.name.contains('-'))
            .map_or(f.is_ticked(form, &self.name, self.kind == Kind::Tick(true)), |which| which == "all")
    }

    pub fn choices(&self, f: &PageRequest) -> Vec<(&str, String)> {
        let mut all: Vec<_> = self.choices.iter().map(|(value, cell)| (value.as_str(), cell.shown(f))).collect();
        all.sort_by_cached_key(|(value, name)| kernel_pages::guids(value).next().map(|_| name.to_lowercase()));
        all
    }
}
