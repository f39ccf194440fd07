//! What a store holds, as text that changes only if an outcome does.
//!
//! So it has no position, hash, time of recording, letter's number or wording of a refusal, and no padded column.

use std::io::Write;

use kernel_store::ReadTx;
use wallet_domain::{Booked, Concerns, Fact, Line, letter::State};
use wallet_journal::PAGE_FACTS;
use wallet_posting::letters::{LetterFilter, Listing};
use wallet_projections::{BalanceFilter, FactFilter, FactListing, Listed, balances};

use crate::Result;

pub async fn write(tx: &mut ReadTx, out: &mut (dyn Write + Send)) -> Result<()> {
    writeln!(out, "# Facts in the order of posting, with each entry's change and balance")?;
    let mut facts = FactListing::new(FactFilter::default(), 0);
    while let Some(page) = facts.next_page(tx, PAGE_FACTS).await? {
        for Listed { booked: Booked { fact, lines }, .. } in &page {
            let Fact { key, occurred_at, concerns: Concerns { agency, receipt, payout_order, .. }, .. } = **fact;
            let ids = [("agency", agency), ("receipt", receipt), ("order", payout_order)];
            let ids: String = ids.iter().filter_map(|(name, id)| Some(format!(", {name} {}", (*id)?))).collect();
            writeln!(out, "{key} at {occurred_at}{ids}{}", if fact.is_manual() { ", by hand" } else { "" })?;
            for Line { entry, balance_after, .. } in lines {
                writeln!(out, "  {} {} {} → {balance_after}", entry.direction, entry.account, entry.amount)?;
            }
        }
    }
    writeln!(out, "\n# Balances")?;
    for found in balances(tx, BalanceFilter::default()).await? {
        writeln!(out, "{} {}", found.account, found.balance)?;
    }
    writeln!(out, "\n# Open dead letters")?;
    let mut listing = Listing::new(tx, LetterFilter { state: Some(State::Open), ..LetterFilter::default() }, 0).await?;
    while let Some(page) = listing.next_page(tx).await? {
        for letter in page {
            let (topic, refusal) = (letter.topic.short_name(), letter.refusal());
            let source = letter.source_id.map_or("with no id".into(), |id| id.to_string());
            let field = refusal.field.as_ref().map(|field| format!(" at {field}")).unwrap_or_default();
            writeln!(out, "{topic} {source} {}: {}{field}", letter.status.name(), refusal.code)?;
        }
    }
    Ok(())
}
