use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};
use kernel_store::{ReadTx, Result, Row, Rows, Value, values};
use tokio::task::spawn_blocking;
use uuid::Uuid;
use wallet_domain::{Account, Kopecks, Overdraft};
use wallet_journal::{self as journal, Damage, Head};

use crate::{
    BalanceFilter, PROJECTIONS, Progress, Projection, WrongRow,
    expected::{Expected, difference, leading_id, values_of},
    fold::{Fold, finished},
    refold::Refold,
    tables::{
        balances::{BALANCES, balances, balances_at},
        days::{BLOCK_FACTS, DAYS},
    },
};

/// Finding an account's first wrong entry takes a second reading, with a look-up per page and account.
const LOCATED_ACCOUNTS_MAX: usize = 100;

#[derive(Debug)]
pub struct Verification {
    pub head: Head,
    pub accounts: usize,
    pub damage: Option<Damage>,
    /// One that is not made good is also damage.
    pub overdrafts: Vec<Overdraft>,
    pub wrong_balances: Vec<WrongBalance>,
    pub wrong_rows: Vec<WrongRow>,
}

/// `None` where the table has no row, or the journal no entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WrongBalance {
    pub id: Uuid,
    pub account: Option<Account>,
    pub stored: Option<Kopecks>,
    pub expected: Option<Kopecks>,
}

impl Verification {
    pub fn is_clean(&self) -> bool {
        self.damage.is_none() && self.wrong_balances.is_empty() && self.wrong_rows.is_empty()
    }
}

