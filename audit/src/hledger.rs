//! The journal as plain-text accounting, where a debit is above zero and a credit below.

use std::{collections::BTreeMap, io::Write};

use kernel_store::ReadTx;
use wallet_domain::{Account, Day, Kopecks};
use wallet_journal::Scan;

use crate::{Period, Result, error::add};

/// It holds no text that a person or a message gave, since a comment could change a posting's date.
pub async fn export(tx: &mut ReadTx, period: Period, out: &mut (dyn Write + Send)) -> Result<()> {
    writeln!(out, "commodity 1000.00 RUB")?;
    let (mut scan, mut opening) = (Scan::up_to(None), BTreeMap::<Account, Kopecks>::new());
    while let Some(page) = scan.next_page(tx).await? {
        for fact in page.iter().map(|record| &record.fact).filter(|fact| period.ends_after(fact.booked_at())) {
            let mut changes = fact.transaction.entries().iter().map(|entry| (entry.account, entry.change()));
            if period.starts_after(fact.booked_at()) {
                changes.try_for_each(|(account, change)| add(opening.entry(account).or_default(), change))?;
                continue;
            }
            write!(
                out,
                "\n{} ({}) {} {}",
                written(fact.booked_at().day()),
                fact.position,
                fact.key.kind,
                fact.key.source
            )?;
            fact.concerns.purpose.iter().try_for_each(|purpose| write!(out, " {purpose}"))?;
            fact.booked_on.iter().try_for_each(|_| write!(out, "  ; occurred:{}", fact.occurred_at.day()))?;
            postings(out, changes)?;
        }
    }
    // hledger sorts by date, and on one day the order changes no balance at its end.
    if let Some(first_day) = period.days().0.filter(|_| !opening.is_empty()) {
        write!(out, "\n{} opening balances", written(first_day))?;
        postings(out, opening)?;
    }
    Ok(())
}

/// A year past 9999 prints with a sign, which hledger does not read.
fn written(day: Day) -> String {
    day.to_string().trim_start_matches('+').into()
}

fn postings(out: &mut dyn Write, changes: impl IntoIterator<Item = (Account, Kopecks)>) -> std::io::Result<()> {
    writeln!(out)?;
    changes.into_iter().try_for_each(|(account, change)| writeln!(out, "    {account}  {} RUB", Kopecks(-change.0)))
}
