use kernel_values::{Cell, Words};

use crate::value::Value;

#[derive(Default)]
pub struct Table {
    pub headings: Vec<Words>,
    pub rows: Vec<Row>,
    /// Which of its rows these are, if they are not all.
    pub caption: Cell,
}

#[derive(Default)]
pub struct Row {
    pub values: Vec<Value>,
    /// They go on a line of their own under it.
    pub remarks: Vec<(Words, Value)>,
    pub is_total: bool,
}

impl Table {
    pub fn new(headings: impl Into<Vec<Words>>, rows: impl IntoIterator<Item = Vec<Value>>) -> Self {
        let rows = rows.into_iter().map(|values| Row { values, ..Row::default() });
        Self { headings: headings.into(), rows: rows.collect(), caption: Cell::Empty }
    }

    /// An empty table has none.
    pub fn total(mut self, values: Vec<Value>) -> Self {
        let total = self.rows.first().map(|_| Row { values, is_total: true, remarks: Vec::new() });
        self.rows.extend(total);
        self
    }

    pub(crate) fn is_number(&self, column: &usize) -> bool {
        self.rows.iter().any(|row| row.values.get(*column).is_some_and(|value| value.class() == "number"))
    }

    pub(crate) fn values(&mut self) -> impl Iterator<Item = &mut Value> {
        self.rows.iter_mut().flat_map(|row| row.values.iter_mut().chain(row.remarks.iter_mut().map(|(_, it)| it)))
    }
}

/// Such as a path or an address. Unless its cell may break it, it pushes the table off the screen.
pub(crate) fn has_long_word(text: String) -> bool {
    text.split_whitespace().any(|word| word.chars().count() > 20)
}
