//! The one worker that has the lease publishes the outbox.

use std::{sync::Arc, time::Duration};

use kernel_kafka::{Outbox, Outgoing, Publisher, Result, health::Check};
use kernel_store::ReadTx;
use rewards_messages::OutTopic;
use rewards_storage::outbox::{self, Published};
use tokio::time::sleep;

use super::{Context, metrics};

const CHECK: Check = "outbox";
const NUMBERING: Check = "numbering";
const IDLE_PAUSE: Duration = Duration::from_millis(100);
/// Events published before the cursor moves, and so the most that a crash repeats.
const STEP_EVENTS: i64 = 5_000;

pub(super) async fn run(Context { worker, service, health, stop, .. }: &Context) -> Result<()> {
    let connection = worker.kafka.connection.clone().with_large_messages();
    let publisher = Publisher::new(&service.db, &connection, health, metrics::outbox_error);
    let events = Events(OutTopic::ALL.map(|topic| worker.kafka.topic(topic.name())));
    let topics = events.0.each_ref().map(|name| &**name);
    let number = async || loop {
        let has_more = outbox::number(&service.db).await?;
        health.pass(NUMBERING);
        if !has_more {
            sleep(IDLE_PAUSE).await;
        }
    };
    let work = async || {
        tokio::select! {
            error = publisher.restarting(NUMBERING, &number) => error,
            error = publisher.restarting(CHECK, async || publisher.publish(CHECK, &topics, &events).await) => error,
        }
    };
    publisher.lead(&[CHECK, NUMBERING], work, stop).await
}

/// The topics' names, in the order of [`OutTopic::ALL`].
struct Events([Arc<str>; OutTopic::ALL.len()]);

impl Outbox for Events {
    type Page = Vec<Published>;

    async fn read(&self, tx: &mut ReadTx, after: i64) -> Result<Option<(Self::Page, i64)>> {
        let page = outbox::read(tx, after, STEP_EVENTS).await?;
        Ok(page.last().map(|last| last.position).map(|last| (page, last)))
    }

    fn messages(&self, page: &Self::Page, each: &mut dyn FnMut(Outgoing<'_>)) {
        for event in page {
            let (key, headers) = (event.key.to_string(), event.headers());
            each(Outgoing {
                topic: &self.0[event.topic as usize],
                key: Some(key.as_bytes()),
                value: Some(event.payload.as_bytes()),
                headers: &headers.each_ref().map(|(name, value)| (*name, Some(value.as_bytes()))),
            });
        }
    }

    fn confirmed(&self, messages: usize) {
        metrics::published(messages);
    }

    async fn wait(&self) {
        sleep(IDLE_PAUSE).await;
    }
}
