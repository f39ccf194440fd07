//! What must hold before a period is closed.

use kernel_store::Snapshot;
use wallet_domain::Day;
use wallet_posting::periods::{self, PeriodError};
use wallet_projections::Progress;

use crate::verification::Verified;

/// The quick checks come first, so that nobody waits for a verification only to be refused.
pub async fn check(
    tx: &mut Snapshot,
    to: Day,
    accepts_open_letters: bool,
    progress: Progress<'_>,
) -> Result<(), PeriodError> {
    periods::check(tx, to, accepts_open_letters).await?;
    if Verified::read(tx, progress).await?.is_clean() { Ok(()) } else { Err(PeriodError::Unverified) }
}
