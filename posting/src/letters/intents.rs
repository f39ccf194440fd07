//! What a letter's message would have posted, to hold a settlement against.

use std::sync::Arc;

use kernel_store::{ReadTx, Result};
use wallet_domain::{
    Fact, Key, Ledger, OperationKind,
    rules::{Intent, Transfer, reversal, settling},
};
use wallet_events::{Message, Topic};
use wallet_journal as journal;
use wallet_projections::load_settlements;

use super::{Fingerprint, Letter, message_of, table::by_subjects};

/// Never empty.
pub async fn intents_of(tx: &mut ReadTx, letter: &Letter) -> Result<Vec<Intent>> {
    Ok(intents_in(&message_of(tx, letter).await?, letter))
}

pub(crate) fn intents_in(message: &Message, letter: &Letter) -> Vec<Intent> {
    let made_up = Fingerprint::of_bytes(message, None).0;
    let event = wallet_events::decode(message).ok().filter(|_| message.hash() == letter.message_hash);
    let kind = OperationKind::ALL.into_iter().find(|kind| Topic::of(*kind) == Some(letter.topic));
    let key = letter.key().unwrap_or(Key::new(kind.unwrap_or(OperationKind::Adjustment), made_up));
    let mut intents =
        event.map_or(vec![Intent::unknown(key, letter.key().is_none())], |it| it.intents(letter.item, made_up));
    if let Some(draft) = letter.draft() {
        intents[0].concerns = draft.concerns;
    }
    intents
}

/// Tells the ledger all that it takes to measure a settlement.
pub(crate) async fn load_for_intents(tx: &mut ReadTx, ledger: &mut Ledger, intents: &[Intent]) -> Result<()> {
    let keys: Vec<_> = intents.iter().flat_map(Intent::keys).collect();
    journal::facts_by_key(tx, &keys).await?.into_iter().for_each(|fact| ledger.remember_fact(Arc::new(fact)));
    load_settlements(tx, ledger, &keys).await
}

/// What has been posted in a letter's place, and what is left.
#[derive(Debug, Default)]
pub struct Progress {
    /// Oldest first, reversed or not.
    pub adjustments: Vec<Fact>,
    pub remaining: Vec<Transfer>,
    pub intents: Vec<Intent>,
}

pub async fn progress_of(tx: &mut ReadTx, letter: &Letter) -> Result<Progress> {
    let (intents, mut ledger) = (intents_of(tx, letter).await?, Ledger::default());
    load_for_intents(tx, &mut ledger, &intents).await?;
    let adjustments = reversal::of_settlement(&ledger, &intents).into_iter().rev().cloned().collect();
    Ok(Progress { adjustments, remaining: settling::remaining(&ledger, &intents), intents })
}

/// The letter whose place this fact takes, or took.
pub async fn settled_by(tx: &mut ReadTx, fact: &Fact) -> Result<Option<Letter>> {
    let Some(key) = fact.concerns.settles else { return Ok(None) };
    let mut letters = by_subjects(tx, &[fact.concerns.letter.unwrap_or(key.source)]).await?;
    letters.retain(|letter| letter.key().is_none_or(|own| own == key));
    Ok(letters.into_iter().min_by_key(|it| (!it.status.is_held_against_a_settlement(), it.id)))
}
