//! The one way into the journal: take its lock, decide a batch in memory, write it in bulk, commit.
//!
//! Nearly every fact touches `PlatformSettlement`, so row locks would put all writers in a line anyway, with one
//! flush to disk each.

mod desk;
mod letter_set;
mod loading;
mod queues;
pub(crate) mod report;

use std::sync::Arc;

use wallet_domain::{Booked, Code, Ledger};
use wallet_journal::{self as journal, Head, Result};
use wallet_projections::Books;

pub(crate) use self::desk::Desk;
use self::queues::Queues;
use crate::Delivery;

/// After a smaller batch there is no backlog, and time to read balances afresh.
const BACKLOG_FACTS_MIN: usize = 1_000;
const KEPT_BALANCES_MAX: usize = 100_000;

pub struct Writer {
    books: Books,
    kept: Kept,
}

/// The only state kept between batches. A desk takes it, and only a commit gives it back.
#[derive(Default)]
struct Kept {
    queues: Queues,
    /// Valid while the journal still ends at this head and the store's stamp is unchanged. A rebuild changes it.
    balances: Option<(Head, Ledger)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Posted {
        position: i64,
    },
    Duplicate,
    Ignored,
    Refused {
        letter: i64,
        code: Code,
    },
    /// A dismissed letter stands for it.
    Suppressed {
        letter: i64,
    },
}

/// What one transaction did.
#[derive(Debug, Default)]
pub struct Posted {
    /// With those that waiting letters became.
    pub facts: Arc<[Booked]>,
    /// One for each item delivered, in order.
    pub outcomes: Vec<Outcome>,
    pub closed_letters: Vec<i64>,
}

impl Writer {
    pub fn new(books: Books) -> Self {
        Self { books, kept: Kept::default() }
    }

    pub fn books(&self) -> &Books {
        &self.books
    }

    /// Posts a batch in one transaction. After an error, post the same batch again: the keys make that safe.
    pub async fn post(&mut self, batch: &[Delivery]) -> Result<Posted> {
        let mut desk = self.open_desk().await?;
        let outcomes = desk.deliver(batch.iter()).await?;
        let posted = Posted { outcomes, ..self.commit(desk).await? };
        report::outcomes(batch.iter(), &posted.outcomes);
        Ok(posted)
    }

    /// Retries letters whose wait ended with no fact to wake them, because a rebuild corrected a balance.
    pub async fn wake_overlooked(&mut self) -> Result<Posted> {
        let mut desk = self.open_desk().await?;
        desk.wake_overlooked().await?;
        self.commit(desk).await
    }

    pub(crate) async fn open_desk<'m>(&mut self) -> Result<Desk<'m>> {
        Desk::open(self.books.lock().await?, std::mem::take(&mut self.kept)).await
    }

    pub(crate) async fn commit(&mut self, desk: Desk<'_>) -> Result<Posted> {
        let Desk { mut tx, chain, ledger, facts, letters, mut queues, .. } = desk;
        let facts: Arc<[Booked]> = facts.into();
        let head = self.books.append(&mut tx, chain, Arc::clone(&facts)).await?.head;
        let closed_letters = letters.save(&mut tx).await?;
        queues.save(&mut tx).await?;
        let is_worth_keeping = facts.len() >= BACKLOG_FACTS_MIN && ledger.balances_known() <= KEPT_BALANCES_MAX;
        match tx.commit().await {
            Ok(()) => self.kept = Kept { queues, balances: is_worth_keeping.then(|| (head, ledger.balances_only())) },
            Err(_) if !facts.is_empty() && self.has_landed(head).await.unwrap_or(false) => {}
            Err(error) => return Err(error),
        }
        report::facts(&facts);
        Ok(Posted { facts, outcomes: Vec::new(), closed_letters })
    }

    /// A commit can succeed and its reply be lost. Posting again would be safe, but would not count these facts.
    async fn has_landed(&self, head: Head) -> Result<bool> {
        let last = journal::fact_at(&mut self.books.lock().await?, head.position).await?;
        Ok(last.is_some_and(|record| record.hash == head.hash))
    }
}
