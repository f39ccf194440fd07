//! What must hold before a period is closed.

use kernel_store::ReadTx;
use wallet_domain::Day;
use wallet_journal::{actions, stated_head};
use wallet_posting::{
    letters,
    periods::{self, PeriodError},
};
use wallet_projections::{Progress, is_sound_after};

use crate::verification::Verified;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    SinceLastClose,
    WholeJournal,
}

impl Extent {
    /// A seal reads the whole journal. Old damage must stop the close, and not just the seal that follows it.
    pub fn of_close(is_sealed: bool) -> Self {
        if is_sealed { Self::WholeJournal } else { Self::SinceLastClose }
    }
}

/// The quick checks come first, so that nobody waits for a verification only to be refused.
///
/// Returns the position up to which all is now verified.
pub async fn check(
    tx: &mut ReadTx,
    to: Day,
    accepts_open_letters: bool,
    extent: Extent,
    progress: Progress<'_>,
) -> Result<i64, PeriodError> {
    periods::check(tx, to, accepts_open_letters).await?;
    let is_sound = match periods::last_close(tx).await?.filter(|_| extent == Extent::SinceLastClose) {
        None => Verified::read(tx, progress).await?.is_clean(),
        Some(close) => {
            is_sound_after(tx, close.verified_to, progress).await?
                && actions::check(tx).await?.is_none()
                && letters::verify(tx).await?.is_empty()
        }
    };
    if is_sound { Ok(stated_head(tx).await?.position) } else { Err(PeriodError::Unverified) }
}
