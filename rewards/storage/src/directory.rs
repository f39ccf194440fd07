//! Names, and the parties that a person may pick from.

use std::collections::{BTreeSet, HashMap};

use kernel_store::{ReadTx, Result, Row, Rows, Tx, Value, values};
use kernel_values::text::{alphabetical, searchable};
use rewards_domain::{
    directory::{Entry, Label, PartyKind, sought},
    incoming::LayoutKind,
};
use uuid::Uuid;

use crate::{
    Filter,
    columns::{self, keyed, selected},
};

/// Its writers must take turns.
pub async fn save(tx: &mut Tx, entries: &[Entry]) -> Result<()> {
    let mut old = labels(tx, entries.iter().map(|entry| entry.id)).await?;
    let (mut kept, mut erased) = (Vec::new(), Vec::new());
    for entry in entries {
        match entry.applied_to(old.remove(&entry.id).unwrap_or_default()) {
            Some(label) => kept.push((entry.id, label)),
            None => erased.push(entry.id),
        }
    }
    tx.execute_by_ids("DELETE FROM directory_words", entries.iter().map(|entry| entry.id)).await?;
    tx.execute_by_ids("DELETE FROM directory", erased).await?;
    write(tx, &kept).await
}

pub(crate) async fn fill_words(tx: &mut Tx) -> Result<()> {
    let all = tx.fetch(&format!("SELECT id, {} FROM directory", selected::<Label>("directory")), &[], keyed).await?;
    write(tx, &all).await
}

async fn write(tx: &mut Tx, labels: &[(Uuid, Label)]) -> Result<()> {
    let names: Vec<_> = labels.iter().map(|(_, it)| searchable(&it.name)).collect();
    let rows = labels.iter().zip(&names).map(|((id, it), searchable)| {
        values![*id, &*it.name, &*it.number, &*it.inn, it.kind.map(PartyKind::name), &**searchable]
    });
    let replace = "ON CONFLICT (id) DO UPDATE SET name = excluded.name, number = excluded.number, inn = excluded.inn,
                   kind = excluded.kind, searchable = excluded.searchable";
    tx.upsert("directory", &Rows::of("id, name, number, inn, kind, searchable", rows), replace).await?;
    let found_by: Vec<_> =
        labels.iter().flat_map(|(id, it)| it.found_by().into_iter().map(|words| (*id, words))).collect();
    let rows = Rows::of("id, words", found_by.iter().map(|(id, words)| values![*id, &**words]));
    tx.upsert("directory_words", &rows, "ON CONFLICT (id, words) DO NOTHING").await
}

/// The condition on `directory_words` for what a person has typed, if that has any words.
pub(crate) fn having(typed: &str, filter: &mut Filter) -> Option<String> {
    let start = sought(typed)?;
    let end = format!("{start}{}", char::MAX);
    Some(format!("words >= {} AND words < {}", filter.bind_text(start), filter.bind_text(end)))
}

pub async fn labels(tx: &mut ReadTx, ids: impl IntoIterator<Item = Uuid>) -> Result<HashMap<Uuid, Label>> {
    let sql =
        format!("SELECT id, {} FROM given CROSS JOIN directory WHERE id = wanted", selected::<Label>("directory"));
    Ok(tx.fetch_given(&columns::ids(ids), &sql, keyed).await?.into_iter().collect())
}

/// The ids that have each of these names, by its [`searchable`] form.
pub async fn namesakes(tx: &mut ReadTx, names: &BTreeSet<String>) -> Result<HashMap<String, Vec<Uuid>>> {
    let wanted = Rows::of("wanted", names.iter().map(|name| values![name.as_str()]));
    let mut found = HashMap::<_, Vec<_>>::new();
    let sql = "SELECT searchable, id FROM given CROSS JOIN directory WHERE searchable = wanted";
    tx.fetch_given(&wanted, sql, keyed)
        .await?
        .into_iter()
        .for_each(|(name, id)| found.entry(name).or_default().push(id));
    Ok(found)
}

/// Those that have these words or this id, by name.
pub async fn find(tx: &mut ReadTx, text: &str, limit: i64) -> Result<Vec<(Uuid, Label)>> {
    let mut filter = Filter::all().and_if("id", text.trim().parse::<Uuid>().ok());
    if text.trim().parse::<Uuid>().is_err()
        && let Some(condition) = having(text, &mut filter)
    {
        filter = filter.also(&format!("id IN (SELECT id FROM directory_words WHERE {condition})"));
    }
    if text.trim().is_empty() {
        // A contract has only a number, and there are too many of those to look through.
        filter = filter.also("searchable > ''");
    }
    let columns = selected::<Label>("directory");
    let sql = format!("SELECT id, {columns} FROM directory WHERE {} ORDER BY searchable, id LIMIT {limit}", filter.sql);
    let mut found: Vec<(Uuid, Label)> = tx.fetch(&sql, &filter.values(), keyed).await?;
    found.sort_by_cached_key(|(_, label)| alphabetical(&label.name));
    Ok(found)
}

/// Those with no name among the developers, and the parties of the latest accruals and referrals.
pub async fn unnamed(tx: &mut ReadTx, limit: i64) -> Result<Vec<(Uuid, String)>> {
    let sql = "WITH latest AS (SELECT agency_id, agent_id FROM accruals ORDER BY seq DESC LIMIT 300)
               SELECT id, role FROM (
                   SELECT developer_id AS id, 'Developer' AS role FROM rules
                   UNION SELECT agency_id, 'Agency' FROM latest
                   UNION SELECT agent_id, 'AgentCommission' FROM latest
                   UNION SELECT partner_id, 'Partner' FROM (SELECT partner_id FROM referrals ORDER BY seq DESC LIMIT 100) AS referred
               ) AS parties
               WHERE NOT EXISTS (SELECT 1 FROM directory WHERE directory.id = parties.id AND name <> '')
               ORDER BY role, id LIMIT $1";
    tx.fetch(sql, &values![limit], keyed).await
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
               UNION SELECT agent_id FROM (SELECT DISTINCT agent_id FROM pool_totals WHERE agency_id = $1) AS earners
               WHERE NOT EXISTS (SELECT 1 FROM memberships WHERE agent_id = earners.agent_id)";
    ids(tx, sql, &values![agency_id]).await
}

/// Those who have ever earned with it.
pub async fn earners_of(tx: &mut ReadTx, agency_id: Uuid) -> Result<Vec<Uuid>> {
    ids(tx, "SELECT DISTINCT agent_id FROM pool_totals WHERE agency_id = $1", &values![agency_id]).await
}

pub async fn partners(tx: &mut ReadTx) -> Result<Vec<Uuid>> {
    ids(tx, "SELECT partner_id FROM bonds WHERE partner_id IS NOT NULL UNION SELECT id FROM directory WHERE kind = 'Partner'", &[]).await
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
