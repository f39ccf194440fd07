//! All that `verify` checks: the journal and its projections, the log of actions, and the dead letters.

use kernel_store::{ReadTx, Result, StoreError};
use wallet_journal::actions;
use wallet_posting::letters::{self, WrongLetter};
use wallet_projections::{PROJECTIONS, Progress, Verification};

#[derive(Debug)]
pub struct Verified {
    pub books: Verification,
    /// How the log of actions differs from what was written.
    pub actions_fault: Option<String>,
    /// Letters are held against the books, so they are looked at only if those are sound.
    pub wrong_letters: Vec<WrongLetter>,
}

impl Verified {
    pub async fn read(tx: &mut ReadTx, progress: Progress<'_>) -> Result<Self> {
        let books = wallet_projections::verify(tx, &PROJECTIONS.iter().collect::<Vec<_>>(), progress).await?;
        let actions_fault = actions::check(tx).await?;
        let wrong_letters = match books.is_clean() {
            false => Vec::new(),
            true => match letters::verify(tx).await {
                Err(StoreError::Unreadable(_)) if actions_fault.is_some() => Vec::new(),
                found => found?,
            },
        };
        Ok(Self { books, actions_fault, wrong_letters })
    }

    pub fn is_clean(&self) -> bool {
        self.books.is_clean() && self.actions_fault.is_none() && self.wrong_letters.is_empty()
    }
}

impl From<Verification> for Verified {
    fn from(books: Verification) -> Self {
        Self { books, actions_fault: None, wrong_letters: Vec::new() }
    }
}
