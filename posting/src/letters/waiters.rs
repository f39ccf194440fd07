//! Waiting letters, found by what they wait for.

use kernel_store::{ReadTx, Result, Row, Rows, values};
use uuid::Uuid;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Waiter {
    pub letter: i64,
    pub amount: i64,
    pub subject: Uuid,
}

pub async fn any(tx: &mut ReadTx) -> Result<bool> {
    tx.exists("SELECT 1 FROM dead_letters WHERE waits_for IS NOT NULL ORDER BY waits_for", &[]).await
}

pub async fn any_for_a_fact(tx: &mut ReadTx) -> Result<bool> {
    tx.exists("SELECT 1 FROM dead_letters WHERE waits_amount = 0 ORDER BY id", &[]).await
}

/// Each range is what is waited for, an amount to be above, and one not to pass.
pub async fn within(tx: &mut ReadTx, mut ranges: Vec<(Uuid, i64, i64)>) -> Result<Vec<(Uuid, Waiter)>> {
    if ranges.is_empty() {
        return Ok(Vec::new());
    }
    ranges.sort_unstable();
    let ranges = ranges.into_iter().map(|(on, above, up_to)| values![on, above, up_to]);
    let sql = "SELECT waits_for, id, waits_amount, subject FROM given CROSS JOIN dead_letters
               WHERE waits_for = awaited AND waits_amount > above AND waits_amount <= up_to";
    let read = |row: Row| {
        Ok((row.get(0)?, Waiter { letter: row.get(1)?, amount: row.get(2)?, subject: row.get(3).unwrap_or_default() }))
    };
    tx.fetch_given(&Rows::of("awaited, above, up_to", ranges), sql, read).await
}

/// The number and subject of each letter that its account already covers, oldest first.
pub async fn covered(tx: &mut ReadTx) -> Result<Vec<(i64, Uuid)>> {
    let sql = "SELECT id, subject FROM dead_letters CROSS JOIN balances
               WHERE waits_for IS NOT NULL AND account_id = waits_for
                   AND waits_amount <= balance - debt + compensated AND waits_amount <= entry_total - debt + compensated
               ORDER BY id";
    tx.fetch(sql, &[], |row| Ok((row.get(0)?, row.get(1).unwrap_or_default()))).await
}
