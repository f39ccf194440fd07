//! One account's entries in the order in which they occurred, with a running balance.

use kernel_sheets::{Words, report::Sink, row};
use kernel_store::{Snapshot, values};
use uuid::Uuid;
use wallet_domain::{Account, Direction, Fact, Kopecks, Origin, Timestamp};
use wallet_journal::{self as journal, PAGE_FACTS};

use crate::{Money, Period, Result, Time, error::add, trial_balance::Basis};

row! {
    StatementEntry("entry", Words("Statement", "Выписка")) {
        occurred_at: Time = ("Occurred (Moscow)", "Дата (МСК)"),
        position: i64 = ("Position", "Позиция"),
        kind: &'static str = ("Operation", "Операция"),
        source_id: Uuid = ("Source id", "Идентификатор"),
        debit: Option<Money> = ("Debit, ₽", "Дебет, ₽"),
        credit: Option<Money> = ("Credit, ₽", "Кредит, ₽"),
        /// After this entry, in the order of occurrence.
        balance: Money = ("Balance, ₽", "Остаток, ₽"),
        receipt_id: Option<Uuid> = ("Receipt", "Поступление"),
        payout_order_id: Option<Uuid> = ("Payout order", "Платёжное поручение"),
        /// Of an adjustment made by hand.
        reason: Option<String> = ("Reason", "Основание"),
        direction: &'static str,
        amount: Money,
    }
}

row! {
    Opening("opening", Words("Opening balance", "Входящий остаток")) {
        balance: Money = ("Balance, ₽", "Остаток, ₽"),
    }
}

row! {
    Closing("total", kernel_sheets::report::TOTAL) {
        debit: Money = ("Debit, ₽", "Дебет, ₽"),
        credit: Money = ("Credit, ₽", "Кредит, ₽"),
        balance: Money = ("Balance, ₽", "Остаток, ₽"),
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Scope {
    pub account: Account,
    pub period: Period,
    /// The last position that counts.
    pub known: i64,
}

/// It reads only its account's entries, and their facts a page at a time.
pub struct Statement {
    account: Account,
    /// Before the next entry.
    pub balance: Kopecks,
    positions: std::vec::IntoIter<i64>,
}

impl Statement {
    /// Up to `limit` entries, after the one that occurred at that time and position.
    pub async fn open(tx: &mut Snapshot, scope: Scope, after: Option<(Timestamp, i64)>, limit: i64) -> Result<Self> {
        let (start, end) = scope.period.micros();
        let (time, position) = after
            .map(|(time, position)| (time.micros(), position))
            .filter(|(time, _)| *time >= start)
            .unwrap_or((start, 0));
        let entries = "FROM entries WHERE account_id = $1 AND position <= $2 AND occurred_at < $3";
        let is_earlier = "(occurred_at < $4 OR occurred_at = $4 AND position <= $5)";
        let arguments = values![scope.account.id(), scope.known, end, time, position];
        let opening = format!("SELECT CAST(coalesce(sum(amount), 0) AS bigint) {entries} AND {is_earlier}");
        let listed =
            format!("SELECT position {entries} AND NOT {is_earlier} ORDER BY occurred_at, position LIMIT {limit}");
        let balance = tx.fetch_one(&opening, &arguments).await?.kopecks(0)?;
        Ok(Self {
            account: scope.account,
            balance,
            positions: tx.fetch(&listed, &arguments, |row| row.get(0)).await?.into_iter(),
        })
    }

    pub fn entries_left(&self) -> usize {
        self.positions.len()
    }

    /// Empty at the end.
    pub async fn next_page(&mut self, tx: &mut Snapshot) -> Result<Vec<StatementEntry>> {
        let positions: Vec<_> = (0..PAGE_FACTS).map_while(|_| self.positions.next()).collect();
        let mut records = journal::records_at(tx, positions).await?;
        records.sort_unstable_by_key(|record| (record.fact.occurred_at, record.fact.position));
        records.iter().map(|record| self.entry(&record.fact)).collect()
    }

    fn entry(&mut self, fact: &Fact) -> Result<StatementEntry> {
        let change = fact.transaction.change_of(self.account);
        add(&mut self.balance, change)?;
        let (amount, is_debit) = (Money(Kopecks(change.0.abs())), change < Kopecks::ZERO);
        Ok(StatementEntry {
            occurred_at: Time(fact.occurred_at),
            position: fact.position,
            kind: fact.key.kind.name(),
            source_id: fact.key.source,
            debit: is_debit.then_some(amount),
            credit: (!is_debit).then_some(amount),
            balance: Money(self.balance),
            receipt_id: fact.concerns.receipt,
            payout_order_id: fact.concerns.payout_order,
            reason: if let Origin::Manual { reason, .. } = &*fact.origin { Some(reason.clone()) } else { None },
            direction: if is_debit { Direction::Debit } else { Direction::Credit }.name(),
            amount,
        })
    }

    pub async fn write(mut self, tx: &mut Snapshot, scope: Scope, sink: &mut dyn Sink) -> Result<()> {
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
        let basis =
            Basis { account: Some(scope.account.to_string()), ..Basis::read(tx, scope.period, scope.known).await? };
        kernel_sheets::report::section(sink, &[basis])?;
        Ok(sink.finish()?)
    }
}
