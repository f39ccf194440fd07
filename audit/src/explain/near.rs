//! The ids that a text may stand for: those that start with it, and those of adjustments with it as their document.

use std::collections::BTreeSet;

use kernel_store::ReadTx;
use uuid::Uuid;
use wallet_domain::{
    Fact,
    directory::{ids_starting, searchable},
};
use wallet_journal::Scan;
use wallet_posting::letters::{LetterFilter, Listing};
use wallet_projections::{ids_between, spans_of_manual_facts};

use crate::Result;

pub(super) async fn ids(tx: &mut ReadTx, text: &str, most: usize) -> Result<BTreeSet<Uuid>> {
    let (range, document) = (ids_starting(text), searchable(text));
    let starts_so = |id: &Uuid| range.is_some_and(|(first, last)| (first..=last).contains(id));
    let (mut found, mut scan) = (BTreeSet::new(), Scan::over(spans_of_manual_facts(tx).await?));
    if let Some(range) = range {
        found.extend(ids_between(tx, range, most).await?);
    }
    while let Some(page) = scan.next_page(tx).await? {
        for Fact { key, concerns: it, transaction, origin, .. } in page.iter().map(|record| &record.fact) {
            let holders = transaction.entries().iter().map(|entry| entry.account.holder());
            let named = [Some(key.source), it.agency, it.accrual, it.referral, it.receipt, it.payout_order];
            found.extend(holders.chain(named).flatten().filter(starts_so));
            found.extend(origin.document().filter(|own| searchable(own) == document).map(|_| key.source));
        }
    }
    let mut letters = Listing::new(tx, LetterFilter::default(), 0).await?;
    while let Some(page) = letters.next_page(tx).await?.filter(|_| range.is_some()) {
        found.extend(
            page.iter().flat_map(|letter| letter.holders.iter().copied().chain(letter.source_id)).filter(starts_so),
        );
    }
    Ok(found.into_iter().take(most).collect())
}
