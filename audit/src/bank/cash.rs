//! The money that the wallet says came into the bank account and left it.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};
use kernel_store::ReadTx;
use kernel_values::phrase;
use uuid::Uuid;
use wallet_domain::{
    Account, Fact, Kopecks, OperationKind, Timestamp,
    bank::{Cash, CashId, Flow, Marks, Payment},
};
use wallet_journal::Scan;
use wallet_posting::bank::particulars;
use wallet_projections::{agencies_of, spans_of_days, spans_of_ids, with_tied_facts};

use crate::{Error, Labels, Period, Result, error::add};

/// Receipts, orders, items and payments made by hand that one comparison may hold in memory.
const CASH_MAX: usize = 500_000;

/// What a bank line may stand for.
pub(super) struct Item {
    pub id: Uuid,
    pub operation: &'static str,
    pub document: Option<String>,
}

#[derive(Default)]
pub(super) struct CashBook {
    /// The two lists go together.
    pub cash: Vec<Cash>,
    pub items: Vec<Item>,
    /// Each item's id and place, in order.
    by_id: Vec<(Uuid, usize)>,
    /// The period's other entries on `PlatformSettlement`, which are no cash: as money in, and as money out.
    pub referrals: [Kopecks; 2],
    pub other_adjustments: [Kopecks; 2],
}

struct Sum {
    /// Money in is above zero.
    net: Kopecks,
    first: Timestamp,
    operation: &'static str,
    document: Option<String>,
    holder: Option<Uuid>,
    agency: Option<Uuid>,
}

/// A receipt, an order or a payment. What the bank sends back of an order is apart from what went out.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Whole {
    id: Uuid,
    is_sent_back: bool,
}

/// The whole that a fact is part of, and its item if it is a payout.
#[derive(Default)]
struct Parts(HashMap<Uuid, Uuid>);

impl Parts {
    fn of(&mut self, fact: &Fact) -> Option<(Whole, Option<Uuid>)> {
        let (key, concerns) = (fact.counts_as(), &fact.concerns);
        let whole = |id| Whole { id, is_sent_back: false };
        match key.kind {
            OperationKind::CommissionCredit | OperationKind::Compensation | OperationKind::CompensationReversal => {
                concerns.referral.is_none().then(|| (whole(concerns.receipt.unwrap_or(key.source)), None))
            }
            OperationKind::PayoutDebit | OperationKind::PayoutReturn => {
                let is_sent_back = key.kind == OperationKind::PayoutReturn && concerns.purpose.is_none();
                Some((Whole { id: concerns.payout_order.unwrap_or(key.source), is_sent_back }, Some(key.source)))
            }
            _ if !concerns.purpose.is_some_and(|purpose| purpose.is_cash()) => None,
            OperationKind::Adjustment => Some((whole(*self.0.entry(fact.id()).or_insert(key.source)), None)),
            OperationKind::Correction => Some((whole(*self.0.get(&key.source)?), None)),
            OperationKind::ReferralCredit | OperationKind::DebtIncurred | OperationKind::DebtRepaid => None,
        }
    }
}

/// A receipt is called so whichever of its facts came first.
fn operation(fact: &Fact) -> &'static str {
    let kind = if fact.concerns.receipt.is_some() { OperationKind::CommissionCredit } else { fact.counts_as().kind };
    fact.concerns.purpose.filter(|it| it.is_cash()).map_or(kind.name(), |it| it.name())
}

fn is_a_developers(fact: &Fact) -> bool {
    use OperationKind::{CommissionCredit, Compensation, CompensationReversal};
    matches!(fact.counts_as().kind, CommissionCredit | Compensation | CompensationReversal)
}

/// The one whom the bank pays, or who pays in.
fn holder(fact: &Fact) -> Option<Uuid> {
    fact.transaction.entries().iter().find_map(|entry| entry.account.holder()).filter(|_| !is_a_developers(fact))
}

fn agency(fact: &Fact) -> Option<Uuid> {
    let is_paid_itself = fact.transaction.entries().iter().any(|entry| matches!(entry.account, Account::Agency(_)));
    if is_paid_itself { holder(fact) } else { fact.concerns.agency.filter(|_| !is_a_developers(fact)) }
}

