use std::sync::Arc;

use kernel_store::{Locked, Result};
use wallet_domain::Booked;
use wallet_journal::{self as journal, Chain};
use wallet_projections::{Books, Merges};

/// Writes facts that continue `chain` to the journal and the projections, apart from what it adds to `merges`.
pub(crate) async fn append(
    books: &Books,
    tx: &mut Locked,
    (chain, merges): (Chain, Merges),
    facts: Arc<[Booked]>,
) -> Result<(Chain, Merges)> {
    if facts.is_empty() {
        return Ok((chain, merges));
    }
    let folding = books.fold(Arc::clone(&facts), merges);
    let chain = journal::append(tx, chain, &facts).await?;
    Ok((chain, folding.insert(tx).await?))
}
