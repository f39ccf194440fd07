//! The demo's wallet. The two services know each other only by their events.

use std::{
    io::{Cursor, Write},
    path::Path,
};

use anyhow::{Error, Result};
use kernel_cli::output::note;
use kernel_messages::dump::Input;
use kernel_store::Access;
use rewards_domain::directory::Entry;
use rewards_service::Service;
use rewards_storage::{Db, balances::Balance};
use wallet_domain::{
    Attribution,
    directory::{Label, LabelChange},
};
use wallet_events::{NOTIFICATIONS_TOPIC, Notification};
use wallet_ingest::file::{self, Format};
use wallet_posting::{Writer, step::Mode};
use wallet_projections::{BalanceFilter, FactFilter, FactListing, Listed, WalletDb};

use crate::commands::events;

pub struct Wallet {
    pub db: WalletDb,
    writer: Writer,
    outbox: Db,
    /// Of the last event that it has read.
    position: i64,
    /// Of the last fact that rewards has been told of.
    notified: i64,
}

impl Wallet {
    pub async fn open(path: &Path, rewards: &Service) -> Result<Self> {
        let db = WalletDb::open(&format!("sqlite://{}", path.display()), Access::Write).await?;
        Ok(Self { writer: Writer::new(db.clone()), db, outbox: rewards.db.clone(), position: 0, notified: 0 })
    }

    pub async fn name(&mut self, entries: &[Entry]) -> Result<()> {
        let label = |it: &Entry| LabelChange::new(it.id, Label { name: it.name.clone(), ..Label::default() });
        let labels = entries.iter().map(label).collect::<Result<Vec<_>, _>>().map_err(Error::msg)?;
        let by = Attribution::new("demo", "made-up names").map_err(Error::msg)?;
        self.writer.change_directory(&labels, &by, Mode::AT_ONCE).await?;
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

    /// Those that have not been taken yet, as a dump.
    pub async fn notifications(&mut self) -> Result<Vec<u8>> {
        let mut listing = FactListing::new(FactFilter::default(), self.notified);
        let page = listing.next_page(&mut self.db.begin_read().await?, i64::MAX).await?.unwrap_or_default();
        let mut dump = Vec::new();
        for Listed { booked, .. } in &page {
            for (_, notification) in Notification::all_of(booked) {
                let payload = serde_json::to_string(&notification)?;
                writeln!(dump, r#"{{"topic":"{NOTIFICATIONS_TOPIC}","payload":{payload}}}"#)?;
            }
            self.notified = booked.fact.position;
        }
        Ok(dump)
    }

    /// A debt is under the kind of its holder's own account.
    pub async fn balances(&self) -> Result<Vec<Balance>> {
        let all = wallet_projections::balances(&mut self.db.begin_read().await?, BalanceFilter::default()).await?;
        Ok(all
            .iter()
            .map(|it| Balance {
                account_kind: it.account.without_debt().kind().name(),
                holder_id: it.account.holder(),
                balance: it.balance,
            })
            .collect())
    }
}
