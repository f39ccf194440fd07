//! Dumps of the consumed topics.

use std::{collections::BTreeSet, sync::Arc};

use kernel_kafka::Intake;
use kernel_messages::dump::{FileError, Input, Record};
use kernel_store::{Database, Failure, Locked, StoreError};
use rewards_messages::{Delivery, Mappings, Message, Topic};
use rewards_service::{Service, consuming::Consumed};
use rewards_storage::letters;

#[derive(Debug, Default, serde::Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Summary {
    pub messages: usize,
    /// Those that were made.
    pub accruals: usize,
    pub referrals: usize,
    /// Of these files' messages.
    pub open_letters: usize,
    pub skipped_lines: usize,
}

/// With `bare`, each record is a payload of that topic. `skip` is told of each line that is no record.
pub async fn ingest(
    service: &Service,
    inputs: impl Iterator<Item = Result<Input, FileError>> + Send + 'static,
    (bare, mappings): (Option<Topic>, Option<&'static Mappings>),
    skip: impl Fn(String) + Send + 'static,
) -> Result<Summary, FileError> {
    let (intake, currency_id) = (Arc::new(Intake::new(Message::BATCH_WEIGHT_MAX, 1)), service.currency_id);
    let queue = Arc::clone(&intake);
    let reading = tokio::task::spawn_blocking(move || {
        let push = |message: Message| {
            let has_room = queue.wait_for_room(std::time::Duration::MAX);
            queue.push(message.weight(), message.mapped(mappings).read(currency_id));
            has_room
        };
        let read = read_all(inputs, bare, push, skip);
        queue.close();
        read
    });
    let (mut summary, mut letter_ids) = (Summary::default(), BTreeSet::new());
    while let Some(batch) = intake.take().await {
        let done = |consumed: Consumed| {
            consumed.announce();
            summary.accruals += consumed.accruals;
            summary.referrals += consumed.referrals;
            letter_ids.extend(consumed.letters.iter().map(|left| left.letter.id));
        };
        consume(service, &batch, done).await.inspect_err(|_| intake.close())?;
        summary.messages += batch.len();
    }
    summary.skipped_lines = reading.await.unwrap_or_else(|error| std::panic::resume_unwind(error.into_panic()))?;
    summary.open_letters = letters::count_open_among(&mut service.db.begin_read().await?, letter_ids).await?;
    Ok(summary)
}

async fn consume<'a>(
    service: &Service,
    batch: &'a [Delivery],
    mut done: impl FnMut(Consumed),
) -> Result<(), StoreError> {
    let take = async |_: &mut Locked, part: &'a [Delivery]| Ok(part.iter().map(|it| (it, it)).collect());
    loop {
        match service.consume_all(batch, None, take, |_, consumed| done(consumed)).await {
            Err(StoreError::Failed(Failure::LockTimeout, _)) => {}
            result => return result,
        }
    }
}

/// Says how many lines were skipped.
fn read_all(
    inputs: impl Iterator<Item = Result<Input, FileError>>,
    bare: Option<Topic>,
    push: impl Fn(Message) -> bool,
    skip: impl Fn(String),
) -> Result<usize, FileError> {
    let mut skipped = 0;
    for input in inputs {
        let input = input?;
        let name = Arc::clone(&input.name);
        let each = |line, record: Result<&[u8], String>| {
            let place = format!("{name}:{line}");
            match record.and_then(|record| Record::parse(record, bare, Topic::find)) {
                Ok(Record { topic, key, value, headers, .. }) => {
                    return push(Message::new(topic, place, key, value, &headers));
                }
                Err(cause) => skip(format!("{place}: skipped: {cause}")),
            }
            skipped += 1;
            true
        };
        input.split(each)?;
    }
    Ok(skipped)
}
