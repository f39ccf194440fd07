//! Every letter is as it was written, and every closed one has its fact or its action.

use std::{fmt, sync::Arc};

use foldhash::{HashMap, HashSet};
use kernel_store::{ReadTx, Result, values};
use uuid::Uuid;
use wallet_domain::{
    Action, ActionKind, Key, Ledger,
    letter::State,
    rules::settling::{Extent, extent},
};
use wallet_journal::{self as journal, actions, stored::Fault};
use wallet_projections::load_settlements;

use super::{
    Letter, LetterFilter, Listing, intents_of, load_for_intents, query::ids_of_times, reread::Rereader, table,
};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WrongLetter {
    pub id: i64,
    pub fault: String,
}

impl fmt::Display for WrongLetter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "letter {}: {}", self.id, self.fault)
    }
}

/// It relies on the journal, its projections and the log of actions, so verify those first.
pub async fn verify(tx: &mut ReadTx) -> Result<Vec<WrongLetter>> {
    let all = Listing::new(tx, LetterFilter::default(), 0).await?;
    verify_listed(tx, all).await
}

/// The same, of those that are open, that bear on these times, or that were made or acted on after the action with
/// this number.
pub async fn verify_since(tx: &mut ReadTx, last: &Action, number: i64, times: (i64, i64)) -> Result<Vec<WrongLetter>> {
    let mut ids = actions::letters_after(tx, number).await?;
    let made_since = "SELECT id FROM dead_letters
        WHERE id > coalesce((SELECT id FROM dead_letters WHERE made_at < $1 ORDER BY id DESC LIMIT 1), 0)";
    ids.extend(tx.fetch(made_since, &values![last.at], |row| row.get::<i64>(0)).await?);
    for state in State::ALL {
        ids.extend(ids_of_times(tx, state, times).await?);
    }
    verify_listed(tx, Listing::of_ids(ids)).await
}

async fn verify_listed(tx: &mut ReadTx, mut listing: Listing) -> Result<Vec<WrongLetter>> {
    let deleted = deleted(tx).await?.into_iter().map(|id| WrongLetter { id, fault: "it has been deleted".into() });
    let (mut wrong, mut rereader) = (Vec::from_iter(deleted), Rereader::default());

    while let Some(page) = listing.next_page(tx).await? {
        let closings = Closings::read(tx, &page).await?;
        let live: Vec<_> = page.iter().filter(|letter| may_yet_post(letter)).collect();
        let verdicts = rereader.verdicts(tx, &live).await?;
        let damaged = live.iter().zip(verdicts).filter_map(|(letter, verdict)| Some((letter.id, verdict.err()?)));
        let damaged: HashMap<_, _> = damaged.collect();
        for letter in &page {
            let fault = match damaged.get(&letter.id).copied().or(closings.lacks(letter)) {
                None if letter.status.state() == State::Settled => settlement_fault(tx, letter).await?,
                fault => fault,
            };
            wrong.extend(fault.map(|fault| WrongLetter { id: letter.id, fault: fault.into() }));
        }
    }
    Ok(wrong)
}

/// Stands for the fingerprint of a letter that is gone, in the action that accepts its loss.
pub(crate) const GONE: Uuid = Uuid::nil();

/// The oldest letters that are gone, and whose loss nobody has accepted. Numbers are given out without gaps.
pub(crate) async fn deleted(tx: &mut ReadTx) -> Result<Vec<i64>> {
    const LISTED_MAX: usize = 100_000;
    let accepted: HashSet<_> =
        actions::about(tx, [GONE]).await?.into_iter().filter_map(|it| it.action.letter).collect();
    let (mut gaps, mut next, end) = (Vec::new(), 1, table::last_made(tx).await?.saturating_add(1));
    let mut reach =
        |id: i64| gaps.extend(Some(std::mem::replace(&mut next, id.saturating_add(1))..id).filter(|it| !it.is_empty()));
    tx.for_each("SELECT id FROM dead_letters WHERE id > 0 ORDER BY id", &[], |row| row.get(0).map(&mut reach)).await?;
    reach(end);
    Ok(gaps.into_iter().flatten().filter(|id| !accepted.contains(id)).take(LISTED_MAX).collect())
}

