//! Deals that no rule fitted, kept so that someone can put that right.

use kernel_store::{Result, Snapshot, Tx};
use rewards_domain::{Kopecks, accrual::Parties};

use crate::{
    Filter,
    columns::{self, OnConflict, from_row, selected},
};

pub struct UnpricedDeal {
    pub parties: Parties,
    pub property_type: String,
    pub final_price: Kopecks,
}

/// Each deal may be there once.
pub async fn save<'a>(tx: &mut Tx, deals: impl IntoIterator<Item = &'a UnpricedDeal>) -> Result<()> {
    columns::write(tx, "unpriced_deals", deals, OnConflict::Replace("deal_id")).await
}

/// Those that still have no accrual and are not cancelled, latest first.
pub async fn open(tx: &mut Snapshot, filter: &Filter, limit: i64) -> Result<Vec<UnpricedDeal>> {
    let sql = format!(
        "SELECT {} FROM unpriced_deals WHERE {} AND (SELECT cancelled_at FROM deals WHERE id = deal_id) IS NULL
             AND NOT EXISTS (SELECT 1 FROM accruals WHERE deal_id = unpriced_deals.deal_id AND developer_id = unpriced_deals.developer_id)
         ORDER BY completed_at DESC LIMIT {limit}",
        selected::<UnpricedDeal>("unpriced_deals"),
        filter.sql
    );
    tx.fetch(&sql, &filter.values, from_row).await
}
