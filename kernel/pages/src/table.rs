use kernel_values::{Cell, Kopecks, Words, text::alphabetical};

use crate::value::Value;

#[derive(Default)]
pub struct Table {
    pub headings: Vec<Words>,
    pub rows: Vec<Row>,
    /// Which of its rows these are, if they are not all.
    pub caption: Cell,
    /// The column whose text orders the rows, once the names on the page are known.
    pub sorted_by: Option<usize>,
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
        Self { headings: headings.into(), rows: rows.collect(), ..Self::default() }
    }

    pub fn by_name_in(self, column: usize) -> Self {
        Self { sorted_by: Some(column), ..self }
    }

    pub(crate) fn sort(&mut self, show: impl Fn(&Cell) -> String) {
        let Some(column) = self.sorted_by else { return };
        self.rows.sort_by_cached_key(|row| (row.is_total, alphabetical(&show(&row.values[column].cell))));
    }

    /// An empty table has none.
    pub fn total(mut self, values: Vec<Value>) -> Self {
        let total = self.rows.first().map(|_| Row { values, is_total: true, remarks: Vec::new() });
        self.rows.extend(total);
        self
    }

    /// Adds up each column of sums or counts.
    pub fn summed(self, label: Words) -> Self {
        self.summed_where(label, std::iter::repeat(true))
    }

    /// The same, of the rows that count.
    pub fn summed_where(self, label: Words, counts: impl IntoIterator<Item = bool>) -> Self {
        let mut total = vec![Value::default(); self.headings.len()];
        for (row, counts) in self.rows.iter().zip(counts) {
            let part = |number: i64| if counts { number } else { 0 };
            for (Value { cell: sum, .. }, value) in total.iter_mut().zip(&row.values) {
                *sum = match (&value.cell, &*sum) {
                    (Cell::Money(more), Cell::Money(sum)) => Kopecks(sum.0 + part(more.0)).into(),
                    (Cell::Money(first), _) => Kopecks(part(first.0)).into(),
                    (Cell::Count(more), Cell::Count(sum)) => (sum + part(*more)).into(),
                    (Cell::Count(first), _) => part(*first).into(),
                    _ => continue,
                };
            }
        }
        let has_ticks = self.rows.iter().any(|row| row.values[0].field.is_some());
        total[usize::from(has_ticks)] = label.into();
        self.total(total)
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
