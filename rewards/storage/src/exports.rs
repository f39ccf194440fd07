//! The files of finished exports. They are kept in the store, so that any server can hand them out.

use kernel_store::{ReadTx, Result, Tx, values};
use rewards_domain::Timestamp;
use uuid::Uuid;

use crate::{
    Entity, Filter,
    columns::{from_row, selected},
};

pub async fn save_file(tx: &mut Tx, export_id: Uuid, content: &[u8]) -> Result<()> {
    tx.execute("INSERT INTO export_files (export_id, content) VALUES ($1, $2)", &values![export_id, content])
        .await
        .map(drop)
}

pub async fn file(tx: &mut ReadTx, export_id: Uuid) -> Result<Option<Vec<u8>>> {
    Ok(tx
        .fetch("SELECT content FROM export_files WHERE export_id = $1", &values![export_id], |row| row.get(0))
        .await?
        .pop())
}

pub async fn delete_expired_files(tx: &mut Tx, now: Timestamp) -> Result<()> {
    let sql = "DELETE FROM export_files WHERE (SELECT kept_until FROM exports WHERE id = export_id) < $1";
    tx.execute(sql, &values![now]).await.map(drop)
}

pub async fn signing_key(tx: &mut ReadTx) -> Result<Vec<u8>> {
    tx.fetch_one("SELECT signing_key FROM service", &[]).await?.get(0)
}

pub async fn count<T: Entity>(tx: &mut ReadTx, filter: &Filter) -> Result<i64> {
    tx.fetch_one(&format!("SELECT count(*) FROM {} WHERE {}", T::TABLE, filter.sql), &filter.values()).await?.get(0)
}

/// What `row` makes of each share, in the order of their deals' times. They are read without their parts.
pub async fn rows<T: Entity, R>(tx: &mut ReadTx, filter: &Filter, row: impl Fn(T) -> R) -> Result<Vec<R>> {
    let sql =
        format!("SELECT {} FROM {} WHERE {} ORDER BY completed_at, seq", selected::<T>(T::TABLE), T::TABLE, filter.sql);
    tx.fetch(&sql, &filter.values(), |found| from_row(found).map(&row)).await
}
