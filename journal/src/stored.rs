//! The frozen shapes of what is stored as bytes, in [Borsh](https://borsh.io). `docs/journal-format.md` lays them out.
//!
//! A released shape is never edited: add a version, and keep reading the old one.

use std::sync::Arc;

use borsh::{BorshDeserialize, BorshSerialize};
use uuid::Uuid;
use wallet_domain::{
    Account, AccountKind, Concerns, Draft, Entry, Envelope, Fact, Key, Kopecks, OperationKind, Origin, Place, Purpose,
    Timestamp, Transaction,
};

/// Why bytes are not what they should be.
pub type Fault = &'static str;
type Id = [u8; 16];

/// A kind is stored as its place in one of these lists, counted from 1.
const OPERATION_KINDS: [OperationKind; 10] = [
    OperationKind::CommissionCredit,
    OperationKind::PayoutDebit,
    OperationKind::ReferralCredit,
    OperationKind::Correction,
    OperationKind::Adjustment,
    OperationKind::Compensation,
    OperationKind::CompensationReversal,
    OperationKind::PayoutReturn,
    OperationKind::DebtIncurred,
    OperationKind::DebtRepaid,
];
const PURPOSES: [Purpose; 11] = [
    Purpose::AgencyPayment,
    Purpose::RevenueWithdrawal,
    Purpose::BankFee,
    Purpose::WriteOff,
    Purpose::Correction,
    Purpose::AgentPayment,
    Purpose::PartnerPayment,
    Purpose::DebtRepayment,
    Purpose::DeveloperAdvance,
    Purpose::DeveloperRefund,
    Purpose::OpeningBalance,
];
const ACCOUNT_KINDS: [AccountKind; 9] = [
    AccountKind::AgentCommission,
    AccountKind::ReferralCommission,
    AccountKind::AgencyCommission,
    AccountKind::PlatformRevenue,
    AccountKind::PlatformSettlement,
    AccountKind::AgentDebt,
    AccountKind::ReferralDebt,
    AccountKind::AgencyDebt,
    AccountKind::DeveloperAdvance,
];

#[derive(BorshSerialize, BorshDeserialize)]
#[borsh(use_discriminant = true)]
#[repr(u8)]
enum StoredFact {
    V1 {
        position: i64,
        recorded_at: i64,
        draft: DraftV1,
        origin: OriginV1,
    } = 1,
    /// Only for a fact that has any of the extras, so that each fact has one spelling.
    V2 {
        position: i64,
        recorded_at: i64,
        draft: DraftV1,
        origin: OriginV1,
        extras: ExtrasV2,
    } = 2,
}

#[derive(BorshSerialize, BorshDeserialize, Default, PartialEq)]
struct ExtrasV2 {
    /// The first instant of the day.
    booked_on: Option<i64>,
    approver: Option<String>,
    letter: Option<Id>,
    accepts_difference: bool,
    purpose: Option<u8>,
    document: Option<String>,
}

#[derive(BorshSerialize, BorshDeserialize)]
pub struct KeyV1 {
    kind: u8,
    source: Id,
}

#[derive(BorshSerialize, BorshDeserialize)]
pub struct DraftV1 {
    key: KeyV1,
    occurred_at: i64,
    entries: Vec<EntryV1>,
    currency: Option<Id>,
    agency: Option<Id>,
    agent: Option<Id>,
    accrual: Option<Id>,
    referral: Option<Id>,
    receipt: Option<Id>,
    payout_order: Option<Id>,
    settles: Option<KeyV1>,
}

#[derive(BorshSerialize, BorshDeserialize)]
struct EntryV1 {
    account_kind: u8,
    holder: Option<Id>,
    /// Kopecks: a credit above zero, a debit below.
    change: i64,
}

