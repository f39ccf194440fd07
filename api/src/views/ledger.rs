use serde::Serialize;
use utoipa::ToSchema;
use uuid::Uuid;
use wallet_audit::{Date, Labels, Money, Time};
use wallet_domain::{Booked, Fact, Line, Origin, Place};
use wallet_projections::{AccountBalance, Listed};

#[derive(Debug, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct BalanceView {
    account_id: Uuid,
    account_kind: &'static str,
    holder_id: Option<Uuid>,
    /// The holder's, in the directory.
    pub name: Option<String>,
    balance: Money,
}

impl BalanceView {
    pub fn new(&AccountBalance { id, account, balance }: &AccountBalance, labels: &Labels) -> Self {
        Self {
            account_id: id,
            account_kind: account.kind().name(),
            holder_id: account.holder(),
            name: labels.name(account.holder()),
            balance: Money(balance),
        }
    }
}

#[derive(Debug, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct FactView {
    position: i64,
    id: Uuid,
    kind: &'static str,
    source_id: Uuid,
    occurred_at: Time,
    recorded_at: Time,
    /// The day on which it counts, if it occurred in a period that was already closed.
    booked_on: Option<Date>,
    hash: String,
    entries: Vec<EntryView>,
    currency_id: Option<Uuid>,
    agency_id: Option<Uuid>,
    agent_user_id: Option<Uuid>,
    accrual_id: Option<Uuid>,
    referral_id: Option<Uuid>,
    receipt_id: Option<Uuid>,
    payout_order_id: Option<Uuid>,
    /// `KIND:SOURCE` of the key whose place a manual adjustment takes, or which its correction frees.
    settles: Option<String>,
    /// It completes a settlement that may differ from the letter's message.
    accepts_difference: bool,
    /// Of a manual adjustment or its reversal.
    purpose: Option<&'static str>,
    document: Option<String>,
    origin: OriginView,
}

#[derive(Debug, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct EntryView {
    id: Uuid,
    account_id: Uuid,
    account_kind: &'static str,
    holder_id: Option<Uuid>,
    direction: &'static str,
    amount: Money,
    balance_after: Money,
}

impl EntryView {
    pub fn new(fact_id: Uuid, &Line { entry, account_id, balance_after }: &Line) -> Self {
        Self {
            id: Fact::entry_id(fact_id, account_id),
            account_id,
            account_kind: entry.account.kind().name(),
            holder_id: entry.account.holder(),
            direction: entry.direction.name(),
            amount: Money(entry.amount.kopecks()),
            balance_after: Money(balance_after),
        }
    }
}

impl From<&Listed> for FactView {
    fn from(Listed { booked: Booked { fact, lines }, hash }: &Listed) -> Self {
        let (id, concerns) = (fact.id(), &fact.concerns);
        Self {
            position: fact.position,
            id,
            kind: fact.key.kind.name(),
            source_id: fact.key.source,
            occurred_at: Time(fact.occurred_at),
            recorded_at: Time(fact.recorded_at),
            booked_on: fact.booked_on.map(Date),
            hash: hash.to_string(),
            entries: lines.iter().map(|line| EntryView::new(id, line)).collect(),
            currency_id: concerns.currency,
            agency_id: concerns.agency,
            agent_user_id: concerns.agent,
            accrual_id: concerns.accrual,
            referral_id: concerns.referral,
            receipt_id: concerns.receipt,
            payout_order_id: concerns.payout_order,
            settles: concerns.settles.map(|key| key.to_string()),
            accepts_difference: concerns.accepts_difference,
            purpose: concerns.purpose.map(|purpose| purpose.name()),
            document: fact.origin.document().map(Into::into),
            origin: fact.origin.as_ref().into(),
        }
    }
}

/// A topic with a partition and offset or a file and line, or else an actor and a reason.
#[derive(Debug, Default, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct OriginView {
    topic: Option<String>,
    partition: Option<i32>,
    offset: Option<i64>,
    file: Option<String>,
    line: Option<u64>,
    message_id: Option<String>,
    traceparent: Option<String>,
    actor: Option<String>,
    reason: Option<String>,
    /// The second person, where one was needed.
    approver: Option<String>,
}

impl From<&Origin> for OriginView {
    fn from(origin: &Origin) -> Self {
        let envelope = match origin.clone() {
            Origin::Message(envelope) => envelope,
            Origin::Manual { actor, reason, approver, .. } => {
                return Self { actor: Some(actor), reason: Some(reason), approver, ..Self::default() };
            }
        };
        let place = match envelope.place {
            Place::Kafka { partition, offset } => {
                Self { partition: Some(partition), offset: Some(offset), ..Self::default() }
            }
            Place::File { name, line } => Self { file: Some(name.to_string()), line: Some(line), ..Self::default() },
        };
        let (topic, message_id, traceparent) =
            (Some(envelope.topic.to_string()), envelope.message_id, envelope.traceparent);
        Self { topic, message_id, traceparent, ..place }
    }
}
