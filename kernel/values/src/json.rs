//! In JSON, amounts, times and days are strings.

use serde::{Serialize, Serializer};
use utoipa::{
    PartialSchema, ToSchema,
    openapi::{KnownFormat, ObjectBuilder, RefOr, Schema, SchemaFormat, Type},
};

use crate::{Cell, Day, Kopecks, Phrase, Timestamp};

macro_rules! written_as_text {
    ($($value:ty, $description:literal, $format:expr;)+) => {$(
        impl Serialize for $value {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }

        impl PartialSchema for $value {
            fn schema() -> RefOr<Schema> {
                let format = Option::map($format, SchemaFormat::KnownFormat);
                ObjectBuilder::new().schema_type(Type::String).format(format).description(Some($description)).into()
            }
        }

        impl ToSchema for $value {}
    )+};
}

written_as_text! {
    Kopecks, "Rubles with two decimals, such as 1234.50.", None;
    Timestamp, "RFC 3339, in UTC.", Some(KnownFormat::DateTime);
    Phrase, "For a person to read.", None;
    Cell, "For a person to read.", None;
    Day, "A day in Moscow.", Some(KnownFormat::Date);
}
