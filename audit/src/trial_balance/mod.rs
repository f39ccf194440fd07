//! A period's turnover, added up from the journal itself with its hash chain checked, and how complete it is.

mod rows;

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};
use kernel_sheets::report::{Sink, section};
use kernel_store::Snapshot;
use serde::Serialize;
use uuid::Uuid;
use wallet_domain::{Account, Direction, Fact, Key, Kopecks, OperationKind, Origin, letter::State};
use wallet_journal::{self as journal, Hash, Scan};
use wallet_posting::letters::{Letter, LetterFilter, Listing};

pub use self::rows::*;
use crate::{Date, Money, Period, Result, Time, error::add};

#[derive(Debug, Serialize, utoipa::ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct TrialBalance {
    pub basis: Basis,
    pub accounts: Vec<AccountTurnover>,
    pub total: Turnover,
    pub by_kind: Vec<KindTurnover>,
    pub by_receipt: Vec<ReceiptTurnover>,
    pub manual_adjustments: Vec<ManualFact>,
    /// Those of the period whose money is not counted, each in the state that it has today.
    pub letters: Vec<UnpostedLetter>,
    /// Where asked for: facts that would change these figures, but were recorded after `basis.position`.
    pub late_facts: Vec<LateFact>,
}

#[derive(Default)]
struct Sums {
    accounts: HashMap<Account, Turnover>,
    kinds: BTreeMap<OperationKind, KindTurnover>,
    receipts: HashMap<Option<Uuid>, ReceiptTurnover>,
    manual: Vec<ManualFact>,
    /// How many manual adjustments stand in each key's place, whenever they occurred.
    settled: HashMap<Key, i64>,
}

impl TrialBalance {
    /// Counts the facts up to the position `known`.
    pub async fn read(tx: &mut Snapshot, period: Period, known: i64, lists_late: bool) -> Result<Self> {
        let (mut sums, mut late_facts) = (Sums::default(), Vec::new());
        let mut scan = Scan::up_to((!lists_late).then_some(known));
        while let Some(page) = scan.next_page(tx).await? {
            for (key, change) in
                page.iter().filter(|it| it.fact.position <= known).filter_map(|it| it.fact.settlement())
            {
                *sums.settled.entry(key).or_default() += change;
            }
            for fact in page.iter().map(|record| &record.fact).filter(|fact| period.ends_after(fact.occurred_at)) {
                if fact.position > known { late_facts.push(fact.into()) } else { sums.add(fact, period)? }
            }
        }
        let mut total = Turnover::default();
        let mut accounts = Vec::new();
        for (account, Turnover { opening, debits, credits, closing }) in BTreeMap::from_iter(sums.accounts) {
            add(&mut total.opening.0, opening.0)?;
            add(&mut total.debits.0, debits.0)?;
            add(&mut total.credits.0, credits.0)?;
            add(&mut total.closing.0, closing.0)?;
            let (account_id, account_kind, holder_id) = (account.id(), account.kind().name(), account.holder());
            accounts.push(AccountTurnover { account_kind, holder_id, opening, debits, credits, closing, account_id });
        }
        let mut by_receipt: Vec<_> = sums.receipts.into_values().collect();
        by_receipt.sort_unstable_by_key(|receipt| (receipt.first_occurred_at.0, receipt.receipt_id));
        Ok(Self {
            basis: Basis::read(tx, period, known).await?,
            accounts,
            total,
            by_kind: sums.kinds.into_values().collect(),
            by_receipt,
            manual_adjustments: sums.manual,
            letters: letters(tx, period, known, &sums.settled).await?,
            late_facts,
        })
    }

