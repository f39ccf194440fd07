//! One copy of each refused message on `<topic>.dlq`, once its letters have been raised.

use std::{collections::BTreeSet, time::Duration};

use foldhash::HashSet;
use kernel_kafka::{Outgoing, Producer, Publisher, Result, Sent, health::Check};
use kernel_store::StoreError;
use wallet_events::{Message, Topic};
use wallet_posting::letters::{self, Letter, alerts};
use wallet_projections::WalletDb;

use super::Context;

pub(super) const CHECK: Check = "dead-letter-copies";

const IDLE_PAUSE: Duration = Duration::from_millis(500);
/// Copied before they are marked so, and so the most that a crash repeats.
const STEP_MESSAGES: usize = 500;
/// A step ends sooner once it holds this much.
const STEP_BYTES: usize = 16 << 20;
/// An order of 50,000 refused items would otherwise not fit in its own headers.
const LISTED_LETTERS_MAX: usize = 1_000;

struct Copy {
    topic: String,
    message: Message,
    /// Oldest first, and never empty.
    letters: Vec<Letter>,
}

pub(super) async fn publish(context: &Context, publisher: &Publisher<'_, WalletDb>) -> Result<()> {
    let producer = Producer::new(&context.worker.kafka.connection, false)?;
    // One topic that is missing must not hold back the copies for the others.
    let mut failure = None;
    for topic in Topic::ALL {
        failure = failure.or(producer.find(&dlq_topic(context, topic)).await.err());
    }
    loop {
        let ready = alerts::to_copy(&mut context.db.begin_read().await?).await?;
        let mut ready = ready.into_iter().peekable();
        let mut refusing_topics = HashSet::default();
        while ready.peek().is_some() {
            let copies = read_step(context, &mut ready).await?;
            let copies = copies.iter().filter(|copy| !refusing_topics.contains(&copy.topic));
            let sent: Vec<_> = copies.map(|copy| (copy, copy.send(&producer, true))).collect();
            let mut copied = Vec::new();
            for (copy, sent) in sent {
                match copy.confirm(publisher, &producer, sent).await {
                    Ok(()) => copied.extend(copy.letters.iter().map(|letter| letter.id)),
                    Err(error) => {
                        refusing_topics.insert(copy.topic.clone());
                        failure = failure.or(Some(error));
                    }
                }
            }
            let mut tx = context.db.lock().await?;
            alerts::mark_copied(&mut tx, &copied).await?;
            tx.commit().await?;
        }
        failure.take().map_or(Ok(()), Err)?;
        context.health.pass(CHECK);
        tokio::time::sleep(IDLE_PAUSE).await;
    }
}

fn dlq_topic(context: &Context, topic: Topic) -> String {
    format!("{}.dlq", context.worker.kafka.topics.of(topic))
}

async fn read_step(context: &Context, ready: &mut impl Iterator<Item = Vec<i64>>) -> Result<Vec<Copy>, StoreError> {
    let mut tx = context.db.begin_read().await?;
    let (mut copies, mut bytes) = (Vec::new(), 0);
    while copies.len() < STEP_MESSAGES
        && bytes < STEP_BYTES
        && let Some(ids) = ready.next()
    {
        let letters = letters::by_ids(&mut tx, &ids).await?;
        let Some(first) = letters.first() else { continue };
        let message = letters::message_of(&mut tx, first).await?;
        bytes += message.size();
        copies.push(Copy { topic: dlq_topic(context, message.topic), message, letters });
    }
    Ok(copies)
}

impl Copy {
    /// The message itself, or else a reference to its letter.
    fn send(&self, producer: &Producer, whole: bool) -> Sent {
        let Self { topic, message, letters } = self;
        let codes: BTreeSet<_> = letters.iter().map(|letter| letter.refusal().code.name()).collect();
        let ids: Vec<_> = letters.iter().take(LISTED_LETTERS_MAX).map(|letter| letter.id.to_string()).collect();
        let ours = [
            ("WalletCodes", Vec::from_iter(codes).join(",")),
            ("WalletLetterIds", ids.join(",")),
            ("WalletOrigin", message.origin.to_string()),
            ("WalletCopy", if whole { "whole" } else { "reference" }.into()),
        ];
        let theirs = message.headers.iter().filter(|_| whole);
        let theirs = theirs.filter_map(|(name, value)| Some((str::from_utf8(name).ok()?, value.as_deref())));
        let headers: Vec<_> = theirs.chain(ours.iter().map(|(name, value)| (*name, Some(value.as_bytes())))).collect();
        let reference = format!(r#"{{"LetterId":{}}}"#, letters[0].id);
        let (key, value) =
            if whole { (message.key.as_deref(), message.value.as_deref()) } else { (None, Some(reference.as_bytes())) };
        producer.send(Outgoing { topic, key, value, headers: &headers })
    }

    async fn confirm(&self, publisher: &Publisher<'_, WalletDb>, producer: &Producer, sent: Sent) -> Result<()> {
        let keep_waiting = publisher.keep_waiting(CHECK);
        // A broker refuses a whole batch for its size, so the message is tried once more by itself.
        if producer.fits(&self.topic, sent, &keep_waiting).await?
            || producer.fits(&self.topic, self.send(producer, true), &keep_waiting).await?
        {
            return Ok(());
        }
        producer.confirm(&self.topic, vec![self.send(producer, false)], &keep_waiting).await
    }
}