/// Folds the journal again as `snapshot` sees it, and holds these projections against it. Writes nothing.
pub async fn verify(
    snapshot: &mut ReadTx,
    projections: &[&'static Projection],
    progress: Progress<'_>,
) -> Result<Verification> {
    let head = journal::stated_head(snapshot).await?;
    let mut refold = Refold::new();
    let expected = replay(snapshot, &mut refold, projections, progress).await?;
    refold.note(repeated_key(snapshot).await?.map_or(Ok(()), Err));

    let tables = snapshot.tables().await?;
    let (mut wrong_balances, mut wrong_rows) = (Vec::new(), Vec::new());
    for expected in &expected {
        let table = expected.projection.name;
        if !tables.iter().any(|name| name == table) {
            wrong_rows.push(WrongRow { table, id: None, fault: "the table is missing".into() });
            continue;
        }
        let mut wrong = expected.compare(snapshot, table).await?;
        if table == BALANCES.name {
            wrong_balances = compare_balances(snapshot, table, &refold).await?;
            let named: HashSet<_> = wrong_balances.iter().map(|wrong| Some(wrong.id)).collect();
            wrong.retain(|row| !named.contains(&row.id));
        } else if !expected.projection.merges() {
            locate(snapshot, expected.projection, &mut wrong).await?;
        }
        wrong_rows.append(&mut wrong);
    }
    let (accounts, overdrafts) = (refold.turnover.len(), refold.overdrafts.all);
    Ok(Verification { head, accounts, damage: refold.damage, overdrafts, wrong_balances, wrong_rows })
}

/// Verifies the facts after a position, what they add to the tables that reports read, and today's balances. All before
/// it is taken on trust.
pub async fn is_sound_after(tx: &mut ReadTx, position: i64, progress: Progress<'_>) -> Result<bool> {
    let block = position / BLOCK_FACTS;
    let after = block * BLOCK_FACTS;
    let Some(last_trusted) = journal::fact_at(tx, after).await? else {
        return Ok(verify(tx, &PROJECTIONS.iter().collect::<Vec<_>>(), progress).await?.is_clean());
    };
    let opening = balances_at(tx, BalanceFilter::default(), after).await?;
    let mut refold = Refold::after(&last_trusted, &opening);
    let checked: Vec<_> = PROJECTIONS.iter().filter(|it| !it.merges() || it.name == DAYS.name).collect();
    let mut is_sound = opening.iter().map(|it| i128::from(it.balance.0)).sum::<i128>() == 0
        && balances(tx, BalanceFilter::default()).await?.iter().all(|it| it.id == it.account.id())
        && !tx.exists("SELECT 1 FROM balances WHERE balance <> entry_total", &[]).await?;
    for expected in replay(tx, &mut refold, &checked, progress).await? {
        let rows = match expected.projection.name {
            "days" => format!("* FROM days WHERE block >= {block}"),
            // Its key starts with an id. A row too many only makes a report read a fact that it then passes over.
            "receipts_and_orders" => format!(
                "own.* FROM facts CROSS JOIN receipts_and_orders own WHERE facts.position > {after}
                 AND group_id = coalesce(receipt_id, payout_order_id) AND own.position = facts.position"
            ),
            // Its key starts with the account.
            "entries" => format!(
                "entries.* FROM balances CROSS JOIN entries
                 WHERE entries.account_id = balances.account_id AND position > {after}"
            ),
            table => format!("* FROM {table} WHERE position > {after}"),
        };
        is_sound &= expected.compare(tx, &format!("(SELECT {rows}) recent")).await?.is_empty();
    }
    Ok(is_sound && refold.damage.is_none() && compare_balances(tx, BALANCES.name, &refold).await?.is_empty())
}

async fn replay(
    snapshot: &mut ReadTx,
    refold: &mut Refold,
    projections: &[&'static Projection],
    progress: Progress<'_>,
) -> Result<Vec<Expected>> {
    let head = journal::stated_head(snapshot).await?;
    let expected: Vec<_> = projections.iter().map(|projection| Expected::new(projection)).collect();
    // Each page is folded on another thread while the next is read.
    let mut folding = spawn_blocking(|| expected);
    while let Some(facts) = refold.next_page(snapshot).await? {
        let mut expected = finished(folding).await;
        folding = spawn_blocking(move || {
            expected.iter_mut().for_each(|expected| expected.add(&facts));
            expected
        });
        progress(refold.position(), head.position);
    }
    Ok(finished(folding).await)
}

/// The unique index forbids this, but an index can be dropped.
async fn repeated_key(tx: &mut ReadTx) -> Result<Option<Damage>> {
    let repeated = "SELECT source_id, kind FROM journal GROUP BY source_id, kind HAVING count(*) > 1";
    if !tx.exists(repeated, &[]).await? {
        return Ok(None);
    }
    let sql = "SELECT min(position)
               FROM (SELECT position, row_number() OVER (PARTITION BY source_id, kind ORDER BY position) AS nth
                     FROM journal) numbered
               WHERE nth > 1";
    Ok(Some(Damage::at(tx.fetch_one(sql, &[]).await?.get(0)?, "an earlier fact has the same key")))
}

/// Holds every stored balance against Σ credits − Σ debits.
pub(crate) async fn compare_balances(tx: &mut ReadTx, table: &str, refold: &Refold) -> Result<Vec<WrongBalance>> {
    let read = |row: Row| Ok((row.get(0).unwrap_or_default(), row.kopecks(1)?));
    let stored = tx.fetch(&format!("SELECT account_id, balance FROM {table}"), &[], read).await?;
    let mut stored: HashMap<Uuid, Kopecks> = stored.into_iter().collect();
    let mut wrong = Vec::new();
    for (&account, (credits, debits)) in &refold.turnover {
        let id = account.id();
        let (stored, expected) = (stored.remove(&id), i64::try_from(credits - debits).ok().map(Kopecks));
        if stored != expected {
            wrong.push(WrongBalance { id, account: Some(account), stored, expected });
        }
    }
    let extra = |(id, balance)| WrongBalance { id, account: None, stored: Some(balance), expected: None };
    wrong.extend(stored.into_iter().map(extra));
    wrong.sort_unstable_by_key(|wrong| (wrong.account, wrong.id));
    Ok(wrong)
}

/// Replaces "its rows differ" with the first row that does.
async fn locate(tx: &mut ReadTx, projection: &'static Projection, wrong: &mut [WrongRow]) -> Result<()> {
    let pending = wrong.iter_mut().filter_map(|row| Some((row.id?, row))).take(LOCATED_ACCOUNTS_MAX);
    let mut pending: HashMap<Uuid, &mut WrongRow> = pending.collect();
    let last = projection.key_width() - 1;
    let (id, position) =
        (if last == 0 { "given_id" } else { projection.columns[0].name }, projection.columns[last].name);
    let sql = format!(
        "SELECT {} FROM given CROSS JOIN {}
         WHERE {id} = given_id AND {position} > given_after AND {position} <= given_to",
        projection.column_list(),
        projection.name
    );
    let (mut refold, mut after) = (Refold::new(), i64::MIN);
    while !pending.is_empty() && after < i64::MAX {
        let mut fold = Fold::new(projection);
        let page = refold.next_page(tx).await?;
        let to = page.map_or(i64::MAX, |facts| {
            fold.add(&facts);
            refold.position()
        });
        let given = Rows::of("given_id, given_after, given_to", pending.keys().map(|id| values![*id, after, to]));
        let stored = tx.fetch_given(&given, &sql, Ok).await?;
        let stored: Vec<_> = stored.iter().filter_map(|row| values_of(row, projection)).collect();

        type Pair<'a> = [Option<&'a [Value<'a>]>; 2];
        let mut pairs: BTreeMap<_, Pair<'_>> = BTreeMap::new();
        let folded = fold.rows();
        for (side, row) in stored.iter().map(|row| (0, row.as_slice())).chain(folded.iter().map(|row| (1, row))) {
            pairs.entry((leading_id(row).unwrap_or_default(), row[last])).or_default()[side] = Some(row);
        }
        for ((id, _), [stored, expected]) in pairs {
            if pending.contains_key(&id)
                && let Some(fault) = difference(projection, stored, expected)
                && let Some(row) = pending.remove(&id)
            {
                (row.id, row.fault) = (row.id.filter(|_| last > 0), fault);
            }
        }
        after = to;
    }
    Ok(())
}