    pub fn write(&self, sink: &mut dyn Sink) -> Result<()> {
        sink.begin(AccountTurnover::SECTION)?;
        self.accounts.iter().try_for_each(|account| sink.row(account))?;
        sink.row(&self.total)?;
        section(sink, &self.by_kind)?;
        subtotal(sink, self.by_kind.iter().map(|kind| (kind.facts, kind.amount)))?;
        section(sink, &self.by_receipt)?;
        subtotal(sink, self.by_receipt.iter().map(|receipt| (receipt.facts, receipt.amount)))?;
        section(sink, &self.manual_adjustments)?;
        section(sink, &self.letters)?;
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

impl Sums {
    fn add(&mut self, fact: &Fact, period: Period) -> Result<()> {
        let is_earlier = period.starts_after(fact.occurred_at);
        for entry in fact.transaction.entries() {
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
        let by_kind =
            self.kinds.entry(kind).or_insert(KindTurnover { kind: kind.name(), facts: 0, amount: Money::default() });
        by_kind.facts += 1;
        add(&mut by_kind.amount.0, amount)?;
        if fact.counts_as().kind == OperationKind::CommissionCredit {
            let receipt_id = fact.concerns.receipt;
            let unseen =
                ReceiptTurnover { receipt_id, first_occurred_at: occurred_at, facts: 0, amount: Money::default() };
            let receipt = self.receipts.entry(receipt_id).or_insert(unseen);
            (receipt.facts, receipt.first_occurred_at.0) =
                (receipt.facts + 1, receipt.first_occurred_at.0.min(fact.occurred_at));
            add(&mut receipt.amount.0, Kopecks(amount.0 * fact.settlement().map_or(1, |(_, sign)| sign)))?;
        }
        if let (Origin::Manual { actor, reason, .. }, [debit, credit]) = (&*fact.origin, fact.transaction.entries()) {
            self.manual.push(ManualFact {
                occurred_at,
                position: fact.position,
                kind: kind.name(),
                source_id: fact.key.source,
                debit: debit.account.to_string(),
                credit: credit.account.to_string(),
                amount: Money(amount),
                actor: actor.clone(),
                reason: reason.clone(),
            });
        }
        Ok(())
    }
}

/// The letters whose money the report lacks. One whose message gives no time belongs to the day on which it arrived.
async fn letters(
    tx: &mut Snapshot,
    period: Period,
    known: i64,
    settled: &HashMap<Key, i64>,
) -> Result<Vec<UnpostedLetter>> {
    let is_of_the_past = known < journal::stated_head(tx).await?.position;
    let mut found = Vec::new();
    for state in State::ALL {
        let is_unposted_today = matches!(state, State::Open | State::Dismissed);
        if !is_unposted_today && !is_of_the_past {
            continue;
        }
        let mut listing = Listing::new(tx, LetterFilter { state: Some(state), ..LetterFilter::default() }, 0).await?;
        while let Some(mut page) = listing.next_page(tx).await? {
            page.retain(|letter| {
                letter.made_after <= known && period.contains(letter.occurred_at.unwrap_or(letter.made_at))
            });
            if !is_unposted_today {
                let posted =
                    journal::facts_by_key(tx, &page.iter().filter_map(Letter::key).collect::<Vec<_>>()).await?;
                let posted: HashSet<_> =
                    posted.iter().filter(|fact| fact.position <= known).map(|fact| fact.key).collect();
                let was_unposted = |key| !posted.contains(&key) && settled.get(&key).is_none_or(|count| *count == 0);
                page.retain(|letter| letter.key().is_some_and(was_unposted));
            }
            found.extend(page.iter().map(UnpostedLetter::from));
        }
    }
    Ok(found)
}

impl From<&Letter> for UnpostedLetter {
    fn from(letter: &Letter) -> Self {
        let dismissal = letter.status.dismissal().filter(|_| letter.status.state() == State::Dismissed);
        let (dismissed_by, dismissed_for) = dismissal.cloned().map(|it| (it.by.actor, it.by.reason)).unzip();
        Self {
            id: letter.id,
            state: letter.status.name(),
            code: letter.refusal().code.name(),
            source_id: letter.source_id,
            occurred_at: letter.occurred_at.map(Time),
            amount: letter.draft().map(|draft| Money(draft.transaction.total())),
            dismissed_by,
            dismissed_for,
        }
    }
}

impl From<&Fact> for LateFact {
    fn from(fact: &Fact) -> Self {
        Self {
            position: fact.position,
            occurred_at: Time(fact.occurred_at),
            recorded_at: Time(fact.recorded_at),
            kind: fact.key.kind.name(),
            source_id: fact.key.source,
            amount: Money(fact.transaction.total()),
        }
    }
}

impl Basis {
    pub(crate) async fn read(tx: &mut Snapshot, period: Period, position: i64) -> Result<Self> {
        let hash = journal::fact_at(tx, position).await?.map_or(Hash::default(), |record| record.hash);
        let (from, to) = period.days();
        Ok(Self { from: from.map(Date), to: to.map(Date), position, hash: hash.to_string(), account: None })
    }
}
