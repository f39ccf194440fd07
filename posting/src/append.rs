use std::sync::Arc;

use kernel_store::{Locked, Result};
use wallet_domain::Booked;
use wallet_journal::{self as journal, Chain};
use wallet_projections::{Deferred, WalletDb};

/// Writes facts that continue `chain` to the journal and the projections, apart from what it adds to `deferred`.
pub(crate) async fn append(
    db: &WalletDb,
    tx: &mut Locked,
    (chain, deferred): (Chain, Deferred),
    facts: Arc<[Booked]>,
) -> Result<(Chain, Deferred)> {
    if facts.is_empty() {
        return Ok((chain, deferred));
    }
    let folding = db.fold(Arc::clone(&facts), deferred);
    let chain = journal::append(tx, chain, &facts).await?;
    Ok((chain, folding.insert(tx).await?))
}
