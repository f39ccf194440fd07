use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};
use kernel_store::{ReadTx, Result, Row, Rows, StoreError, values};
use kernel_values::phrase;
use uuid::Uuid;
use wallet_domain::{Code, Timestamp, letter::State};
use wallet_events::Topic;

use super::{
    Letter, accepted,
    table::{COLUMNS, LAST_ID, holders_in, letter},
};
use crate::step::{StepError, Why};

const PAGE_LETTERS: u16 = 2_000;

#[derive(Clone, Debug, Default)]
pub struct LetterFilter {
    /// `None` for letters in any state.
    pub state: Option<State>,
    pub topic: Option<Topic>,
    pub code: Option<Code>,
    /// A field's path, with or without the numbers in its brackets.
    pub field: Option<String>,
    pub holder: Option<Uuid>,
    pub source: Option<Uuid>,
    /// Only those whose id a later message has been posted under.
    pub accepted: bool,
    pub issues_only: bool,
}

/// Letters of one cause.
#[derive(Clone, Debug)]
pub struct Group {
    pub topic: Topic,
    pub code: Code,
    pub field: Option<String>,
    pub letters: i64,
    pub waiting: i64,
    pub first_id: i64,
    pub last_id: i64,
    pub oldest: Timestamp,
    pub newest: Timestamp,
}

#[derive(Clone, Copy, Debug)]
pub struct OpenLetters {
    pub code: Code,
    pub open: i64,
    pub waiting: i64,
    pub raised: i64,
}

/// Goes through the letters that a filter picks, oldest first.
pub struct Listing {
    filter: LetterFilter,
    accepted: Option<HashSet<i64>>,
    after: Option<i64>,
    /// In place of the filter: the letters that are left, newest first.
    chosen: Option<Vec<i64>>,
}

impl Listing {
    pub async fn new(tx: &mut ReadTx, filter: LetterFilter, after: i64) -> Result<Self> {
        let accepted = if filter.accepted { Some(accepted::letter_ids(tx).await?) } else { None };
        Ok(Self { filter, accepted, after: Some(after), chosen: None })
    }

    pub(super) fn of_ids(mut ids: Vec<i64>) -> Self {
        ids.sort_unstable_by_key(|id| -id);
        ids.dedup();
        Self { filter: LetterFilter::default(), accepted: None, after: None, chosen: Some(ids) }
    }

    /// Those in this state that may bear on these times. An open letter may bear on any.
    pub async fn of_times(tx: &mut ReadTx, state: State, times: (i64, i64)) -> Result<Self> {
        Ok(Self::of_ids(ids_of_times(tx, state, times).await?))
    }

    /// `None` at the end. A page before the end may be empty.
    pub async fn next_page(&mut self, tx: &mut ReadTx) -> Result<Option<Vec<Letter>>> {
        if let Some(ids) = self.chosen.as_mut().filter(|ids| !ids.is_empty()) {
            let page = ids.split_off(ids.len().saturating_sub(PAGE_LETTERS.into()));
            return by_ids(tx, &page).await.map(Some);
        }
        let Some(after) = self.after else { return Ok(None) };
        let filter = &self.filter;
        // The state is spelled out so that the index of open letters is used.
        let state = filter.state.map(|state| format!("state = '{state}' AND")).unwrap_or_default();
        let sql = format!(
            "SELECT {COLUMNS} FROM dead_letters
             WHERE {state} id > $1 AND ($2 IS NULL OR topic = $2) AND ($3 IS NULL OR code = $3)
                 AND ($4 IS NULL OR source_id = $4)
             ORDER BY id LIMIT {PAGE_LETTERS}"
        );
        let arguments = values![after, filter.topic.map(Topic::name), filter.code.map(Code::name), filter.source];
        let mut page = tx.fetch(&sql, &arguments, letter).await?;
        self.after = page.last().filter(|_| page.len() == usize::from(PAGE_LETTERS)).map(|last| last.id);
        let field = filter.field.as_deref().map(without_indexes);
        page.retain(|letter| {
            let own_field = || without_indexes(letter.refusal().field.as_deref().unwrap_or_default());
            field.as_ref().is_none_or(|field| own_field().eq_ignore_ascii_case(field))
                && filter.holder.is_none_or(|holder| letter.holders.contains(&holder))
                && (!filter.issues_only || letter.status.is_reconciliation_issue())
                && self.accepted.as_ref().is_none_or(|accepted| accepted.contains(&letter.id))
        });
        Ok(Some(page))
    }

    /// Up to `most` of them.
    pub async fn each<E: From<StoreError>>(
        mut self,
        tx: &mut ReadTx,
        mut most: usize,
        mut each: impl FnMut(Letter) -> Result<(), E>,
    ) -> Result<(), E> {
        while most > 0
            && let Some(mut page) = self.next_page(tx).await?
        {
            page.truncate(most);
            most -= page.len();
            page.into_iter().try_for_each(&mut each)?;
        }
        Ok(())
    }
}

/// One that gives no time was made after its event.
pub(super) async fn ids_of_times(tx: &mut ReadTx, state: State, (start, end): (i64, i64)) -> Result<Vec<i64>> {
    if state == State::Open {
        return tx.fetch("SELECT id FROM dead_letters WHERE state = 'open'", &[], |row| row.get(0)).await;
    }
    // As their index spells it.
    let closed = format!("SELECT id FROM dead_letters WHERE state <> 'open' AND state = '{state}'");
    let sql = format!(
        "{closed} AND occurred_at >= $1 AND occurred_at < $2 UNION ALL {closed} AND occurred_at IS NULL AND made_at >= $1"
    );
    tx.fetch(&sql, &values![start, end], |row| row.get(0)).await
}

