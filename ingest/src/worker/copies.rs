//! One copy of each refused message on `<topic>.dlq`, once its letters have been raised.

use std::{
    collections::{BTreeMap, BTreeSet},
    time::Duration,
};

use foldhash::{HashMap, HashSet};
use wallet_journal::{
    self as journal, StoreError,
    store::{Rows, Tx},
    values,
};

use super::{Check, Shift, lease};
use crate::{
    Message, Topic,
    kafka::{Error, Outgoing, Producer, Result, Sent},
    letters::{self, Letter},
};

const IDLE_PAUSE: Duration = Duration::from_millis(500);
const STEP_MESSAGES: usize = 500;
const STEP_BYTES: usize = 16 << 20;
/// An order of 50,000 refused items would otherwise not fit in its own headers.
const LISTED_LETTERS_MAX: usize = 1_000;

struct Copy {
    topic: String,
    message: Message,
    /// Oldest first, and never empty.
    letters: Vec<Letter>,
}

pub(super) async fn publish(shift: &Shift) -> Result<()> {
    let producer = Producer::new(&shift.worker.kafka.connection, false)?;
    // One topic that is missing must not hold back the copies for the other three.
    let mut failure = None;
    for topic in Topic::ALL {
        failure = failure.or(producer.find(&dlq_topic(shift, topic)).await.err());
    }
    loop {
        let ready = ready(&mut shift.books.snapshot().await?).await?;
        let mut ready = ready.into_iter().peekable();
        let mut refusing_topics = HashSet::default();
        while ready.peek().is_some() {
            let copies = read_step(shift, &mut ready).await?;
            let copies = copies.iter().filter(|copy| !refusing_topics.contains(&copy.topic));
            let sent: Vec<_> = copies.map(|copy| (copy, copy.send(&producer, true))).collect();
            let mut copied = Vec::new();
            for (copy, sent) in sent {
                match copy.confirm(shift, &producer, sent).await {
                    Ok(()) => copied.extend(copy.letters.iter().map(|letter| letter.id)),
                    Err(error) => {
                        refusing_topics.insert(copy.topic.clone());
                        failure = failure.or(Some(error));
                    }
                }
            }
            mark_copied(shift, &copied).await?;
        }
        failure.take().map_or(Ok(()), Err)?;
        shift.health.pass(Check::Copies);
        tokio::time::sleep(IDLE_PAUSE).await;
    }
}

fn dlq_topic(shift: &Shift, topic: Topic) -> String {
    format!("{}.dlq", shift.worker.kafka.topics.of(topic))
}

/// The raised letters of each message that has no other letter still to be raised.
async fn ready(tx: &mut Tx) -> Result<Vec<Vec<i64>>, StoreError> {
    let raised =
        "SELECT message_hash, id FROM dead_letters WHERE raised_at IS NOT NULL AND copied_at IS NULL ORDER BY id";
    let mut by_message: HashMap<Vec<u8>, Vec<i64>> = HashMap::default();
    for (hash, id) in tx.fetch(raised, &[], |row| Ok((row.get(0)?, row.get(1)?))).await? {
        by_message.entry(hash).or_default().push(id);
    }
    if !by_message.is_empty() {
        let unraised = "SELECT message_hash FROM dead_letters WHERE state = 'open' AND raised_at IS NULL";
        tx.for_each(unraised, &[], |row| row.get::<&[u8]>(0).map(|hash| _ = by_message.remove(hash))).await?;
    }
    Ok(by_message.into_values().map(|ids| (ids[0], ids)).collect::<BTreeMap<_, _>>().into_values().collect())
}

async fn read_step(shift: &Shift, ready: &mut impl Iterator<Item = Vec<i64>>) -> Result<Vec<Copy>, StoreError> {
    let mut tx = shift.books.snapshot().await?;
    let (mut copies, mut bytes) = (Vec::new(), 0);
    while copies.len() < STEP_MESSAGES
        && bytes < STEP_BYTES
        && let Some(ids) = ready.next()
    {
        let letters = letters::by_ids(&mut tx, &ids).await?;
        let Some(first) = letters.first() else { continue };
        let message = letters::message_of(&mut tx, first).await?;
        bytes += message.size();
        copies.push(Copy { topic: dlq_topic(shift, message.topic), message, letters });
    }
    Ok(copies)
}

async fn mark_copied(shift: &Shift, ids: &[i64]) -> Result<(), StoreError> {
    // Under the lock, or a writer that has read these letters would write them back as they were.
    let (mut tx, now) = (shift.books.lock().await?, journal::now());
    let given = Rows::of("id, at", ids.iter().map(|id| values![*id, now]));
    let sql = "UPDATE dead_letters SET copied_at = given.at FROM given WHERE dead_letters.id = given.id AND raised_at IS NOT NULL";
    tx.execute_given(&given, sql).await?;
    tx.commit().await
}

impl Copy {
    /// The message itself, or else a reference to its letter.
    fn send(&self, producer: &Producer, whole: bool) -> Sent {
        let Self { topic, message, letters } = self;
        let codes: BTreeSet<_> = letters.iter().map(|letter| letter.refusal.code.name()).collect();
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

    async fn confirm(&self, shift: &Shift, producer: &Producer, sent: Sent) -> Result<()> {
        let keep_waiting = |delay: Error| {
            lease::report(shift, Check::Copies, delay);
            Ok(())
        };
        // A broker refuses a whole batch for its size, so the message is tried once more by itself.
        if producer.fits(&self.topic, sent, &keep_waiting).await?
            || producer.fits(&self.topic, self.send(producer, true), &keep_waiting).await?
        {
            return Ok(());
        }
        producer.confirm(&self.topic, vec![self.send(producer, false)], &keep_waiting).await
    }
}
