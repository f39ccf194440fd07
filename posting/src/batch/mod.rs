//! One transaction's work, done in memory: each operation is decided against all that came before it, so outcomes do
//! not depend on where one batch ends and the next begins.

mod deliver;
mod letter_set;
mod loading;
mod queues;
mod record;
mod replay;
mod settlements;
mod waiting;

use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use kernel_store::{Locked, Result};
use uuid::Uuid;
use wallet_domain::{Account, Action, Booked, Key, Ledger, Refusal, Timestamp, letter::Wait, rules::Intent};
use wallet_journal::{self as journal, Chain, Head, actions};
use wallet_projections::{Deferred, WalletDb};

pub(crate) use self::replay::Replayed;
use self::{letter_set::LetterSet, queues::Queues};
use crate::{Posted, append::append, periods};

/// After a smaller batch there is no backlog, and time to read balances afresh.
const BACKLOG_FACTS_MIN: usize = 1_000;
const CACHED_BALANCES_MAX: usize = 100_000;

pub(crate) struct Batch<'m> {
    pub tx: Locked,
    pub ledger: Ledger,
    /// The real time. Facts are recorded no earlier than the head, which a fast clock may have put in the future.
    pub now: Timestamp,
    pub actions: Vec<Action>,
    /// Set when the store has refused this batch's one message, so that its facts become letters instead.
    pub not_stored: Option<Refusal>,
    /// The journal's end before `facts`.
    chain: Chain,
    /// Left by the transaction's earlier batches. The ledger knows every balance that they change.
    deferred: Deferred,
    follows_facts: bool,
    facts: Vec<Booked>,
    letters: LetterSet<'m>,
    queues: Queues,
    loaded_keys: HashSet<Key>,
    /// The commissions whose re-splits have been read.
    loaded_splits: HashSet<Uuid>,
    /// Of the letters whose settlements have been looked at.
    intents: HashMap<i64, Arc<[Intent]>>,
    /// Orders that are settled in part, and have had another item posted.
    orders_to_measure: HashSet<Uuid>,
    /// What has happened since waiting letters were last looked at.
    triggers: Vec<Trigger>,
}

/// What may end a letter's wait.
#[derive(Clone, Copy, PartialEq)]
enum Trigger {
    Credited(Account),
    Posted(Wait),
}

/// The only state kept between batches. A batch takes it, and an error loses it.
#[derive(Default)]
pub(crate) struct Cache {
    queues: Queues,
    /// Valid while the journal still ends at this head and the store's stamp is unchanged. A rebuild changes it.
    balances: Option<(Head, Ledger)>,
}

/// A transaction between two batches, or before its commit. All of it is lost if it is dropped, as after any error.
pub struct Uncommitted {
    pub(crate) tx: Locked,
    pub(crate) cache: Cache,
    pub(crate) deferred: Deferred,
    /// The journal's end, if this transaction has moved it.
    pub(crate) head: Option<Head>,
}

impl Uncommitted {
    pub(crate) fn new(tx: Locked, cache: Cache) -> Self {
        Self { tx, cache, deferred: Deferred::default(), head: None }
    }
}

impl Batch<'_> {
    pub async fn begin(Uncommitted { mut tx, cache, mut deferred, head }: Uncommitted) -> Result<Self> {
        let (Cache { mut queues, balances }, chain) = (cache, journal::head(&mut tx).await?);
        let is_as_left = queues.refresh(&mut tx).await?;
        let balances = balances.filter(|(head, _)| is_as_left && *head == chain.head);
        if balances.is_none() {
            // Balances will be read from their table, which must then be current.
            std::mem::take(&mut deferred).write(&mut tx).await?;
        }
        let mut ledger = balances.map(|(_, ledger)| ledger).unwrap_or_default();
        ledger.closed = periods::closed(&mut tx).await?;
        let letters = LetterSet::open(&mut tx).await?;
        let now = tx.now().await?;
        let (actions, not_stored, facts, loaded_keys, loaded_splits, intents, orders_to_measure, triggers) =
            Default::default();
        Ok(Self {
            tx,
            ledger,
            now,
            actions,
            not_stored,
            chain,
            deferred,
            follows_facts: head.is_some(),
            facts,
            letters,
            queues,
            loaded_keys,
            loaded_splits,
            intents,
            orders_to_measure,
            triggers,
        })
    }

    /// Those that are not written yet.
    pub fn facts(&self) -> &[Booked] {
        &self.facts
    }

    pub fn head_position(&self) -> i64 {
        self.chain.head.position + self.facts.len() as i64
    }

    /// Writes the facts so far, to free their memory. From here on, every key must be loaded again.
    pub async fn write_facts(&mut self, db: &WalletDb) -> Result<()> {
        let (facts, deferred) = (std::mem::take(&mut self.facts), std::mem::take(&mut self.deferred));
        self.follows_facts |= !facts.is_empty();
        self.ledger.forget_facts();
        (self.loaded_keys, self.loaded_splits, self.intents) = Default::default();
        let (chain, deferred) = append(db, &mut self.tx, (self.chain, deferred), facts.into()).await?;
        self.chain = chain;
        // Warnings read the entries.
        deferred.write(&mut self.tx).await
    }

    pub async fn write(mut self, db: &WalletDb) -> Result<(Uncommitted, Posted)> {
        for order in std::mem::take(&mut self.orders_to_measure) {
            self.measure_settlements(order).await?;
        }
        self.ledger.forget_facts();
        let Self { mut tx, actions, chain, deferred, follows_facts, ledger, facts, letters, mut queues, .. } = self;
        let facts: Arc<[Booked]> = facts.into();
        let (Chain { head, .. }, deferred) = append(db, &mut tx, (chain, deferred), Arc::clone(&facts)).await?;
        let closed_letters = letters.save(&mut tx).await?;
        actions::append(&mut tx, &actions).await?;
        queues.save(&mut tx).await?;
        let is_worth_caching = facts.len() >= BACKLOG_FACTS_MIN && ledger.balances_known() <= CACHED_BALANCES_MAX;
        let cache = Cache { queues, balances: is_worth_caching.then_some((head, ledger)) };
        let head = (follows_facts || !facts.is_empty()).then_some(head);
        Ok((Uncommitted { tx, cache, deferred, head }, Posted { facts, outcomes: Vec::new(), closed_letters }))
    }
}
