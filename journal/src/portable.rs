//! A fact as readable JSON, for exports and the event store. It says all that the stored bytes do, so they can be made
//! again from it and held against the hash.
//!
//! A released shape is never edited: add a version, and keep reading the old one.

use std::{fmt::Display, str::FromStr, sync::Arc};

use serde::{Deserialize, Serialize};
use uuid::Uuid;
use wallet_domain::{Concerns, Day, Entry, Envelope, Fact, Key, Origin, Place, Timestamp, Transaction};

use crate::{
    Damage, Record,
    stored::{encode_fact, format_of},
};

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct PortableFact {
    format: u8,
    pub position: i64,
    id: Uuid,
    kind: String,
    source_id: Uuid,
    occurred_at: String,
    recorded_at: String,
    entries: Vec<PortableEntry>,
    currency_id: Option<Uuid>,
    agency_id: Option<Uuid>,
    agent_user_id: Option<Uuid>,
    accrual_id: Option<Uuid>,
    referral_id: Option<Uuid>,
    receipt_id: Option<Uuid>,
    payout_order_id: Option<Uuid>,
    settles: Option<(String, Uuid)>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    letter_subject: Option<Uuid>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    accepts_difference: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    purpose: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    booked_on: Option<String>,
    origin: PortableOrigin,
    hash: String,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct PortableEntry {
    account: String,
    direction: String,
    amount: String,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase", deny_unknown_fields)]
enum PortableOrigin {
    Kafka {
        topic: Arc<str>,
        partition: i32,
        offset: i64,
        message_id: Option<String>,
        traceparent: Option<String>,
    },
    File {
        topic: Arc<str>,
        name: Arc<str>,
        line: u64,
        message_id: Option<String>,
        traceparent: Option<String>,
    },
    Manual {
        actor: String,
        reason: String,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        approver: Option<String>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        document: Option<String>,
    },
}

impl From<&Record> for PortableFact {
    fn from(Record { fact, hash, .. }: &Record) -> Self {
        let entry = |entry: &Entry| PortableEntry {
            account: entry.account.to_string(),
            direction: entry.direction.to_string(),
            amount: entry.amount.to_string(),
        };
        let concerns = &fact.concerns;
        Self {
            format: format_of(fact),
            position: fact.position,
            id: fact.id(),
            kind: fact.key.kind.to_string(),
            source_id: fact.key.source,
            occurred_at: fact.occurred_at.to_string(),
            recorded_at: fact.recorded_at.to_string(),
            entries: fact.transaction.entries().iter().map(entry).collect(),
            currency_id: concerns.currency,
            agency_id: concerns.agency,
            agent_user_id: concerns.agent,
            accrual_id: concerns.accrual,
            referral_id: concerns.referral,
            receipt_id: concerns.receipt,
            payout_order_id: concerns.payout_order,
            settles: concerns.settles.map(|key| (key.kind.to_string(), key.source)),
            letter_subject: concerns.letter,
            accepts_difference: concerns.accepts_difference,
            purpose: concerns.purpose.map(|purpose| purpose.to_string()),
            booked_on: fact.booked_on.map(|day| day.to_string()),
            origin: match fact.origin.as_ref().clone() {
                Origin::Message(Envelope {
                    topic,
                    place: Place::Kafka { partition, offset },
                    message_id,
                    traceparent,
                }) => PortableOrigin::Kafka { topic, partition, offset, message_id, traceparent },
                Origin::Message(Envelope { topic, place: Place::File { name, line }, message_id, traceparent }) => {
                    PortableOrigin::File { topic, name, line, message_id, traceparent }
                }
                Origin::Manual { actor, reason, approver, document } => {
                    PortableOrigin::Manual { actor, reason, approver, document }
                }
            },
            hash: hash.to_string(),
        }
    }
}

/// The hash is taken on trust until a [`Chain`](crate::Chain) checks it.
impl TryFrom<PortableFact> for Record {
    type Error = Damage;

    fn try_from(portable: PortableFact) -> Result<Self, Damage> {
        let position = portable.position;
        portable.into_record().map_err(|fault| Damage::at(position, fault))
    }
}

impl PortableFact {
    fn into_record(self) -> Result<Record, String> {
        if !(1..=2).contains(&self.format) {
            return Err(format!("its format, {}, is newer than this program", self.format));
        }
        let time = |text| Timestamp::parse_or_day(text, Day::start).map_err(|fault| format!("a time {fault}"));
        let entry = |entry: &PortableEntry| {
            let (account, direction) = (read("account", &entry.account)?, read("direction", &entry.direction)?);
            Ok(Entry { account, direction, amount: read("amount", &entry.amount)? })
        };
        let entries = self.entries.iter().map(entry).collect::<Result<_, String>>()?;
        let fact = Fact {
            position: self.position,
            recorded_at: time(&self.recorded_at)?,
            key: Key::new(read("kind", &self.kind)?, self.source_id),
            occurred_at: time(&self.occurred_at)?,
            transaction: Transaction::new(entries)
                .map_err(|fault| wallet_domain::Refusal::from(fault).reason.to_string())?,
            concerns: Concerns {
                currency: self.currency_id,
                agency: self.agency_id,
                agent: self.agent_user_id,
                accrual: self.accrual_id,
                referral: self.referral_id,
                receipt: self.receipt_id,
                payout_order: self.payout_order_id,
                settles: self
                    .settles
                    .map(|(kind, source)| read("kind", &kind).map(|kind| Key::new(kind, source)))
                    .transpose()?,
                letter: self.letter_subject,
                accepts_difference: self.accepts_difference,
                purpose: self.purpose.map(|text| read("purpose", &text)).transpose()?,
            },
            booked_on: self.booked_on.map(|text| read("day of booking", &text)).transpose()?,
            origin: Arc::new(match self.origin {
                PortableOrigin::Kafka { topic, partition, offset, message_id, traceparent } => {
                    Origin::Message(Envelope {
                        topic,
                        place: Place::Kafka { partition, offset },
                        message_id,
                        traceparent,
                    })
                }
                PortableOrigin::File { topic, name, line, message_id, traceparent } => {
                    Origin::Message(Envelope { topic, place: Place::File { name, line }, message_id, traceparent })
                }
                PortableOrigin::Manual { actor, reason, approver, document } => {
                    Origin::Manual { actor, reason, approver, document }
                }
            }),
        };
        if fact.id() != self.id {
            return Err("its id does not follow from its key".into());
        }
        Ok(Record { body: encode_fact(&fact), hash: read("hash", &self.hash)?, fact })
    }
}

fn read<T: FromStr<Err: Display>>(field: &str, text: &str) -> Result<T, String> {
    text.parse().map_err(|fault| format!("its {field} is wrong: {fault}"))
}
