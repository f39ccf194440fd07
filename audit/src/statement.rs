//! One account's entries in the order of the times at which they are booked, with a running balance.

use kernel_sheets::{report::Sink, row};
use kernel_store::{ReadTx, values};
use kernel_values::words;
use uuid::Uuid;
use wallet_domain::{Account, Direction, Fact, Kopecks, Origin, Timestamp};
use wallet_journal::{self as journal, PAGE_FACTS, Span};
use wallet_projections::{bounds_of_days, changes_at, entries_of};

use crate::{
    Date, Labels, Money, Period, Result, Term, Time,
    error::add,
    trial_balance::{Basis, Turnover},
};

row! {
    StatementEntry("entry", words!("statement")) {
        occurred_at: Time = "occurred-moscow",
        position: i64 = "position",
        kind: Term = "operation",
        source_id: Uuid = "source-id",
        debit: Option<Money> = "debit-rubles",
        credit: Option<Money> = "credit-rubles",
        /// After this entry, in the statement's order.
        balance: Money = "balance-rubles",
        receipt_id: Option<Uuid> = "receipt",
        payout_order_id: Option<Uuid> = "payout-order",
        /// Of an adjustment made by hand.
        reason: Option<String> = "reason",
        /// Of an adjustment or its reversal: what it is for, or `Resplit`.
        purpose: Option<Term> = "statement-purpose",
        /// The number of its document, receipt or payout order.
        document: Option<String> = "document",
        /// Where it occurred in a period that was already closed, and counts on this day instead.
        booked_on: Option<Date> = "booked-on",
        direction: &'static str,
        amount: Money,
    }
}

impl StatementEntry {
    pub fn booked_at(&self) -> Timestamp {
        self.booked_on.map_or(self.occurred_at.0, |day| day.0.start())
    }
}

row! {
    Opening("opening", words!("opening-balance")) {
        balance: Money = "balance-rubles",
    }
}

row! {
    BroughtForward("brought-forward", words!("brought-forward")) {
        balance: Money = "balance-rubles",
    }
}

