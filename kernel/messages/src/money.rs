use kernel_values::Kopecks;
use serde::{Serialize, Serializer};
use serde_json::value::RawValue;
use uuid::Uuid;

/// An amount in an event.
#[derive(Clone, Copy, Debug, Serialize)]
#[serde(rename_all = "PascalCase")]
pub struct Money {
    #[serde(serialize_with = "exact_number")]
    value: Kopecks,
    /// Only an adjustment in a store that has seen no ruble's id has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    currency_id: Option<Uuid>,
    currency_snapshot: CurrencySnapshot,
}

#[derive(Clone, Copy, Debug, Serialize)]
#[serde(rename_all = "PascalCase")]
struct CurrencySnapshot {
    code: &'static str,
}

impl Money {
    pub fn rubles(value: Kopecks, currency_id: Option<Uuid>) -> Self {
        Self { value, currency_id, currency_snapshot: CurrencySnapshot { code: "RUB" } }
    }
}

/// A JSON number written digit for digit, never by way of a float.
fn exact_number<S: Serializer>(value: &Kopecks, serializer: S) -> Result<S::Ok, S::Error> {
    RawValue::from_string(value.to_string()).map_err(serde::ser::Error::custom)?.serialize(serializer)
}
