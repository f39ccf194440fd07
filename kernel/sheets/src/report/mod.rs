//! A report is a run of sections, each of rows of one type. It is written as it is made, to any [`Sink`].

mod csv;
mod xlsx;

pub(crate) use self::xlsx::as_number;
pub use self::{csv::Csv, xlsx::Xlsx};
use kernel_values::{Cell, Words, words};

use crate::Result;

pub const TOTAL: Words = words!("total");

#[derive(Clone, Copy, Debug)]
pub struct Section {
    /// What its rows are called in JSON.
    pub key: &'static str,
    pub title: Words,
    /// Each field's name and heading.
    pub columns: &'static [(&'static str, Words)],
    /// The fields whose columns are shown only if some row fills them.
    pub optional: &'static [&'static str],
    /// A bit for each column that is not shown.
    pub left_out: u64,
}

pub trait Row: Sync {
    fn section(&self) -> Section;
    fn cells(&self) -> Vec<Cell>;
    fn json(&self) -> serde_json::Value;
}

pub trait Sink: Send {
    fn begin(&mut self, section: Section) -> Result<()>;
    /// A row of another type, such as a total, goes under the columns of the same names, with its title first.
    fn row(&mut self, row: &dyn Row) -> Result<()>;
    fn finish(&mut self) -> Result<()>;
}

impl Section {
    pub fn shown(&self) -> impl Iterator<Item = &'static (&'static str, Words)> + use<> {
        let left_out = self.left_out;
        self.columns.iter().enumerate().filter(move |(at, _)| left_out >> at & 1 == 0).map(|(_, column)| column)
    }

    /// Without the optional columns that none of the rows fills.
    #[must_use]
    pub fn fitted_to(mut self, rows: impl IntoIterator<Item = Vec<Cell>>) -> Self {
        let optional = self.columns.iter().enumerate().filter(|(_, (name, _))| self.optional.contains(name));
        self.left_out = optional.map(|(at, _)| 1 << at).sum();
        for cells in rows {
            if self.left_out == 0 {
                break;
            }
            self.left_out &=
                cells.iter().enumerate().map(|(at, cell)| u64::from(*cell == Cell::Empty) << at).sum::<u64>();
        }
        self
    }

    /// The row's cells under this section's columns, and whether it is of another type.
    pub fn lay_out(&self, row: &dyn Row) -> (Vec<Cell>, bool) {
        let (own, cells) = (row.section(), row.cells());
        if own.key == self.key {
            let shown = cells.into_iter().enumerate().filter(|(at, _)| self.left_out >> at & 1 == 0);
            return (shown.map(|(_, cell)| cell).collect(), false);
        }
        let under =
            |(name, _): &(&str, Words)| own.columns.iter().position(|(own, _)| own == name).map(|at| cells[at].clone());
        let mut laid_out: Vec<_> = self.shown().map(|column| under(column).unwrap_or_default()).collect();
        laid_out[0] = own.title.into();
        (laid_out, true)
    }
}

/// Declares a row once, for JSON, OpenAPI and tables. A field with no heading is only in the JSON.
#[macro_export]
macro_rules! row {
    ($(#[$meta:meta])* $name:ident($key:literal, $title:expr $(, optional: $($optional:ident),+)?) {
        $($(#[$field_meta:meta])* $field:ident: $type:ty $(= $heading:tt)?,)+
    }) => {
        $(#[$meta])*
        #[derive(Clone, Debug, serde::Serialize, utoipa::ToSchema)]
        #[serde(rename_all = "camelCase")]
        pub struct $name {
            $($(#[$field_meta])* pub $field: $type,)+
        }

        impl $name {
            pub const SECTION: $crate::report::Section = $crate::report::Section {
                key: $key,
                title: $title,
                columns: &[$($((stringify!($field), kernel_values::words!($heading)),)?)+],
                optional: &[$($(stringify!($optional)),+)?],
                left_out: 0,
            };
        }

        impl $crate::report::Row for $name {
            fn section(&self) -> $crate::report::Section {
                Self::SECTION
            }

            fn cells(&self) -> Vec<kernel_values::Cell> {
                vec![$($((self.$field.clone().into(), $heading).0,)?)+]
            }

            fn json(&self) -> serde_json::Value {
                serde_json::to_value(self).expect("a row is plain data")
            }
        }
    };
}

/// A whole section. One with no rows is left out.
pub fn section<R: Row>(sink: &mut dyn Sink, rows: &[R]) -> Result<()> {
    rows.first().map(|first| sink.begin(first.section().fitted_to(rows.iter().map(Row::cells)))).transpose()?;
    rows.iter().try_for_each(|row| sink.row(row))
}