row! {
    Closing("total", kernel_sheets::report::TOTAL) {
        debit: Money = "debit-rubles",
        credit: Money = "credit-rubles",
        balance: Money = "balance-rubles",
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Scope {
    pub account: Account,
    pub period: Period,
    /// The last position that counts.
    pub known: i64,
}

impl Scope {
    /// The balance before some positions, which hold all of its entries from `start` to the period's end.
    async fn bounds(self, tx: &mut ReadTx, start: i64) -> Result<(Kopecks, Span)> {
        let (first, last) = bounds_of_days(tx, (start, self.period.micros().1)).await?;
        let entries = entries_of(self.account);
        let sql = format!("SELECT balance_after FROM {entries} WHERE position <= $2 ORDER BY position DESC LIMIT 1");
        let before = tx.fetch_optional(&sql, &values![self.account.id(), self.known.min(first - 1)]).await?;
        Ok((before.map_or(Ok(Kopecks::ZERO), |row| row.kopecks(0))?, (first, last.min(self.known))))
    }

    /// Its turnover, and how many entries it has.
    pub async fn turnover(self, tx: &mut ReadTx) -> Result<(Turnover, usize)> {
        let sum = |of: &str| format!("CAST(coalesce(sum(CASE WHEN {of} THEN amount END), 0) AS bigint)");
        let sql = format!(
            "SELECT $6 + {}, {}, {}, $6 + {}, count(CASE WHEN at >= $4 THEN 1 END)
             FROM (SELECT amount, coalesce(booked_at, occurred_at) AS at FROM {}
                   WHERE position BETWEEN $2 AND $3) counted WHERE at < $5",
            sum("at < $4"),
            sum("at >= $4 AND amount < 0"),
            sum("at >= $4 AND amount > 0"),
            sum("true"),
            entries_of(self.account),
        );
        let (start, end) = self.period.micros();
        let (before, (first, last)) = self.bounds(tx, start).await?;
        let row = tx.fetch_one(&sql, &values![self.account.id(), first, last, start, end, before]).await?;
        let (money, debits) = (|at| row.kopecks(at).map(Money), Money(Kopecks(-row.kopecks(1)?.0)));
        let count = row.get::<i64>(4)?.try_into().unwrap_or_default();
        Ok((Turnover { opening: money(0)?, debits, credits: money(2)?, closing: money(3)? }, count))
    }
}

/// It reads only its account's entries of the period, and their facts a page at a time.
pub struct Statement {
    account: Account,
    /// Before the next entry.
    pub balance: Kopecks,
    /// The reasons of manual adjustments are written for finance, and not for the holder.
    pub shows_reasons: bool,
    positions: std::vec::IntoIter<i64>,
}

impl Statement {
    /// Up to `limit` entries, after the one that is booked at that time and position.
    pub async fn open(tx: &mut ReadTx, scope: Scope, after: Option<(Timestamp, i64)>, limit: i64) -> Result<Self> {
        let (start, end) = scope.period.micros();
        let (time, position) = after
            .map(|(time, position)| (time.micros(), position))
            .filter(|(time, _)| *time >= start)
            .unwrap_or((start, 0));
        let (mut balance, (first, last)) = scope.bounds(tx, time).await?;
        let entries = format!(
            "FROM {} WHERE position BETWEEN $6 AND $2 AND coalesce(booked_at, occurred_at) < $3",
            entries_of(scope.account)
        );
        let is_earlier = "(coalesce(booked_at, occurred_at), position) <= ($4, $5)";
        let arguments = values![scope.account.id(), last, end, time, position, first];
        let opening = format!("SELECT CAST(coalesce(sum(amount), 0) AS bigint) {entries} AND {is_earlier}");
        let listed = format!(
            "SELECT position {entries} AND NOT {is_earlier} ORDER BY coalesce(booked_at, occurred_at), position LIMIT {limit}"
        );
        add(&mut balance, tx.fetch_one(&opening, &arguments).await?.kopecks(0)?)?;
        Ok(Self {
            account: scope.account,
            balance,
            shows_reasons: true,
            positions: tx.fetch(&listed, &arguments, |row| row.get(0)).await?.into_iter(),
        })
    }

    /// Passes over entries without reading their facts. Says how many.
    pub async fn skip(&mut self, tx: &mut ReadTx, count: usize) -> Result<usize> {
        let skipped: Vec<_> = self.positions.by_ref().take(count).collect();
        for change in changes_at(tx, self.account, &skipped).await? {
            add(&mut self.balance, change)?;
        }
        Ok(skipped.len())
    }

    pub fn entries_left(&self) -> usize {
        self.positions.len()
    }

    /// Empty at the end.
    pub async fn next_page(&mut self, tx: &mut ReadTx) -> Result<Vec<StatementEntry>> {
        let positions: Vec<_> = (0..PAGE_FACTS).map_while(|_| self.positions.next()).collect();
        let mut records = journal::records_at(tx, positions).await?;
        records.sort_unstable_by_key(|record| (record.fact.booked_at(), record.fact.position));
        let documents = records.iter().filter_map(|it| it.fact.concerns.receipt.or(it.fact.concerns.payout_order));
        let labels = Labels::of(tx, documents).await?;
        records.iter().map(|record| self.entry(&record.fact, &labels)).collect()
    }

    fn entry(&mut self, fact: &Fact, labels: &Labels) -> Result<StatementEntry> {
        let change = fact.transaction.change_of(self.account);
        add(&mut self.balance, change)?;
        let (amount, is_debit) = (Money(Kopecks(change.0.abs())), change < Kopecks::ZERO);
        Ok(StatementEntry {
            occurred_at: Time(fact.occurred_at),
            position: fact.position,
            kind: Term(fact.key.kind.name()),
            source_id: fact.key.source,
            debit: is_debit.then_some(amount),
            credit: (!is_debit).then_some(amount),
            balance: Money(self.balance),
            receipt_id: fact.concerns.receipt,
            payout_order_id: fact.concerns.payout_order,
            reason: if let Origin::Manual { reason, .. } = &*fact.origin
                && self.shows_reasons
            {
                Some(reason.clone())
            } else {
                None
            },
            purpose: fact.purpose().map(Term),
            document: labels.document(fact),
            booked_on: fact.booked_on.map(Date),
            direction: if is_debit { Direction::Debit } else { Direction::Credit }.name(),
            amount,
        })
    }

    pub async fn write(mut self, tx: &mut ReadTx, scope: Scope, sink: &mut dyn Sink) -> Result<()> {
        sink.begin(StatementEntry::SECTION)?;
        sink.row(&Opening { balance: Money(self.balance) })?;
        let (mut debits, mut credits) = (Kopecks::ZERO, Kopecks::ZERO);
        while self.entries_left() > 0 {
            for entry in self.next_page(tx).await? {
                add(if entry.debit.is_some() { &mut debits } else { &mut credits }, entry.amount.0)?;
                sink.row(&entry)?;
            }
        }
        sink.row(&Closing { debit: Money(debits), credit: Money(credits), balance: Money(self.balance) })?;
        let (account, holder) = (Labels::default().account(scope.account), scope.account.holder());
        let name = Labels::of(tx, holder).await?.name(holder);
        let basis = Basis { account: Some(account), name, ..Basis::read(tx, scope.period, scope.known).await? };
        kernel_sheets::report::section(sink, &[basis])?;
        Ok(sink.finish()?)
    }
}
