use std::sync::Arc;

use foldhash::HashMap;
use uuid::Uuid;

use crate::{Account, Entry, Fact, Kopecks};

/// The fold from facts to balances. Live posting, rebuilds and replays all run this one.
#[derive(Debug, Default)]
pub struct Balances(HashMap<Account, (Uuid, Kopecks)>);

/// A fact with what folding it showed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Booked {
    pub fact: Arc<Fact>,
    /// One for each entry, in their order.
    pub lines: Vec<Line>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Line {
    pub entry: Entry,
    pub account_id: Uuid,
    pub balance_after: Kopecks,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the balance of {0} would pass what the store can hold")]
pub struct BalanceOverflow(pub Account);

impl Balances {
    pub fn get(&self, account: Account) -> Option<Kopecks> {
        self.0.get(&account).map(|(_, balance)| *balance)
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    pub fn id(&self, account: Account) -> Uuid {
        self.0.get(&account).map_or_else(|| account.id(), |(id, _)| *id)
    }

    pub fn set(&mut self, account: Account, id: Uuid, balance: Kopecks) {
        self.0.insert(account, (id, balance));
    }

    pub fn book(&mut self, fact: Arc<Fact>) -> Result<Booked, BalanceOverflow> {
        let mut lines = Vec::with_capacity(fact.transaction.entries().len());
        for &entry in fact.transaction.entries() {
            let (id, balance) = self.0.entry(entry.account).or_insert_with(|| (entry.account.id(), Kopecks::ZERO));
            *balance = balance.checked_add(entry.change()).ok_or(BalanceOverflow(entry.account))?;
            lines.push(Line { entry, account_id: *id, balance_after: *balance });
        }
        Ok(Booked { fact, lines })
    }
}
