//! Posts what the readers have queued, and moves the bookmarks in the same transaction.

use std::{sync::atomic::Ordering, time::Duration};

use tokio::time::{interval, timeout};
use wallet_journal::StoreError;

use super::{Check, Shift, metrics, persist, spans};
use crate::{
    Posted, Writer,
    kafka::{Consumed, Result, mark_of},
    offsets::{self, Bookmarks},
    writer::report,
};

/// A connection that has gone silent is given up after this long. Posting again is always safe.
const ATTEMPT_TIME_MAX: Duration = Duration::from_secs(120);
const OVERLOOKED_LETTERS_PERIOD: Duration = Duration::from_secs(60);

pub(super) async fn run(shift: &Shift) -> Result<()> {
    let mut writer = Writer::new(shift.books.clone());
    let mut overlooked = interval(OVERLOOKED_LETTERS_PERIOD);
    loop {
        let batch = tokio::select! {
            biased;
            () = shift.stop.cancelled() => return Ok(()),
            _ = overlooked.tick() => Vec::new(),
            Some(batch) = shift.intake.take() => batch,
        };
        let attempt = async || {
            let silent = |_| StoreError::Failed("it has not answered for two minutes".into());
            Ok(timeout(ATTEMPT_TIME_MAX, post(&mut writer, &batch)).await.map_err(silent)??)
        };
        let (posted, accepted) = persist(&shift.health, Check::Posting, attempt).await?;
        for step in &batch {
            step.grant.settled.store(step.next, Ordering::Release);
        }
        shift.posted.notify_one();

        let deliveries = || accepted.iter().filter_map(|step| step.delivery.as_ref());
        metrics::posted(deliveries(), &posted);
        if shift.worker.exports_spans {
            spans::export(
                accepted.iter().filter_map(|step| Some((step.delivery.as_ref()?, step.received_at))),
                &posted,
            );
        }
    }
}

/// Returns the steps that were taken. The others are another worker's by now, or come from before a rewind.
async fn post<'a>(writer: &mut Writer, batch: &'a [Consumed]) -> Result<(Posted, Vec<&'a Consumed>), StoreError> {
    if batch.is_empty() {
        return Ok((writer.wake_overlooked().await?, Vec::new()));
    }
    let mut desk = writer.open_desk().await?;
    let mut bookmarks = offsets::load(&mut desk.tx).await?;
    let mut accepted = Vec::with_capacity(batch.len());
    for step in batch {
        if let Some(bookmark) = bookmarks.get_mut(&step.grant.partition)
            && (bookmark.epoch, &bookmark.fault) == (step.grant.epoch, &None)
            && (step.from..step.next).contains(&bookmark.next)
        {
            bookmark.next = step.next;
            accepted.push(step);
        }
    }
    offsets::save(&mut desk.tx, &moved(bookmarks, &accepted)).await?;

    let deliveries = || accepted.iter().filter_map(|step| step.delivery.as_ref());
    let outcomes = desk.deliver(deliveries()).await?;
    for delivery in deliveries() {
        tracing::info!(source_id = delivery.id.map(display), origin = %delivery.message.origin, "consumed");
    }
    let posted = Posted { outcomes, ..writer.commit(desk).await? };
    report::outcomes(deliveries(), &posted.outcomes);
    Ok((posted, accepted))
}

/// The bookmarks that these steps moved, each with a mark of its last record.
fn moved(mut bookmarks: Bookmarks, steps: &[&Consumed]) -> Bookmarks {
    let mut moved = Bookmarks::new();
    let records = steps.iter().rev().filter(|step| step.delivery.is_some());
    for step in records.chain(steps) {
        let Some((partition, mut bookmark)) = bookmarks.remove_entry(&step.grant.partition) else { continue };
        if let Some(message) = step.delivery.as_ref().map(|delivery| &delivery.message) {
            bookmark.last =
                Some(mark_of(step.next - 1, step.produced_millis, message.key.as_deref(), message.value.as_deref()));
        }
        moved.insert(partition, bookmark);
    }
    moved
}
