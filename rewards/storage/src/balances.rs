//! What each of the wallet's accounts should hold, by the tables and not by the events.

use kernel_store::{ReadTx, Result};
use rewards_domain::{Kopecks, net::Holder};
use uuid::Uuid;

use crate::nets;

#[derive(Debug, PartialEq, Eq)]
pub struct Balance {
    /// As the wallet names it.
    pub account_kind: &'static str,
    pub holder_id: Option<Uuid>,
    pub balance: Kopecks,
}

/// Nets, without what was done by hand and without zeros. The settlement account is the other side of all the rest.
pub async fn all(tx: &mut ReadTx) -> Result<Vec<Balance>> {
    let nets = nets::all(tx).await?;
    let balance = |holder: &Holder| Balance {
        account_kind: holder.kind.name(),
        holder_id: Some(holder.id),
        balance: nets.by_events(*holder),
    };
    let mut balances: Vec<_> = nets.sums.keys().map(balance).collect();
    let sql = "SELECT CAST(coalesce(sum(fee - taken_back_fee), 0) AS bigint) FROM accruals WHERE status IN ('MoneyReceived', 'Paid')";
    let fees = tx.fetch_one(sql, &[]).await?.kopecks(0)?;
    balances.push(Balance { account_kind: "PlatformRevenue", holder_id: None, balance: fees });
    let held: i64 = balances.iter().map(|it| it.balance.0).sum();
    balances.push(Balance { account_kind: "PlatformSettlement", holder_id: None, balance: Kopecks(-held) });
    balances.retain(|it| it.balance != Kopecks::ZERO);
    Ok(balances)
}
