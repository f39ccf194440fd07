use serde::Serialize;
use utoipa::ToSchema;
use uuid::Uuid;
use wallet_audit::{Money, verification::Verified};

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
    overdrafts: Vec<OverdraftView>,
    /// How the log of actions differs from what was written.
    actions_broken_because: Option<String>,
    wrong_letters: Vec<WrongLetterView>,
}

#[derive(Debug, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct OverdraftView {
    account: String,
    position: i64,
    /// The position of the manual adjustment that made it good.
    made_good_at: Option<i64>,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct WrongLetterView {
    id: i64,
    fault: String,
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

impl From<&Verified> for VerificationView {
    fn from(verified: &Verified) -> Self {
        let found = &verified.books;
        let overdrafts = found.overdrafts.iter().map(|it| OverdraftView {
            account: it.account.to_string(),
            position: it.position,
            made_good_at: it.made_good_at,
        });
        let wrong_letters =
            verified.wrong_letters.iter().map(|it| WrongLetterView { id: it.id, fault: it.fault.clone() });
        let wrong_balances = found.wrong_balances.iter().map(|wrong| WrongBalanceView {
            account_id: wrong.id,
            account_kind: wrong.account.map(|account| account.kind().name()),
            holder_id: wrong.account.and_then(|account| account.holder()),
            stored: wrong.stored.map(Money),
            replayed: wrong.expected.map(Money),
        });
        Self {
            ok: verified.is_clean(),
            position: found.head.position,
            hash: found.head.hash.to_string(),
            accounts: found.accounts,
            broken_position: found.damage.as_ref().map(|damage| damage.position),
            broken_because: found.damage.as_ref().map(|damage| damage.fault.clone()),
            wrong_balances: wrong_balances.collect(),
            wrong_rows: found.wrong_rows.iter().map(ToString::to_string).collect(),
            overdrafts: overdrafts.collect(),
            actions_broken_because: verified.actions_fault.clone(),
            wrong_letters: wrong_letters.collect(),
        }
    }
}
