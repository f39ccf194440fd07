//! How far behind rewards is, as its store knows it.

use std::collections::HashMap;

use kernel_store::{Result, Snapshot, offsets::Readings};
use rewards_domain::{Code, Timestamp};

use crate::{letters, outbox, summaries};

pub struct Status {
    pub readings: Readings,
    pub unpublished: i64,
    pub open_letters: HashMap<Code, i64>,
    pub awaiting_receipt_since: Option<Timestamp>,
}

impl Status {
    pub async fn read(tx: &mut Snapshot) -> Result<Self> {
        Ok(Self {
            readings: Readings::load(tx).await?,
            unpublished: outbox::unpublished(tx).await?,
            open_letters: letters::count_open(tx).await?,
            awaiting_receipt_since: summaries::awaiting_receipt_since(tx).await?,
        })
    }
}
