//! A dump of the topics, compared operation by operation. A plain redelivery is no difference.

use foldhash::{HashMap, HashSet};
use kernel_sheets::Lang;
use kernel_store::Snapshot;
use uuid::Uuid;
use wallet_domain::{Fact, Key, Kopecks, Operation, Transaction};
use wallet_events::Topic;
use wallet_journal::Scan;
use wallet_posting::Delivery;

use super::{Difference, Finding, Reconciliation, letters_about};
use crate::{Period, Result};

pub struct Dump {
    period: Period,
    topics: HashSet<Topic>,
    keys: HashMap<Key, Claimed>,
    /// The ids of messages that give no key, such as an order refused whole.
    keyless: Vec<Uuid>,
    /// Messages with no id that can be read.
    pub unreadable: u64,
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
        Self { period, topics: HashSet::default(), keys: HashMap::default(), keyless: Vec::new(), unreadable: 0 }
    }

    pub fn add(&mut self, delivery: &Delivery) {
        self.topics.insert(delivery.message.topic);
        for item in &delivery.items {
            let is_in_period = || delivery.occurred_at.is_none_or(|time| self.period.contains(time));
            let Some(key) = item.operation.key().filter(|key| item.operation != Operation::Zero(*key)) else {
                match (&item.operation, item.source_id) {
                    (Operation::Invalid { .. }, Some(id)) if is_in_period() => self.keyless.push(id),
                    (Operation::Invalid { .. }, None) => self.unreadable += 1,
                    _ => {}
                }
                continue;
            };
            let order = self.keys.len();
            let claimed =
                self.keys.entry(key).or_insert(Claimed { order, shown_id: item.source_id, ..Claimed::default() });
            claimed.is_in_period |= is_in_period();
            if let Some(draft) = item.operation.draft() {
                claimed.is_contradicted |=
                    *claimed.transaction.get_or_insert_with(|| draft.transaction.clone()) != draft.transaction;
            }
        }
    }

    pub async fn compare(mut self, tx: &mut Snapshot, lang: Lang) -> Result<Reconciliation> {
        let (mut unlisted, mut keyless): (Vec<_>, HashSet<_>) = (Vec::new(), self.keyless.iter().copied().collect());
        let mut scan = Scan::up_to(None);
        while let Some(page) = scan.next_page(tx).await? {
            for fact in page.iter().map(|record| &record.fact) {
                for id in [Some(fact.key.source), fact.concerns.payout_order].iter().flatten() {
                    keyless.remove(id);
                }
                unlisted.extend(self.take(fact, lang));
            }
        }

        let mut claims: Vec<_> = self.keys.into_iter().filter(|(_, claimed)| claimed.is_in_period).collect();
        claims.sort_unstable_by_key(|(_, claimed)| claimed.order);
        let mut result = Reconciliation::default();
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
            let note = is_resplit.then(|| {
                lang.pick("the same total, on other accounts", "та же сумма, но другие счета").to_owned().into()
            });
            result.differences.push(Difference {
                note,
                ..Difference::new(shown_id.unwrap_or(key.source), finding, file, wallet, lang)
            });
        }
        let refused = self.keyless.into_iter().filter(|id| keyless.contains(id));
        result
            .differences
            .extend(refused.map(|id| Difference::new(id, Finding::MissingInWallet, None, None, lang)).chain(unlisted));

        // A referral's approval and its cancellation have one id.
        let mut told = HashSet::default();
        result.differences.retain(|difference| told.insert(difference.id));
        let letters = letters_about(tx, |id| told.contains(&Some(id))).await?;
        let with_letter = |difference: Difference| {
            let letter = difference.id.and_then(|id| letters.get(&id));
            difference.with_letter(letter)
        };
        Reconciliation { differences: result.differences.into_iter().map(with_letter).collect(), ..result }
            .with_numbers(tx)
            .await
    }

    /// Returns a difference if the dump should have had the fact.
    fn take(&mut self, fact: &Fact, lang: Lang) -> Option<Difference> {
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
        let is_expected =
            !is_manual && self.topics.contains(&Topic::of(fact.key.kind)) && self.period.contains(fact.occurred_at);
        is_expected.then(|| Difference::new(id, Finding::MissingInFile, None, Some(amount), lang))
    }
}
