//! The names and numbers of holders, receipts and payout orders.

use foldhash::HashMap;
use kernel_store::{Locked, Result, Row, Rows, Snapshot, values};
use uuid::Uuid;
use wallet_domain::{
    ActionKind, Attribution,
    directory::{Label, LabelChange, searchable},
};

use crate::{Writer, record};

const SELECT: &str = "SELECT id, name, inn, number FROM";

/// What a change did, in rows.
#[derive(Clone, Copy, Debug, Default)]
pub struct Changed {
    pub added: usize,
    pub changed: usize,
    pub erased: usize,
    pub unchanged: usize,
}

fn labelled(row: Row) -> Result<(Uuid, Label)> {
    Ok((row.get(0)?, Label { name: row.get(1)?, inn: row.get(2)?, number: row.get(3)? }))
}

pub async fn labels_of(tx: &mut Snapshot, ids: impl IntoIterator<Item = Uuid>) -> Result<HashMap<Uuid, Label>> {
    let sql = format!("{SELECT} given CROSS JOIN directory WHERE id = wanted");
    Ok(tx.fetch_by_ids(ids, &sql, labelled).await?.into_iter().collect())
}

/// Up to `limit` rows after an id, in the order of their ids. `text` must be the whole ИНН or number, part of the
/// name, or the start of the id.
pub async fn find(tx: &mut Snapshot, text: Option<&str>, after: Uuid, limit: i64) -> Result<Vec<(Uuid, Label)>> {
    let (first, last) = text.and_then(wallet_domain::directory::ids_starting).unzip();
    let text = text.map(|text| searchable(text).replace('\0', ""));
    let pattern =
        text.as_ref().map(|text| format!("%{}%", text.replace('!', "!!").replace('%', "!%").replace('_', "!_")));
    let sql = format!(
        "{SELECT} directory
         WHERE id > $1 AND ($2 IS NULL OR inn = $2 OR searchable_number = $2 OR searchable_name LIKE $3 ESCAPE '!'
                           OR id BETWEEN $5 AND $6)
         ORDER BY id LIMIT $4"
    );
    tx.fetch(&sql, &values![after, text.as_deref(), pattern.as_deref(), limit, first, last], labelled).await
}

pub async fn numbers(tx: &mut Snapshot) -> Result<Vec<(Uuid, String)>> {
    tx.fetch("SELECT id, number FROM directory WHERE number IS NOT NULL", &[], |row| Ok((row.get(0)?, row.get(1)?)))
        .await
}

/// Numbers that messages give. One that a person has set stays.
pub(crate) async fn offer_numbers<'a>(
    tx: &mut Locked,
    numbers: impl Iterator<Item = &'a (Uuid, String)>,
) -> Result<()> {
    let mut first = HashMap::default();
    numbers.for_each(|(id, number)| _ = first.entry(*id).or_insert_with(|| (number, searchable(number))));
    let rows = first.iter().map(|(id, (number, searchable))| values![*id, number.as_str(), searchable.as_str()]);
    let keep = "ON CONFLICT (id) DO UPDATE SET number = excluded.number, searchable_number = excluded.searchable_number
                WHERE directory.number IS NULL";
    tx.upsert("directory", &Rows::of("id, number, searchable_number", rows), keep).await
}

impl Writer {
    /// All of them, in their order, or none.
    pub async fn change_directory(&mut self, changes: &[LabelChange], by: &Attribution) -> Result<Changed> {
        let mut tx = self.books().lock().await?;
        let (old, none) = (labels_of(&mut tx, changes.iter().map(|change| change.id)).await?, Label::default());
        let mut new = HashMap::<_, Label>::default();
        for change in changes {
            new.insert(change.id, change.applied_to(new.get(&change.id).or(old.get(&change.id)).unwrap_or(&none)));
        }
        let mut counts = Changed::default();
        new.retain(|id, label| {
            let before = old.get(id).unwrap_or(&none);
            match (label == before, *before == none, *label == none) {
                (true, ..) => counts.unchanged += 1,
                (_, true, _) => counts.added += 1,
                (_, _, true) => counts.erased += 1,
                _ => counts.changed += 1,
            }
            label != before
        });
        if new.is_empty() {
            return Ok(counts);
        }
        let ids = Rows::of("id", new.keys().map(|id| values![*id]));
        tx.execute_given(&ids, "DELETE FROM directory WHERE id IN (SELECT id FROM given)").await?;
        let plain = |label: &Label| [&label.name, &label.number].map(|text| text.as_deref().map(searchable));
        let kept: Vec<_> =
            new.iter().filter(|(_, label)| **label != none).map(|(id, it)| (*id, it, plain(it))).collect();
        let rows = kept.iter().map(|(id, Label { name, inn, number }, [plain_name, plain_number])| {
            values![
                *id,
                name.as_deref(),
                inn.as_deref(),
                number.as_deref(),
                plain_name.as_deref(),
                plain_number.as_deref()
            ]
        });
        tx.insert("directory", &Rows::of("id, name, inn, number, searchable_name, searchable_number", rows)).await?;
        let Changed { added, changed, erased, .. } = counts;
        record(&mut tx, ActionKind::Directory, by, Some(format!("{added} added, {changed} changed, {erased} erased")))
            .await?;
        tx.commit().await.map(|()| counts)
    }
}
