//! Keeps the KurrentDB mirror current. Every worker does, since an append that states its place needs no lease.

use std::time::{Duration, Instant};

use kernel_kafka::Result;
use kernel_store::StoreError;
use tokio::time::sleep;
use wallet_journal::{
    self as journal,
    mirror::{self, Fault, Lag, MirrorError, Stream},
};

use super::{Context, metrics};

/// How soon new facts are noticed.
const IDLE_PAUSE: Duration = Duration::from_millis(250);
/// How soon harm to an idle stream is noticed, and how often a stream that failed is tried again.
const LOOK_PERIOD: Duration = Duration::from_secs(2);

/// Its faults are no part of readiness: a worker posts as well as ever, unless the mirror is ahead of the journal.
pub(super) async fn run(context: &Context, mut stream: Stream) -> Result<()> {
    let (store, mut known_fault) = (&context.db.store, None);
    let work = async {
        loop {
            let end = mirror::advance(&mut stream, store).await;
            context.mirror_end.send_modify(|known| match &end {
                Ok(end) | Err(MirrorError::Unsound { fault: Fault::Ahead { end, .. }, .. }) => *known = Some(*end),
                Err(MirrorError::Unsound { .. }) => *known = Some(0),
                Err(MirrorError::Store(_) | MirrorError::Down { .. } | MirrorError::Setting(_)) => {
                    _ = known.get_or_insert(0)
                }
            });
            // An outage says nothing about the stream, so it neither raises nor clears the alert.
            if matches!(end, Ok(_) | Err(MirrorError::Unsound { .. })) {
                metrics::mirror_stopped(end.is_err());
            }
            let Ok(Lag { position, lag, fault, .. }) = Lag::new(&stream, store, end).await else {
                sleep(LOOK_PERIOD).await;
                continue;
            };
            metrics::mirror_lag(lag);
            match &fault {
                _ if fault == known_fault => {}
                Some(cause) => tracing::error!(cause, "not-mirroring"),
                None => tracing::info!("mirroring again"),
            }
            known_fault = fault;
            let looked = Instant::now();
            while looked.elapsed() < LOOK_PERIOD
                && (known_fault.is_some() || head(context).await.ok() <= Some(position))
            {
                sleep(IDLE_PAUSE).await;
            }
        }
    };
    context.until_stopped(work).await
}

async fn head(context: &Context) -> Result<i64, StoreError> {
    Ok(journal::stated_head(&mut context.db.store.begin_read().await?).await?.position)
}
