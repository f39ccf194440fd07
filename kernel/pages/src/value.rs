//! One value on a page.

use kernel_values::Cell;
use uuid::Uuid;

use crate::field::Field;

#[derive(Clone, Default)]
pub struct Value {
    pub cell: Cell,
    pub link: Option<String>,
    /// The classes that set it apart, such as those of a badge.
    pub badge: Option<&'static str>,
    /// How a table sets it, where its type does not say.
    pub setting: Option<&'static str>,
    /// All of an id that is shortened or named.
    pub whole: Option<Uuid>,
    pub field: Option<Box<Field>>,
}

/// A row of [`Value`]s.
#[macro_export]
macro_rules! row {
    ($($value:expr),* $(,)?) => { vec![$($crate::Value::from($value)),*] };
}

impl<T: Into<Cell>> From<T> for Value {
    fn from(cell: T) -> Self {
        Self { cell: cell.into(), ..Self::default() }
    }
}

impl From<Field> for Value {
    fn from(field: Field) -> Self {
        Self { field: Some(Box::new(field)), ..Self::default() }
    }
}

impl Value {
    pub fn link(value: impl Into<Self>, address: impl Into<String>) -> Self {
        Self { link: Some(address.into()), ..value.into() }
    }

    pub fn marked(value: impl Into<Self>, classes: &'static str) -> Self {
        Self { badge: Some(classes), ..value.into() }
    }

    /// Text for a program's operator, which is in no language.
    pub fn code(text: impl ToString) -> Self {
        Self::marked(text.to_string(), "code")
    }

    pub fn is_empty(&self) -> bool {
        self.cell == Cell::Empty && self.field.is_none()
    }

    pub(crate) fn class(&self) -> &'static str {
        let is_a_time = matches!(self.cell, Cell::Time(_) | Cell::Day(_));
        self.setting.unwrap_or(if self.cell.is_number() {
            "number"
        } else if is_a_time {
            "time"
        } else {
            "prose"
        })
    }

    pub(crate) fn ids(&self) -> impl Iterator<Item = Uuid> {
        self.cell.ids().into_iter().chain(self.field.iter().flat_map(|field| field.ids()))
    }
}
