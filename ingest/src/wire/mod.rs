//! From a message's bytes to operations, with every check that needs only the message. One file for each topic.

mod adjustment;
mod commission;
mod money;
mod payout;
mod referral;
mod shares;

use std::sync::{
    OnceLock,
    atomic::{AtomicU64, Ordering},
};

use uuid::Uuid;
use wallet_domain::{Account, Amount, Code, Concerns, Key, Operation, Timestamp, Transaction};

use crate::{
    Delivery, Item, Message, Topic,
    json::{Field, Read, nests_deeper_than},
};

pub const MESSAGE_BYTES_MAX: usize = 16 << 20;
/// Twice what .NET will write by default.
const NESTING_MAX: usize = 128;

/// Reads messages of all four topics.
#[derive(Clone, Copy, Debug, Default)]
pub struct Reader {
    /// The id of the ruble in the platform's catalogue, where the operator has given it.
    pub currency_id: Option<Uuid>,
}

/// What a topic's reader makes of a message.
struct Reading<'a> {
    id: Option<Uuid>,
    contract_version: Option<Field<'a>>,
    items: Vec<Item>,
}

impl Reader {
    pub fn read(self, message: Message) -> Delivery {
        let reading = root(&message).and_then(|root| match message.topic {
            Topic::Commissions => commission::read(root, self),
            Topic::Payouts => payout::read(root, self),
            Topic::Referrals => referral::read(root, self),
            Topic::Adjustments => adjustment::read(root, self),
        });
        let Reading { id, contract_version, items } = reading.unwrap_or_else(|refusal| Reading {
            id: None,
            contract_version: None,
            items: vec![item(None, None, Err(refusal), Vec::new)],
        });
        let in_payload = contract_version.and_then(|version| version.text_or_json().ok());
        let versions = [message.header("ContractVersion"), in_payload.as_deref().map(str::as_bytes)];
        if versions.into_iter().flatten().any(|version| version != b"1") {
            warn_of_contract_version(&message);
        }
        Delivery { message, id, items, stated_time: OnceLock::new() }
    }
}

pub(crate) fn stated_time(message: &Message) -> Option<Timestamp> {
    let by_topic = root(message).ok()?.fields(&["MoneyReceivedAt", "PaidAt", "ChangedAt", "AdjustedAt"]).ok()?;
    by_topic[message.topic as usize].time().ok()
}

/// The agency, receipt or payout order that a message names, however broken it is otherwise.
pub(crate) fn stated_concerns(message: &Message) -> Concerns {
    let ids = root(message).and_then(|root| root.fields(&["TenantId", "PlatformReceiptId", "Id"]));
    let [tenant, receipt, id] = ids.map(|ids| ids.map(|id| id.guid().ok())).unwrap_or_default();
    let agency = tenant.filter(|_| message.topic != Topic::Referrals);
    Concerns { agency, receipt, payout_order: id.filter(|_| message.topic == Topic::Payouts), ..Concerns::default() }
}

fn root(message: &Message) -> Read<Field<'_>> {
    let malformed = |fault: &str| Code::Malformed.because(format!("the message {fault}"));
    let value = message.value.as_deref().ok_or_else(|| malformed("is a tombstone"))?;
    if value.len() > MESSAGE_BYTES_MAX {
        return Err(malformed("is larger than 16 MiB"));
    }
    let json = str::from_utf8(value).map_err(|_| malformed("is not UTF-8 text"))?;
    if nests_deeper_than(json, NESTING_MAX) {
        return Err(malformed(&format!("nests deeper than {NESTING_MAX} levels")));
    }
    // .NET's stream writers begin with a byte-order mark unless told not to.
    Ok(Field::root(json.trim_start_matches('\u{feff}')))
}

/// Once a producer has moved on, every message has the new version: the 1st, 2nd, 4th, 8th… is logged.
fn warn_of_contract_version(message: &Message) {
    static SEEN: [AtomicU64; 4] = [const { AtomicU64::new(0) }; 4];
    let so_far = SEEN[message.topic as usize].fetch_add(1, Ordering::Relaxed) + 1;
    if so_far.is_power_of_two() {
        tracing::warn!(origin = %message.origin, so_far, "ContractVersion is not 1; the message is read as version 1");
    }
}

/// `named` finds the holders of an operation that has no accounts to tell them by.
fn item(source_id: Option<Uuid>, key: Option<Key>, read: Read<Operation>, named: impl FnOnce() -> Vec<Uuid>) -> Item {
    let operation = read.unwrap_or_else(|refusal| Operation::Invalid { key, refusal });
    let holders = match operation.draft() {
        Some(draft) => {
            let entries = draft.transaction.entries().iter().filter_map(|entry| entry.account.holder());
            entries.chain(draft.concerns.agency).chain(draft.concerns.agent).collect()
        }
        None => named(),
    };
    Item { index: None, source_id, operation, holders }
}

fn transfer(debit: Account, credit: Account, amount: Amount) -> Read<Transaction> {
    Transaction::transfer(debit, credit, amount).map_err(|fault| Code::Malformed.because(fault.to_string()))
}
