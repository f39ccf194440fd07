//! A dump of the topics, compared operation by operation. A plain redelivery is no difference.

use foldhash::{HashMap, HashSet};
use kernel_store::{ReadTx, Row, Scratch, values};
use kernel_values::phrase;
use roaring::RoaringTreemap;
use uuid::Uuid;
use wallet_domain::{Fact, Item, Key, Kopecks, Operation, OperationKind, Transaction};
use wallet_events::Topic;
use wallet_journal::{self as journal, Scan, Span, stored::kind_number};
use wallet_posting::Delivery;
use wallet_projections::{spans_of_days, spans_of_ids, with_tied_facts};

use super::{
    differences::{Finding, Mismatch, Reconciliation},
    letters::each_letter,
};
use crate::{Error, Period, Result};

/// The operations that have no fact, or disagree with it. `total` and `entries` are as the dump first states them, and
/// null for a cancellation or a message that is refused. `posted` is what the wallet has in the key's place.
const CLAIMS: &str = "
    CREATE TABLE claims (source, kind, shown_id, is_in_period, total, entries, is_contradicted DEFAULT false,
                         posted DEFAULT 0, agrees DEFAULT false, UNIQUE (source, kind))";
const CLAIM: &str = "
    INSERT INTO claims (source, kind, shown_id, is_in_period, total, entries) VALUES ($1, $2, $3, $4, $5, $6)
    ON CONFLICT DO UPDATE SET is_in_period = is_in_period OR $4, total = coalesce(total, $5),
        entries = coalesce(entries, $6), is_contradicted = is_contradicted OR coalesce(entries <> $6, false)";
/// A key's own fact agrees by its entries. Manual adjustments give none: several may share its place, so they agree by
/// their sum. A claim that states no money agrees with either.
const HOLD_AGAINST_A_FACT: &str = "
    UPDATE claims SET posted = posted + $3, agrees = coalesce(entries = $4, total = posted + $3, true)
    WHERE source = $1 AND kind = $2";

pub struct Dump {
    period: Period,
    topics: HashSet<Topic>,
    agreed: Agreed,
    claims: Scratch,
    /// The positions of the facts whose keys are among the claims.
    disputed: RoaringTreemap,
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

impl Dump {
    pub fn new(period: Period) -> Result<Self> {
        let (topics, agreed, disputed, keyless) = Default::default();
        Ok(Self { period, topics, agreed, claims: Scratch::new(CLAIMS)?, disputed, keyless, unreadable: 0 })
    }

    /// Takes the next part of the dump. Every call, and the comparison, must be given the same snapshot.
    pub async fn add(&mut self, tx: &mut ReadTx, deliveries: &[Delivery]) -> Result<()> {
        let items = || deliveries.iter().flat_map(|it| it.items.iter().map(move |item| (it, item)));
        let keys: Vec<_> = items().filter_map(|(_, item)| item.operation.key()).collect();
        let facts = journal::facts_by_key(tx, &keys).await?;
        let facts: HashMap<_, _> = facts.iter().filter(|it| !it.is_manual()).map(|it| (it.key, it)).collect();
        self.topics.extend(deliveries.iter().map(|delivery| delivery.message.topic));
        for (delivery, item) in items() {
            let is_in_period = delivery.occurred_at.is_none_or(|time| self.period.contains(time));
            match (item.operation.key(), &item.operation, item.source_id) {
                (_, Operation::Zero(_), _) => {}
                (Some(key), ..) => self.take_operation(key, item, is_in_period, facts.get(&key).copied())?,
                (None, Operation::Invalid { .. }, Some(id)) if is_in_period => self.keyless.push(id),
                (None, Operation::Invalid { .. }, None) => self.unreadable += 1,
                _ => {}
            }
        }
        Ok(())
    }

    fn take_operation(&mut self, key: Key, item: &Item, is_in_period: bool, fact: Option<&Fact>) -> Result<()> {
        let claim = |is_in_period: bool, stated: Option<&Transaction>| {
            let (id, total) = (item.source_id.unwrap_or(key.source), stated.map(Transaction::total));
            let row =
                values![key.source, kind_number(key.kind), id, i64::from(is_in_period), total, stated.map(digest)];
            self.claims.execute(CLAIM, &row)
        };
        let stated = item.operation.draft().map(|draft| &draft.transaction);
        if let Some(fact) = fact.filter(|fact| !self.disputed.contains(fact.position.cast_unsigned())) {
            let (Agreed { all, in_period, stated: with_amounts }, at) =
                (&mut self.agreed, fact.position.cast_unsigned());
            if stated.is_none_or(|stated| *stated == fact.transaction) {
                all.insert(at);
                in_period.extend(is_in_period.then_some(at));
                with_amounts.extend(stated.map(|_| at));
                return Ok(());
            }
            all.remove(at);
            self.disputed.insert(at);
            claim(in_period.remove(at), with_amounts.remove(at).then_some(&fact.transaction))?;
        }
        Ok(claim(is_in_period, stated).map(drop)?)
    }

