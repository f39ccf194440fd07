//! What each of the wallet's accounts should hold, by the tables and not by the events.

use kernel_store::{Result, Row, Snapshot};
use rewards_domain::Kopecks;
use uuid::Uuid;

#[derive(Debug, PartialEq, Eq)]
pub struct Balance {
    /// As the wallet names it.
    pub account_kind: &'static str,
    pub holder_id: Option<Uuid>,
    pub balance: Kopecks,
}

const HAS_MONEY: &str = "accruals WHERE status IN ('MoneyReceived', 'Paid')";

/// Without zeros. The settlement account is the other side of all the rest.
pub async fn all(tx: &mut Snapshot) -> Result<Vec<Balance>> {
    let mut balances = Vec::new();
    for (account_kind, holder, amount, rows) in [
        ("AgentCommission", "agent_id", "agent_amount", "accruals WHERE status = 'MoneyReceived'"),
        ("AgencyCommission", "agency_id", "amount - fee - agent_amount", HAS_MONEY),
        ("ReferralCommission", "partner_id", "amount", "referrals WHERE status = 'Approved'"),
    ] {
        let sql =
            format!("SELECT {holder}, CAST(sum({amount}) AS bigint) FROM {rows} GROUP BY {holder} ORDER BY {holder}");
        let read = |row: Row| Ok(Balance { account_kind, holder_id: row.get(0)?, balance: row.kopecks(1)? });
        balances.extend(tx.fetch(&sql, &[], read).await?);
    }
    let fees = tx
        .fetch_one(&format!("SELECT CAST(coalesce(sum(fee), 0) AS bigint) FROM {HAS_MONEY}"), &[])
        .await?
        .kopecks(0)?;
    balances.push(Balance { account_kind: "PlatformRevenue", holder_id: None, balance: fees });
    let held: i64 = balances.iter().map(|it| it.balance.0).sum();
    balances.push(Balance { account_kind: "PlatformSettlement", holder_id: None, balance: Kopecks(-held) });
    balances.retain(|it| it.balance != Kopecks::ZERO);
    Ok(balances)
}
