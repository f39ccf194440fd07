use std::sync::Arc;

use kernel_store::{Locked, Result};
use wallet_domain::Booked;
use wallet_journal::{self as journal, Chain};
use wallet_projections::Books;

/// Writes facts that continue `chain` to the journal, and to every projection.
pub(crate) async fn append(books: &Books, tx: &mut Locked, chain: Chain, facts: Arc<[Booked]>) -> Result<Chain> {
    if facts.is_empty() {
        return Ok(chain);
    }
    let folding = books.fold(Arc::clone(&facts));
    let chain = journal::append(tx, chain, &facts).await?;
    folding.apply(tx).await.map(|()| chain)
}