    /// Of every fact that the dump names or should name. Those that agree are read again to check their hashes.
    /// Behind `&self`, the scratch tables would keep this future from moving between threads.
    async fn spans(&mut self, tx: &mut ReadTx) -> Result<Vec<Span>> {
        let mut spans = spans_of_days(tx, self.period.micros(), 1..=i64::MAX).await?;
        for at in (&self.agreed.all | &self.disputed).into_iter().map(u64::cast_signed) {
            match spans.last_mut() {
                Some((_, last)) if *last + 1 == at => *last = at,
                _ => spans.push((at, at)),
            }
        }
        // What has no fact may have been settled by hand.
        let mut ids = self.keyless.clone();
        self.claims.for_each("SELECT source FROM claims", &[], |claim| claim.get(0).map(|id| ids.push(id)))?;
        spans.extend(spans_of_ids(tx, ids).await?);
        Ok(with_tied_facts(tx, spans).await?)
    }

    pub async fn compare(mut self, tx: &mut ReadTx) -> Result<Reconciliation> {
        let (mut result, mut keyless) = (Reconciliation::new()?, HashSet::from_iter(self.keyless.iter().copied()));
        let mut scan = Scan::over(self.spans(tx).await?);
        while let Some(page) = scan.next_page(tx).await? {
            for fact in page.iter().map(|record| &record.fact) {
                for id in [Some(fact.key.source), fact.concerns.payout_order].iter().flatten() {
                    keyless.remove(id);
                }
                self.take_fact(fact, &mut result)?;
            }
        }

        result.matched = self.agreed.in_period.len().cast_signed();
        let claims = "SELECT shown_id, total, nullif(posted, 0), is_contradicted, agrees FROM claims
                      WHERE is_in_period ORDER BY rowid";
        self.claims.for_each(claims, &[], |claim| judge(&claim, &mut result))?;
        for id in self.keyless.into_iter().filter(|id| keyless.contains(id)).map(Some) {
            result.add(Mismatch { id, finding: Finding::MissingInWallet, file: None, wallet: None, note: None })?;
        }
        result.add_unlisted()?;
        if self.topics.is_empty() && result.differences_count() > 0 {
            return Err(Error::Input(phrase!("dump-has-no-message-while-question")));
        }
        each_letter(tx, self.period, |id, letter| result.name_letter(id, letter)).await?;
        result.with_numbers(tx).await
    }

    /// A dump may be of some topics only. One with no message could be of any.
    fn is_expected(&self, topic: Topic) -> bool {
        self.topics.is_empty() || self.topics.contains(&topic)
    }

    fn take_fact(&self, fact: &Fact, result: &mut Reconciliation) -> Result<()> {
        let (at, amount) = (fact.position.cast_unsigned(), fact.transaction.total());
        if fact.is_manual() || self.disputed.contains(at) {
            let (key, sign) = (fact.counts_as(), fact.settlement().map_or(1, |(_, sign)| sign));
            let entries = (!fact.is_manual()).then(|| digest(&fact.transaction));
            self.claims
                .execute(HOLD_AGAINST_A_FACT, &values![key.source, kind_number(key.kind), sign * amount.0, entries])?;
        } else if !self.agreed.all.contains(at)
            && Topic::of(fact.key.kind).is_some_and(|topic| self.is_expected(topic))
            && self.period.contains(fact.occurred_at)
        {
            let cancelled = fact.concerns.referral.filter(|_| fact.key.kind == OperationKind::Correction);
            let id = cancelled.unwrap_or(fact.key.source);
            result.note_unlisted(id, kind_number(fact.key.kind), amount)?;
        }
        Ok(())
    }
}

fn judge(claim: &Row, result: &mut Reconciliation) -> Result<()> {
    let [file, wallet] = [claim.get::<Option<i64>>(1)?, claim.get(2)?].map(|amount| amount.map(Kopecks));
    let [is_contradicted, agrees] = [claim.get::<i64>(3)?, claim.get(4)?].map(|flag| flag != 0);
    let finding = match wallet {
        _ if is_contradicted => Finding::RepeatedInFile,
        None => Finding::MissingInWallet,
        Some(_) if !agrees => Finding::AmountDiffers,
        Some(_) => {
            result.matched += 1;
            return Ok(());
        }
    };
    let is_resplit = finding == Finding::AmountDiffers && file == wallet;
    let note = is_resplit.then(|| phrase!("same-total-on-other-accounts"));
    result.add(Mismatch { id: claim.get(0)?, finding, file, wallet, note })
}

/// The same only for the same entries.
fn digest(transaction: &Transaction) -> Uuid {
    let mut bytes = Vec::new();
    for entry in transaction.entries() {
        bytes.push(entry.account.kind() as u8);
        bytes.extend(entry.account.holder().unwrap_or_default().as_bytes());
        bytes.extend(entry.change().0.to_be_bytes());
    }
    Uuid::new_v5(&Uuid::nil(), &bytes)
}
