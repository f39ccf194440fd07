//! Notifications are a cursor over the journal, so they are atomic with their facts and cost no row.

use std::time::Duration;

use tokio::time::timeout;
use uuid::Uuid;
use wallet_domain::{Booked, Fact};
use wallet_journal::{self as journal, StoreError, values};
use wallet_projections::{Listed, Notification, with_balances};

use super::{Check, Publishing, Shift, lease, metrics};
use crate::kafka::{Outgoing, Producer, Result, Sent};

/// How soon the facts of other processes are noticed.
const IDLE_PAUSE: Duration = Duration::from_millis(250);
/// Facts published before the cursor moves, and so the most that a crash repeats.
const STEP_FACTS: i64 = 5_000;

pub(super) async fn publish(shift: &Shift, publishing: &Publishing, lease_holder: Uuid) -> Result<()> {
    let producer = Producer::new(&shift.worker.kafka.connection, true)?;
    producer.find(&publishing.topic).await?;
    let keep_waiting = |delay| {
        lease::report(shift, Check::Notifications, delay);
        Ok(())
    };
    loop {
        let mut tx = shift.books.snapshot().await?;
        let cursor: i64 = tx.fetch_one("SELECT position FROM publisher", &[]).await?.get(0)?;
        let records = journal::read(&mut tx, cursor, STEP_FACTS).await?;
        let mut records = records.into_iter().collect::<Result<Vec<_>, _>>().map_err(StoreError::from)?;
        let Some(last) = records.last().map(|record| record.fact.position) else {
            drop(tx);
            shift.health.pass(Check::Notifications);
            timeout(IDLE_PAUSE, shift.posted.notified()).await.ok();
            continue;
        };
        let holder_entries: i64 = records.iter().map(|record| record.fact.holder_entries()).sum();
        records.retain(|record| Some(record.fact.occurred_at) >= publishing.notify_from);
        let facts = with_balances(&mut tx, records, |account| account.holder().is_some()).await?;
        drop(tx);

        let sent = facts.iter().flat_map(|Listed { booked, .. }| send(&producer, &publishing.topic, booked));
        let sent: Vec<_> = sent.collect();
        let count = sent.len();
        producer.confirm(&publishing.topic, sent, &keep_waiting).await?;
        metrics::published(count);

        let mut tx = shift.books.store.begin().await?;
        let advance = "UPDATE publisher SET position = $1, holder_entries = holder_entries + $2
                       WHERE position = $3 AND lease_holder = $4";
        let moved = tx.execute(advance, &values![last, holder_entries, cursor, lease_holder]).await?;
        tx.commit().await?;
        shift.health.pass(Check::Notifications);
        if moved == 0 {
            return Ok(());
        }
    }
}

fn send<'a>(producer: &'a Producer, topic: &'a str, booked: &'a Booked) -> impl Iterator<Item = Sent> + 'a {
    let Fact { origin, .. } = &*booked.fact;
    let traceparent = origin.envelope().and_then(|envelope| envelope.traceparent.as_deref());
    Notification::all_of(booked).map(move |(_, notification)| {
        let value = serde_json::to_vec(&notification).expect("a notification is plain data");
        let (entry, account) = (notification.entry_id.to_string(), notification.account_id.to_string());
        let headers = [
            ("MessageId", Some(&*entry)),
            ("ContractVersion", Some("1")),
            ("AggregateId", Some(&*account)),
            ("traceparent", traceparent),
        ];
        let headers = headers.map(|(name, value)| (name, value.map(str::as_bytes)));
        let headers = &headers[..3 + usize::from(traceparent.is_some())];
        producer.send(Outgoing { topic, key: Some(account.as_bytes()), value: Some(&value), headers })
    })
}
