//! The JSON of the command line and the API. Fields may be added, but never renamed or removed.

mod holders;
mod ledger;
mod letters;
mod status;
mod verification;

use serde::{Serialize, Serializer};
use wallet_domain::{Day, Kopecks, Timestamp};

pub use self::{holders::*, ledger::*, letters::*, status::*, verification::*};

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
