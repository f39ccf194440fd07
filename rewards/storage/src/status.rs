//! How far behind rewards is, as its store knows it.

use std::collections::HashMap;

use kernel_store::{ReadTx, Result, offsets::Readings};
use rewards_domain::{Code, Timestamp, net::LostStep};

use crate::{letters, outbox, summaries, wallet};

pub struct Status {
    pub readings: Readings,
    pub unpublished: i64,
    pub open_letters: HashMap<Code, i64>,
    pub awaiting_receipt_since: Option<Timestamp>,
    /// Those that have not been entered again.
    pub lost_steps: Vec<LostStep>,
}

impl Status {
    pub async fn read(tx: &mut ReadTx) -> Result<Self> {
        Ok(Self {
            lost_steps: wallet::to_enter_again(tx).await?,
            readings: Readings::load(tx).await?,
            unpublished: outbox::unpublished(tx).await?,
            open_letters: letters::count_open(tx).await?,
            awaiting_receipt_since: summaries::awaiting_receipt_since(tx).await?,
        })
    }
}
