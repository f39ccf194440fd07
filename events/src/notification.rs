use serde::{Serialize, Serializer};
use serde_json::value::RawValue;
use uuid::Uuid;
use wallet_domain::{AccountKind, Booked, Fact, Kopecks, Line};

/// The payload of `pin.wallet.transaction-recorded.v1`.
#[derive(Debug, Serialize)]
#[serde(rename_all = "PascalCase")]
pub struct Notification {
    pub entry_id: Uuid,
    transaction_id: Uuid,
    operation_kind: &'static str,
    source_id: Uuid,
    pub account_id: Uuid,
    account_kind: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    holder_user_id: Option<Uuid>,
    #[serde(skip_serializing_if = "Option::is_none")]
    holder_company_id: Option<Uuid>,
    direction: &'static str,
    amount: Money,
    balance_after: Money,
    occurred_at: String,
    contract_version: u8,
}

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

impl Notification {
    /// One for each entry on a holder's account.
    pub fn all_of(Booked { fact, lines }: &Booked) -> impl Iterator<Item = (&Line, Self)> {
        let transaction_id = fact.id();
        let money = |value| Money::rubles(value, fact.concerns.currency);
        lines.iter().filter(|line| line.entry.account.holder().is_some()).map(move |line| {
            let account = line.entry.account;
            let is_company = account.kind() == AccountKind::AgencyCommission;
            let notification = Self {
                entry_id: Fact::entry_id(transaction_id, line.account_id),
                transaction_id,
                operation_kind: fact.key.kind.name(),
                source_id: fact.key.source,
                account_id: line.account_id,
                account_kind: account.kind().name(),
                holder_user_id: account.holder().filter(|_| !is_company),
                holder_company_id: account.holder().filter(|_| is_company),
                direction: line.entry.direction.name(),
                amount: money(line.entry.amount.kopecks()),
                balance_after: money(line.balance_after),
                occurred_at: fact.occurred_at.to_string(),
                contract_version: 1,
            };
            (line, notification)
        })
    }
}

/// A JSON number written digit for digit, never by way of a float.
fn exact_number<S: Serializer>(value: &Kopecks, serializer: S) -> Result<S::Ok, S::Error> {
    RawValue::from_string(value.to_string()).map_err(serde::ser::Error::custom)?.serialize(serializer)
}
