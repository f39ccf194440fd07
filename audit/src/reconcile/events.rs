//! A dump of the topics, compared operation by operation. A plain redelivery is no difference.

use foldhash::{HashMap, HashSet};
use kernel_sheets::Lang;
use kernel_store::Snapshot;
use roaring::RoaringTreemap;
use uuid::Uuid;
use wallet_domain::{Fact, Item, Key, Kopecks, Operation, Transaction};
use wallet_events::Topic;
use wallet_journal::{self as journal, Scan, Span};
use wallet_posting::Delivery;
use wallet_projections::{spans_of_days, spans_of_ids, spans_of_manual_facts};

use super::{Finding, Mismatch, Reconciliation, letters_about};
use crate::{Period, Result};

pub struct Dump {
    period: Period,
    topics: HashSet<Topic>,
    agreed: Agreed,
    /// The other operations.
    keys: HashMap<Key, Claimed>,
    /// The ids of messages that give no key, such as an order refused whole.
    keyless: Vec<Uuid>,
    /// Messages with no id that can be read.
    pub unreadable: u64,
}

/// The positions of the facts that the dump has so far agreed with. They are nearly all of it, and take a few bits each.
#[derive(Default)]
struct Agreed {
    all: RoaringTreemap,
    in_period: RoaringTreemap,
    /// By a message that states its entries.
    stated: RoaringTreemap,
}

#[derive(Default)]
struct Claimed {
    order: usize,
    shown_id: Option<Uuid>,
    /// `None` for a cancellation, or a message that is refused.
    transaction: Option<Transaction>,
    is_contradicted: bool,
    is_in_period: bool,
    posted: Option<Posted>,
}

struct Posted {
    amount: Kopecks,
    agrees: bool,
}

impl Dump {
    pub fn new(period: Period) -> Self {
        let (topics, agreed, keys, keyless) = Default::default();
        Self { period, topics, agreed, keys, keyless, unreadable: 0 }
    }

    /// Takes the next part of the dump. Every call, and the comparison, must be given the same snapshot.
    pub async fn add(&mut self, tx: &mut Snapshot, deliveries: &[Delivery]) -> Result<()> {
        let items = || deliveries.iter().flat_map(|it| it.items.iter().map(move |item| (it, item)));
        let keys: Vec<_> = items().filter_map(|(_, item)| item.operation.key()).collect();
        let facts = journal::facts_by_key(tx, &keys).await?;
        let facts: HashMap<_, _> = facts.iter().filter(|it| !it.is_manual()).map(|it| (it.key, it)).collect();
        self.topics.extend(deliveries.iter().map(|delivery| delivery.message.topic));
        for (delivery, item) in items() {
            let is_in_period = delivery.occurred_at.is_none_or(|time| self.period.contains(time));
            match (item.operation.key(), &item.operation, item.source_id) {
                (_, Operation::Zero(_), _) => {}
                (Some(key), ..) => self.claim(key, item, is_in_period, facts.get(&key).copied()),
                (None, Operation::Invalid { .. }, Some(id)) if is_in_period => self.keyless.push(id),
                (None, Operation::Invalid { .. }, None) => self.unreadable += 1,
                _ => {}
            }
        }
        Ok(())
    }

    fn claim(&mut self, key: Key, item: &Item, is_in_period: bool, fact: Option<&Fact>) {
        let (stated, order) = (item.operation.draft().map(|draft| &draft.transaction), self.keys.len());
        let mut first = Claimed { order, shown_id: item.source_id, ..Claimed::default() };
        if let Some(fact) = fact.filter(|_| !self.keys.contains_key(&key)) {
            let (Agreed { all, in_period, stated: with_amounts }, at) =
                (&mut self.agreed, fact.position.cast_unsigned());
            if stated.is_none_or(|stated| *stated == fact.transaction) {
                all.insert(at);
                in_period.extend(is_in_period.then_some(at));
                with_amounts.extend(stated.map(|_| at));
                return;
            }
            all.remove(at);
            first.is_in_period = in_period.remove(at);
            first.transaction = with_amounts.remove(at).then(|| fact.transaction.clone());
        }
        let claimed = self.keys.entry(key).or_insert(first);
        claimed.is_in_period |= is_in_period;
        if let Some(stated) = stated {
            claimed.is_contradicted |= claimed.transaction.get_or_insert_with(|| stated.clone()) != stated;
        }
    }

