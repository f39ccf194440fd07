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

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use foldhash::{HashMap, HashSet};
use kernel_store::{Locked, Result};
use uuid::Uuid;
use wallet_domain::{Account, Action, Booked, Fact, Key, Ledger, Refusal, Timestamp, letter::Wait, rules::Intent};
use wallet_journal::{self as journal, Head, actions};
use wallet_projections::{Appender, WalletDb, is_rebuilding};

pub(crate) use self::replay::Replayed;
use self::{letter_set::LetterSet, queues::Queues};
use crate::{Outcome, Posted, delivery::OPERATION_WEIGHT, periods};

/// A batch is in memory until its commit, at about 3 KiB for an operation. This keeps a process within 512 MiB.
const WEIGHT_MAX: usize = 40_000 * OPERATION_WEIGHT;
/// Other writers wait for it, and a worker's lease only for 6 s.
const AGE_MAX: Duration = Duration::from_secs(2);
/// After a smaller batch there is no backlog, and time to read balances afresh.
const BACKLOG_FACTS_MIN: usize = 1_000;
const CACHED_BALANCES_MAX: usize = 100_000;

/// All of it is lost if it is dropped, as after any error.
pub struct Batch {
    pub tx: Locked,
    pub(crate) ledger: Ledger,
    /// The real time. Facts are recorded no earlier than the head, which a fast clock may have put in the future.
    pub(crate) now: Timestamp,
    pub(crate) actions: Vec<Action>,
    /// Set when the store has refused this batch's one message, so that its facts become letters instead.
    pub not_stored: Option<Refusal>,
    began: Instant,
    /// Of all that has been delivered.
    weight: usize,
    outcomes: Vec<Outcome>,
    facts: Vec<Arc<Fact>>,
    /// The last of `facts`, which the appender has yet to get.
    unwritten: Vec<Booked>,
    appender: Appender,
    letters: LetterSet,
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

/// A batch that only has to be committed.
pub(crate) struct Written {
    pub tx: Locked,
    pub head: Head,
    pub cache: Cache,
    pub posted: Posted,
}

impl Batch {
    pub(crate) async fn begin(db: &WalletDb, mut tx: Locked, Cache { mut queues, balances }: Cache) -> Result<Self> {
        let chain = journal::head(&mut tx).await?;
        let is_as_left = queues.refresh(&mut tx).await?;
        let balances = balances.filter(|(head, _)| is_as_left && *head == chain.head);
        let mut ledger = balances.map(|(_, ledger)| ledger).unwrap_or_default();
        ledger.closed = periods::closed(&mut tx).await?;
        Ok(Self {
            letters: LetterSet::open(&mut tx).await?,
            now: tx.now().await?,
            tx,
            ledger,
            actions: Vec::new(),
            not_stored: None,
            began: Instant::now(),
            weight: 0,
            outcomes: Vec::new(),
            facts: Vec::new(),
            unwritten: Vec::new(),
            appender: Appender::new(db, chain),
            queues,
            loaded_keys: HashSet::default(),
            loaded_splits: HashSet::default(),
            intents: HashMap::default(),
            orders_to_measure: HashSet::default(),
            triggers: Vec::new(),
        })
    }

    /// For a further part. A rebuild could not keep up with commits of more than one.
    pub async fn has_room(&mut self) -> Result<bool> {
        let weight = self.weight + self.letters.len() * OPERATION_WEIGHT;
        Ok(weight < WEIGHT_MAX && self.began.elapsed() < AGE_MAX && !is_rebuilding(&mut self.tx).await?)
    }

    pub(crate) fn head_position(&self) -> i64 {
        self.appender.chain.head.position + self.unwritten.len() as i64
    }

    pub(crate) fn unwritten(&self) -> &[Booked] {
        &self.unwritten
    }

    /// Deciding needs none of what this leaves unwritten: the ledger holds it.
    async fn append_facts(&mut self) -> Result<()> {
        self.appender.append(&mut self.tx, std::mem::take(&mut self.unwritten)).await
    }

    /// With all that they change in the projections.
    pub(crate) async fn write_facts(&mut self) -> Result<()> {
        self.append_facts().await?;
        self.appender.flush(&mut self.tx).await
    }

    pub(crate) async fn write(mut self) -> Result<Written> {
        for order in std::mem::take(&mut self.orders_to_measure) {
            self.measure_settlements(order).await?;
        }
        self.write_facts().await?;
        self.ledger.forget_facts();
        let Self { mut tx, actions, appender, ledger, facts, outcomes, letters, mut queues, .. } = self;
        let head = appender.chain.head;
        let closed_letters = letters.save(&mut tx).await?;
        actions::append(&mut tx, &actions).await?;
        queues.save(&mut tx).await?;
        let is_worth_caching = facts.len() >= BACKLOG_FACTS_MIN && ledger.balances_known() <= CACHED_BALANCES_MAX;
        let cache = Cache { queues, balances: is_worth_caching.then_some((head, ledger)) };
        Ok(Written { tx, head, cache, posted: Posted { facts, outcomes, closed_letters } })
    }
}
