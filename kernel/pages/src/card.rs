use kernel_values::{Words, words};

use crate::{
    Chart,
    field::{Field, Kind},
    request::PageRequest,
    table::Table,
    value::Value,
};

/// One part of a page. It is a form if it has a button.
#[derive(Default)]
pub struct Card {
    pub id: String,
    pub title: Value,
    /// Beside the title.
    pub downloads: Vec<Button>,
    pub notes: Vec<Value>,
    /// Each is marked as good or bad by its badge.
    pub checks: Vec<Value>,
    pub chart: Option<Chart>,
    pub facts: Vec<[Value; 2]>,
    pub fields: Vec<Field>,
    /// Fields that are seldom needed, and so are folded away under these words.
    pub folded: Option<(Words, Vec<Field>)>,
    /// It stands with the folded fields.
    pub folded_button: Option<Button>,
    pub table: Option<Table>,
    /// Enter presses the first, unless it `waits_for_a_click`.
    pub buttons: Vec<Button>,
    pub links: Vec<Button>,
    pub is_wide: bool,
    /// The next two cards stand beside it.
    pub is_tall: bool,
    /// Its fields go into the address.
    pub is_filter: bool,
    pub waits_for_a_click: bool,
    /// Its table's caption sums up the ticks as they were last sent. It stays in sight, with the buttons.
    pub counts_ticks: bool,
    /// It sends nothing but its address.
    pub is_confirmation: bool,
}

pub struct Button {
    pub name: Words,
    pub address: String,
    pub class: &'static str,
    /// A field that only this button sends.
    pub sends: Option<(&'static str, &'static str)>,
}

impl Button {
    pub fn new(name: Words, address: impl Into<String>) -> Self {
        Self { class: "primary", ..Self::link(name, address.into()) }
    }

    pub fn danger(name: Words, address: impl Into<String>) -> Self {
        Self { class: "danger", ..Self::link(name, address.into()) }
    }

    pub fn link(name: Words, address: String) -> Self {
        Self { name, address, class: "", sends: None }
    }

    pub fn sending(self, name: &'static str, value: &'static str) -> Self {
        Self { sends: Some((name, value)), ..self }
    }
}

impl Card {
    pub fn new(id: impl Into<String>) -> Self {
        Self { id: id.into(), ..Self::default() }
    }

    pub fn titled(id: impl Into<String>, title: impl Into<Value>) -> Self {
        Self { title: title.into(), ..Self::new(id) }
    }

    /// It shows the page at `address` again, with its fields in the query.
    pub fn filter(address: &str, button: Words, fields: impl IntoIterator<Item = Field>) -> Self {
        Self { is_filter: true, ..Self::new("filter") }
            .wide()
            .fields(fields)
            .button(Button::link(button, address.into()))
    }

    pub fn note(mut self, note: impl Into<Value>) -> Self {
        self.notes.extend(Some(note.into()).filter(|note| !note.is_empty()));
        self
    }

    /// An empty one is left out.
    pub fn fact(mut self, name: impl Into<Value>, value: impl Into<Value>) -> Self {
        self.facts.extend(Some([name.into(), value.into()]).filter(|[_, value]| !value.is_empty()));
        self
    }

    pub fn field(self, field: impl Into<Option<Field>>) -> Self {
        self.fields(field.into())
    }

    pub fn fields(mut self, fields: impl IntoIterator<Item = Field>) -> Self {
        self.fields.extend(fields);
        self
    }

    pub fn table(self, table: Table) -> Self {
        Self { table: Some(table), ..self.wide() }
    }

    pub fn button(mut self, button: impl Into<Option<Button>>) -> Self {
        self.buttons.extend(button.into());
        self
    }

    pub fn link(mut self, link: impl Into<Option<Button>>) -> Self {
        self.links.extend(link.into());
        self
    }

    pub fn wide(self) -> Self {
        Self { is_wide: true, ..self }
    }

    /// Adds the buttons that tick all rows, and none.
    pub fn with_ticks(self, r: &PageRequest) -> Self {
        let button = |name, which| Button::link(name, r.afresh()).sending("ticks", which);
        self.button(button(words!("tick-all"), "all")).button(button(words!("untick-all"), "none"))
    }

    pub(crate) fn has_body(&self) -> bool {
        !(self.title.is_empty() && self.notes.is_empty() && self.facts.is_empty() && self.fields.is_empty())
    }

    pub(crate) fn brings_a_file(&self) -> bool {
        let folded = self.folded.iter().flat_map(|(_, fields)| fields);
        self.fields.iter().chain(folded).any(|field| field.kind == Kind::File)
    }

    pub(crate) fn values(&mut self) -> impl Iterator<Item = &mut Value> {
        let own = self.notes.iter_mut().chain(&mut self.checks).chain(self.facts.iter_mut().flatten());
        let months = self.chart.iter_mut().flat_map(|chart| &mut chart.rows).map(|(label, _)| label);
        self.table.iter_mut().flat_map(Table::values).chain(months).chain(own).chain([&mut self.title])
    }
}
