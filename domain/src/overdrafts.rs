//! No rule lets an account go below zero, but for a compensation out of `PlatformRevenue`. So a journal that overdraws
//! one was written from falsified balances.
//!
//! Facts cannot be taken back. A person makes an overdraft good with a manual credit that leaves the account at zero
//! or above.

use foldhash::HashMap;

use crate::{Account, Booked, Direction, Kopecks, Line, OperationKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Overdraft {
    pub account: Account,
    pub position: i64,
    pub made_good_at: Option<i64>,
}

#[derive(Clone, Debug, Default)]
pub struct Overdrafts {
    /// Oldest first.
    pub all: Vec<Overdraft>,
    /// The places in `all` of those that are not made good.
    standing: HashMap<Account, usize>,
}

impl Overdrafts {
    pub fn note(&mut self, Booked { fact, lines }: &Booked) {
        for &Line { entry, balance_after, .. } in lines.iter().filter(|line| !line.entry.account.may_be_negative()) {
            if balance_after < Kopecks::ZERO {
                let is_compensation = fact.counts_as().kind == OperationKind::Compensation;
                if entry.account == Account::PlatformRevenue && (is_compensation || entry.change() > Kopecks::ZERO) {
                    continue;
                }
                self.standing.entry(entry.account).or_insert_with(|| {
                    self.all.push(Overdraft { account: entry.account, position: fact.position, made_good_at: None });
                    self.all.len() - 1
                });
            } else if fact.is_manual()
                && entry.direction == Direction::Credit
                && let Some(place) = self.standing.remove(&entry.account)
            {
                self.all[place].made_good_at = Some(fact.position);
            }
        }
    }

    pub fn first_standing(&self) -> Option<Overdraft> {
        self.standing.values().min().map(|place| self.all[*place])
    }
}
