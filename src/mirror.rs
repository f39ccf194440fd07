//! The KurrentDB mirror, as the commands see it.

use std::time::Duration;

use anyhow::Result;
use kernel_store::Store;
use wallet_journal::{
    self as journal,
    mirror::{self, Lag, MirrorError, Stream},
};

use crate::{output::counted, progress};

/// A lost reply or a change of leader is ridden out. A longer outage is left to the next run, or to a worker.
const RETRIES_MAX: u32 = 3;
const RETRY_PAUSE: Duration = Duration::from_millis(300);

#[derive(clap::Args)]
#[command(next_help_heading = "Common options")]
pub struct MirrorOptions {
    /// The KurrentDB that mirrors the journal: kurrentdb://USER:PASSWORD@HOST:2113, or esdb://…
    #[arg(long, global = true, value_name = "URL", env = "WALLET_EVENT_STORE", hide_env_values = true)]
    pub event_store: Option<String>,
    /// Its stream
    #[arg(long, global = true, value_name = "NAME", env = "WALLET_EVENT_STREAM", default_value = "wallet-journal")]
    event_stream: String,
}

impl MirrorOptions {
    pub fn stream(&self) -> Result<Option<Stream>> {
        let url = self.event_store.as_deref().filter(|url| !url.is_empty());
        Ok(url.map(|url| Stream::new(url, &self.event_stream)).transpose()?)
    }
}

/// Up to the journal's head as it is now.
pub async fn catch_up(stream: &mut Stream, store: &Store) -> Result<Lag> {
    let head = journal::stated_head(&mut store.begin_read().await?).await?.position;
    let (progress, mut reached, mut retries) = (progress::facts("Mirroring"), 0, 0);
    loop {
        match mirror::advance(stream, store).await {
            Ok(end) if end < head && end > reached => (reached, retries) = (end, 0),
            Ok(end) if end < head && retries < RETRIES_MAX => retries += 1,
            Err(MirrorError::Down { .. }) if retries < RETRIES_MAX => {
                retries += 1;
                tokio::time::sleep(RETRY_PAUSE).await;
            }
            end => return Ok(Lag::new(stream, store, end).await?),
        }
        progress(reached, head);
    }
}

pub fn in_words(Lag { stream, position, lag, fault }: &Lag) -> String {
    let behind = format!("{} behind", counted(*lag, "fact"));
    match fault {
        Some(fault) => format!("{behind}: {fault}"),
        None => format!("stream {stream} at position {position}, {behind}"),
    }
}
