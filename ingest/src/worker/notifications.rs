//! Notifications are a cursor over the journal, so they are atomic with their facts and cost no row.

use std::{cell::Cell, time::Duration};

use kernel_kafka::{Outbox, Outgoing, Result, health::Check};
use kernel_store::{ReadTx, StoreError, Tx, values};
use tokio::{sync::Notify, time::timeout};
use wallet_domain::{Balances, Booked, Fact};
use wallet_events::Notification;
use wallet_journal as journal;
use wallet_projections::book_next;

use super::{Publishing, metrics};

/// How soon the facts of other processes are noticed.
const IDLE_PAUSE: Duration = Duration::from_millis(250);
const PAGE_FACTS: i64 = 5_000;
const KEPT_BALANCES_MAX: usize = 100_000;

pub(super) const CHECK: Check = "notifications";

pub(super) struct Notifications<'a> {
    pub publishing: &'a Publishing,
    pub posted: &'a Notify,
    /// While there is a backlog: the last page's end, and balances as they were there.
    pub kept: Cell<Option<(i64, Balances)>>,
}

pub(super) struct Page {
    facts: Vec<Booked>,
    /// With those of the facts that are passed over.
    holder_entries: i64,
}

impl Outbox for Notifications<'_> {
    type Page = Page;

    async fn read(&self, tx: &mut ReadTx, after: i64) -> Result<Option<(Page, i64)>> {
        let kept = self.kept.take().filter(|(end, balances)| *end == after && balances.count() <= KEPT_BALANCES_MAX);
        let mut balances = kept.map(|(_, balances)| balances).unwrap_or_default();
        let records = journal::read(tx, after, PAGE_FACTS).await?;
        let facts = records.into_iter().map(|record| Ok(record?.fact)).collect::<Result<Vec<_>, StoreError>>()?;
        let Some(last) = facts.last().map(|fact| fact.position) else { return Ok(None) };
        let holder_entries = facts.iter().map(Fact::holder_entries).sum();
        let mut facts = book_next(tx, &mut balances, facts).await?;
        self.kept.set(Some((last, balances)));
        facts.retain(|booked| Some(booked.fact.occurred_at) >= self.publishing.notify_from);
        Ok(Some((Page { facts, holder_entries }, last)))
    }

    fn messages(&self, page: &Page, each: &mut dyn FnMut(Outgoing<'_>)) {
        let mut buffer = Vec::new();
        page.facts.iter().for_each(|booked| notify(&self.publishing.topic, booked, &mut buffer, each));
    }

    fn confirmed(&self, messages: usize) {
        metrics::published(messages);
    }

    fn count(&self, page: &Page) -> i64 {
        page.holder_entries
    }

    async fn passed(&self, tx: &mut Tx, holder_entries: i64) -> Result<()> {
        tx.execute("UPDATE publisher SET holder_entries = holder_entries + $1", &values![holder_entries]).await?;
        Ok(())
    }

    async fn wait(&self) {
        timeout(IDLE_PAUSE, self.posted.notified()).await.ok();
    }
}

fn notify(topic: &str, booked: &Booked, value: &mut Vec<u8>, send: &mut dyn FnMut(Outgoing<'_>)) {
    let Fact { origin, .. } = &*booked.fact;
    let traceparent = origin.envelope().and_then(|envelope| envelope.traceparent.as_deref());
    for (_, notification) in Notification::all_of(booked) {
        value.clear();
        serde_json::to_writer(&mut *value, &notification).expect("a notification is plain data");
        let (entry, account) = (notification.entry_id.to_string(), notification.account_id.to_string());
        let headers = [
            ("MessageId", Some(&*entry)),
            ("ContractVersion", Some("1")),
            ("AggregateId", Some(&*account)),
            ("traceparent", traceparent),
        ];
        let headers = headers.map(|(name, value)| (name, value.map(str::as_bytes)));
        let headers = &headers[..3 + usize::from(traceparent.is_some())];
        send(Outgoing { topic, key: Some(account.as_bytes()), value: Some(value), headers });
    }
}
