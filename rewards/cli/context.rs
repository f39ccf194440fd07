use anyhow::Result;
use kernel_cli::output::Output;
use kernel_store::{Access, Database, ReadTx};
use rewards_service::Service;
use rewards_storage::Db;
use uuid::Uuid;

/// What every command is given: the store that the user named, and where results go.
pub struct Context {
    pub store_url: String,
    pub currency_id: Uuid,
    pub out: Output,
    opened: Vec<Db>,
}

impl Context {
    pub fn new(store_url: String, currency_id: Uuid, out: Output) -> Self {
        Self { store_url, currency_id, out, opened: Vec::new() }
    }

    /// Sets up a store that is empty.
    pub async fn service(&mut self) -> Result<Service> {
        Ok(Service { db: self.db(Access::Write).await?, currency_id: self.currency_id })
    }

    /// For a change that makes no sense in a store that is not there.
    pub async fn existing_service(&mut self) -> Result<Service> {
        self.db(Access::Read).await?;
        self.service().await
    }

    pub async fn begin_read(&mut self) -> Result<ReadTx> {
        Ok(self.db(Access::Read).await?.begin_read().await?)
    }

    async fn db(&mut self, access: Access) -> Result<Db> {
        Ok(self.opened.push_mut(Db::open(&self.store_url, access).await?).clone())
    }

    pub async fn close(&mut self) {
        for db in self.opened.drain(..) {
            db.store().close().await;
        }
    }
}

pub fn guid(text: &str) -> Result<Uuid, &'static str> {
    Uuid::try_parse(text).ok().filter(|id| !id.is_nil()).ok_or("it is not a Guid, or is the nil one")
}
