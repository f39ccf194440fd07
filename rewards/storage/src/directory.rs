//! Names, and the parties that a person may pick from.

use std::collections::HashMap;

use kernel_store::{ReadTx, Result, Row, Rows, Tx, Value, values};
use kernel_values::text::searchable;
use rewards_domain::{
    directory::{Entry, PartyKind},
    incoming::LayoutKind,
};
use uuid::Uuid;

use crate::{
    Filter,
    columns::{self, keyed},
};

pub async fn save(tx: &mut Tx, entries: &[Entry]) -> Result<()> {
    let (erased, named): (Vec<_>, Vec<_>) = entries.iter().partition(|entry| entry.name.is_empty());
    let delete = "DELETE FROM directory WHERE id IN (SELECT wanted FROM given)";
    tx.execute_given(&columns::ids(erased.iter().map(|entry| entry.id)), delete).await?;
    let texts: Vec<_> = named.iter().map(|entry| searchable(&entry.name)).collect();
    let rows =
        named.iter().zip(&texts).map(|(it, text)| values![it.id, &*it.name, &**text, it.kind.map(PartyKind::name)]);
    let replace = "ON CONFLICT (id) DO UPDATE SET name = excluded.name, searchable = excluded.searchable,
                   kind = coalesce(excluded.kind, directory.kind)";
    tx.upsert("directory", &Rows::of("id, name, searchable, kind", rows), replace).await
}

pub async fn names(tx: &mut ReadTx, ids: impl IntoIterator<Item = Uuid>) -> Result<HashMap<Uuid, String>> {
    let sql = "SELECT id, name FROM given CROSS JOIN directory WHERE id = wanted";
    Ok(tx.fetch_given(&columns::ids(ids), sql, keyed).await?.into_iter().collect())
}

/// Of the parties to some referrals, or else accruals.
pub async fn names_in(tx: &mut ReadTx, of_referrals: bool, filter: &Filter) -> Result<HashMap<Uuid, String>> {
    let (table, person) = if of_referrals { ("referrals", "partner_id") } else { ("accruals", "agent_id") };
    let sql = format!("SELECT DISTINCT {person}, developer_id FROM {table} WHERE {}", filter.sql);
    let pairs: Vec<(Uuid, Uuid)> = tx.fetch(&sql, &filter.values, keyed).await?;
    names(tx, pairs.into_iter().flat_map(<[_; 2]>::from)).await
}

/// Those whose name holds the text, by name.
pub async fn find(tx: &mut ReadTx, text: &str, limit: i64) -> Result<Vec<(Uuid, String)>> {
    let sql = "SELECT id, name FROM directory WHERE $1 = '' OR replace(searchable, $1, '') <> searchable ORDER BY searchable LIMIT $2";
    tx.fetch(sql, &values![&*searchable(&text.replace('\0', "")), limit], keyed).await
}

async fn ids(tx: &mut ReadTx, sql: &str, values: &[Value<'_>]) -> Result<Vec<Uuid>> {
    tx.fetch(sql, values, |row: Row| row.get(0)).await
}

pub async fn developers(tx: &mut ReadTx) -> Result<Vec<Uuid>> {
    ids(tx, "SELECT developer_id FROM rules UNION SELECT id FROM directory WHERE kind = 'Developer'", &[]).await
}

pub async fn agencies(tx: &mut ReadTx) -> Result<Vec<Uuid>> {
    let sql = "SELECT agency_id FROM policies UNION SELECT agency_id FROM memberships WHERE agency_id IS NOT NULL
               UNION SELECT id FROM directory WHERE kind = 'Agency'";
    ids(tx, sql, &[]).await
}

/// Its members, and those who have earned with it and are not known to have left.
pub async fn agents_of(tx: &mut ReadTx, agency_id: Uuid) -> Result<Vec<Uuid>> {
    let sql = "SELECT agent_id FROM memberships WHERE agency_id = $1
               UNION SELECT agent_id FROM (SELECT DISTINCT agent_id FROM accruals WHERE agency_id = $1) AS earners
               WHERE NOT EXISTS (SELECT 1 FROM memberships WHERE agent_id = earners.agent_id)";
    ids(tx, sql, &values![agency_id]).await
}

/// Those who have ever earned with it.
pub async fn earners_of(tx: &mut ReadTx, agency_id: Uuid) -> Result<Vec<Uuid>> {
    ids(tx, "SELECT DISTINCT agent_id FROM accruals WHERE agency_id = $1", &values![agency_id]).await
}

pub async fn partners(tx: &mut ReadTx) -> Result<Vec<Uuid>> {
    ids(tx, "SELECT partner_id FROM bonds UNION SELECT id FROM directory WHERE kind = 'Partner'", &[]).await
}

/// Each agency and agent that has sold for a developer.
pub async fn sellers_for(tx: &mut ReadTx, developer_id: Uuid) -> Result<Vec<(Uuid, Uuid)>> {
    let sql = "SELECT agency_id, agent_id FROM accruals WHERE developer_id = $1
               UNION SELECT agency_id, agent_id FROM deals WHERE developer_id = $1 AND unpriced IS NOT NULL";
    tx.fetch(sql, &values![developer_id], keyed).await
}

pub async fn layouts_of(tx: &mut ReadTx, developer_id: Uuid, kind: LayoutKind) -> Result<Vec<Uuid>> {
    ids(tx, "SELECT id FROM layouts WHERE developer_id = $1 AND kind = $2", &values![developer_id, kind.name()]).await
}
