use serde::Serialize;
use utoipa::ToSchema;
use wallet_audit::{Date, Money, Time};
use wallet_posting::periods::{BankProof, Close};

#[derive(Debug, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct CloseView {
    /// Null for the first close, which takes in everything before it.
    from: Option<Date>,
    to: Date,
    /// `closed` or `reopened`.
    pub state: &'static str,
    closed_at: Time,
    actor: String,
    reason: String,
    /// The journal's head when it was closed.
    position: i64,
    /// How many open letters were accepted.
    open_letters: i64,
    /// Null if it was not held against the bank.
    bank: Option<BankProofView>,
    reopened_at: Option<Time>,
    reopened_by: Option<String>,
    reopened_for: Option<String>,
}

#[derive(Debug, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct BankProofView {
    /// The first day that was compared.
    from: Date,
    /// How many were accepted.
    unexplained_lines: usize,
    bank_in: Money,
    bank_out: Money,
    wallet_in: Money,
    wallet_out: Money,
}

impl From<BankProof> for BankProofView {
    fn from(BankProof { from, unexplained, bank, wallet }: BankProof) -> Self {
        let [[bank_in, bank_out], [wallet_in, wallet_out]] = [bank, wallet].map(|side| side.map(Money));
        Self { from: Date(from), unexplained_lines: unexplained, bank_in, bank_out, wallet_in, wallet_out }
    }
}

impl From<&Close> for CloseView {
    fn from(Close { from, to, position, open_letters, bank, action, reopening, .. }: &Close) -> Self {
        Self {
            from: from.map(Date),
            to: Date(*to),
            state: if reopening.is_some() { "reopened" } else { "closed" },
            closed_at: Time(action.at),
            actor: action.actor.clone(),
            reason: action.reason.clone(),
            position: *position,
            open_letters: *open_letters,
            bank: bank.map(Into::into),
            reopened_at: reopening.as_ref().map(|it| Time(it.at)),
            reopened_by: reopening.as_ref().map(|it| it.actor.clone()),
            reopened_for: reopening.as_ref().map(|it| it.reason.clone()),
        }
    }
}
