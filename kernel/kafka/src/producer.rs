use std::{pin::pin, sync::Arc, time::Duration};

use rdkafka::{
    error::{KafkaError, KafkaResult, RDKafkaErrorCode},
    message::{Header, OwnedHeaders},
    producer::{DeliveryFuture, FutureProducer, FutureRecord, Producer as _},
};

use crate::{
    Connection, Error, Result,
    client::{Properties, Trouble},
    probe::partitions_in,
};

/// A broker that has acknowledged nothing for this long is reported, though the wait goes on.
const PATIENCE: Duration = Duration::from_secs(10);

/// A topic's `max.message.bytes` limits a whole batch.
const BATCH_BYTES: &str = "131072";
/// Once a message has waited this long behind an unanswered batch, librdkafka's thread spins until the answer comes.
const PAGE_LINGER_MS: &str = "30";

/// An idempotent producer that never gives up on a broker that is down. Dropping it discards what is not yet sent.
pub struct Producer {
    client: FutureProducer<Trouble>,
    trouble: Trouble,
}

pub struct Outgoing<'a> {
    pub topic: &'a str,
    pub key: Option<&'a [u8]>,
    pub value: Option<&'a [u8]>,
    pub headers: &'a [(&'a str, Option<&'a [u8]>)],
}

/// A message on its way.
pub struct Sent(Result<DeliveryFuture, KafkaError>);

impl Producer {
    /// With `in_order`, nothing is delivered after a message that failed.
    pub fn new(connection: &Connection, in_order: bool) -> Result<Self> {
        Self::with(connection, in_order, &[("batch.size", BATCH_BYTES)])
    }

    /// For pages of many messages, in order.
    pub(crate) fn in_batches_of(bytes: usize, connection: &Connection) -> Result<Self> {
        Self::with(connection, true, &[("batch.size", &bytes.to_string()), ("linger.ms", PAGE_LINGER_MS)])
    }

    fn with(connection: &Connection, in_order: bool, batching: Properties<'_>) -> Result<Self> {
        let properties = [
            ("enable.idempotence", "true"),
            ("enable.gapless.guarantee", if in_order { "true" } else { "false" }),
            ("message.timeout.ms", "0"),
            ("topic.metadata.propagation.max.ms", "3000"),
        ];
        let trouble = Trouble::default();
        Ok(Self { client: connection.client(&[&properties, batching].concat(), trouble.clone())?, trouble })
    }

    /// A broker that makes topics on first use makes this one now.
    pub async fn find(&self, topic: &str) -> Result<()> {
        let (client, trouble, topic) = (self.client.clone(), self.trouble.clone(), Arc::<str>::from(topic));
        let look = move || {
            let metadata = client.client().fetch_metadata(Some(&topic), PATIENCE);
            partitions_in(&metadata.map_err(|error| trouble.explain(error))?, &topic).map(drop)
        };
        tokio::task::spawn_blocking(look).await.map_err(|error| Error::Kafka(error.to_string()))?
    }

    pub fn send(&self, Outgoing { topic, key, value, headers }: Outgoing<'_>) -> Sent {
        let add = |all: OwnedHeaders, &(key, value): &(&str, Option<&[u8]>)| all.insert(Header { key, value });
        let headers = Some(headers.iter().fold(OwnedHeaders::new_with_capacity(headers.len()), add));
        let record = FutureRecord { topic, partition: None, key, payload: value, timestamp: None, headers };
        Sent(self.client.send_result(record).map_err(|(error, _)| error))
    }

    /// Waits for the broker's answer, for as long as `on_delay` lets it.
    pub(crate) async fn answer(
        &self,
        topic: &str,
        sent: Sent,
        on_delay: &impl Fn(Error) -> Result<()>,
    ) -> Result<KafkaResult<()>> {
        let mut answer = pin!(sent.answer());
        loop {
            match tokio::time::timeout(PATIENCE, &mut answer).await {
                Ok(answer) => return Ok(answer.inspect(|()| self.trouble.clear())),
                Err(_) => on_delay(self.trouble.explain(format_args!("no answer to a message on {topic}")))?,
            }
        }
    }

    /// The same. `false` if the message is too large.
    pub async fn fits(&self, topic: &str, sent: Sent, on_delay: &impl Fn(Error) -> Result<()>) -> Result<bool> {
        match self.answer(topic, sent, on_delay).await? {
            Ok(()) => Ok(true),
            Err(error) if is_too_large(&error) => Ok(false),
            Err(error) => Err(Error::Kafka(format!("cannot publish to {topic}: {error}"))),
        }
    }

    /// Waits until the broker has all of them.
    pub async fn confirm(&self, topic: &str, sent: Vec<Sent>, on_delay: &impl Fn(Error) -> Result<()>) -> Result<()> {
        for sent in sent {
            if !self.fits(topic, sent, on_delay).await? {
                return Err(Error::Kafka(format!("cannot publish to {topic}: the message is too large")));
            }
        }
        Ok(())
    }
}

impl Sent {
    pub(crate) fn has_left(&self) -> bool {
        self.0.is_ok()
    }

    pub(crate) async fn answer(self) -> KafkaResult<()> {
        let delivered = self.0?.await.map_err(|_| KafkaError::Canceled)?;
        delivered.map(drop).map_err(|(error, _)| error)
    }
}

pub(crate) fn is_too_large(error: &KafkaError) -> bool {
    error.rdkafka_error_code() == Some(RDKafkaErrorCode::MessageSizeTooLarge)
}
