use foldhash::HashSet;
use kernel_store::Locked;
use wallet_domain::{Ledger, Overdrafts};
use wallet_journal::{self as journal, Chain, Damage, Head, Record};
use wallet_projections::{Appender, WalletDb, load_balances};

use super::{TransferError, error::Result};

/// Held in memory before they are written.
const STEP_FACTS: usize = 20_000;

/// Continues a store's journal from a copy that starts at position 1. It is one transaction: all or nothing.
pub struct Refill<'a> {
    db: &'a WalletDb,
    pub(super) tx: Locked,
    before: Head,
    stored: Chain,
    /// How far the copy has been checked.
    pub(super) copy: Chain,
    held: Vec<Record>,
    overdrafts: Overdrafts,
}

#[derive(Clone, Copy, Debug)]
pub struct Imported {
    pub facts: i64,
    pub head: Head,
    pub with_state: bool,
}

impl<'a> Refill<'a> {
    pub async fn begin(db: &'a WalletDb) -> Result<Self> {
        let mut tx = db.lock().await?;
        let stored = journal::head(&mut tx).await?;
        Ok(Self {
            db,
            tx,
            before: stored.head,
            stored,
            copy: Chain::START,
            held: Vec::new(),
            overdrafts: Overdrafts::default(),
        })
    }

    pub async fn add(&mut self, record: Record) -> Result<()> {
        self.copy.check(&record).map_err(TransferError::Broken)?;
        self.held.push(record);
        if self.held.len().is_multiple_of(STEP_FACTS) { self.write().await } else { Ok(()) }
    }

    /// The store has facts that the copy has not.
    pub(super) fn is_ahead(&self) -> bool {
        self.before.position > self.copy.head.position
    }

    pub(super) fn adds_facts(&self) -> bool {
        self.before.position < self.copy.head.position
    }

    /// Writes the last of the facts.
    pub(super) async fn finish(&mut self) -> Result<()> {
        self.write().await?;
        self.overdrafts.first_standing().map_or(Ok(()), |overdraft| Err(TransferError::Broken(overdraft.into())))
    }

    /// Writes the facts that are held, unless they leave an overdraft, which later ones may yet make good.
    pub(super) async fn write(&mut self) -> Result<()> {
        let mut known = std::mem::take(&mut self.held);
        let new = known.split_off(known.partition_point(|record| record.fact.position <= self.before.position));
        if let Some(first) = known.first() {
            let stored = journal::read(&mut self.tx, first.fact.position - 1, known.len() as i64).await?;
            let differs = |at: &usize| stored.get(*at).and_then(|it| it.as_ref().ok()) != Some(&known[*at]);
            if let Some(at) = (0..known.len()).find(differs) {
                return Err(TransferError::Diverged(format!(
                    "it has another fact at position {}",
                    known[at].fact.position
                )));
            }
        }

        let keys: Vec<_> = new.iter().map(|record| record.fact.key).collect();
        let mut used: HashSet<_> =
            journal::facts_by_key(&mut self.tx, &keys).await?.iter().map(|fact| fact.key).collect();
        let accounts: HashSet<_> =
            new.iter().flat_map(|it| it.fact.transaction.entries()).map(|entry| entry.account).collect();
        let (mut ledger, mut facts) = (Ledger::default(), Vec::new());
        load_balances(&mut self.tx, &mut ledger, accounts).await?;
        self.overdrafts = Overdrafts::default();
        for fact in new.iter().map(|record| record.fact.clone()) {
            let position = fact.position;
            let broken = |fault: String| TransferError::Broken(Damage::at(position, fault));
            if !used.insert(fact.key) {
                return Err(broken("an earlier fact has the same key".into()));
            }
            let booked = ledger.record(fact).map_err(|overflow| broken(overflow.to_string()))?;
            self.overdrafts.note(&booked);
            facts.push(booked);
        }
        if self.overdrafts.first_standing().is_some() {
            self.held = new;
            return Ok(());
        }
        let mut appender = Appender::new(self.db, self.stored);
        appender.append(&mut self.tx, facts).await?;
        self.stored = appender.chain;
        Ok(appender.flush(&mut self.tx).await?)
    }

    pub async fn commit(mut self) -> Result<Imported> {
        self.finish().await?;
        self.tx.commit().await?;
        Ok(Imported {
            facts: self.stored.head.position - self.before.position,
            head: self.stored.head,
            with_state: false,
        })
    }
}