#[derive(BorshSerialize, BorshDeserialize)]
pub enum OriginV1 {
    Kafka { topic: Arc<str>, partition: i32, offset: i64, message_id: Option<String>, traceparent: Option<String> },
    File { topic: Arc<str>, name: Arc<str>, line: u64, message_id: Option<String>, traceparent: Option<String> },
    Manual { actor: String, reason: String },
}

pub fn to_bytes(shape: &impl BorshSerialize) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(384);
    shape.serialize(&mut bytes).expect("only a field of 4 GiB cannot be written, and every source has a lower limit");
    bytes
}

pub fn from_bytes<T: BorshDeserialize>(bytes: &[u8]) -> Result<T, Fault> {
    borsh::from_slice(bytes).map_err(|_| "its bytes are in no known format")
}

impl From<&Fact> for ExtrasV2 {
    fn from(Fact { booked_on, origin, concerns, .. }: &Fact) -> Self {
        Self {
            booked_on: booked_on.map(|day| day.start().micros()),
            approver: origin.approver().map(Into::into),
            letter: concerns.letter.map(Uuid::into_bytes),
            accepts_difference: concerns.accepts_difference,
            purpose: concerns.purpose.map(|purpose| number_in(&PURPOSES, &purpose)),
            document: origin.document().map(Into::into),
        }
    }
}

/// The oldest format that can hold the fact.
pub fn format_of(fact: &Fact) -> u8 {
    if ExtrasV2::from(fact) == ExtrasV2::default() { 1 } else { 2 }
}

pub fn encode_fact(fact: &Fact) -> Vec<u8> {
    let (position, recorded_at, origin) = (fact.position, fact.recorded_at.micros(), fact.origin.as_ref().into());
    let draft = DraftV1::new(fact.key, fact.occurred_at, &fact.transaction, &fact.concerns);
    to_bytes(&match format_of(fact) {
        1 => StoredFact::V1 { position, recorded_at, draft, origin },
        _ => StoredFact::V2 { position, recorded_at, draft, origin, extras: fact.into() },
    })
}

pub fn decode_fact(bytes: &[u8]) -> Result<Fact, Fault> {
    let (position, recorded_at, draft, origin, extras) = match from_bytes(bytes)? {
        StoredFact::V1 { position, recorded_at, draft, origin } => {
            (position, recorded_at, draft, origin, ExtrasV2::default())
        }
        StoredFact::V2 { position, recorded_at, draft, origin, extras } => {
            (position, recorded_at, draft, origin, extras)
        }
    };
    let mut origin = Origin::from(origin);
    if let Origin::Manual { approver, document, .. } = &mut origin {
        (*approver, *document) = (extras.approver, extras.document);
    }
    let mut fact = Fact::new(draft.try_into()?, Arc::new(origin), position, time(recorded_at)?);
    fact.booked_on = extras.booked_on.map(time).transpose()?.map(Timestamp::day);
    fact.concerns.letter = extras.letter.map(Uuid::from_bytes);
    fact.concerns.accepts_difference = extras.accepts_difference;
    fact.concerns.purpose = extras.purpose.map(|number| numbered(&PURPOSES, number.into())).transpose()?;
    Ok(fact)
}

pub fn time(micros: i64) -> Result<Timestamp, Fault> {
    Timestamp::from_micros(micros).ok_or("it has a time out of range")
}

pub fn kind_number(kind: OperationKind) -> i64 {
    number_in(&OPERATION_KINDS, &kind).into()
}

pub fn numbered_kind(number: i64) -> Result<OperationKind, Fault> {
    numbered(&OPERATION_KINDS, number)
}

fn number_in<T: PartialEq>(list: &[T], wanted: &T) -> u8 {
    (1..).zip(list).find_map(|(number, item)| (item == wanted).then_some(number)).expect("every kind is listed")
}

fn numbered<T: Copy>(list: &[T], wanted: i64) -> Result<T, Fault> {
    (1..).zip(list).find_map(|(number, item)| (number == wanted).then_some(*item)).ok_or("it has an unknown kind")
}

