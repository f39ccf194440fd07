//! The JSON of the command line and the API. Fields may be added, but never renamed or removed.

use serde::{Serialize, Serializer};
use uuid::Uuid;
use wallet_domain::{Booked, Fact, Kopecks, Line, Origin, Place, Timestamp};
use wallet_ingest::{
    Message,
    letters::{Group, Letter},
};
use wallet_projections::{AccountBalance, Listed, Verification};

macro_rules! written_as_text {
    ($(#[$meta:meta])* $name:ident($inner:ty)) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
    Money(Kopecks)
}
written_as_text! {
    /// RFC 3339, in UTC.
    Time(Timestamp)
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct BalanceView {
    account_id: Uuid,
    account_kind: &'static str,
    holder_id: Option<Uuid>,
    balance: Money,
}

impl From<&AccountBalance> for BalanceView {
    fn from(&AccountBalance { id, account, balance }: &AccountBalance) -> Self {
        Self {
            account_id: id,
            account_kind: account.kind().name(),
            holder_id: account.holder(),
            balance: Money(balance),
        }
    }
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct FactView {
    position: i64,
    id: Uuid,
    kind: &'static str,
    source_id: Uuid,
    occurred_at: Time,
    recorded_at: Time,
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
    origin: OriginView,
}

#[derive(Debug, Serialize)]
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
            origin: fact.origin.as_ref().into(),
        }
    }
}

/// A topic with a partition and offset or a file and line, or else an actor and a reason.
#[derive(Debug, Default, Serialize)]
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
}

impl From<&Origin> for OriginView {
    fn from(origin: &Origin) -> Self {
        let envelope = match origin.clone() {
            Origin::Message(envelope) => envelope,
            Origin::Manual { actor, reason } => {
                return Self { actor: Some(actor), reason: Some(reason), ..Self::default() };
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

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct LetterView {
    id: i64,
    code: &'static str,
    reason: String,
    topic: &'static str,
    source_id: Option<Uuid>,
    field: Option<String>,
    state: &'static str,
    waiting: bool,
    posted_late: bool,
    holders: Vec<Uuid>,
    made_at: Time,
    raised_at: Option<Time>,
    dismissed_at: Option<Time>,
    dismissed_by: Option<String>,
    dismissed_for: Option<String>,
    origin: OriginView,
}

impl From<&Letter> for LetterView {
    fn from(letter: &Letter) -> Self {
        let dismissal = letter.dismissal.as_ref();
        Self {
            id: letter.id,
            code: letter.refusal.code.name(),
            reason: letter.refusal.reason.clone(),
            topic: letter.topic.name(),
            source_id: letter.source_id,
            field: letter.refusal.field.clone(),
            state: letter.state.name(),
            waiting: letter.is_waiting(),
            posted_late: letter.posted_late,
            holders: letter.holders.clone(),
            made_at: Time(letter.made_at),
            raised_at: letter.raised_at.map(Time),
            dismissed_at: dismissal.map(|dismissal| Time(dismissal.at)),
            dismissed_by: dismissal.map(|dismissal| dismissal.by.actor.clone()),
            dismissed_for: dismissal.map(|dismissal| dismissal.by.reason.clone()),
            origin: letter.origin.as_ref().into(),
        }
    }
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct LetterWithMessageView {
    #[serde(flatten)]
    letter: LetterView,
    key: Option<String>,
    /// The message as text, with U+FFFD for bytes that are not UTF-8. Null for a tombstone.
    payload: Option<String>,
}

impl LetterWithMessageView {
    pub fn new(letter: &Letter, message: &Message) -> Self {
        let text = |bytes: &Option<Vec<u8>>| bytes.as_deref().map(|bytes| String::from_utf8_lossy(bytes).into_owned());
        Self { letter: letter.into(), key: text(&message.key), payload: text(&message.value) }
    }
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct LetterGroupView {
    topic: &'static str,
    code: &'static str,
    field: Option<String>,
    letters: i64,
    waiting: i64,
    first_id: i64,
    oldest: Time,
    newest: Time,
}

impl From<&Group> for LetterGroupView {
    fn from(group: &Group) -> Self {
        Self {
            topic: group.topic.name(),
            code: group.code.name(),
            field: group.field.clone(),
            letters: group.letters,
            waiting: group.waiting,
            first_id: group.first_id,
            oldest: Time(group.oldest),
            newest: Time(group.newest),
        }
    }
}

#[derive(Debug, Serialize)]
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

#[derive(Debug, Serialize)]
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
            replayed: wrong.replayed.map(Money),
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
