//! The names and numbers of holders, receipts and payout orders.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;
use kernel_store::{Locked, ReadTx, Result, Row, Rows, values};
use kernel_values::phrase;
use uuid::Uuid;
use wallet_domain::{
    ActionKind, Attribution,
    directory::{Label, LabelChange, ids_starting, searchable, searchable_number},
};

use crate::{
    Writer,
    log_of_actions::detail_of,
    record,
    step::{Mode, Plan, StepError, digest_of},
};

const SELECT: &str = "SELECT id, name, inn, number FROM";
/// Each is a condition of the search. The last takes the rest of the text.
const NAME_WORDS_MAX: usize = 8;
/// Changes that are held in memory with the rows that they make.
const PART_CHANGES: usize = 20_000;

/// What a change did, in rows.
#[derive(Debug, Default)]
pub struct Changed {
    pub added: usize,
    pub changed: usize,
    pub erased: usize,
    pub unchanged: usize,
    /// Each id that changes, as it is and as it will be. Only a plan has them.
    pub labels: Vec<(Uuid, Label, Label)>,
    digest: Uuid,
}

impl Plan for Changed {
    fn digest(&self) -> Uuid {
        self.digest
    }
}

fn labelled(row: Row) -> Result<(Uuid, Label)> {
    Ok((row.get(0)?, Label { name: row.get(1)?, inn: row.get(2)?, number: row.get(3)? }))
}

pub async fn labels_of(tx: &mut ReadTx, ids: impl IntoIterator<Item = Uuid>) -> Result<HashMap<Uuid, Label>> {
    let sql = format!("{SELECT} given CROSS JOIN directory WHERE id = wanted");
    Ok(tx.fetch_by_ids(ids, &sql, labelled).await?.into_iter().collect())
}

/// Up to `limit` rows after an id, in the order of their ids. `text` must be the whole ИНН or number, parts of the
/// name in any order, or the start of the id.
pub async fn find(tx: &mut ReadTx, text: Option<&str>, after: Uuid, limit: i64) -> Result<Vec<(Uuid, Label)>> {
    let Some(text) = text.map(|text| text.replace('\0', "")) else {
        let sql = format!("{SELECT} directory WHERE id > $1 ORDER BY id LIMIT $2");
        return tx.fetch(&sql, &values![after, limit], labelled).await;
    };
    let (range, words, number) = (ids_starting(&text), searchable(&text), searchable_number(&text));
    let pattern = |word: &str| format!("%{}%", word.replace('!', "!!").replace('%', "!%").replace('_', "!_"));
    let patterns: Vec<_> = words.splitn(NAME_WORDS_MAX, ' ').map(pattern).collect();
    let has_each: Vec<_> =
        (4..).zip(&patterns).map(|(at, _)| format!("searchable_name LIKE ${at} ESCAPE '!'")).collect();
    // Each search has an index of its own. That of names is partial, and is used only if its condition is repeated.
    let is_named =
        format!("(inn IS NOT NULL OR searchable_name IS NOT NULL) AND (inn = $3 OR {})", has_each.join(" AND "));
    let is_numbered = "number_length = $3 AND number_length > 0 AND searchable_number = $4";
    let mut searches = vec![
        (is_named.as_str(), [&words].into_iter().chain(&patterns).map(|text| text.as_str().into()).collect()),
        (is_numbered, values![length(&number), number.as_str()].to_vec()),
    ];
    searches.extend(range.map(|(first, last)| ("id BETWEEN $3 AND $4", values![first, last].to_vec())));
    let mut ids = BTreeSet::<Uuid>::new();
    for (condition, sought) in searches {
        let sql = format!("SELECT id FROM directory WHERE id > $1 AND {condition} ORDER BY id LIMIT $2");
        ids.extend(tx.fetch(&sql, &[&values![after, limit][..], &sought].concat(), |row| row.get::<Uuid>(0)).await?);
    }
    ids = ids.into_iter().take(limit.try_into().unwrap_or_default()).collect();
    let mut found = Vec::from_iter(labels_of(tx, ids).await?);
    found.sort_unstable_by_key(|(id, _)| *id);
    Ok(found)
}

fn length(number: &str) -> i64 {
    number.len() as i64
}

