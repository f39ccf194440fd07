//! Who did what. These rows are never changed.

use kernel_store::{ReadTx, Result, Tx, values};
use rewards_domain::{Change, Step, Timestamp};
use uuid::Uuid;

use crate::columns::{self, OnConflict, by};

pub async fn append(tx: &mut Tx, change: &Change) -> Result<()> {
    columns::write(tx, "history", &change.history, OnConflict::Fail).await?;
    columns::write(tx, "adjustments", &change.adjustments, OnConflict::Fail).await
}

/// Each entity's are oldest first.
pub async fn history(tx: &mut ReadTx, ids: impl IntoIterator<Item = Uuid>) -> Result<Vec<Step>> {
    by(tx, ("history", "entity_id"), &columns::ids(ids), "ORDER BY version").await
}

pub enum Claim {
    New,
    /// The same request has been carried out.
    Repeat,
    Taken,
}

/// Of an id that the caller has chosen for something new, or that a form carries.
pub async fn claim(tx: &mut Tx, id: Uuid, fingerprint: &[u8]) -> Result<Claim> {
    tx.wait_for(&format!("rewards creation {id}")).await?;
    let taken = "SELECT 1 FROM history WHERE entity_id = $1 UNION ALL SELECT 1 FROM creations WHERE id = $1";
    if tx.exists("SELECT 1 FROM creations WHERE id = $1 AND fingerprint = $2", &values![id, fingerprint]).await? {
        Ok(Claim::Repeat)
    } else if tx.exists(taken, &values![id]).await? {
        Ok(Claim::Taken)
    } else {
        tx.execute("INSERT INTO creations (id, fingerprint) VALUES ($1, $2)", &values![id, fingerprint])
            .await
            .map(|_| Claim::New)
    }
}

pub async fn record_download(tx: &mut Tx, export_id: Uuid, actor: &str, at: Timestamp) -> Result<()> {
    tx.execute("INSERT INTO downloads (export_id, actor, at) VALUES ($1, $2, $3)", &values![export_id, actor, at])
        .await
        .map(drop)
}

/// Of a file that is no export. `subject_id` is the order or the company that it is about.
pub async fn record_file(tx: &mut Tx, kind: &str, subject_id: Uuid, actor: &str) -> Result<()> {
    let row = values![kind, subject_id, actor, tx.now().await?];
    tx.execute("INSERT INTO file_downloads (kind, subject_id, actor, at) VALUES ($1, $2, $3, $4)", &row).await.map(drop)
}

pub async fn record_rewind(tx: &mut Tx, places: &str, actor: &str, reason: &str) -> Result<()> {
    let row = values![places, actor, tx.now().await?, reason];
    tx.execute("INSERT INTO rewinds (places, actor, at, reason) VALUES ($1, $2, $3, $4)", &row).await.map(drop)
}
