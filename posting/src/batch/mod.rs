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
use wallet_projections::Books;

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
    /// The journal's end when the lock was taken.
    chain: Chain,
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

/// The only state kept between batches. A batch takes it, and only a commit gives it back.
#[derive(Default)]
pub(crate) struct Cache {
    queues: Queues,
    /// Valid while the journal still ends at this head and the store's stamp is unchanged. A rebuild changes it.
    balances: Option<(Head, Ledger)>,
}

/// A batch that only lacks its commit.
pub(crate) struct Written {
    pub tx: Locked,
    pub head: Head,
    pub posted: Posted,
    pub cache: Cache,
}

impl Batch<'_> {
    pub async fn begin(mut tx: Locked, Cache { mut queues, balances }: Cache) -> Result<Self> {
        let chain = journal::head(&mut tx).await?;
        let is_as_left = queues.refresh(&mut tx).await?;
        let balances = balances.filter(|(head, _)| is_as_left && *head == chain.head);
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

    pub fn facts(&self) -> &[Booked] {
        &self.facts
    }

    pub fn head_position(&self) -> i64 {
        self.chain.head.position + self.facts.len() as i64
    }

    pub async fn write(mut self, books: &Books) -> Result<Written> {
        for order in std::mem::take(&mut self.orders_to_measure) {
            self.measure_settlements(order).await?;
        }
        let Self { mut tx, actions, chain, ledger, facts, letters, mut queues, .. } = self;
        let facts: Arc<[Booked]> = facts.into();
        let head = append(books, &mut tx, chain, Arc::clone(&facts)).await?.head;
        let closed_letters = letters.save(&mut tx).await?;
        actions::append(&mut tx, &actions).await?;
        queues.save(&mut tx).await?;
        let is_worth_caching = facts.len() >= BACKLOG_FACTS_MIN && ledger.balances_known() <= CACHED_BALANCES_MAX;
        let cache = Cache { queues, balances: is_worth_caching.then(|| (head, ledger.balances_only())) };
        Ok(Written { tx, head, posted: Posted { facts, outcomes: Vec::new(), closed_letters }, cache })
    }
}
