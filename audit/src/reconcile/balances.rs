//! Every account's net, held against what rewards says that it should be.

use std::collections::{BTreeMap, BTreeSet};

use kernel_messages::position_in;
use kernel_sheets::{
    report::{Sink, section},
    row,
};
use kernel_store::ReadTx;
use kernel_values::{phrase, words};
use uuid::Uuid;
use wallet_domain::{Account, Fact, Kopecks, Origin, Timestamp, letter::State};
use wallet_journal::Scan;
use wallet_posting::letters::{LetterFilter, Listing};

use super::BalancesFile;
use crate::{Error, Labels, Money, Result, Term, Time};

/// Of one account. More would not help anyone who reads them.
const LETTERS_SHOWN_MAX: usize = 20;
/// Adjustments that were recorded earlier are allowed for, but only counted: the daily runs have listed them.
const DAYS_LISTED: u64 = 7;

row! {
    BalanceDifference("difference", words!("differences"), optional: name, letters) {
        account_kind: Term = "account",
        holder_id: Option<Uuid> = "holder",
        name: Option<String> = "name",
        file_amount: Money = "in-file-rubles",
        /// Without the facts of events that are later than the file.
        wallet_amount: Money = "in-wallet-rubles",
        adjusted: Money = "of-that-by-hand-rubles",
        /// The wallet's, less what was done by hand, less the file's.
        difference: Money = "unexplained-rubles",
        letters: Option<String> = "open-letters",
        letter_ids: Vec<i64>,
    }
}

row! {
    Allowed("adjustment", words!("manual-adjustments-allowed-for")) {
        position: i64 = "position",
        source_id: Uuid = "id",
        occurred_at: Time = "occurred",
        debit: String = "debit",
        credit: String = "credit",
        amount: Money = "amount-rubles",
        reason: String = "reason",
    }
}

row! {
    BalanceTally("tally", words!("summary")) {
        matched: i64 = "accounts-that-agree",
        differing: i64 = "that-differ",
        later_facts: i64 = "facts-later-than-file",
        earlier_adjustments: i64 = "earlier-adjustments",
    }
}

/// It reads the journal once, and then only what is added, so it can be asked again while events arrive.
pub struct BalanceCheck {
    file: BalancesFile,
    scan: Scan,
    /// Each account's sum of what stands for rewards' events, and of what does not.
    sums: BTreeMap<Account, [i64; 2]>,
    allowed: Vec<Allowed>,
    listed_since: Timestamp,
    earlier_adjustments: i64,
    later_facts: i64,
}

impl BalanceCheck {
    pub fn new(file: BalancesFile) -> Self {
        let listed_since = kernel_values::now().day().days_back(DAYS_LISTED).start();
        Self {
            listed_since,
            earlier_adjustments: 0,
            file,
            scan: Scan::up_to(None),
            sums: BTreeMap::new(),
            allowed: Vec::new(),
            later_facts: 0,
        }
    }

    /// Says whether all agrees by now.
    pub async fn catch_up(&mut self, tx: &mut ReadTx) -> Result<bool> {
        while let Some(page) = self.scan.next_page(tx).await? {
            page.iter().for_each(|record| self.take(&record.fact));
        }
        let agrees = self.accounts().all(|(_, file, [posted, _])| file == posted);
        if !agrees && self.file.balances.is_empty() {
            return Err(Error::Input(phrase!("file-lists-no-account-while-question")));
        }
        Ok(agrees)
    }

