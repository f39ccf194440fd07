//! Letters that a corrected message has overtaken.
//!
//! One with a key resolves itself when the key is posted. One without stays open, and only its id ties it to the fact.

use foldhash::{HashMap, HashSet};
use kernel_store::{ReadTx, Result};
use wallet_domain::{Fact, Ledger, OperationKind, rules::Event};
use wallet_events::Topic;
use wallet_journal::{self as journal, PAGE_FACTS};

use super::{
    Letter, intents_of, load_for_intents,
    table::{COLUMNS, by_subjects, letter, message_of},
};

pub(super) async fn letter_ids(tx: &mut ReadTx) -> Result<HashSet<i64>> {
    let sql = format!("SELECT {COLUMNS} FROM dead_letters WHERE key_kind IS NULL AND source_id IS NOT NULL");
    let mut candidates: HashMap<_, Vec<Letter>> = HashMap::default();
    for letter in tx.fetch(&sql, &[], letter).await? {
        if !letter.refusal().code.is_disagreement() && !letter.status.is_settled_in_part() {
            candidates.entry((letter.topic, letter.source_id)).or_default().push(letter);
        }
    }
    let mut accepted = HashSet::default();
    let mut after = candidates.values().flatten().map(|letter| letter.made_after).min();
    while let Some(position) = after.take() {
        for record in journal::read(tx, position, PAGE_FACTS).await? {
            let fact = record?.fact;
            for letter in message_id(&fact).and_then(|id| candidates.get(&id)).into_iter().flatten() {
                if !accepted.contains(&letter.id) && overtakes(tx, &fact, letter).await? {
                    accepted.insert(letter.id);
                }
            }
            after = Some(fact.position);
        }
    }
    for order in candidates.values().flatten().filter(|letter| letter.topic == Topic::Payouts && letter.item.is_none())
    {
        if accepted.contains(&order.id) && has_an_item_left(tx, order).await? {
            accepted.remove(&order.id);
        }
    }
    Ok(accepted)
}

/// An item whose settlement was reversed. The corrected order passed over it, and nothing else stands for it now.
async fn has_an_item_left(tx: &mut ReadTx, order: &Letter) -> Result<bool> {
    let (intents, mut ledger) = (intents_of(tx, order).await?, Ledger::default());
    load_for_intents(tx, &mut ledger, &intents).await?;
    let was_settled = |key| !ledger.is_settled(key) && ledger.settlement(key).adjustments().next().is_some();
    Ok(intents.iter().any(|intent| was_settled(intent.key) && ledger.fact(intent.key).is_none()))
}

/// Whether a fact under the letter's id came from a later message that can stand in for the letter's.
async fn overtakes(tx: &mut ReadTx, fact: &Fact, letter: &Letter) -> Result<bool> {
    if fact.position <= letter.made_after || fact.is_manual() || is_from_its_own_order(tx, fact, letter).await? {
        return Ok(false);
    }
    let is_earlier_and_woken = |other: &Letter| {
        other.operation.is_some()
            && other.origin == fact.origin
            && (other.id < letter.id || other.message_hash == letter.message_hash)
    };
    if by_subjects(tx, &[fact.key.source]).await?.iter().any(is_earlier_and_woken) {
        return Ok(false);
    }
    // A referral has one id through all its moves, and its approval does not make good a refused cancellation.
    Ok(fact.key.kind != OperationKind::ReferralCredit || {
        let event = wallet_events::decode(&message_of(tx, letter).await?);
        matches!(event, Ok(Event::Referral(referral)) if !referral.may_take_back())
    })
}

/// A corrected file may have the same name and line, so the time must be that of the letter's own batch too.
async fn is_from_its_own_order(tx: &mut ReadTx, fact: &Fact, letter: &Letter) -> Result<bool> {
    if fact.origin != letter.origin || letter.item.is_none() {
        return Ok(false);
    }
    let before = journal::fact_at(tx, letter.made_after).await?.map(|record| record.fact.recorded_at);
    Ok(Some(fact.recorded_at) == before.max(Some(letter.made_at)))
}

fn message_id(fact: &Fact) -> Option<(Topic, Option<uuid::Uuid>)> {
    let topic = Topic::of(fact.key.kind)?;
    let id = match topic {
        Topic::Payouts => fact.concerns.payout_order,
        Topic::Referrals => fact.concerns.referral,
        Topic::Commissions | Topic::Resplits | Topic::Compensations | Topic::Returns => None,
    };
    Some((topic, id.or(Some(fact.key.source))))
}