impl From<Key> for KeyV1 {
    fn from(key: Key) -> Self {
        Self { kind: number_in(&OPERATION_KINDS, &key.kind), source: key.source.into_bytes() }
    }
}

impl TryFrom<KeyV1> for Key {
    type Error = Fault;

    fn try_from(key: KeyV1) -> Result<Self, Fault> {
        Ok(Self::new(numbered_kind(key.kind.into())?, Uuid::from_bytes(key.source)))
    }
}

impl DraftV1 {
    pub fn new(key: Key, occurred_at: Timestamp, transaction: &Transaction, concerns: &Concerns) -> Self {
        let id = |id: Option<Uuid>| id.map(Uuid::into_bytes);
        let entry = |entry: &Entry| EntryV1 {
            account_kind: number_in(&ACCOUNT_KINDS, &entry.account.kind()),
            holder: id(entry.account.holder()),
            change: entry.change().0,
        };
        Self {
            key: key.into(),
            occurred_at: occurred_at.micros(),
            entries: transaction.entries().iter().map(entry).collect(),
            currency: id(concerns.currency),
            agency: id(concerns.agency),
            agent: id(concerns.agent),
            accrual: id(concerns.accrual),
            referral: id(concerns.referral),
            receipt: id(concerns.receipt),
            payout_order: id(concerns.payout_order),
            settles: concerns.settles.map(KeyV1::from),
        }
    }
}

impl TryFrom<DraftV1> for Draft {
    type Error = Fault;

    fn try_from(draft: DraftV1) -> Result<Self, Fault> {
        let id = |id: Option<Id>| id.map(Uuid::from_bytes);
        let mut entries = Vec::with_capacity(draft.entries.len());
        for entry in draft.entries {
            let account = Account::new(numbered(&ACCOUNT_KINDS, entry.account_kind.into())?, id(entry.holder));
            let account = account.map_err(|_| "it names an account that cannot exist")?;
            entries.push(Entry::changing(account, Kopecks(entry.change)).map_err(|_| "it has an invalid amount")?);
        }
        Ok(Self {
            key: draft.key.try_into()?,
            occurred_at: time(draft.occurred_at)?,
            transaction: Transaction::new(entries).map_err(|_| "its entries do not make a balanced transaction")?,
            concerns: Concerns {
                currency: id(draft.currency),
                agency: id(draft.agency),
                agent: id(draft.agent),
                accrual: id(draft.accrual),
                referral: id(draft.referral),
                receipt: id(draft.receipt),
                payout_order: id(draft.payout_order),
                settles: draft.settles.map(Key::try_from).transpose()?,
                ..Concerns::default()
            },
        })
    }
}

impl From<&Origin> for OriginV1 {
    fn from(origin: &Origin) -> Self {
        match origin.clone() {
            Origin::Message(Envelope { topic, place: Place::Kafka { partition, offset }, message_id, traceparent }) => {
                Self::Kafka { topic, partition, offset, message_id, traceparent }
            }
            Origin::Message(Envelope { topic, place: Place::File { name, line }, message_id, traceparent }) => {
                Self::File { topic, name, line, message_id, traceparent }
            }
            Origin::Manual { actor, reason, .. } => Self::Manual { actor, reason },
        }
    }
}

impl From<OriginV1> for Origin {
    fn from(origin: OriginV1) -> Self {
        match origin {
            OriginV1::Kafka { topic, partition, offset, message_id, traceparent } => {
                Self::Message(Envelope { topic, place: Place::Kafka { partition, offset }, message_id, traceparent })
            }
            OriginV1::File { topic, name, line, message_id, traceparent } => {
                Self::Message(Envelope { topic, place: Place::File { name, line }, message_id, traceparent })
            }
            OriginV1::Manual { actor, reason } => Self::Manual { actor, reason, approver: None, document: None },
        }
    }
}
