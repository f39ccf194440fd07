//! Raises each dead letter once, and keeps the gauges current.

use std::time::{Duration, Instant};

use tracing::field::display;
use wallet_journal::{self as journal, StoreError, store::Tx, values};

use super::{Check, Shift, metrics, persist};
use crate::{
    kafka::Result,
    letters::{Letter, table},
    status::Status,
};

const PERIOD: Duration = Duration::from_secs(1);
/// Letters raised in one turn at the journal's lock.
const STEP_LETTERS: usize = 2_000;

pub(super) async fn run(shift: &Shift) -> Result<()> {
    let work = async {
        loop {
            let pause = persist(&shift.health, Check::Raising, async || Ok(round(shift).await?)).await?;
            tokio::time::sleep(pause).await;
        }
    };
    shift.until_stopped(work).await
}

/// Returns how long to rest: the more letters are open, the longer a look at them takes.
async fn round(shift: &Shift) -> Result<Duration, StoreError> {
    let started = Instant::now();
    let mut more = !due(shift, &mut shift.books.snapshot().await?, 1).await?.is_empty();
    let pause = PERIOD.max(started.elapsed() * 10).min(PERIOD * 10);
    while more {
        // Under the lock, so that one worker raises a letter, and not one that has just been posted.
        let mut tx = shift.books.lock().await?;
        let mut letters = due(shift, &mut tx, STEP_LETTERS).await?;
        letters.iter_mut().for_each(|letter| letter.raised_at = Some(journal::now()));
        table::update_standing(&mut tx, &letters.iter().collect::<Vec<_>>()).await?;
        tx.commit().await?;
        for Letter { id, source_id, refusal, origin, .. } in &letters {
            let (source_id, code, reason) = (source_id.map(display), refusal.code, &refusal.reason);
            tracing::error!(letter = id, %code, reason, source_id, %origin, "dead-letter");
            metrics::raised(code);
        }
        more = letters.len() == STEP_LETTERS;
    }
    metrics::status(&Status::read(&mut shift.books.snapshot().await?).await?, shift.progress.behind());
    Ok(pause)
}

async fn due(shift: &Shift, tx: &mut Tx, limit: usize) -> Result<Vec<Letter>, StoreError> {
    let grace = i64::try_from(shift.worker.grace.as_micros()).unwrap_or(i64::MAX);
    let (last_id, made_by) = match shift.progress.overdue_letters() {
        _ if grace == 0 => (i64::MAX, i64::MAX),
        Some(letters) => (letters.last_id, letters.made_by.micros().min(journal::now().micros() - grace)),
        None => (0, 0),
    };
    let sql = format!(
        "SELECT {} FROM dead_letters
         WHERE state = 'open' AND raised_at IS NULL AND (waits_for IS NULL OR id <= $1 AND made_at <= $2)
         ORDER BY id LIMIT {limit}",
        table::COLUMNS
    );
    tx.fetch(&sql, &values![last_id, made_by], table::letter).await
}