    fn take(&mut self, fact: &Fact) {
        if fact.key.kind.is_debt_transfer() {
            return;
        }
        let position = fact.origin.envelope().and_then(|it| position_in(it.message_id.as_deref()?));
        let is_beyond = position.zip(self.file.position).is_some_and(|(own, last)| own > last);
        // One that was here before rewards was read is not on its way there: rewards has lost it.
        if is_beyond && self.file.read_at.is_none_or(|read_at| fact.recorded_at > read_at) {
            self.later_facts += 1;
            return;
        }
        // A settlement, or its reversal, stands for one of rewards' own events.
        let is_apart = fact.is_manual() && fact.concerns.settles.is_none();
        for entry in fact.transaction.entries() {
            self.sums.entry(entry.account).or_default()[usize::from(is_apart)] += entry.change().0;
        }
        if is_apart && fact.recorded_at < self.listed_since {
            self.earlier_adjustments += 1;
        } else if let (Origin::Manual { reason, .. }, true) = (&*fact.origin, is_apart) {
            let side = |is_credit: bool| {
                let mut entries = fact.transaction.entries().iter();
                entries
                    .find(|it| (it.change() > Kopecks::ZERO) == is_credit)
                    .map(|it| it.account.to_string())
                    .unwrap_or_default()
            };
            self.allowed.push(Allowed {
                position: fact.position,
                source_id: fact.key.source,
                occurred_at: Time(fact.occurred_at),
                debit: side(false),
                credit: side(true),
                amount: Money(fact.transaction.total()),
                reason: reason.clone(),
            });
        }
    }

    /// Those of either side, each with the file's balance and its two sums.
    fn accounts(&self) -> impl Iterator<Item = (Account, i64, [i64; 2])> {
        let all = BTreeSet::from_iter(self.sums.keys().chain(self.file.balances.keys()));
        all.into_iter().map(|it| {
            (*it, self.file.balances.get(it).map_or(0, |it| it.0), self.sums.get(it).copied().unwrap_or_default())
        })
    }

    pub async fn write(&self, tx: &mut ReadTx, sink: &mut dyn Sink) -> Result<()> {
        let (matched, differing): (Vec<_>, Vec<_>) = self.accounts().partition(|(_, file, [posted, _])| file == posted);
        let holders = BTreeSet::from_iter(differing.iter().filter_map(|(account, ..)| account.holder()));
        let (labels, letters) = (Labels::of(tx, holders.clone()).await?, open_letters(tx, &holders).await?);
        let row = |&(account, file, [posted, adjusted]): &(Account, i64, [i64; 2])| {
            let (kind, letter_ids) =
                (account.kind().name(), letters.get(&account.holder()).cloned().unwrap_or_default());
            let shown: Vec<_> = letter_ids.iter().map(ToString::to_string).collect();
            BalanceDifference {
                account_kind: Term(kind),
                holder_id: account.holder(),
                name: labels.name(account.holder()),
                file_amount: Money(Kopecks(file)),
                wallet_amount: Money(Kopecks(posted + adjusted)),
                adjusted: Money(Kopecks(adjusted)),
                difference: Money(Kopecks(posted - file)),
                letters: shown.first().map(|_| shown.join(", ")),
                letter_ids,
            }
        };
        section(sink, &differing.iter().map(row).collect::<Vec<_>>())?;
        section(sink, &self.allowed)?;
        section(
            sink,
            &[BalanceTally {
                matched: matched.len() as i64,
                differing: differing.len() as i64,
                later_facts: self.later_facts,
                earlier_adjustments: self.earlier_adjustments,
            }],
        )?;
        Ok(sink.finish()?)
    }
}

/// The oldest that name each holder. Any letter may bear on the two accounts that have none.
async fn open_letters(tx: &mut ReadTx, holders: &BTreeSet<Uuid>) -> Result<BTreeMap<Option<Uuid>, Vec<i64>>> {
    let mut found = BTreeMap::<_, Vec<_>>::new();
    let mut listing = Listing::new(tx, LetterFilter { state: Some(State::Open), ..LetterFilter::default() }, 0).await?;
    while let Some(page) = listing.next_page(tx).await? {
        for letter in page {
            for holder in letter.holders.iter().copied().filter(|it| holders.contains(it)).map(Some).chain([None]) {
                let own = found.entry(holder).or_default();
                own.extend((own.len() < LETTERS_SHOWN_MAX).then_some(letter.id));
            }
        }
    }
    Ok(found)
}