/// A person who dismisses a letter as damaged has dealt with the damage.
fn may_yet_post(Letter { status, .. }: &Letter) -> bool {
    match status.state() {
        State::Open => !status.is_posted_late(),
        State::Settled => true,
        State::Dismissed => !status.is_posted_late() && !status.is_damaged(),
        State::Resolved => false,
    }
}

async fn settlement_fault(tx: &mut ReadTx, letter: &Letter) -> Result<Option<Fault>> {
    let (intents, mut ledger) = (intents_of(tx, letter).await?, Ledger::default());
    load_for_intents(tx, &mut ledger, &intents).await?;
    Ok((extent(&ledger, &intents) != Extent::Whole).then_some("it is settled, but no adjustments make up its money"))
}

/// What may have closed some letters.
pub(super) struct Closings {
    ledger: Ledger,
    /// The keys that a letter stands for, which is not itself resolved.
    held: HashSet<Key>,
    /// Each letter's, oldest first.
    actions: HashMap<i64, Vec<Action>>,
}

impl Closings {
    pub async fn read(tx: &mut ReadTx, letters: &[Letter]) -> Result<Self> {
        let mut closings = Self { ledger: Ledger::default(), held: HashSet::default(), actions: HashMap::default() };
        let is_said_to_be_posted = |it: &&Letter| it.status.state() == State::Resolved || it.status.is_posted_late();
        let keys: Vec<Key> = letters.iter().filter(is_said_to_be_posted).filter_map(Letter::key).collect();
        journal::facts_by_key(tx, &keys)
            .await?
            .into_iter()
            .for_each(|fact| closings.ledger.remember_fact(Arc::new(fact)));
        load_settlements(tx, &mut closings.ledger, &keys).await?;
        let by_hand: Vec<_> = keys.iter().filter(|key| closings.was_settled(**key)).map(|key| key.source).collect();
        let siblings = table::by_subjects(tx, &by_hand).await?;
        closings.held.extend(siblings.iter().filter(|it| it.status.state() != State::Resolved).filter_map(Letter::key));
        let needs_an_action = |it: &&Letter| it.status.dismissal().is_some() || closings.lacks(it).is_some();
        let prints: HashMap<_, _> =
            letters.iter().filter(needs_an_action).map(|it| (it.id, it.fingerprint.0)).collect();
        for action in actions::about(tx, prints.values().copied()).await?.into_iter().map(|logged| logged.action) {
            if let Some(id) = action.letter.filter(|id| prints.get(id) == action.about.as_ref()) {
                closings.actions.entry(id).or_default().push(action);
            }
        }
        Ok(closings)
    }

    pub fn actions_on(&self, letter: &Letter) -> &[Action] {
        self.actions.get(&letter.id).map_or(&[], Vec::as_slice)
    }

    pub fn was_settled(&self, key: Key) -> bool {
        self.ledger.settlement(key).adjustments().next().is_some()
    }

    /// Says so if nothing accounts for the letter's state.
    pub fn lacks(&self, letter: &Letter) -> Option<Fault> {
        let (status, last) = (&letter.status, self.actions_on(letter).last());
        let is_posted = || {
            let Some(key) = letter.key() else { return false };
            let (fact, settlement) = (self.ledger.fact(key), self.ledger.settlement(key));
            match letter.draft().map(|draft| &draft.transaction) {
                Some(money) => fact.is_some_and(|fact| fact.transaction == *money) || settlement.has_equalled(money),
                // Another letter's settlement has made it a duplicate.
                None => {
                    fact.is_some()
                        || self.held.contains(&key)
                        || settlement.adjustments().any(|it| it.concerns.letter.is_some())
                }
            }
        };
        let was_replayed = || last.is_some_and(|action| action.detail.as_deref() == Some(State::Resolved.name()));
        let was_dismissed = || {
            let both = last.filter(|action| action.kind == ActionKind::Dismiss).zip(status.dismissal());
            both.is_some_and(|(action, dismissal)| (action.at, &action.by()) == (dismissal.at, &dismissal.by))
        };
        match status.state() {
            State::Resolved if !is_posted() && !was_replayed() => Some("it is resolved, but by no fact or action"),
            State::Dismissed if !was_dismissed() => Some("it is dismissed, but the log of actions does not say so"),
            State::Open if status.is_posted_late() && !is_posted() => Some("it is marked as posted, but has no fact"),
            State::Open | State::Resolved | State::Settled | State::Dismissed => None,
        }
    }
}
