use anyhow::Result;
use kernel_store::{Access, ReadTx, Store, StoreError};
use wallet_domain::{ActionKind, Person};
use wallet_journal::mirror;
use wallet_operations::{Request, Step};
use wallet_posting::{Export, Reader, Writer, step::Mode};
use wallet_projections::WalletDb;

use crate::{mirror::MirrorOptions, output::Output, progress};

/// What every command is given: the store that the user named, and where results go.
pub struct Context {
    pub store_url: String,
    /// A standby, for what only reads.
    pub read_store_url: Option<String>,
    pub mirror: MirrorOptions,
    pub out: Output,
    opened: Vec<Store>,
}

impl Context {
    pub fn new(store_url: String, read_store_url: Option<String>, mirror: MirrorOptions, out: Output) -> Self {
        Self { store_url, read_store_url, mirror, out, opened: Vec::new() }
    }

    pub async fn db(&mut self, access: Access) -> Result<WalletDb> {
        let db = self.db_of_any_version(access).await?;
        db.begin_read().await?;
        Ok(db)
    }

    /// To be held against the mirror, if there is one. A standby would seem to have lost facts.
    pub async fn db_to_inspect(&mut self) -> Result<WalletDb> {
        self.read_store_url.take_if(|_| self.mirror.event_store.is_some());
        self.db(Access::Read).await
    }

    pub async fn db_of_any_version(&mut self, access: Access) -> Result<WalletDb> {
        let standby = self.read_store_url.as_ref().filter(|_| access == Access::Read);
        let db = WalletDb::connect(standby.unwrap_or(&self.store_url), access).await?;
        self.opened.push(db.store.clone());
        Ok(db)
    }

    pub async fn begin_read(&mut self) -> Result<ReadTx> {
        Ok(self.db_of_any_version(Access::Read).await?.begin_read().await?)
    }

    /// For a look that a change depends on, which a standby may be too far behind for.
    pub async fn begin_current_read(&mut self) -> Result<ReadTx> {
        self.read_store_url = None;
        self.begin_read().await
    }

    /// From here on, only this store is used.
    pub fn use_scratch_store(&mut self, url: String) {
        (self.store_url, self.read_store_url, self.mirror.event_store) = (url, None, None);
    }

    pub async fn writer(&mut self) -> Result<Writer> {
        let (stream, db) = (self.mirror.stream()?, self.db(Access::Write).await?);
        if let Some(mut stream) = stream {
            mirror::hold_if_ahead(&mut stream, &db.store).await?;
        }
        Ok(Writer::new(db))
    }

    /// Plans or commits what a person asks for.
    pub async fn take<R: Request>(
        &mut self,
        person: &Person,
        request: R,
        mode: Mode,
        reader: Reader,
    ) -> Result<R::Plan> {
        Step::admit::<R>(person)?;
        let only_reads = mode == Mode::Plan && R::PLANS_BY_READING;
        let mut writer = if only_reads { Writer::new(self.db(Access::Read).await?) } else { self.writer().await? };
        let progress = progress::facts("Verifying");
        Ok(Step { writer: &mut writer, person, mode, reader, progress: &progress }.take(request).await?)
    }

    /// Records an export or a seal, before any of it is written out.
    pub async fn record_export(&mut self, export: &Export) -> Result<()> {
        // The export's own snapshot would keep such a file from being written, for ever.
        if export.kind == ActionKind::Export && self.store_url.starts_with("sqlite:") {
            let mut tx = WalletDb::connect(&self.store_url, Access::Read).await?.store.begin_read().await?;
            if !tx.exists("SELECT 1 FROM pragma_journal_mode WHERE journal_mode = 'wal'", &[]).await? {
                // It is a copy that the wallet has never written to.
                export.log(false);
                return Ok(());
            }
        }
        match WalletDb::connect(&self.store_url, Access::Write).await {
            Ok(db) => {
                self.opened.push(db.store.clone());
                Ok(export.record(&db).await?)
            }
            // It has just been opened for reading, so this is a SQLite file that cannot be written.
            Err(StoreError::Unreachable { .. }) if self.store_url.starts_with("sqlite:") => {
                export.log(false);
                Ok(())
            }
            Err(error) => Err(error.into()),
        }
    }

    pub async fn close(&mut self) {
        for store in self.opened.drain(..) {
            store.close().await;
        }
    }
}
