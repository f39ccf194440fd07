use serde::Serialize;
use utoipa::ToSchema;
use uuid::Uuid;
use wallet_audit::Money;
use wallet_projections::Verification;

#[derive(Debug, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct VerificationView {
    ok: bool,
    position: i64,
    hash: String,
    accounts: usize,
    broken_position: Option<i64>,
    broken_because: Option<String>,
    wrong_balances: Vec<WrongBalanceView>,
    wrong_rows: Vec<String>,
}

#[derive(Debug, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct WrongBalanceView {
    account_id: Uuid,
    account_kind: Option<&'static str>,
    holder_id: Option<Uuid>,
    stored: Option<Money>,
    replayed: Option<Money>,
}

impl From<&Verification> for VerificationView {
    fn from(found: &Verification) -> Self {
        let wrong_balances = found.wrong_balances.iter().map(|wrong| WrongBalanceView {
            account_id: wrong.id,
            account_kind: wrong.account.map(|account| account.kind().name()),
            holder_id: wrong.account.and_then(|account| account.holder()),
            stored: wrong.stored.map(Money),
            replayed: wrong.expected.map(Money),
        });
        Self {
            ok: found.is_clean(),
            position: found.head.position,
            hash: found.head.hash.to_string(),
            accounts: found.accounts,
            broken_position: found.damage.as_ref().map(|damage| damage.position),
            broken_because: found.damage.as_ref().map(|damage| damage.fault.clone()),
            wrong_balances: wrong_balances.collect(),
            wrong_rows: found.wrong_rows.iter().map(ToString::to_string).collect(),
        }
    }
}
