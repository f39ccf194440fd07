//! Agents' figures for life. They are only ever added to, so writers need not agree on an order.

use std::collections::BTreeMap;

use kernel_store::{ReadTx, Result, Rows, Tx, values};
use rewards_domain::statistics::Statistics;
use uuid::Uuid;

use crate::columns::{from_row, keyed};

const FIGURES: &str = "deals_completed, deals_cancelled, accrued, paid";

pub async fn add(tx: &mut Tx, changes: &BTreeMap<Uuid, Statistics>) -> Result<()> {
    let changed = changes.iter().filter(|(_, it)| **it != Statistics::default());
    let rows = changed.map(|(agent, it)| values![*agent, it.deals_completed, it.deals_cancelled, it.accrued, it.paid]);
    let sums: Vec<_> =
        FIGURES.split(", ").map(|name| format!("{name} = agent_statistics.{name} + excluded.{name}")).collect();
    let on_conflict = format!("ON CONFLICT (agent_id) DO UPDATE SET {}", sums.join(", "));
    tx.upsert("agent_statistics", &Rows::of(&format!("agent_id, {FIGURES}"), rows), &on_conflict).await
}

pub async fn of(tx: &mut ReadTx, agent_id: Uuid) -> Result<Statistics> {
    let sql = format!("SELECT {FIGURES} FROM agent_statistics WHERE agent_id = $1");
    Ok(tx.fetch(&sql, &values![agent_id], from_row).await?.pop().unwrap_or_default())
}

pub async fn all(tx: &mut ReadTx) -> Result<Vec<(Uuid, Statistics)>> {
    tx.fetch(&format!("SELECT agent_id, {FIGURES} FROM agent_statistics"), &[], keyed).await
}
