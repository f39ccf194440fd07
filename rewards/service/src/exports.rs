//! Export jobs. A job is a row, so any server may finish it, also after a restart.

use kernel_store::{Database, ReadTx, StoreError};
use kernel_values::phrase;
use rewards_domain::{
    Code,
    export::{Export, ExportStatus, GivenExport},
};
use rewards_storage::{self as storage, Filter, audit, exports};
use uuid::Uuid;

use crate::{Author, New, Result, Service, Target, Work, reports};

fn pending() -> Filter {
    Filter::all().named("status", Some(ExportStatus::Pending.name()))
}

pub async fn create(work: &mut Work<'_>, new: New, is_platform: bool, given: &GivenExport) -> Result<()> {
    work.tx.wait_for(&format!("rewards exports {}", new.company_id)).await?;
    let unfinished = storage::all::<Export>(work.tx, &pending().and("company_id", new.company_id)).await?.len();
    let export = Export::new(new.id, (new.company_id, is_platform), given, unfinished, &mut work.change)?;
    reports::require_within_limit(work.tx, &export).await?;
    work.insert(&export).await
}

impl Service {
    /// Finishes the oldest job, and says whether there was one. Should two servers make it, the first file is kept.
    pub async fn finish_an_export(&self) -> Result<bool> {
        let mut tx = self.db.begin_read().await?;
        let all: Vec<Export> = storage::all(&mut tx, &pending()).await?;
        let Some(export) = all.into_iter().min_by_key(|it| it.meta.created_at) else { return Ok(false) };
        let file = match reports::workbook(&mut tx, &export).await {
            Ok(file) => Ok(file),
            Err(reports::Error::Failed(cause)) => Err(cause),
            Err(reports::Error::Store(error)) if error.is_outage() => return Err(error.into()),
            Err(reports::Error::Store(error)) => Err(error.to_string()),
        };
        drop(tx);
        let finish = async |it: &mut Export, work: &mut Work<'_>| {
            if it.status == ExportStatus::Pending {
                it.finish(file.as_ref().err().cloned(), &mut work.change);
                if let Ok(file) = &file {
                    exports::save_file(work.tx, it.meta.id, file).await?;
                }
            }
            Ok(())
        };
        let (by, target) = (Author { actor: "rewards".into(), traceparent: None }, Target::any(export.meta.id));
        self.change::<Export>(&by, async |work| work.edit(&target, &finish).await).await.map(|_| true)
    }

    pub async fn delete_expired_exports(&self) -> Result<(), StoreError> {
        let mut tx = self.db.begin().await?;
        exports::delete_expired_files(&mut tx, kernel_values::now()).await?;
        tx.commit().await
    }

    /// No file is given out before its download is on record.
    pub async fn download(&self, id: Uuid, actor: &str) -> Result<(Export, Vec<u8>)> {
        let found = kept_file(&mut self.db.begin_read().await?, id).await?;
        let mut tx = self.db.begin().await?;
        audit::record_download(&mut tx, id, actor, kernel_values::now()).await?;
        tx.commit().await?;
        tracing::info!(target: "rewards::export", export = %id, actor, "ExportSensitive");
        Ok(found)
    }
}

async fn kept_file(tx: &mut ReadTx, id: Uuid) -> Result<(Export, Vec<u8>)> {
    let export: Export = Target::any(id).read(tx).await?;
    let file = exports::file(tx, id).await?.filter(|_| export.kept_until > Some(kernel_values::now()));
    Ok((export, file.ok_or_else(|| Code::NotFound.because(phrase!("file-is-no-longer-kept")))?))
}
