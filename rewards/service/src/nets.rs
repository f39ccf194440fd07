//! The holders whose net is not what their unpaid shares come to.

use kernel_store::{ReadTx, Result};
use rewards_domain::net::Difference;
use rewards_storage::nets;

/// In the order of the holders.
pub async fn differences(tx: &mut ReadTx) -> Result<Vec<Difference>> {
    let nets = nets::of_the_affected(tx).await?;
    Ok(nets.sums.keys().filter_map(|holder| nets.difference(*holder)).collect())
}
