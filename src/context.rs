use anyhow::Result;
use kernel_store::{Access, Failure, Snapshot, Store, StoreError};
use wallet_domain::{ActionKind, Attribution};
use wallet_posting::{Writer, log_export};
use wallet_projections::Books;

use crate::{mirror::MirrorOptions, output::Output};

/// What every command is given: the store that the user named, and where results go.
pub struct Context {
    pub store_url: String,
    pub mirror: MirrorOptions,
    pub out: Output,
    opened: Vec<Store>,
}

impl Context {
    pub fn new(store_url: String, mirror: MirrorOptions, out: Output) -> Self {
        Self { store_url, mirror, out, opened: Vec::new() }
    }

    pub async fn books(&mut self, access: Access) -> Result<Books> {
        let books = self.books_of_any_version(access).await?;
        books.snapshot().await?;
        Ok(books)
    }

    pub async fn books_of_any_version(&mut self, access: Access) -> Result<Books> {
        let books = Books::connect(&self.store_url, access).await?;
        self.opened.push(books.store.clone());
        Ok(books)
    }

    pub async fn snapshot(&mut self) -> Result<Snapshot> {
        Ok(self.books_of_any_version(Access::Read).await?.snapshot().await?)
    }

    pub async fn writer(&mut self) -> Result<Writer> {
        Ok(Writer::new(self.books(Access::Write).await?))
    }

    /// Records an export or a seal, before any of it is written out.
    pub async fn record_export(&mut self, kind: ActionKind, by: &Attribution) -> Result<()> {
        match Books::connect(&self.store_url, Access::Write).await {
            Ok(books) => {
                self.opened.push(books.store.clone());
                Ok(Writer::new(books).record_export(kind, by).await?)
            }
            // It has just been opened for reading, so this is a SQLite file that cannot be written.
            Err(StoreError::Unreachable { cause, .. }) if self.store_url.starts_with("sqlite:") => {
                Ok(log_export(by, Err(StoreError::Failed(Failure::Denied, cause)))?)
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
