//! Gathering what the warnings of a batch of manual facts depend on.

use foldhash::{HashMap, HashSet};
use kernel_store::Result;
use wallet_domain::{
    Account, Day, Direction, Draft,
    rules::{
        adjustment::Adjustment,
        settling::NamedLetter,
        warnings::{Circumstances, Likeness, Other, Warning, negative_days},
    },
};
use wallet_journal as journal;
use wallet_projections::{balances_of, changes_by_day, manual_facts};

use super::{
    answer::Adjusted,
    requests::{self, RequestState},
};
use crate::{batch::Batch, letters};

/// Read at a time, since a file's rows may share an amount with any number of facts.
const PART_FACTS: usize = 2_000;

/// Those that have no entry. Ask before any of the adjustments is written.
pub(super) async fn new_accounts(batch: &mut Batch, adjustments: &[Adjustment]) -> Result<HashSet<Account>> {
    let mut accounts = HashSet::default();
    adjustments.iter().for_each(|it| accounts.extend([it.debit, it.credit].map(Account::without_debt)));
    let open = balances_of(&mut batch.tx, accounts.iter().map(|account| account.id())).await?;
    open.iter().for_each(|found| _ = accounts.remove(&found.account));
    Ok(accounts)
}

/// The batch has taken the facts in, and may have written some. The journal ended at `before` without them.
pub(super) async fn add(
    batch: &mut Batch,
    adjusted: &mut [Adjusted],
    settled: &[NamedLetter],
    mut new_accounts: HashSet<Account>,
    before: i64,
) -> Result<()> {
    let repeats = adjusted.iter().filter(|it| !it.is_new).map(|it| it.draft.key.correction());
    batch.load_keys(repeats.collect()).await?;
    for repeat in adjusted.iter_mut().filter(|it| !it.is_new) {
        repeat.warnings.extend(batch.ledger.fact(repeat.draft.key.correction()).map(|_| Warning::reversed()));
    }
    let drafts: Vec<_> = adjusted.iter().filter(|it| it.is_new).map(|it| &it.draft).collect();
    let intents = || settled.iter().flat_map(|letter| letter.intents.iter().map(|intent| (letter.id, intent)));
    let holders = drafts.iter().flat_map(|it| it.transaction.entries()).filter_map(|it| it.account.holder()).collect();

    let named = intents().flat_map(|(_, intent)| &intent.transfers).flat_map(|transfer| &transfer.credit);
    named.for_each(|account| _ = new_accounts.remove(account));
    let made_up: HashMap<_, _> = intents().filter(|(_, it)| it.has_made_up_key).map(|(id, it)| (it.key, id)).collect();
    let with_no_key = |draft: &&Draft| Some((draft.key.source, *made_up.get(&draft.concerns.settles?)?));

    let settled = settled.iter().map(|letter| letter.id).collect();
    let mut around = Circumstances {
        new_accounts,
        negative_days: HashMap::default(),
        open_letters: letters::oldest_open_of(&mut batch.tx, &holders, &settled).await?,
        letters_with_no_key: drafts.iter().filter_map(with_no_key).collect(),
        others: others(batch, &drafts, before).await?,
    };
    let mut changes = HashMap::default();
    for (account, from) in backdated_debits(&drafts, batch.now.day()) {
        let by_day = changes_by_day(&mut batch.tx, account, from).await?;
        changes.insert(account, (from, by_day));
    }
    for fact in batch.unwritten().iter().map(|booked| &booked.fact) {
        for entry in fact.transaction.entries() {
            if let Some((from, by_day)) = changes.get_mut(&entry.account) {
                *by_day.entry(fact.occurred_at.day().max(*from)).or_default() += entry.change().0;
            }
        }
    }
    around.negative_days = changes.into_iter().map(|(account, (_, days))| (account, negative_days(&days))).collect();
    for adjusted in adjusted.iter_mut().filter(|it| it.is_new) {
        adjusted.warnings = around.warnings(&adjusted.draft, batch.now);
        adjusted.warnings.shrink_to_fit();
    }
    Ok(())
}

/// The adjustments of the drafts' days that have not been reversed, and those of pending requests.
async fn others(batch: &mut Batch, drafts: &[&Draft], before: i64) -> Result<HashMap<Likeness, Other>> {
    let (tx, mut found) = (&mut batch.tx, HashMap::default());
    let days = || drafts.iter().map(|draft| draft.occurred_at.day());
    let Some((first, last)) = days().min().zip(days().max()) else { return Ok(found) };
    let own: HashSet<_> = drafts.iter().map(|draft| draft.key).collect();
    for request in requests::in_state(tx, RequestState::Pending).await? {
        for row @ &Adjustment { debit, credit, amount, occurred_at, .. } in request.adjustments() {
            let [debit, credit] = [debit, credit].map(Account::without_debt);
            let likeness = Likeness { debit, credit, amount, day: occurred_at.unwrap_or(batch.now).day() };
            found.extend((!own.contains(&row.key())).then_some((likeness, Other::Requested { request: request.id })));
        }
    }
    let amounts: HashSet<_> = drafts.iter().map(|draft| draft.transaction.total()).collect();
    let mut same_amount = manual_facts(tx, first, last).await?;
    same_amount.retain(|(position, amount)| *position <= before && amounts.contains(amount));
    for part in same_amount.chunks(PART_FACTS) {
        let page = journal::records_at(tx, part.iter().map(|(position, _)| *position)).await?;
        let posted = || page.iter().map(|it| &it.fact);
        let reversals = journal::facts_by_key(tx, &Vec::from_iter(posted().map(|it| it.key.correction()))).await?;
        let reversals: HashSet<_> = reversals.iter().map(|fact| fact.key).collect();
        for fact in posted().filter(|fact| !reversals.contains(&fact.key.correction())) {
            let likeness = Likeness::of(fact.key, &fact.transaction, fact.occurred_at);
            found.extend(likeness.map(|it| (it, Other::Posted { position: fact.position })));
        }
    }
    Ok(found)
}

/// The earliest day before today on which each account is debited.
fn backdated_debits(drafts: &[&Draft], today: Day) -> HashMap<Account, Day> {
    let mut earliest = HashMap::default();
    for (draft, day) in drafts.iter().map(|draft| (draft, draft.occurred_at.day())).filter(|(_, day)| *day < today) {
        let debits = draft.transaction.entries().iter().filter(|entry| entry.direction == Direction::Debit);
        for account in debits.map(|entry| entry.account).filter(|account| !account.may_be_negative()) {
            earliest.entry(account).and_modify(|first| *first = day.min(*first)).or_insert(day);
        }
    }
    earliest
}
