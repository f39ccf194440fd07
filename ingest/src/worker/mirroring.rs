//! Keeps the KurrentDB mirror current. Every worker does, since an append that states its place needs no lease.

use std::time::{Duration, Instant};

use tokio::time::sleep;
use wallet_journal::{
    self as journal, StoreError,
    mirror::{self, MirrorError, Standing, Stream},
};

use super::{Shift, metrics};
use crate::kafka::Result;

/// How soon new facts are noticed.
const IDLE_PAUSE: Duration = Duration::from_millis(250);
/// How soon harm to an idle stream is noticed, and how often a stream that failed is tried again.
const LOOK_PERIOD: Duration = Duration::from_secs(2);

/// Its faults are no part of readiness: a worker without its mirror posts as well as ever.
pub(super) async fn run(shift: &Shift, mut stream: Stream) -> Result<()> {
    let (store, mut known_fault) = (&shift.books.store, None);
    let work = async {
        loop {
            let end = mirror::advance(&mut stream, store).await;
            // An outage says nothing about the stream, so it neither raises nor clears the alert.
            if matches!(end, Ok(_) | Err(MirrorError::Unsound { .. })) {
                metrics::mirror_stopped(end.is_err());
            }
            let Ok(Standing { position, lag, fault, .. }) = Standing::new(&stream, store, end).await else {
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
            while looked.elapsed() < LOOK_PERIOD && (known_fault.is_some() || head(shift).await.ok() <= Some(position))
            {
                sleep(IDLE_PAUSE).await;
            }
        }
    };
    shift.until_stopped(work).await
}

async fn head(shift: &Shift) -> Result<i64, StoreError> {
    Ok(journal::stated_head(&mut shift.books.store.journal_snapshot().await?).await?.position)
}
