//! A period's turnover, added up from its facts with their hashes checked, and how complete it is.

mod letters;
mod manual;
mod rows;
mod sums;

use std::collections::BTreeMap;

use kernel_sheets::report::{Row, Sink, section};
use kernel_store::ReadTx;
use serde::Serialize;
use wallet_domain::{AccountKind, Fact, Kopecks, OperationKind};
use wallet_journal::{self as journal, Hash, Scan};
use wallet_posting::periods;
use wallet_projections::{BalanceFilter, Cutoff, past_balances, spans_of_days, with_tied_facts};

pub use self::rows::*;
use self::{manual::ManualRows, sums::Sums};
use crate::{Date, Labels, Money, Period, Result, Term, Time, error::add};

/// Whose labels are in memory at once.
const PART_RECEIPTS: usize = 20_000;

#[derive(Debug, Serialize, utoipa::ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct TrialBalance {
    pub basis: Basis,
    pub accounts: Vec<AccountTurnover>,
    pub total: Turnover,
    pub by_account_kind: Vec<AccountKindTurnover>,
    pub by_kind: Vec<KindTurnover>,
    pub by_purpose: Vec<PurposeTurnover>,
    pub by_receipt: Vec<ReceiptTurnover>,
    pub manual_adjustments: Vec<ManualFact>,
    pub booked_late: Vec<BookedLate>,
    /// Those of the period whose money is not counted, each in the state that it has today.
    pub letters: Vec<UnpostedLetter>,
    /// The sum of those letters' amounts.
    pub letters_amount: Money,
    /// Where asked for: facts that would change these figures, but were recorded after `basis.position`.
    pub late_facts: Vec<LateFact>,
}

impl TrialBalance {
    /// Counts the facts up to the position `known`.
    pub async fn read(tx: &mut ReadTx, period: Period, known: i64, lists_late: bool) -> Result<Self> {
        let (start, end) = period.micros();
        let cutoff = Cutoff { before: start, by_booking: true, up_to_position: known };
        let opening = past_balances(tx, BalanceFilter::default(), cutoff).await?;
        let of_days = spans_of_days(tx, (start, end), 1..=known).await?;
        let mut spans = with_tied_facts(tx, of_days).await?;
        if lists_late {
            spans.extend(spans_of_days(tx, (i64::MIN, end), known + 1..=i64::MAX).await?);
        }
        let mut report = Self::of(tx, period, known, Sums::opening_with(&opening), Scan::over(spans)).await?;
        report.late_facts.retain(|_| lists_late);
        Ok(report)
    }

    /// For a seal: the totals and the late facts. It trusts no projection, and checks the whole chain.
    pub(crate) async fn replay(tx: &mut ReadTx, period: Period, known: i64) -> Result<Self> {
        Self::of(tx, period, known, Sums::totals_only(), Scan::up_to(None)).await
    }

