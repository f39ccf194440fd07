//! How far behind the wallet is, as its store knows it.

use kernel_store::{ReadTx, Result, offsets::Readings};
use wallet_domain::Timestamp;
use wallet_journal::{self as journal, Head};

use crate::letters::{self, OpenLetters};

#[derive(Debug)]
pub struct Status {
    pub head: Head,
    /// The head's recorded time, while that lies in the future. No later fact can be recorded earlier.
    pub head_ahead_until: Option<Timestamp>,
    pub unpublished: i64,
    pub letters: Vec<OpenLetters>,
    pub readings: Readings,
}

impl Status {
    pub async fn read(tx: &mut ReadTx) -> Result<Self> {
        let unpublished = "SELECT ledger.holder_entries - publisher.holder_entries FROM ledger, publisher";
        let (head, now) = (journal::stated_head(tx).await?, tx.now().await?);
        let last = journal::read(tx, head.position - 1, 1).await?.pop().and_then(Result::ok);
        Ok(Self {
            head,
            head_ahead_until: last.map(|record| record.fact.recorded_at).filter(|time| time.is_ahead_of(now)),
            unpublished: tx.fetch_one(unpublished, &[]).await?.get(0)?,
            letters: letters::open_by_code(tx).await?,
            readings: Readings::load(tx).await?,
        })
    }
}