/// `Items[7].Amount` and `Items[8].Amount` have one cause.
fn without_indexes(path: &str) -> String {
    path.replace(|character: char| character.is_ascii_digit(), "")
}

/// The largest group first.
pub async fn summary(tx: &mut ReadTx, filter: LetterFilter) -> Result<Vec<Group>> {
    let mut groups = BTreeMap::new();
    let mut listing = Listing::new(tx, filter, 0).await?;
    while let Some(page) = listing.next_page(tx).await? {
        for Letter { id, topic, status, made_at, .. } in page {
            let refusal = status.refusal();
            let (code, field) = (refusal.code, refusal.field.as_deref().map(without_indexes));
            let group = groups.entry((topic, code, field.clone())).or_insert(Group {
                topic,
                code,
                field,
                letters: 0,
                waiting: 0,
                first_id: id,
                last_id: id,
                oldest: made_at,
                newest: made_at,
            });
            group.letters += 1;
            group.waiting += i64::from(status.is_waiting());
            (group.last_id, group.newest) = (id, made_at);
        }
    }
    let mut groups: Vec<_> = groups.into_values().collect();
    groups.sort_by_key(|group| -group.letters);
    Ok(groups)
}

/// Oldest first, without those that do not exist.
pub async fn by_ids(tx: &mut ReadTx, ids: &[i64]) -> Result<Vec<Letter>> {
    let given = Rows::of("wanted", ids.iter().map(|id| values![*id]));
    let sql = format!("SELECT {COLUMNS} FROM given CROSS JOIN dead_letters WHERE id = wanted");
    let mut letters = tx.fetch_given(&given, &sql, letter).await?;
    letters.sort_unstable_by_key(|letter| letter.id);
    letters.dedup_by_key(|letter| letter.id);
    Ok(letters)
}

/// The same, where one that does not exist is an error.
pub async fn named(tx: &mut ReadTx, ids: &[i64]) -> Result<Vec<Letter>, StepError> {
    let found = by_ids(tx, ids).await?;
    match ids.iter().find(|id| found.binary_search_by_key(*id, |letter| letter.id).is_err()) {
        Some(id) => Err(Why::NotFound.because(phrase!("there-is-no-dead-letter", id))),
        None => Ok(found),
    }
}

/// Oldest first, in steps of about `size`. None ends among one message's letters, or each would read the whole message.
pub(crate) async fn in_steps(tx: &mut ReadTx, ids: &[i64], size: usize) -> Result<Vec<Vec<i64>>> {
    let given = Rows::of("wanted", ids.iter().map(|id| values![*id]));
    let sql = "SELECT id, message_hash FROM given CROSS JOIN dead_letters WHERE id = wanted";
    let mut letters: Vec<(i64, Vec<u8>)> = tx.fetch_given(&given, sql, |row| Ok((row.get(0)?, row.get(1)?))).await?;
    letters.sort_unstable();
    letters.dedup();
    let mut steps: Vec<Vec<i64>> = Vec::new();
    for of_message in letters.chunk_by(|(_, one), (_, next)| one == next) {
        let ids = of_message.iter().map(|(id, _)| *id);
        match steps.last_mut().filter(|step| step.len() < size) {
            Some(step) => step.extend(ids),
            None => steps.push(ids.collect()),
        }
    }
    Ok(steps)
}

/// How many of these letters are open.
pub async fn count_open(tx: &mut ReadTx, ids: impl IntoIterator<Item = i64>) -> Result<i64> {
    let given = Rows::of("wanted", ids.into_iter().map(|id| values![id]));
    let sql = "SELECT count(*) FROM given CROSS JOIN dead_letters WHERE id = wanted AND state = 'open'";
    Ok(tx.fetch_given(&given, sql, |row| row.get::<i64>(0)).await?.into_iter().sum())
}

/// The oldest open letter of each of these holders that has one, leaving out some letters.
pub async fn oldest_open_of(
    tx: &mut ReadTx,
    holders: &HashSet<Uuid>,
    but: &HashSet<i64>,
) -> Result<HashMap<Uuid, i64>> {
    let mut oldest = HashMap::default();
    let take = |row: Row| {
        let id = row.get(0)?;
        for holder in holders_in(row.get(1)?).filter(|holder| holders.contains(holder) && !but.contains(&id)) {
            oldest.entry(holder).or_insert(id);
        }
        Ok::<_, StoreError>(())
    };
    if !holders.is_empty() {
        tx.for_each("SELECT id, holders FROM dead_letters WHERE state = 'open' ORDER BY id", &[], take).await?;
    }
    Ok(oldest)
}

/// How many open letters occurred before a time or give none, and the oldest of them.
pub async fn open_before(tx: &mut ReadTx, end: Timestamp) -> Result<(i64, Option<i64>)> {
    let sql =
        "SELECT count(*), min(id) FROM dead_letters WHERE state = 'open' AND (occurred_at IS NULL OR occurred_at < $1)";
    let row = tx.fetch_one(sql, &values![end]).await?;
    Ok((row.get(0)?, row.get(1)?))
}

pub async fn open_by_code(tx: &mut ReadTx) -> Result<Vec<OpenLetters>> {
    let sql = "SELECT code, count(*), count(waits_for), count(raised_at) FROM dead_letters
               WHERE state = 'open' GROUP BY code ORDER BY code";
    let read = |row: Row| {
        Ok(OpenLetters {
            code: row.named(0).unwrap_or(Code::Damaged),
            open: row.get(1)?,
            waiting: row.get(2)?,
            raised: row.get(3)?,
        })
    };
    tx.fetch(sql, &[], read).await
}

/// Zero if there is no letter.
pub async fn last_id(tx: &mut ReadTx) -> Result<i64> {
    tx.fetch_one(&format!("SELECT {LAST_ID}"), &[]).await?.get(0)
}
