//! The views that analysts read. Their columns are public: add one at the end, and never change or remove any.

use kernel_store::{Dialect, Result, Tx};

const VIEWS: [&str; 3] = ["report_balances", "report_facts", "report_entries"];
const TABLES: [&str; 3] = ["balances", "entries", "facts"];

/// A rebuild carries over those that exist. They must be defined `anew` for a new version of their tables.
pub(crate) async fn create(tx: &mut Tx, anew: bool) -> Result<()> {
    let tables = tx.tables().await?;
    if !TABLES.iter().all(|table| tables.iter().any(|found| found == table)) {
        return Ok(());
    }
    if tx.dialect() == Dialect::Sqlite {
        for view in VIEWS.iter().filter(|_| anew) {
            tx.run(&format!("DROP VIEW IF EXISTS {view}")).await?;
        }
        let guid = "CASE WHEN @ IS NOT NULL THEN lower(printf('%s-%s-%s-%s-%s', hex(substr(@, 1, 4)), hex(substr(@, 5, 2)), \
                    hex(substr(@, 7, 2)), hex(substr(@, 9, 2)), hex(substr(@, 11)))) END AS @";
        let time = "strftime('%Y-%m-%dT%H:%M:%S', @ / 1000000, 'unixepoch') || printf('.%06dZ', @ % 1000000) AS @";
        return tx.run(&spell_out(&spell_out(include_str!("../views/sqlite.sql"), "GUID(", guid), "TIME(", time)).await;
    }
    for view in VIEWS {
        if anew || tx.columns(view).await?.is_empty() {
            return tx.run(include_str!("../views/postgres.sql")).await;
        }
    }
    Ok(())
}

/// `@` in the expression stands for the column in the call's brackets.
fn spell_out(sql: &str, call: &str, expression: &str) -> String {
    let mut parts = sql.split(call);
    let start = parts.next().map(String::from);
    let calls =
        parts.filter_map(|part| part.split_once(')')).map(|(column, rest)| expression.replace('@', column) + rest);
    start.into_iter().chain(calls).collect()
}
