//! Notifications are a cursor over the journal, so they are atomic with their facts and cost no row.

use std::time::Duration;

use kernel_kafka::{Outbox, Outgoing, Result, health::Check};
use kernel_store::{ReadTx, StoreError, Tx, values};
use tokio::{sync::Notify, time::timeout};
use wallet_domain::{Booked, Fact};
use wallet_events::Notification;
use wallet_journal as journal;
use wallet_projections::{Listed, with_balances};

use super::{Publishing, metrics};

/// How soon the facts of other processes are noticed.
const IDLE_PAUSE: Duration = Duration::from_millis(250);
/// Facts published before the cursor moves, and so the most that a crash repeats.
const STEP_FACTS: i64 = 5_000;

pub(super) const CHECK: Check = "notifications";

pub(super) struct Notifications<'a> {
    pub publishing: &'a Publishing,
    pub posted: &'a Notify,
}

pub(super) struct Page {
    facts: Vec<Listed>,
    /// With those of the facts that are passed over.
    holder_entries: i64,
}

impl Outbox for Notifications<'_> {
    type Page = Page;

    async fn read(&self, tx: &mut ReadTx, after: i64) -> Result<Option<(Page, i64)>> {
        let records = journal::read(tx, after, STEP_FACTS).await?;
        let mut records = records.into_iter().collect::<Result<Vec<_>, _>>().map_err(StoreError::from)?;
        let Some(last) = records.last().map(|record| record.fact.position) else { return Ok(None) };
        let holder_entries = records.iter().map(|record| record.fact.holder_entries()).sum();
        records.retain(|record| Some(record.fact.occurred_at) >= self.publishing.notify_from);
        let facts = with_balances(tx, records, |account| account.holder().is_some()).await?;
        Ok(Some((Page { facts, holder_entries }, last)))
    }

    fn messages(&self, page: &Page, each: &mut dyn FnMut(Outgoing<'_>)) {
        page.facts.iter().for_each(|listed| notify(&self.publishing.topic, &listed.booked, each));
    }

    fn confirmed(&self, messages: usize) {
        metrics::published(messages);
    }

    async fn passed(&self, tx: &mut Tx, page: &Page) -> Result<()> {
        tx.execute("UPDATE publisher SET holder_entries = holder_entries + $1", &values![page.holder_entries]).await?;
        Ok(())
    }

    async fn wait(&self) {
        timeout(IDLE_PAUSE, self.posted.notified()).await.ok();
    }
}

fn notify(topic: &str, booked: &Booked, send: &mut dyn FnMut(Outgoing<'_>)) {
    let Fact { origin, .. } = &*booked.fact;
    let traceparent = origin.envelope().and_then(|envelope| envelope.traceparent.as_deref());
    for (_, notification) in Notification::all_of(booked) {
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
        send(Outgoing { topic, key: Some(account.as_bytes()), value: Some(&value), headers });
    }
}