impl CashBook {
    /// All that occurred in `window` or has one of the `named` ids, each with all its facts, whenever they occurred.
    pub async fn read(tx: &mut ReadTx, period: Period, window: Period, named: &HashSet<Uuid>) -> Result<Self> {
        let (mut book, mut wanted, mut parts) = (Self::default(), HashSet::default(), Parts::default());
        let mut spans = spans_of_days(tx, window.micros(), 1..=i64::MAX).await?;
        spans.extend(spans_of_ids(tx, named.iter().copied()).await?);
        let mut scan = Scan::over(with_tied_facts(tx, spans).await?);
        let named = |id| named.contains(&id);
        while let Some(page) = scan.next_page(tx).await? {
            for fact in page.iter().map(|record| &record.fact) {
                match parts.of(fact) {
                    Some((whole, item))
                        if window.contains(fact.occurred_at) || named(whole.id) || item.is_some_and(named) =>
                    {
                        _ = wanted.insert(whole.id)
                    }
                    None if period.contains(fact.occurred_at) => {
                        let sums = if fact.concerns.referral.is_some() {
                            &mut book.referrals
                        } else {
                            &mut book.other_adjustments
                        };
                        add(&mut sums[usize::from(money_in(fact).0 < 0)], Kopecks(money_in(fact).0.abs()))?;
                    }
                    _ => {}
                }
            }
            check_count(wanted.len())?;
        }
        let mut sums = BTreeMap::new();
        let spans = spans_of_ids(tx, wanted.iter().copied()).await?;
        let mut scan = Scan::over(with_tied_facts(tx, spans).await?);
        while let Some(page) = scan.next_page(tx).await? {
            for fact in page.iter().map(|record| &record.fact) {
                let Some((whole, item)) = parts.of(fact).filter(|(whole, _)| wanted.contains(&whole.id)) else {
                    continue;
                };
                // What happens in a later month, such as a reversal, is that month's cash.
                let month = fact.occurred_at.day().month_number();
                for part in [None].into_iter().chain(item.map(Some)) {
                    let sum = sums.entry(((whole, month), part)).or_insert_with(|| Sum {
                        net: Kopecks::ZERO,
                        first: fact.occurred_at,
                        operation: operation(fact),
                        document: fact.origin.document().filter(|_| fact.concerns.settles.is_none()).map(Into::into),
                        holder: holder(fact),
                        agency: agency(fact),
                    });
                    sum.holder = sum.holder.filter(|first| holder(fact) == Some(*first));
                    sum.first = sum.first.min(fact.occurred_at);
                    add(&mut sum.net, money_in(fact))?;
                }
            }
            check_count(sums.len())?;
        }
        let mut sums = sums.into_iter().filter(|(_, sum)| sum.net != Kopecks::ZERO).peekable();
        while let Some(&((of @ (whole, _), _), _)) = sums.peek() {
            let parts = std::iter::from_fn(|| sums.next_if(|((next, _), _)| *next == of));
            book.push(whole.id, parts.map(|((_, part), sum)| (part, sum)).collect());
        }
        book.by_id = book.items.iter().map(|item| item.id).zip(0..).collect();
        book.by_id.sort_unstable();
        book.mark(tx).await?;
        Ok(book)
    }

    pub async fn of_ids(tx: &mut ReadTx, named: &HashSet<Uuid>) -> Result<Self> {
        // Nothing is dated so early.
        let day = Some(Timestamp::EPOCH.day());
        Self::read(tx, Period::new(day, day)?, Period::new(day, day)?, named).await
    }

    /// Gives each cash the ИНН that its other party may have, and the bank's number for it.
    async fn mark(&mut self, tx: &mut ReadTx) -> Result<()> {
        let particulars = particulars::of(tx, self.items.iter().map(|item| item.id)).await?;
        let mut agencies = HashMap::<_, Vec<_>>::default();
        let with_no_agency = self.cash.iter().filter(|cash| cash.agency.is_none()).filter_map(|cash| cash.holder);
        for (agent, agency) in agencies_of(tx, with_no_agency).await? {
            agencies.entry(agent).or_default().push(agency);
        }
        let parties = |cash: &Cash, item: &Item| {
            let payer = particulars.get(&item.id).and_then(|it| it.payer);
            let others = cash.holder.filter(|_| cash.agency.is_none()).and_then(|agent| agencies.get(&agent));
            Vec::from_iter(
                [payer, cash.holder, cash.agency].iter().flatten().chain(others.into_iter().flatten()).copied(),
            )
        };
        let labels =
            Labels::of(tx, self.cash.iter().zip(&self.items).flat_map(|(cash, item)| parties(cash, item))).await?;
        for (cash, item) in self.cash.iter_mut().zip(&self.items) {
            let inns: Vec<_> = parties(cash, item).into_iter().map(|id| labels.inn(Some(id))).collect();
            // If only the agency's is known, any other may be the agent's.
            let is_known = inns.first().is_some_and(Option::is_some);
            let reference = particulars.get(&item.id).and_then(|it| it.reference.as_ref()).or(item.document.as_ref());
            cash.marks.inns = inns.into_iter().flatten().filter(|_| is_known).collect();
            cash.marks.reference = reference.and_then(|text| Marks::reference(text));
        }
        Ok(())
    }

    pub fn id_of(&self, at: usize) -> CashId {
        let Payment { flow, day, .. } = self.cash[at].payment;
        CashId { id: self.items[at].id, flow, month: day.month_number() }
    }

    pub fn place_of(&self, id: CashId) -> Option<usize> {
        self.places_of(id.id).find(|at| self.id_of(*at) == id)
    }

    pub fn places_of(&self, id: Uuid) -> impl Iterator<Item = usize> {
        let from_first = &self.by_id[self.by_id.partition_point(|(other, _)| *other < id)..];
        from_first.iter().take_while(move |(other, _)| *other == id).map(|(_, at)| *at)
    }

    pub fn has(&self, id: Uuid) -> bool {
        self.places_of(id).next().is_some()
    }

    /// The whole comes first. An order of one item is no more than that item.
    fn push(&mut self, whole: Uuid, parts: Vec<(Option<Uuid>, Sum)>) {
        let (order, count) = (self.cash.len(), if parts.len() > 2 && parts[0].0.is_none() { parts.len() } else { 1 });
        for (item, Sum { net, first, operation, document, holder, agency }) in parts.into_iter().take(count) {
            let flow = if net > Kopecks::ZERO { Flow::In } else { Flow::Out };
            let payment = Payment { flow, day: first.day(), amount: Kopecks(net.0.abs()) };
            self.cash.push(Cash { holder, agency, ..Cash::new(payment, item.filter(|_| count > 1).map(|_| order)) });
            self.items.push(Item { id: item.unwrap_or(whole), operation, document });
        }
    }
}

fn check_count(cash: usize) -> Result<()> {
    if cash <= CASH_MAX {
        return Ok(());
    }
    Err(Error::Input(phrase!("wallet-has-more-than-receipts", most = CASH_MAX)))
}

fn money_in(fact: &Fact) -> Kopecks {
    Kopecks(-fact.transaction.change_of(Account::PlatformSettlement).0)
}
