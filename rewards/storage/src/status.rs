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
    pub deals_without_rule: i64,
    /// Those that can still be priced again.
    pub accruals_without_terms: i64,
    /// Those that are still held.
    pub shares_cancelled_after_money: i64,
}

/// Each count has a partial index.
const WAITING_FOR_PEOPLE: &str = "SELECT
    (SELECT count(*) FROM deals WHERE unpriced = 'NoRule'),
    (SELECT count(*) FROM accruals
     WHERE terms_id IS NULL AND replaces_id IS NULL AND received_at IS NULL AND status <> 'Cancelled'),
    (SELECT count(*) FROM accruals WHERE hold = 'DealCancelled')
        + (SELECT count(*) FROM referrals WHERE hold = 'DealCancelled')";

impl Status {
    pub async fn read(tx: &mut ReadTx) -> Result<Self> {
        let waiting = tx.fetch_one(WAITING_FOR_PEOPLE, &[]).await?;
        Ok(Self {
            deals_without_rule: waiting.get(0)?,
            accruals_without_terms: waiting.get(1)?,
            shares_cancelled_after_money: waiting.get(2)?,
            lost_steps: wallet::to_enter_again(tx).await?,
            readings: Readings::load(tx).await?,
            unpublished: outbox::unpublished(tx).await?,
            open_letters: letters::count_open(tx).await?,
            awaiting_receipt_since: summaries::awaiting_receipt_since(tx).await?,
        })
    }
}
