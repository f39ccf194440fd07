//! Gathering what the warnings of a batch of manual facts depend on.

use foldhash::{HashMap, HashSet};
use kernel_store::Result;
use wallet_domain::{
    Account, Day, Direction, Draft,
    rules::{
        adjustment::Adjustment,
        approval::Instruction,
        settling::NamedLetter,
        warnings::{Circumstances, Likeness, Other, Warning, negative_days},
    },
};
use wallet_journal as journal;
use wallet_projections::{balances_of, changes_by_day, manual_facts};

use super::{
    Adjusted,
    approvals::{self, Request, RequestState},
};
use crate::{batch::Batch, letters};

/// The batch holds the facts, and the store does not have them yet.
pub(super) async fn add(batch: &mut Batch<'_>, adjusted: &mut [Adjusted], settled: &[NamedLetter]) -> Result<()> {
    let repeats = adjusted.iter().filter(|it| !it.is_new).map(|it| it.draft.key.correction());
    batch.load_keys(repeats.collect()).await?;
    for repeat in adjusted.iter_mut().filter(|it| !it.is_new) {
        repeat.warnings.extend(batch.ledger.fact(repeat.draft.key.correction()).map(|_| Warning::reversed()));
    }
    let drafts: Vec<_> = adjusted.iter().filter(|it| it.is_new).map(|it| &it.draft).collect();
    let intents = || settled.iter().flat_map(|letter| letter.intents.iter().map(|intent| (letter.id, intent)));
    let mut accounts: HashSet<_> = drafts.iter().flat_map(|it| it.transaction.entries()).map(|it| it.account).collect();
    let holders = accounts.iter().filter_map(|account| account.holder()).collect();

    let open = balances_of(&mut batch.tx, accounts.iter().map(|account| batch.ledger.account_id(*account))).await?;
    let named = intents().flat_map(|(_, intent)| &intent.transfers).flat_map(|transfer| &transfer.credit);
    open.iter().map(|found| &found.account).chain(named).for_each(|account| _ = accounts.remove(account));
    let made_up: HashMap<_, _> = intents().filter(|(_, it)| it.has_made_up_key).map(|(id, it)| (it.key, id)).collect();
    let with_no_key = |draft: &&Draft| Some((draft.key.source, *made_up.get(&draft.concerns.settles?)?));

    let settled = settled.iter().map(|letter| letter.id).collect();
    let mut around = Circumstances {
        new_accounts: accounts,
        negative_days: HashMap::default(),
        open_letters: letters::oldest_open_of(&mut batch.tx, &holders, &settled).await?,
        letters_with_no_key: drafts.iter().filter_map(with_no_key).collect(),
        others: others(batch, &drafts).await?,
    };
    let mut changes = HashMap::default();
    for (account, from) in backdated_debits(&drafts, batch.now.day()) {
        let by_day = changes_by_day(&mut batch.tx, account, from).await?;
        changes.insert(account, (from, by_day));
    }
    for fact in batch.facts().iter().map(|booked| &booked.fact) {
        for entry in fact.transaction.entries() {
            if let Some((from, by_day)) = changes.get_mut(&entry.account) {
                *by_day.entry(fact.occurred_at.day().max(*from)).or_default() += entry.change().0;
            }
        }
    }
    around.negative_days = changes.into_iter().map(|(account, (_, days))| (account, negative_days(&days))).collect();
    for adjusted in adjusted.iter_mut().filter(|it| it.is_new) {
        adjusted.warnings = around.warnings(&adjusted.draft, batch.now);
    }
    Ok(())
}

/// The adjustments of the drafts' days that have not been reversed, and those of pending requests.
async fn others(batch: &mut Batch<'_>, drafts: &[&Draft]) -> Result<HashMap<Likeness, Other>> {
    let (tx, mut found) = (&mut batch.tx, HashMap::default());
    let days = || drafts.iter().map(|draft| draft.occurred_at.day());
    let Some((first, last)) = days().min().zip(days().max()) else { return Ok(found) };
    let own: HashSet<_> = drafts.iter().map(|draft| draft.key).collect();
    for Request { id, instruction, .. } in approvals::requests(tx, RequestState::Pending).await? {
        let Instruction::Adjust(rows) = instruction else { continue };
        for row @ &Adjustment { debit, credit, amount, occurred_at, .. } in &rows {
            let likeness = Likeness { debit, credit, amount, day: occurred_at.unwrap_or(batch.now).day() };
            found.extend((!own.contains(&row.key())).then_some((likeness, Other::Requested { request: id })));
        }
    }
    let amounts: HashSet<_> = drafts.iter().map(|draft| draft.transaction.total()).collect();
    let same_amount = manual_facts(tx, first, last).await?.into_iter().filter(|(_, amount)| amounts.contains(amount));
    let posted = journal::records_at(tx, same_amount.map(|(position, _)| position)).await?;
    let reversals =
        journal::facts_by_key(tx, &posted.iter().map(|it| it.fact.key.correction()).collect::<Vec<_>>()).await?;
    let reversals: HashSet<_> = reversals.iter().map(|fact| fact.key).collect();
    for fact in posted.iter().map(|record| &record.fact).filter(|fact| !reversals.contains(&fact.key.correction())) {
        let likeness = Likeness::of(fact.key, &fact.transaction, fact.occurred_at);
        found.extend(likeness.map(|it| (it, Other::Posted { position: fact.position })));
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