    /// Of every fact that the dump names or should name. Those that agree are read again to check their hashes.
    async fn spans(&self, tx: &mut Snapshot) -> Result<Vec<Span>> {
        let mut spans = spans_of_days(tx, self.period.micros(), 1..=i64::MAX).await?;
        for at in self.agreed.all.iter().map(u64::cast_signed) {
            match spans.last_mut() {
                Some((_, last)) if *last + 1 == at => *last = at,
                _ => spans.push((at, at)),
            }
        }
        spans.extend(spans_of_ids(tx, self.keys.keys().map(|key| key.source).chain(self.keyless.clone())).await?);
        spans.extend(spans_of_manual_facts(tx).await?);
        Ok(spans)
    }

    pub async fn compare(mut self, tx: &mut Snapshot, lang: Lang) -> Result<Reconciliation> {
        let (mut unlisted, mut keyless): (Vec<_>, HashSet<_>) = (Vec::new(), self.keyless.iter().copied().collect());
        let mut scan = Scan::over(self.spans(tx).await?);
        while let Some(page) = scan.next_page(tx).await? {
            for fact in page.iter().map(|record| &record.fact) {
                for id in [Some(fact.key.source), fact.concerns.payout_order].iter().flatten() {
                    keyless.remove(id);
                }
                unlisted.extend(self.take(fact));
            }
        }

        let mut claims: Vec<_> = self.keys.into_iter().filter(|(_, claimed)| claimed.is_in_period).collect();
        claims.sort_unstable_by_key(|(_, claimed)| claimed.order);
        let mut result = Reconciliation {
            matched: self.agreed.in_period.len().cast_signed(),
            unlisted,
            ..Reconciliation::new(lang)
        };
        for (key, Claimed { shown_id, transaction, is_contradicted, posted, .. }) in claims {
            let finding = match &posted {
                _ if is_contradicted => Finding::RepeatedInFile,
                None => Finding::MissingInWallet,
                Some(posted) if !posted.agrees => Finding::AmountDiffers,
                Some(_) => {
                    result.matched += 1;
                    continue;
                }
            };
            let (file, wallet) = (transaction.map(|it| it.total()), posted.map(|it| it.amount));
            let is_resplit = finding == Finding::AmountDiffers && file == wallet;
            let note = is_resplit
                .then(|| lang.pick("the same total, on other accounts", "та же сумма, но другие счета").into());
            result.listed.push(Mismatch { id: shown_id.unwrap_or(key.source), finding, file, wallet, note });
        }
        let refused = |id| Mismatch { id, finding: Finding::MissingInWallet, file: None, wallet: None, note: None };
        result.listed.extend(self.keyless.into_iter().filter(|id| keyless.contains(id)).map(refused));

        // A referral's approval and its cancellation have one id. A contradiction is the one to tell of.
        let is_repeat = |mismatch: &Mismatch| mismatch.finding == Finding::RepeatedInFile;
        let repeated: HashSet<_> = result.listed.iter().filter(|it| is_repeat(it)).map(|it| it.id).collect();
        result.listed.retain(|it| is_repeat(it) || !repeated.contains(&it.id));
        let told = result.drop_repeats();
        result.letters = letters_about(tx, move |id| told.contains(&id)).await?;
        result.with_numbers(tx).await
    }

    /// Returns its id and amount if the dump should have had the fact.
    fn take(&mut self, fact: &Fact) -> Option<(Uuid, Kopecks)> {
        let (amount, is_manual) = (fact.transaction.total(), fact.is_manual());
        if let Some(claimed) = self.keys.get_mut(&fact.counts_as()) {
            // Several manual adjustments may share a key's place, and then only their sum can be compared.
            let (earlier, sign) =
                (claimed.posted.take().map_or(0, |it| it.amount.0), fact.settlement().map_or(1, |it| it.1));
            let amount = Kopecks(earlier + sign * amount.0);
            let agrees =
                |claim: &Transaction| if is_manual { claim.total() == amount } else { *claim == fact.transaction };
            claimed.posted =
                (amount.0 != 0).then(|| Posted { amount, agrees: claimed.transaction.as_ref().is_none_or(agrees) });
            return None;
        }
        let id = fact.concerns.referral.unwrap_or(fact.key.source);
        let is_expected = !is_manual
            && !self.agreed.all.contains(fact.position.cast_unsigned())
            && self.topics.contains(&Topic::of(fact.key.kind))
            && self.period.contains(fact.occurred_at);
        is_expected.then_some((id, amount))
    }
}
