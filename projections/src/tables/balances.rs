use kernel_store::{Result, Row, Rows, Snapshot, StoreError, values};
use uuid::Uuid;
use wallet_domain::{Account, AccountKind, Booked, Kopecks, Ledger, Line, Timestamp};

use crate::{Column, Emit, Merge, Projection};

pub const BALANCES: Projection = Projection {
    name: "balances",
    version: 1,
    columns: &[
        Column::uuid("account_id", Merge::Key),
        Column::text("account_kind", Merge::Fixed),
        Column::uuid("holder_id", Merge::Fixed).nullable(),
        Column::int("balance", Merge::Latest),
        // Equals the balance, but is added up apart from it: a balance edited upwards cannot be paid out.
        Column::int("entry_total", Merge::Sum),
    ],
    check: Some("balance >= 0 OR account_kind = 'PlatformSettlement'"),
    second_key: None,
    fold,
};

fn fold(booked: &Booked, emit: Emit<'_>) {
    for &Line { entry, account_id, balance_after } in &booked.lines {
        emit(&values![account_id, entry.account.kind().name(), entry.account.holder(), balance_after, entry.change()]);
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AccountBalance {
    pub id: Uuid,
    pub account: Account,
    pub balance: Kopecks,
}

/// Which facts count. The default counts all.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cutoff {
    pub occurred_before: Option<Timestamp>,
    pub up_to_position: Option<i64>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct BalanceFilter {
    pub kind: Option<AccountKind>,
    pub holder: Option<Uuid>,
    pub cutoff: Cutoff,
}

const SELECT: &str = "SELECT account_id, account_kind, holder_id, balance FROM balances";
const MATCHES: &str = "($1 IS NULL OR account_kind = $1) AND ($2 IS NULL OR holder_id = $2)";

/// Ordered by account. One with no entry that counts is left out.
pub async fn balances(tx: &mut Snapshot, filter: BalanceFilter) -> Result<Vec<AccountBalance>> {
    let (kind, Cutoff { occurred_before, up_to_position }) = (filter.kind.map(AccountKind::name), filter.cutoff);
    let mut found = if filter.cutoff == Cutoff::default() {
        let sql = format!("{SELECT} WHERE {MATCHES}");
        tx.fetch(&sql, &values![kind, filter.holder], account_balance).await?
    } else {
        let sql = format!(
            "SELECT counted.account_id, account_kind, holder_id, counted.balance
             FROM (SELECT account_id, CAST(sum(amount) AS bigint) AS balance FROM entries
                   WHERE ($3 IS NULL OR occurred_at < $3) AND ($4 IS NULL OR position <= $4)
                   GROUP BY account_id) counted
             LEFT JOIN balances ON balances.account_id = counted.account_id
             WHERE {MATCHES}"
        );
        tx.fetch(&sql, &values![kind, filter.holder, occurred_before, up_to_position], account_balance).await?
    };
    found.sort_unstable_by_key(|found| found.account);
    Ok(found)
}

/// Up to `limit` accounts, in the order of their ids.
pub async fn balances_after_id(
    tx: &mut Snapshot,
    kind: Option<AccountKind>,
    holder: Option<Uuid>,
    after: Uuid,
    limit: i64,
) -> Result<Vec<AccountBalance>> {
    let sql = format!("{SELECT} WHERE {MATCHES} AND account_id > $3 ORDER BY account_id LIMIT $4");
    tx.fetch(&sql, &values![kind.map(AccountKind::name), holder, after, limit], account_balance).await
}

#[derive(Clone, Copy, Debug)]
pub struct KindTotal {
    pub kind: AccountKind,
    pub accounts: i64,
    pub balance: Kopecks,
}

/// One for every kind.
pub async fn totals_by_kind(tx: &mut Snapshot) -> Result<Vec<KindTotal>> {
    let mut totals = AccountKind::ALL.map(|kind| KindTotal { kind, accounts: 0, balance: Kopecks::ZERO });
    let sql = "SELECT account_kind, count(*), CAST(sum(balance) AS bigint) FROM balances GROUP BY account_kind";
    for row in tx.fetch(sql, &[], Ok).await? {
        let kind: AccountKind = row.named(0)?;
        totals[kind as usize] = KindTotal { kind, accounts: row.get(1)?, balance: row.kopecks(2)? };
    }
    Ok(totals.into())
}

/// Those of the accounts that are open, in no particular order.
pub async fn balances_of(tx: &mut Snapshot, ids: impl IntoIterator<Item = Uuid>) -> Result<Vec<AccountBalance>> {
    let given = Rows::of("id", ids.into_iter().map(|id| values![id]));
    tx.fetch_given(&given, &format!("{SELECT} WHERE account_id IN (SELECT id FROM given)"), account_balance).await
}

pub async fn account_by_id(tx: &mut Snapshot, id: Uuid) -> Result<Option<Account>> {
    Ok(balances_of(tx, [id]).await?.pop().map(|found| found.account))
}

/// Tells the ledger the balance of each account: zero for one that is not open yet.
pub async fn load_balances(
    tx: &mut Snapshot,
    ledger: &mut Ledger,
    accounts: impl IntoIterator<Item = Account>,
) -> Result<()> {
    let mut wanted: Vec<_> = accounts.into_iter().map(|account| (account.id(), account)).collect();
    wanted.sort_unstable();
    let given = Rows::of("id", wanted.iter().map(|(id, _)| values![*id]));
    let sql = "SELECT id, balance, entry_total FROM given CROSS JOIN balances WHERE account_id = given.id";
    let read = |row: Row| Ok((row.get::<Uuid>(0)?, (row.kopecks(1)?, row.kopecks(2)?)));
    let stored: foldhash::HashMap<_, _> = tx.fetch_given(&given, sql, read).await?.into_iter().collect();
    for (id, account) in wanted {
        let (balance, entry_total) = stored.get(&id).copied().unwrap_or_default();
        ledger.remember_balance(account, id, balance, entry_total);
    }
    Ok(())
}

fn account_balance(row: Row) -> Result<AccountBalance> {
    let id = row.get(0)?;
    let account = row.named(1).ok().and_then(|kind| Account::new(kind, row.get(2).ok()?).ok());
    let account = account.ok_or_else(|| StoreError::Unreadable(format!("no sound balance row for account {id}")))?;
    Ok(AccountBalance { id, account, balance: row.kopecks(3)? })
}
