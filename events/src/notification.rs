use kernel_messages::Money;
use serde::Serialize;
use uuid::Uuid;
use wallet_domain::{Booked, Fact, Key, Line, OperationKind, Purpose};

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
    cause: Cause,
    /// The key of the event that the fact stands for. A referral's cancellation has the referral for its source.
    #[serde(skip_serializing_if = "Option::is_none")]
    event_kind: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    event_source_id: Option<Uuid>,
    /// The accrual or the referral that it is about.
    #[serde(skip_serializing_if = "Option::is_none")]
    share_id: Option<Uuid>,
    #[serde(skip_serializing_if = "Option::is_none")]
    purpose: Option<&'static str>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
enum Cause {
    Event,
    /// A person's fact in an event's place, or its reversal.
    Settlement,
    Manual,
    DebtTransfer,
}

impl Cause {
    fn of(fact: &Fact) -> Self {
        match fact.concerns.settles {
            _ if fact.key.kind.is_debt_transfer() => Self::DebtTransfer,
            _ if !fact.is_manual() => Self::Event,
            Some(_) => Self::Settlement,
            None => Self::Manual,
        }
    }
}

/// The key of a letter that had none may be made up, and so is no event's.
fn event_key(fact: &Fact) -> Option<Key> {
    let stands_for_one = matches!(Cause::of(fact), Cause::Event | Cause::Settlement) && fact.concerns.letter.is_none();
    let key = fact.counts_as();
    let cancelled = fact.concerns.referral.filter(|_| key.kind == OperationKind::Correction);
    stands_for_one.then(|| Key::new(key.kind, cancelled.unwrap_or(key.source)))
}

impl Notification {
    /// One for each entry on a holder's account.
    pub fn all_of(Booked { fact, lines }: &Booked) -> impl Iterator<Item = (&Line, Self)> {
        let transaction_id = fact.id();
        let event = event_key(fact);
        let money = |value| Money::rubles(value, fact.concerns.currency);
        lines.iter().filter(|line| line.entry.account.holder().is_some()).map(move |line| {
            let account = line.entry.account;
            let is_company = account.kind().is_a_companys();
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
                cause: Cause::of(fact),
                event_kind: event.map(|key| key.kind.name()),
                event_source_id: event.map(|key| key.source),
                share_id: fact.concerns.accrual.or(fact.concerns.referral),
                purpose: fact.concerns.purpose.map(Purpose::name),
            };
            (line, notification)
        })
    }
}
