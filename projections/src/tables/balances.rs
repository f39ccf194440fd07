use kernel_store::{ReadTx, Result, Row, StoreError, values};
use uuid::Uuid;
use wallet_domain::{Account, AccountKind, Booked, Kopecks, Ledger, Line, rules::debts::Arrears};

use super::entries::of_one_entry;
use crate::{Column, Emit, Merge, Projection};

pub const BALANCES: Projection = Projection {
    name: "balances",
    version: 2,
    columns: &[
        Column::uuid("account_id", Merge::Key),
        Column::text("account_kind", Merge::Fixed),
        Column::uuid("holder_id", Merge::Fixed).nullable(),
        Column::int("balance", Merge::Latest),
        // Equals the balance, but is added up apart from it: a balance edited upwards cannot be paid out.
        Column::int("entry_total", Merge::Sum),
        // Beside the balance, so that deciding reads one row for a holder.
        Column::int("debt", Merge::Sum),
        Column::int("compensated", Merge::Sum),
    ],
    check: Some(
        "CASE WHEN account_kind LIKE '%Debt' THEN balance <= 0 ELSE balance >= 0 OR account_kind LIKE 'Platform%' END",
    ),
    second_key: None,
    fold,
};

fn fold(booked: &Booked, emit: Emit<'_>) {
    for &Line { entry, account_id, balance_after } in &booked.lines {
        let Arrears { debt, compensated } = Arrears::change(&booked.fact, entry).unwrap_or_default();
        let (kind, holder) = (entry.account.kind().name(), entry.account.holder());
        emit(&values![account_id, kind, holder, balance_after, entry.change(), debt, compensated]);
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AccountBalance {
    pub id: Uuid,
    pub account: Account,
    pub balance: Kopecks,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct BalanceFilter {
    pub kind: Option<AccountKind>,
    pub holder: Option<Uuid>,
}

impl BalanceFilter {
    pub(crate) fn picks(self, account: Account) -> bool {
        self.kind.is_none_or(|kind| kind == account.kind()) && self.holder.is_none_or(|id| Some(id) == account.holder())
    }
}

const SELECT: &str = "SELECT account_id, account_kind, holder_id, balance FROM balances";
const MATCHES: &str = "($1 IS NULL OR account_kind = $1) AND ($2 IS NULL OR holder_id = $2)";

/// Ordered by account.
pub async fn balances(tx: &mut ReadTx, BalanceFilter { kind, holder }: BalanceFilter) -> Result<Vec<AccountBalance>> {
    let sql = format!("{SELECT} WHERE {MATCHES}");
    let mut found = tx.fetch(&sql, &values![kind.map(AccountKind::name), holder], account_balance).await?;
    found.sort_unstable_by_key(|found| found.account);
    Ok(found)
}

/// Of the accounts that were open after the fact at a position.
pub(crate) async fn balances_at(tx: &mut ReadTx, filter: BalanceFilter, position: i64) -> Result<Vec<AccountBalance>> {
    let latest = of_one_entry("balance_after", "balances.account_id", "position <= $3 ORDER BY position DESC");
    let sql = format!("SELECT account_id, account_kind, holder_id, {latest} FROM balances WHERE {MATCHES}");
    let if_open = |row: Row| row.get::<Option<i64>>(3)?.map(|_| account_balance(row)).transpose();
    let found = tx.fetch(&sql, &values![filter.kind.map(AccountKind::name), filter.holder, position], if_open).await?;
    let found: Vec<_> = found.into_iter().flatten().collect();
    // Otherwise one holder's entries would be reported as another's.
    found.iter().find(|it| it.id != it.account.id()).map(|it| it.id).map_or(Ok(found), |id| Err(unsound(id)))
}

/// Up to `limit` accounts, in the order of their ids.
pub async fn balances_after_id(
    tx: &mut ReadTx,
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
pub async fn totals_by_kind(tx: &mut ReadTx) -> Result<Vec<KindTotal>> {
    let mut totals = AccountKind::ALL.map(|kind| KindTotal { kind, accounts: 0, balance: Kopecks::ZERO });
    let sql = "SELECT account_kind, count(*), CAST(sum(balance) AS bigint) FROM balances GROUP BY account_kind";
    for row in tx.fetch(sql, &[], Ok).await? {
        let kind: AccountKind = row.named(0)?;
        totals[kind as usize] = KindTotal { kind, accounts: row.get(1)?, balance: row.kopecks(2)? };
    }
    Ok(totals.into())
}

/// Those of the accounts that are open, in no particular order.
pub async fn balances_of(tx: &mut ReadTx, ids: impl IntoIterator<Item = Uuid>) -> Result<Vec<AccountBalance>> {
    tx.fetch_by_ids(ids, &format!("{SELECT} WHERE account_id IN (SELECT wanted FROM given)"), account_balance).await
}

pub async fn account_by_id(tx: &mut ReadTx, id: Uuid) -> Result<Option<Account>> {
    Ok(balances_of(tx, [id]).await?.pop().map(|found| found.account))
}

/// Tells the ledger the balance of each account: zero for one that is not open yet.
pub async fn load_balances(
    tx: &mut ReadTx,
    ledger: &mut Ledger,
    accounts: impl IntoIterator<Item = Account>,
) -> Result<()> {
    let wanted: Vec<_> = accounts.into_iter().map(|account| (account.id(), account)).collect();
    let ids: Vec<_> = wanted.iter().map(|(id, _)| *id).collect();
    let sql = "SELECT wanted, balance, entry_total, debt, compensated FROM given CROSS JOIN balances
               WHERE account_id = wanted";
    let read = |row: Row| {
        let arrears = Arrears { debt: row.kopecks(3)?, compensated: row.kopecks(4)? };
        Ok((row.get::<Uuid>(0)?, (row.kopecks(1)?, row.kopecks(2)?, arrears)))
    };
    let stored: foldhash::HashMap<_, _> = tx.fetch_by_ids(ids, sql, read).await?.into_iter().collect();
    for (id, account) in wanted {
        let (balance, entry_total, arrears) = stored.get(&id).copied().unwrap_or_default();
        ledger.remember_balance(account, id, balance, entry_total);
        ledger.remember_arrears(account, arrears);
    }
    Ok(())
}

fn account_balance(row: Row) -> Result<AccountBalance> {
    let id = row.get(0)?;
    let account = row.named(1).ok().and_then(|kind| Account::new(kind, row.get(2).ok()?).ok());
    Ok(AccountBalance { id, account: account.ok_or_else(|| unsound(id))?, balance: row.kopecks(3)? })
}

fn unsound(account: Uuid) -> StoreError {
    StoreError::Unreadable(format!("no sound balance row for account {account}"))
}
