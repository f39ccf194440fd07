//! Letters of format 1 had no log of actions, and counted as settled with their first adjustment.

use kernel_store::{Locked, Result};
use wallet_domain::{
    Action, ActionKind, Attribution, Ledger,
    letter::State,
    rules::settling::{Extent, extent},
};
use wallet_journal::actions;

use super::{Letter, LetterFilter, Listing, intents_of, load_for_intents, table, verify::Closings};

pub(crate) const UNKNOWN_ACTOR: &str = "unknown";

/// Upgrades them if the migration has asked for it. Nothing else may: it would make a forged dismissal genuine.
pub(crate) async fn if_asked(tx: &mut Locked) -> Result<()> {
    let asked = tx.execute("UPDATE ledger SET letters_to_upgrade = 0 WHERE letters_to_upgrade = 1", &[]).await?;
    if asked > 0 { all(tx).await } else { Ok(()) }
}

pub(crate) async fn all(tx: &mut Locked) -> Result<()> {
    let (mut listing, mut earlier) = (Listing::new(tx, LetterFilter::default(), 0).await?, Vec::new());
    while let Some(mut page) = listing.next_page(tx).await? {
        let closings = Closings::read(tx, &page).await?;
        let unlogged = page.iter().filter(|letter| closings.actions_on(letter).is_empty());
        earlier.extend(unlogged.flat_map(|letter| actions_on(letter, &closings)));

        page.retain(|letter| letter.status.state() == State::Settled);
        for letter in &mut page {
            let (intents, mut ledger) = (intents_of(tx, letter).await?, Ledger::default());
            load_for_intents(tx, &mut ledger, &intents).await?;
            letter.status.settle(extent(&ledger, &intents) == Extent::Whole);
        }
        table::update_status(tx, &page.iter().collect::<Vec<_>>()).await?;
    }
    earlier.sort_by_key(|action| action.at);
    actions::append(tx, &earlier).await
}

/// Only a dismissal was recorded with its person and time.
fn actions_on(letter: &Letter, closings: &Closings) -> Vec<Action> {
    let unknown = Attribution { actor: UNKNOWN_ACTOR.into(), reason: "done before the log of actions was kept".into() };
    let (state, mut actions) = (letter.status.state(), Vec::new());
    let may_have_been_resolved_by_hand = letter.draft().is_none_or(|draft| closings.was_settled(draft.key));
    if let Some(dismissal) = letter.status.dismissal() {
        let dismissed = letter.action(ActionKind::Dismiss, &dismissal.by, dismissal.at);
        actions.push(Action { detail: Some(State::Dismissed.name().into()), ..dismissed });
        actions.extend((state != State::Dismissed).then(|| letter.action(ActionKind::Reopen, &unknown, dismissal.at)));
    } else if state == State::Resolved && may_have_been_resolved_by_hand && closings.lacks(letter).is_some() {
        actions.push(letter.action(ActionKind::Replay, &unknown, letter.made_at));
    }
    actions
}
