//! A report is a run of sections, each of rows of one type. It is written as it is made, to any [`Sink`].

mod csv;
mod xlsx;

pub use self::{csv::Csv, xlsx::Xlsx};
use crate::{Cell, Result, Words};

pub const TOTAL: Words = Words("Total", "Итого");

#[derive(Clone, Copy, Debug)]
pub struct Section {
    /// What its rows are called in JSON.
    pub key: &'static str,
    pub title: Words,
    /// Each field's name and heading.
    pub columns: &'static [(&'static str, Words)],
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
    /// The row's cells under this section's columns, and whether it is of another type.
    pub fn lay_out(&self, row: &dyn Row, lang: crate::Lang) -> (Vec<Cell>, bool) {
        let (own, cells) = (row.section(), row.cells());
        if own.key == self.key {
            return (cells, false);
        }
        let under =
            |(name, _): &(&str, Words)| own.columns.iter().position(|(own, _)| own == name).map(|at| cells[at].clone());
        let mut laid_out: Vec<_> = self.columns.iter().map(|column| under(column).unwrap_or_default()).collect();
        laid_out[0] = lang.say(own.title).into();
        (laid_out, true)
    }
}

/// Declares a row once, for JSON, OpenAPI and tables. A field with no heading is only in the JSON.
#[macro_export]
macro_rules! row {
    ($(#[$meta:meta])* $name:ident($key:literal, $title:expr) {
        $($(#[$field_meta:meta])* $field:ident: $type:ty $(= ($english:literal, $russian:literal))?,)+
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
                columns: &[$($((stringify!($field), $crate::Words($english, $russian)),)?)+],
            };
        }

        impl $crate::report::Row for $name {
            fn section(&self) -> $crate::report::Section {
                Self::SECTION
            }

            fn cells(&self) -> Vec<$crate::Cell> {
                vec![$($((self.$field.clone().into(), $english).0,)?)+]
            }

            fn json(&self) -> serde_json::Value {
                serde_json::to_value(self).expect("a row is plain data")
            }
        }
    };
}

/// A whole section. One with no rows is left out.
pub fn section<R: Row>(sink: &mut dyn Sink, rows: &[R]) -> Result<()> {
    rows.first().map(|first| sink.begin(first.section())).transpose()?;
    rows.iter().try_for_each(|row| sink.row(row))
}
