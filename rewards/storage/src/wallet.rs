//! What rewards has sent the wallet, and what it has heard from there that it did not cause.

use std::collections::{BTreeSet, HashMap};

use kernel_store::{Locked, ReadTx, Result, Rows, Tx, values};
use rewards_domain::net::{self, EventKey, Holder, LostStep, WalletEntry};

use crate::columns::{self, OnConflict, from_row, keyed, selected};

const IS_SENT: &str = "EXISTS (SELECT 1 FROM wallet_keys sent
                               WHERE sent.event_source_id = heard.event_source_id AND sent.event_kind = heard.event_kind)";

fn rows(keys: impl Iterator<Item = EventKey>) -> Rows<'static> {
    let keys = BTreeSet::from_iter(keys.map(|key| (key.source_id, key.kind.name())));
    Rows::of("event_source_id, event_kind", keys.into_iter().map(|(source_id, kind)| values![source_id, kind]))
}

pub(crate) async fn record_keys(tx: &mut Tx, keys: impl Iterator<Item = EventKey>) -> Result<()> {
    tx.upsert("wallet_keys", &rows(keys), "ON CONFLICT (event_source_id, event_kind) DO NOTHING").await
}

/// Keeps those that rewards has not caused.
pub async fn hear(tx: &mut Locked, entries: &[&WalletEntry]) -> Result<()> {
    let sql = format!("SELECT event_source_id, event_kind FROM given heard WHERE NOT {IS_SENT}");
    let unsent = tx.fetch_given(&rows(entries.iter().filter_map(|entry| entry.event)), &sql, from_row).await?;
    let unsent = BTreeSet::<EventKey>::from_iter(unsent);
    let kept = entries.iter().filter(|entry| entry.event.is_none_or(|key| unsent.contains(&key)));
    let kept: HashMap<_, _> = kept.map(|entry| (entry.id, *entry)).collect();
    columns::write(tx, "wallet_entries", kept.into_values(), OnConflict::Replace("id")).await
}

/// Oldest first.
pub async fn to_enter_again(tx: &mut ReadTx) -> Result<Vec<LostStep>> {
    lost_steps(tx).await.map(net::to_enter_again)
}

/// Also those that have been entered again.
pub async fn lost_steps(tx: &mut ReadTx) -> Result<Vec<LostStep>> {
    let is_approved = |column| {
        format!(
            "EXISTS (SELECT 1 FROM order_items WHERE {column} = share_id AND {} AND status = 'PendingPayment')",
            crate::filter::HOLDING
        )
    };
    let sql = format!(
        "SELECT {}, CASE
             WHEN EXISTS (SELECT 1 FROM order_items WHERE id = event_source_id AND status = 'PendingPayment') THEN 'SameItem'
             WHEN {} OR {} THEN 'Approved'
             WHEN EXISTS (SELECT 1 FROM accruals WHERE id = share_id
                          AND (status = 'Paid' OR status = 'MoneyReceived' AND agent_amount = taken_back_agent))
               OR EXISTS (SELECT 1 FROM referrals WHERE id = share_id
                          AND (status IN ('Paid', 'Cancelled') OR amount = taken_back_amount)) THEN 'Done'
             ELSE 'Due' END,
             coalesce((SELECT agent_amount - taken_back_agent FROM accruals WHERE id = share_id AND status = 'MoneyReceived'),
                      (SELECT amount - taken_back_amount FROM referrals WHERE id = share_id AND status = 'Approved'), 0)
         FROM wallet_entries heard WHERE event_kind IS NOT NULL AND NOT {IS_SENT} ORDER BY event_source_id",
        selected::<WalletEntry>("heard"),
        is_approved("accrual_id"),
        is_approved("referral_id"),
    );
    Ok(net::lost_steps(tx.fetch(&sql, &[], keyed).await?))
}

/// The latest so many, newest first.
pub async fn by_hand(tx: &mut ReadTx, holder: Holder, limit: i64) -> Result<Vec<WalletEntry>> {
    let sql = format!(
        "SELECT {} FROM wallet_entries WHERE holder_id = $1 AND holder_kind = $2 AND event_kind IS NULL
         ORDER BY occurred_at DESC, id LIMIT {limit}",
        selected::<WalletEntry>("wallet_entries")
    );
    tx.fetch(&sql, &values![holder.id, holder.kind.name()], from_row).await
}
