//! Raises each dead letter once, and keeps the gauges current.

use std::time::{Duration, Instant};

use kernel_kafka::Result;
use kernel_store::StoreError;
use tracing::field::display;
use wallet_domain::{Refusal, Timestamp};
use wallet_posting::{
    letters::{
        Letter,
        alerts::{self, Overdue},
    },
    status::Status,
};

use super::{Context, metrics};

const PERIOD: Duration = Duration::from_secs(1);
/// Letters raised in one turn at the journal's lock.
const STEP_LETTERS: usize = 2_000;

pub(super) async fn run(context: &Context) -> Result<()> {
    let work = async {
        loop {
            let pause = context.health.retry("raising", async || Ok(round(context).await?)).await?;
            tokio::time::sleep(pause).await;
        }
    };
    context.until_stopped(work).await
}

/// Returns how long to rest: the more letters are open, the longer a look at them takes.
async fn round(context: &Context) -> Result<Duration, StoreError> {
    let started = Instant::now();
    let mut tx = context.db.begin_read().await?;
    let overdue = overdue(context, tx.now().await?);
    let mut more = !alerts::to_raise(&mut tx, overdue, 1).await?.is_empty();
    drop(tx);
    let pause = PERIOD.max(started.elapsed() * 10).min(PERIOD * 10);
    while more {
        let mut tx = context.db.lock().await?;
        let letters = alerts::raise(&mut tx, overdue, STEP_LETTERS).await?;
        tx.commit().await?;
        for Letter { id, source_id, status, origin, .. } in &letters {
            let (source_id, Refusal { code, reason, .. }) = (source_id.map(display), status.refusal());
            tracing::error!(letter = id, %code, %reason, source_id, %origin, "dead-letter");
            metrics::raised(*code);
        }
        more = letters.len() == STEP_LETTERS;
    }
    metrics::status(&Status::read(&mut context.db.begin_read().await?).await?, context.progress.behind());
    Ok(pause)
}

/// A waiting letter is overdue once its grace has passed, and all that was in the topics when it was made is read.
fn overdue(context: &Context, now: Timestamp) -> Overdue {
    let grace = i64::try_from(context.worker.grace.as_micros()).unwrap_or(i64::MAX);
    match context.progress.reached() {
        _ if grace == 0 => Overdue::ALL,
        Some(read) => Overdue { made_by_micros: read.made_by_micros.min(now.micros() - grace), ..read },
        None => Overdue::NONE,
    }
}
