//! Handing pages of messages to Kafka, over any number of attempts. What it has confirmed is never sent again.

use std::{collections::HashSet, ops::Range, sync::Arc, time::Duration};

use rdkafka::error::{KafkaError, RDKafkaErrorCode};
use tokio::time::{Instant, timeout_at};
use uuid::Uuid;

use crate::{
    Connection, Error, Outgoing, Producer, Result, Sent,
    producer::is_too_large,
    topics::{Topics, USUAL_BYTES_MAX},
};

/// For the answers that were on their way when a message was refused.
const LAST_ANSWERS_PATIENCE: Duration = Duration::from_secs(5);

/// Gives each of a page's messages, always in the same order.
pub(crate) trait Messages: Fn(&mut dyn FnMut(Outgoing<'_>)) {}
impl<T: Fn(&mut dyn FnMut(Outgoing<'_>))> Messages for T {}

pub(crate) struct Delivery {
    /// Lowered whenever a topic refuses a batch: its `max.message.bytes` limits a whole one.
    pub batch_bytes: usize,
    /// The last position that any attempt has sent.
    furthest: i64,
    /// The ids of the messages past the stored cursor that Kafka has.
    confirmed: HashSet<Uuid>,
    /// How many of them `deliver` has yet to count.
    uncounted: usize,
    /// The place of the message that failed last.
    refused: Option<usize>,
}

impl Outgoing<'_> {
    fn id(&self) -> Uuid {
        let text = self.headers.iter().find(|(name, _)| *name == "MessageId").and_then(|(_, id)| *id);
        Uuid::try_parse_ascii(text.unwrap_or_default()).expect("an outbox gives each message a Guid")
    }
}

/// It failed only because another message had.
fn is_purged(error: &KafkaError) -> bool {
    use RDKafkaErrorCode::{Fatal, PurgeInflight, PurgeQueue};
    matches!(error.rdkafka_error_code(), None | Some(Fatal | PurgeInflight | PurgeQueue))
}

impl Delivery {
    pub fn new() -> Self {
        Self { batch_bytes: USUAL_BYTES_MAX, furthest: 0, confirmed: HashSet::new(), uncounted: 0, refused: None }
    }

    /// A page that ends at this position is about to be sent.
    pub fn reaches(&mut self, position: i64) {
        self.furthest = self.furthest.max(position);
    }

    /// Forgets what Kafka has, if the stored cursor is past all that has been sent.
    pub fn cursor_is_at(&mut self, position: i64, is_at_the_end: bool) {
        if is_at_the_end || position >= self.furthest {
            self.confirmed.clear();
            self.furthest = 0;
        }
    }

    /// Returns once Kafka has all of the page's messages, with how many it has taken since the last return.
    pub async fn deliver(
        &mut self,
        (producer, connection): (&Producer, &Connection),
        messages: &impl Messages,
        on_delay: &impl Fn(Error) -> Result<()>,
    ) -> Result<usize> {
        // The one that failed goes by itself, so that nothing else is on its way if it fails again.
        let steps = self.refused.into_iter().flat_map(|at| [0..at, at..at + 1]);
        for places in steps.chain(std::iter::once(0..usize::MAX)) {
            let is_alone = places.len() == 1;
            let Some((at, error)) = self.send(producer, messages, places, on_delay).await? else { continue };
            self.refused = Some(at);
            if is_too_large(&error) && !is_alone {
                self.batch_bytes = (self.batch_bytes / 8).max(1);
                return Err(Error::BatchTooLarge);
            }
            return Err(explain(connection, messages, at, &error).await);
        }
        self.refused = None;
        Ok(std::mem::take(&mut self.uncounted))
    }

    /// Sends those of the places that are not confirmed. Gives the first that failed.
    async fn send(
        &mut self,
        producer: &Producer,
        messages: &impl Messages,
        places: Range<usize>,
        on_delay: &impl Fn(Error) -> Result<()>,
    ) -> Result<Option<(usize, KafkaError)>> {
        let mut all: Vec<(usize, String, Uuid, Sent)> = Vec::new();
        let mut count = 0;
        messages(&mut |message| {
            let id = message.id();
            let is_due = places.contains(&count) && !self.confirmed.contains(&id);
            // Nothing may overtake one that the client itself has refused.
            if is_due && all.last().is_none_or(|(.., sent)| sent.has_left()) {
                all.push((count, message.topic.into(), id, producer.send(message)));
            }
            count += 1;
        });

        let mut failures = Vec::new();
        let mut deadline = None;
        for (at, topic, id, sent) in all {
            let answer = match deadline {
                None => producer.answer(&topic, sent, on_delay).await?,
                Some(deadline) => timeout_at(deadline, sent.answer()).await.unwrap_or(Err(KafkaError::Canceled)),
            };
            if let Err(error) = answer {
                deadline.get_or_insert_with(|| Instant::now() + LAST_ANSWERS_PATIENCE);
                failures.push((at, error));
            } else {
                self.confirmed.insert(id);
                self.uncounted += 1;
            }
        }
        Ok(failures.into_iter().min_by_key(|(_, error)| is_purged(error)))
    }
}

async fn explain(connection: &Connection, messages: &impl Messages, at: usize, error: &KafkaError) -> Error {
    let mut found = (Arc::from(""), String::new(), 0);
    let mut count = 0;
    messages(&mut |message| {
        if count == at {
            let (id, key) = (message.id(), String::from_utf8_lossy(message.key.unwrap_or_default()));
            found =
                (message.topic.into(), format!("the event {id} about {key}"), message.value.unwrap_or_default().len());
        }
        count += 1;
    });
    let (topic, event, bytes) = found;
    if !is_too_large(error) {
        return Error::Kafka(format!("cannot publish {event} to {topic}: {error}"));
    }
    let settings = async { Topics::new(connection).ok()?.settings(&[Arc::clone(&topic)]).await.ok()?.pop()? };
    let limit = settings.await.map(|found| format!(" of {}", found.bytes_max)).unwrap_or_default();
    Error::Kafka(format!(
        "cannot publish {event} to {topic}: it has {bytes} bytes, and it or its batch is too large for the topic's max.message.bytes{limit}"
    ))
}
