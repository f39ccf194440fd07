//! The frozen shapes of a request and of a threshold, as the log of actions keeps them. A released variant is never
//! edited: add another.

use serde::{Deserialize, Serialize};
use uuid::Uuid;
use wallet_domain::{
    Attribution, Day, Kopecks, Timestamp,
    rules::{
        adjustment::Adjustment,
        approval::{Instruction, Reversed, Threshold},
    },
};

const OFF: &str = "off";

/// The actor is the action's own.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase", deny_unknown_fields)]
enum Stored {
    Adjust(Vec<StoredAdjustment>),
    Reverse { id: Uuid, occurred_at: Option<String> },
    ReverseSettlement { letter: i64, occurred_at: Option<String> },
    RequireAbove(String),
    Planned { asked: Box<Stored>, digest: Uuid, first_day: Option<String> },
}

/// What a request keeps of its plan.
#[derive(Clone, Copy, Debug)]
pub(super) struct Planned {
    pub digest: Uuid,
    pub first_day: Option<Day>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct StoredAdjustment {
    id: Uuid,
    debit: String,
    credit: String,
    amount: String,
    reason: String,
    occurred_at: Option<String>,
    agency_id: Option<Uuid>,
    settles: Option<i64>,
    accept_difference: bool,
    purpose: Option<String>,
    document: Option<String>,
}

pub(super) fn encode_threshold(Threshold(limit): Threshold) -> String {
    limit.map_or(OFF.into(), |limit| limit.to_string())
}

pub(super) fn decode_threshold(text: &str) -> Option<Threshold> {
    Some(Threshold(if text == OFF { None } else { Some(Kopecks::parse_rubles(text).ok()?) }))
}

pub(super) fn encode(instruction: &Instruction, Planned { digest, first_day }: Planned) -> String {
    let time = |time: &Option<Timestamp>| time.map(|time| time.to_string());
    let adjustment = |it: &Adjustment| StoredAdjustment {
        id: it.id,
        debit: it.debit.to_string(),
        credit: it.credit.to_string(),
        amount: it.amount.to_string(),
        reason: it.by.reason.clone(),
        occurred_at: time(&it.occurred_at),
        agency_id: it.agency,
        settles: it.settles,
        accept_difference: it.accepts_difference,
        purpose: it.purpose.map(|purpose| purpose.to_string()),
        document: it.document.clone(),
    };
    let stored = match instruction {
        Instruction::Adjust(adjustments) => Stored::Adjust(adjustments.iter().map(adjustment).collect()),
        Instruction::Reverse { what: Reversed::Adjustment(id), occurred_at, .. } => {
            Stored::Reverse { id: *id, occurred_at: time(occurred_at) }
        }
        Instruction::Reverse { what: Reversed::Settlement(letter), occurred_at, .. } => {
            Stored::ReverseSettlement { letter: *letter, occurred_at: time(occurred_at) }
        }
        Instruction::SetThreshold { threshold, .. } => Stored::RequireAbove(encode_threshold(*threshold)),
    };
    let planned = Stored::Planned { asked: Box::new(stored), digest, first_day: first_day.map(|day| day.to_string()) };
    serde_json::to_string(&planned).expect("a request is plain data")
}

pub(super) fn decode(text: &str, by: Attribution) -> Option<(Instruction, Option<Planned>)> {
    let stored = serde_json::from_str(text).ok()?;
    let Stored::Planned { asked, digest, first_day } = stored else { return Some((instruction(stored, by)?, None)) };
    let first_day = first_day.map(|day| day.parse()).transpose().ok()?;
    Some((instruction(*asked, by)?, Some(Planned { digest, first_day })))
}

fn instruction(stored: Stored, by: Attribution) -> Option<Instruction> {
    let time = |text: Option<String>| text.map(|text| Timestamp::parse_or_day(&text, Day::start)).transpose().ok();
    let adjustment = |it: StoredAdjustment| {
        Some(Adjustment {
            id: it.id,
            debit: it.debit.parse().ok()?,
            credit: it.credit.parse().ok()?,
            amount: it.amount.parse().ok()?,
            by: Attribution { actor: by.actor.clone(), reason: it.reason }.into(),
            occurred_at: time(it.occurred_at)?,
            agency: it.agency_id,
            settles: it.settles,
            accepts_difference: it.accept_difference,
            purpose: it.purpose.map(|name| name.parse()).transpose().ok()?,
            document: it.document,
        })
    };
    Some(match stored {
        Stored::Adjust(adjustments) => {
            Instruction::Adjust(adjustments.into_iter().map(adjustment).collect::<Option<_>>()?)
        }
        Stored::Reverse { id, occurred_at } => {
            Instruction::Reverse { what: Reversed::Adjustment(id), by, occurred_at: time(occurred_at)? }
        }
        Stored::ReverseSettlement { letter, occurred_at } => {
            Instruction::Reverse { what: Reversed::Settlement(letter), by, occurred_at: time(occurred_at)? }
        }
        Stored::RequireAbove(text) => Instruction::SetThreshold { threshold: decode_threshold(&text)?, by },
        Stored::Planned { .. } => return None,
    })
}
