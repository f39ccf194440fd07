use std::sync::Arc;

use foldhash::HashMap;
use kernel_store::{ReadTx, Result};
use wallet_domain::{Account, Balances, Booked, Direction, Fact, Overdrafts};
use wallet_journal::{self as journal, Chain, Damage, PAGE_FACTS, Record};

use crate::AccountBalance;

/// Reads the journal, checks each fact, and folds it.
///
/// It goes on past damage, with what can still be read, so that wrong balances can be named too.
pub(crate) struct Refold {
    chain: Chain,
    /// The last position looked at. It starts below any, in case one has been smuggled in there.
    after: i64,
    balances: Balances,
    /// Σ credits and Σ debits, added up without the fold, so that a check is not the fold agreeing with itself.
    pub turnover: HashMap<Account, (i128, i128)>,
    pub overdrafts: Overdrafts,
    pub damage: Option<Damage>,
}

impl Refold {
    pub fn new() -> Self {
        let (balances, turnover, overdrafts) = Default::default();
        Self { chain: Chain::START, after: i64::MIN, balances, turnover, overdrafts, damage: None }
    }

    /// Takes the balances after a fact on trust, and goes on from there.
    pub fn after(record: &Record, balances: &[AccountBalance]) -> Self {
        let mut refold = Self { chain: Chain::ending_in(record), after: record.fact.position, ..Self::new() };
        for &AccountBalance { id, account, balance } in balances {
            refold.balances.set(account, id, balance);
            refold.turnover.insert(account, (balance.0.into(), 0));
        }
        refold
    }

    pub fn position(&self) -> i64 {
        self.after.max(0)
    }

    /// `None` at the end of the journal, which is then checked against the stated head.
    pub async fn next_page(&mut self, tx: &mut ReadTx) -> Result<Option<Vec<Booked>>> {
        let records = journal::read(tx, self.after, PAGE_FACTS).await?;
        if records.is_empty() {
            let end = self.chain.check_end(journal::stated_head(tx).await?);
            self.note(end);
            // Only here is it known that nothing makes it good.
            self.note(self.overdrafts.first_standing().map_or(Ok(()), |overdraft| Err(Damage::from(overdraft))));
            return Ok(None);
        }
        Ok(Some(records.into_iter().filter_map(|record| self.take(record)).collect()))
    }

    fn take(&mut self, record: Result<Record, Damage>) -> Option<Booked> {
        self.after = record.as_ref().map_or_else(|damage| damage.position, |record| record.fact.position);
        let record = self.note(record)?;
        let link = self.chain.check(&record);
        self.note(link);
        self.add_up(&record.fact);
        let booked = self.balances.book(Arc::new(record.fact)).map_err(|overflow| Damage::at(self.after, overflow));
        self.note(booked).inspect(|booked| self.overdrafts.note(booked))
    }

    fn add_up(&mut self, fact: &Fact) {
        for entry in fact.transaction.entries() {
            let (credits, debits) = self.turnover.entry(entry.account).or_default();
            let side = if entry.direction == Direction::Credit { &mut *credits } else { &mut *debits };
            *side += i128::from(entry.amount.kopecks().0);
        }
    }

    pub fn note<T>(&mut self, result: Result<T, Damage>) -> Option<T> {
        let is_first = |damage: &Damage| self.damage.as_ref().is_none_or(|known| damage.position < known.position);
        match result {
            Ok(value) => return Some(value),
            Err(damage) if is_first(&damage) => self.damage = Some(damage),
            Err(_) => {}
        }
        None
    }
}