    async fn of(tx: &mut ReadTx, period: Period, known: i64, mut sums: Sums, mut scan: Scan) -> Result<Self> {
        let (mut manual, mut late_facts) = (ManualRows::default(), Vec::new());
        while let Some(page) = scan.next_page(tx).await? {
            for fact in page.iter().map(|record| &record.fact) {
                if fact.position <= known && fact.is_manual() {
                    manual.note_reversal(fact);
                }
                match period.ends_after(fact.booked_at()) {
                    true if fact.position > known => late_facts.push(fact.into()),
                    true => sums.add(fact, period)?,
                    false => {}
                }
            }
            manual.add(tx, std::mem::take(&mut sums.manual)).await?;
        }
        let manual_adjustments = manual.finish();
        let holders = Vec::from_iter(sums.accounts.keys().filter_map(|account| account.holder()));
        let labels = Labels::of(tx, holders).await?;

        let (mut total, mut accounts, mut kinds) =
            (Turnover::default(), Vec::new(), BTreeMap::<_, (i64, Turnover)>::new());
        for (account, turnover) in BTreeMap::from_iter(sums.accounts) {
            let (count, of_kind) = kinds.entry(account.kind()).or_default();
            *count += 1;
            [of_kind, &mut total].into_iter().try_for_each(|sum| sum.add(&turnover))?;
            let (Turnover { opening, debits, credits, closing }, holder_id) = (turnover, account.holder());
            let (account_kind, name, inn) =
                (Term(account.kind().name()), labels.name(holder_id), labels.inn(holder_id));
            accounts.push(AccountTurnover {
                account_kind,
                holder_id,
                name,
                inn,
                opening,
                debits,
                credits,
                closing,
                account_id: account.id(),
            });
        }
        let mut by_receipt = sums.receipts.into_rows();
        for part in by_receipt.chunks_mut(PART_RECEIPTS) {
            let labels = Labels::of(tx, Vec::from_iter(part.iter().filter_map(|it| it.receipt_id))).await?;
            part.iter_mut().for_each(|it| it.number = labels.number(it.receipt_id));
        }
        by_receipt.sort_unstable_by_key(|receipt| (receipt.first_occurred_at.0, receipt.receipt_id));

        let closed = periods::closed(tx).await?;
        let (letters, mut letters_amount) = (letters::unposted(tx, (period, closed), known).await?, Money::default());
        letters
            .iter()
            .filter_map(|letter| letter.amount)
            .try_for_each(|amount| add(&mut letters_amount.0, amount.0))?;
        let by_kind = |(kind, (facts, sum)): (OperationKind, _)| KindTurnover {
            kind: Term(kind.name()),
            facts,
            amount: Money(sum),
        };
        let by_purpose =
            |(purpose, (facts, sum))| PurposeTurnover { purpose: Term(purpose), facts, amount: Money(sum) };
        Ok(Self {
            basis: Basis::read(tx, period, known).await?,
            accounts,
            total,
            by_account_kind: kinds.into_iter().map(by_account_kind).collect(),
            by_kind: sums.kinds.into_iter().map(by_kind).collect(),
            by_purpose: sums.purposes.into_iter().map(by_purpose).collect(),
            by_receipt,
            manual_adjustments,
            booked_late: sums.booked_late,
            letters,
            letters_amount,
            late_facts,
        })
    }

    pub fn write(&self, sink: &mut dyn Sink) -> Result<()> {
        sink.begin(AccountTurnover::SECTION.fitted_to(self.accounts.iter().map(Row::cells)))?;
        self.accounts.iter().try_for_each(|account| sink.row(account))?;
        sink.row(&self.total)?;
        section(sink, &self.by_account_kind)?;
        section(sink, &self.by_kind)?;
        subtotal(sink, self.by_kind.iter().map(|kind| (kind.facts, kind.amount)))?;
        section(sink, &self.by_purpose)?;
        section(sink, &self.by_receipt)?;
        subtotal(sink, self.by_receipt.iter().map(|receipt| (receipt.facts, receipt.amount)))?;
        section(sink, &self.manual_adjustments)?;
        section(sink, &self.booked_late)?;
        section(sink, &self.letters)?;
        if !self.letters.is_empty() {
            sink.row(&LettersTotal { amount: self.letters_amount })?;
        }
        section(sink, &self.late_facts)?;
        section(sink, std::slice::from_ref(&self.basis))?;
        Ok(sink.finish()?)
    }
}

/// No part of the turnover can overflow once the whole has not.
fn subtotal(sink: &mut dyn Sink, parts: impl Iterator<Item = (i64, Money)>) -> Result<()> {
    let sums = parts.map(|(facts, amount)| (facts, amount.0.0)).reduce(|a, b| (a.0 + b.0, a.1 + b.1));
    Ok(sums.map_or(Ok(()), |(facts, kopecks)| sink.row(&Subtotal { facts, amount: Money(Kopecks(kopecks)) }))?)
}

fn by_account_kind((kind, (accounts, turnover)): (AccountKind, (i64, Turnover))) -> AccountKindTurnover {
    let Turnover { opening, debits, credits, closing } = turnover;
    AccountKindTurnover { account_kind: Term(kind.name()), accounts, opening, debits, credits, closing }
}

impl From<&Fact> for LateFact {
    fn from(fact: &Fact) -> Self {
        Self {
            position: fact.position,
            occurred_at: Time(fact.occurred_at),
            recorded_at: Time(fact.recorded_at),
            kind: Term(fact.key.kind.name()),
            source_id: fact.key.source,
            amount: Money(fact.transaction.total()),
        }
    }
}

impl Basis {
    pub(crate) async fn read(tx: &mut ReadTx, period: Period, position: i64) -> Result<Self> {
        let hash = journal::fact_at(tx, position).await?.map_or(Hash::default(), |record| record.hash);
        let ((from, to), closed_to) = (period.days(), periods::closed(tx).await?.0.map(Date));
        Ok(Self {
            from: from.map(Date),
            to: to.map(Date),
            position,
            hash: hash.to_string(),
            account: None,
            name: None,
            closed_to,
        })
    }
}
