//! Values as the rows of a report hold them: text in JSON, and typed in a table.

use kernel_values::Cell;
use serde::{Serialize, Serializer};
use wallet_domain::{Day, Kopecks, Timestamp};

macro_rules! written_as_text {
    ($(#[$meta:meta])* $name:ident($inner:ty)) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, utoipa::ToSchema)]
        $(#[$meta])*
        pub struct $name(pub $inner);

        impl Serialize for $name {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(&self.0)
            }
        }

        impl From<$name> for Cell {
            fn from($name(value): $name) -> Self {
                value.into()
            }
        }
    };
}

written_as_text! {
    /// Rubles with two decimals, as a string so that no reader takes it for a float.
    #[derive(Default)]
    #[schema(value_type = String, pattern = r"^-?\d+\.\d{2}$", example = "1234.50")]
    Money(Kopecks)
}
written_as_text! {
    /// RFC 3339, in UTC.
    #[schema(value_type = String, format = DateTime)]
    Time(Timestamp)
}
written_as_text! {
    /// A day in Moscow.
    #[schema(value_type = String, format = Date)]
    Date(Day)
}

/// A kind, a state or a code. A Russian table has its Russian name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, utoipa::ToSchema)]
#[schema(value_type = String)]
pub struct Term(pub &'static str);

impl From<Term> for Cell {
    fn from(Term(identifier): Term) -> Self {
        wallet_domain::term(identifier)
    }
}