/// Every length in bytes that some searchable number has.
pub async fn number_lengths(tx: &mut ReadTx) -> Result<BTreeSet<usize>> {
    let (sql, mut lengths) = ("SELECT min(number_length) FROM directory WHERE number_length > $1", Vec::new());
    while let Some(next) = tx.fetch_one(sql, &values![lengths.last().copied().unwrap_or(0)]).await?.get(0)? {
        lengths.push(next);
    }
    Ok(lengths.into_iter().filter_map(|length: i64| length.try_into().ok()).collect())
}

/// The ids that have one of these [searchable](searchable_number) numbers, each with its number as written.
pub async fn numbered(tx: &mut ReadTx, numbers: &BTreeSet<String>) -> Result<Vec<(Uuid, String)>> {
    let given = Rows::of("length, wanted", numbers.iter().map(|number| values![length(number), number.as_str()]));
    let sql =
        "SELECT id, number FROM given CROSS JOIN directory WHERE number_length = length AND searchable_number = wanted";
    tx.fetch_given(&given, sql, |row| Ok((row.get(0)?, row.get(1)?))).await
}

/// Numbers that messages give. One that a person has set stays.
pub(crate) async fn offer_numbers<'a>(
    tx: &mut Locked,
    numbers: impl Iterator<Item = (&'a Uuid, &'a String)>,
) -> Result<()> {
    // In the order of their ids, each page of the index is visited once.
    let mut first = BTreeMap::new();
    numbers.for_each(|(id, number)| _ = first.entry(*id).or_insert_with(|| (number, searchable_number(number))));
    let rows = first.iter().map(|(id, (number, plain))| values![*id, number.as_str(), plain.as_str(), length(plain)]);
    let keep =
        "ON CONFLICT (id) DO UPDATE SET number = excluded.number, searchable_number = excluded.searchable_number,
                    number_length = excluded.number_length
                WHERE directory.number IS NULL";
    tx.upsert("directory", &Rows::of("id, number, searchable_number, number_length", rows), keep).await
}

impl Writer {
    /// All of them, in their order, or none.
    pub async fn change_directory(
        &mut self,
        changes: &[LabelChange],
        by: &Attribution,
        mode: Mode,
    ) -> Result<Changed, StepError> {
        let (mut tx, mut counts) = (self.db().lock().await?, Changed::default());
        for part in changes.chunks(PART_CHANGES) {
            change(&mut tx, part, &mut counts, mode).await?;
        }
        let Changed { added, changed, erased, .. } = counts;
        if !mode.commits(&counts)? || added + changed + erased == 0 {
            return Ok(counts);
        }
        let said = phrase!("directory-changed", added, changed, erased);
        record(&mut tx, ActionKind::Directory, by, Some(detail_of(&said))).await?;
        Ok(tx.commit().await.map(|()| counts)?)
    }
}

async fn change(tx: &mut Locked, changes: &[LabelChange], counts: &mut Changed, mode: Mode) -> Result<()> {
    let (old, none) = (labels_of(tx, changes.iter().map(|change| change.id)).await?, Label::default());
    let mut new = BTreeMap::<_, Label>::new();
    for change in changes {
        new.insert(change.id, change.applied_to(new.get(&change.id).or(old.get(&change.id)).unwrap_or(&none)));
    }
    new.retain(|id, label| {
        let before = old.get(id).unwrap_or(&none);
        match (label == before, *before == none, *label == none) {
            (true, ..) => counts.unchanged += 1,
            (_, true, _) => counts.added += 1,
            (_, _, true) => counts.erased += 1,
            _ => counts.changed += 1,
        }
        if label != before && mode != Mode::AT_ONCE {
            counts.digest = digest_of((counts.digest, id, before, &label));
            counts.labels.extend((mode == Mode::Plan).then(|| (*id, before.clone(), label.clone())));
        }
        label != before
    });
    tx.execute_by_ids("DELETE FROM directory", new.keys().copied()).await?;
    let plain = |it: &Label| [it.name.as_deref().map(searchable), it.number.as_deref().map(searchable_number)];
    let kept: Vec<_> = new.iter().filter(|(_, label)| **label != none).map(|(id, it)| (*id, it, plain(it))).collect();
    let rows = kept.iter().map(|(id, Label { name, inn, number }, [plain_name, plain_number])| {
        let [name, inn, number, plain_name, plain_number] =
            [name, inn, number, plain_name, plain_number].map(Option::as_deref);
        values![*id, name, inn, number, plain_name, plain_number, plain_number.map(length)]
    });
    let columns = "id, name, inn, number, searchable_name, searchable_number, number_length";
    tx.insert("directory", &Rows::of(columns, rows)).await
}
