//! The demo's wallet. It knows rewards only by its events.

use std::{io::Cursor, path::Path};

use anyhow::{Error, Result};
use kernel_cli::output::note;
use kernel_store::Access;
use rewards_domain::directory::Entry;
use rewards_service::Service;
use rewards_storage::{Db, balances::Balance};
use wallet_domain::{
    Attribution,
    directory::{Label, LabelChange},
};
use wallet_ingest::file::{self, Format, Input};
use wallet_posting::Writer;
use wallet_projections::{BalanceFilter, Books};

use crate::commands::events;

pub struct Wallet {
    pub books: Books,
    writer: Writer,
    outbox: Db,
    /// Of the last event that it has read.
    position: i64,
}

impl Wallet {
    pub async fn open(path: &Path, rewards: &Service) -> Result<Self> {
        let books = Books::open(&format!("sqlite://{}", path.display()), Access::Write).await?;
        Ok(Self { writer: Writer::new(books.clone()), books, outbox: rewards.db.clone(), position: 0 })
    }

    pub async fn name(&mut self, entries: &[Entry]) -> Result<()> {
        let label = |it: &Entry| LabelChange::new(it.id, Label { name: Some(it.name.clone()), ..Label::default() });
        let labels = entries.iter().map(label).collect::<Result<Vec<_>, _>>().map_err(Error::msg)?;
        self.writer.change_directory(&labels, &Attribution::new("demo", "made-up names").map_err(Error::msg)?).await?;
        Ok(())
    }

    /// Says how many facts it has posted.
    pub async fn catch_up(&mut self) -> Result<u64> {
        let mut dump = Vec::new();
        self.position = events::write(&self.outbox, self.position, true, &mut dump).await?;
        if dump.is_empty() {
            return Ok(0);
        }
        let dump = Input { name: "outbox.jsonl".into(), bytes: Box::new(Cursor::new(dump)) };
        Ok(file::ingest(&mut self.writer, [Ok(dump)].into_iter(), Format::default(), note).await?.posted)
    }

    pub async fn balances(&self) -> Result<Vec<Balance>> {
        let all = wallet_projections::balances(&mut self.books.snapshot().await?, BalanceFilter::default()).await?;
        Ok(all
            .iter()
            .map(|it| Balance {
                account_kind: it.account.kind().name(),
                holder_id: it.account.holder(),
                balance: it.balance,
            })
            .collect())
    }
}
