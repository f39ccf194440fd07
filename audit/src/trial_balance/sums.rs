//! Adding a period's facts up, by account, operation and receipt.

use std::{collections::BTreeMap, hash::BuildHasher};

use foldhash::{HashMap, fast::RandomState};
use hashbrown::HashTable;
use uuid::Uuid;
use wallet_domain::{Account, Direction, Fact, Kopecks, OperationKind};
use wallet_projections::AccountBalance;

use super::{BookedLate, ReceiptTurnover, Turnover};
use crate::{Date, Money, Period, Result, Term, Time, error::add};

#[derive(Default)]
pub(super) struct Sums {
    pub accounts: HashMap<Account, Turnover>,
    /// Facts and their amount.
    pub kinds: BTreeMap<OperationKind, (i64, Kopecks)>,
    pub purposes: BTreeMap<&'static str, (i64, Kopecks)>,
    pub receipts: Receipts,
    /// Until they are taken to be made into rows.
    pub manual: Vec<Fact>,
    pub booked_late: Vec<BookedLate>,
    /// Then earlier facts are counted already.
    has_opening: bool,
    /// Then no receipt or fact is listed.
    is_totals_only: bool,
}

/// A map of the rows themselves would take three times the memory, and a long period has millions.
#[derive(Default)]
pub(super) struct Receipts {
    rows: Vec<ReceiptTurnover>,
    places: HashTable<u32>,
    hasher: RandomState,
}

impl Receipts {
    fn row(&mut self, receipt_id: Option<Uuid>, first_occurred_at: Time) -> &mut ReceiptTurnover {
        let Self { rows, places, hasher } = self;
        let (id_at, end) =
            (|at: &u32| rows[*at as usize].receipt_id, rows.len().try_into().expect("memory ends first"));
        let entry =
            places.entry(hasher.hash_one(receipt_id), |at| id_at(at) == receipt_id, |at| hasher.hash_one(id_at(at)));
        let place = *entry.or_insert(end).get();
        if place == end {
            rows.push(ReceiptTurnover {
                receipt_id,
                number: None,
                first_occurred_at,
                facts: 0,
                amount: Money::default(),
            });
        }
        &mut rows[place as usize]
    }

    pub fn into_rows(self) -> Vec<ReceiptTurnover> {
        self.rows
    }
}

impl Turnover {
    pub(super) fn add(&mut self, other: &Self) -> Result<()> {
        add(&mut self.opening.0, other.opening.0)?;
        add(&mut self.debits.0, other.debits.0)?;
        add(&mut self.credits.0, other.credits.0)?;
        add(&mut self.closing.0, other.closing.0)
    }
}

impl Sums {
    pub fn totals_only() -> Self {
        Self { is_totals_only: true, ..Self::default() }
    }

    pub fn opening_with(balances: &[AccountBalance]) -> Self {
        let turnover = |sum| Turnover { opening: Money(sum), closing: Money(sum), ..Turnover::default() };
        Self {
            accounts: balances.iter().map(|it| (it.account, turnover(it.balance))).collect(),
            has_opening: true,
            ..Self::default()
        }
    }

    /// Takes a fact of the period, or one before it.
    pub fn add(&mut self, fact: &Fact, period: Period) -> Result<()> {
        let is_earlier = period.starts_after(fact.booked_at());
        for entry in fact.transaction.entries().iter().filter(|_| !(is_earlier && self.has_opening)) {
            let sums = self.accounts.entry(entry.account).or_default();
            add(&mut sums.closing.0, entry.change())?;
            match entry.direction {
                _ if is_earlier => add(&mut sums.opening.0, entry.change())?,
                Direction::Debit => add(&mut sums.debits.0, entry.amount.kopecks())?,
                Direction::Credit => add(&mut sums.credits.0, entry.amount.kopecks())?,
            }
        }
        if is_earlier {
            return Ok(());
        }
        let (kind, amount, occurred_at) = (fact.key.kind, fact.transaction.total(), Time(fact.occurred_at));
        let by_purpose =
            (kind == OperationKind::Adjustment).then(|| self.purposes.entry(fact.operation()).or_default());
        for (facts, sum) in by_purpose.into_iter().chain([self.kinds.entry(kind).or_default()]) {
            *facts += 1;
            add(sum, amount)?;
        }
        if self.is_totals_only {
            return Ok(());
        }
        if fact.counts_as().kind == OperationKind::CommissionCredit || fact.concerns.receipt.is_some() {
            let receipt = self.receipts.row(fact.concerns.receipt, occurred_at);
            (receipt.facts, receipt.first_occurred_at.0) =
                (receipt.facts + 1, receipt.first_occurred_at.0.min(fact.occurred_at));
            let lessens = (fact.counts_as().kind == OperationKind::Compensation) != (kind == OperationKind::Correction);
            add(&mut receipt.amount.0, Kopecks(if lessens { -amount.0 } else { amount.0 }))?;
        }
        self.manual.extend(fact.is_manual().then(|| fact.clone()));
        self.booked_late.extend(fact.booked_on.map(|day| BookedLate {
            position: fact.position,
            occurred_at,
            booked_on: Date(day),
            kind: Term(kind.name()),
            source_id: fact.key.source,
            amount: Money(amount),
        }));
        Ok(())
    }
}
