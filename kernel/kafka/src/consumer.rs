//! Keeps the fetchers in step with the groups and the store: which partitions to read, and from where.

use std::{
    collections::BTreeSet,
    sync::Arc,
    time::{Duration, Instant},
};

use kernel_store::{
    Database, ReadTx, StoreError,
    offsets::{self, Extents},
};
use tokio_util::sync::CancellationToken;

use crate::{
    Connection, Error, Intake, Probe, Progress, Result, Source, Step,
    health::{Health, KAFKA, PARTITIONS, STORE},
    subscription::Subscription,
    topics::Topics,
};

const GROUP_POLL_PERIOD: Duration = Duration::from_millis(50);
const ROUND_PERIOD: Duration = Duration::from_secs(1);
/// Partitions that are being read are checked, and their ends stored, in one round of this many.
const ROUNDS_PER_CHECK: u64 = 5;
const ROUNDS_PER_LOOK_AT_SETTINGS: u64 = 60;

/// Fills an [`Intake`] from some topics. Its calls to Kafka block, so it needs a thread of its own.
pub struct Consumer<'a, D, M> {
    pub database: &'a D,
    pub connection: &'a Connection,
    pub health: &'a Health,
    pub progress: &'a Progress<M>,
}

impl<D: Database, M: Copy> Consumer<'_, D, M> {
    /// Runs until `stop`, or until something is wrong that no retry can mend.
    pub async fn run<T: Send + 'static>(
        &self,
        sources: Vec<Source<T>>,
        intake: &Arc<Intake<Step<T>>>,
        milestone: impl AsyncFn(&mut ReadTx) -> Result<M, StoreError>,
        stop: &CancellationToken,
    ) -> Result<()> {
        let Some(first) = sources.first() else { return Ok(()) };
        let probe = Probe::new(self.connection, &first.group)?;
        let subscribe = |source| Subscription::new(self.connection, source, Arc::clone(intake));
        let mut topics = sources.into_iter().map(subscribe).collect::<Result<Vec<_>>>()?;
        let result = stop.run_until_cancelled(self.follow(&probe, &mut topics, milestone)).await;
        // Leaving the groups hands the partitions over at once. It blocks for as long as the broker is down.
        std::thread::scope(|scope| {
            topics.into_iter().for_each(|topic| _ = scope.spawn(move || topic.report_offsets()))
        });
        result.unwrap_or(Ok(()))
    }

    async fn follow(
        &self,
        probe: &Probe,
        topics: &mut [Subscription],
        milestone: impl AsyncFn(&mut ReadTx) -> Result<M, StoreError>,
    ) -> Result<()> {
        let (mut due, mut rounds) = (Instant::now(), 0_u64);
        let mut compacted = BTreeSet::new();
        loop {
            let (mut changed, mut refusal) = (false, None);
            for topic in &mut *topics {
                topic.require_fetcher()?;
                let share = match topic.member.poll() {
                    Err(error) if !topic.is_optional => refusal.replace(error).and(None),
                    share => share.unwrap_or(None),
                };
                changed |= std::mem::replace(&mut topic.share, share) != topic.share;
            }
            if changed || Instant::now() >= due {
                if rounds.is_multiple_of(ROUNDS_PER_LOOK_AT_SETTINGS) {
                    self.look_for_compaction(topics, &mut compacted).await;
                }
                let round =
                    self.round(probe, topics, &milestone, &compacted, rounds.is_multiple_of(ROUNDS_PER_CHECK)).await;
                match round.and(refusal.map_or(Ok(()), Err)) {
                    Ok(()) => {}
                    Err(error) if error.needs_a_person() => return Err(error),
                    Err(Error::Store(error)) => self.health.fail(STORE, error),
                    Err(error) => self.health.fail(KAFKA, error),
                }
                (due, rounds) = (Instant::now() + ROUND_PERIOD, rounds + 1);
            }
            tokio::time::sleep(GROUP_POLL_PERIOD).await;
        }
    }

    async fn look_for_compaction(&self, topics: &[Subscription], known: &mut BTreeSet<Arc<str>>) {
        let names: Vec<_> = topics.iter().filter(|it| it.must_keep_all).map(|it| Arc::clone(&it.topic)).collect();
        match async { Topics::new(self.connection)?.compacted_among(&names).await }.await {
            Ok(compacted) => {
                compacted.difference(known).for_each(|topic| tracing::error!(%topic, "topic-compacted"));
                *known = compacted;
            }
            Err(error) => tracing::warn!("cannot tell whether the topics are compacted: {error}"),
        }
    }

    async fn round(
        &self,
        probe: &Probe,
        topics: &mut [Subscription],
        milestone: impl AsyncFn(&mut ReadTx) -> Result<M, StoreError>,
        compacted: &BTreeSet<Arc<str>>,
        checks_all: bool,
    ) -> Result<()> {
        let Self { database, health, progress, .. } = *self;
        // Read in this order, each is no further on than the next, unless something is wrong.
        let committed: Vec<_> = topics.iter().map(Subscription::committed).collect();
        let mut tx = database.begin_read().await?;
        let (bookmarks, milestone) = (offsets::load(&mut tx).await?, milestone(&mut tx).await?);
        tx.close().await?;
        health.pass(STORE);

        let (mut all_extents, mut refusals, mut failures) = (Extents::new(), Vec::new(), Vec::new());
        for (topic, committed) in topics.iter_mut().zip(committed) {
            let mut faults = topic.revoke_outdated(&committed, &bookmarks);
            let own = bookmarks.iter().filter(|(partition, _)| partition.topic == topic.topic);
            faults.extend(
                own.filter_map(|(partition, it)| Some(format!("{partition} is stopped: {}", it.fault.as_ref()?))),
            );
            let mut refused = match probe.reachable_extents(&topic.topic) {
                Ok((mut extents, leaderless)) => {
                    topic.assign(database, probe, &bookmarks, &extents, checks_all).await?;
                    all_extents.append(&mut extents);
                    leaderless.iter().map(|partition| format!("{partition} has no leader")).collect()
                }
                Err(Error::Refused(refusal)) => vec![refusal],
                Err(error) => return Err(error),
            };
            topic.report_offsets();
            if topic.is_optional {
                faults.extend(topic.member.refusal());
                health.note_optional(&topic.topic, &[refused, faults].concat());
            } else {
                refusals.append(&mut refused);
                failures.append(&mut faults);
            }
        }

        match failures.join("; ") {
            causes if causes.is_empty() => health.pass(PARTITIONS),
            causes => health.fail(PARTITIONS, causes),
        }
        if checks_all {
            let mut tx = database.store().begin().await?;
            offsets::record_ends(&mut tx, &all_extents, compacted, kernel_values::now()).await?;
            tx.commit().await?;
        }
        if !refusals.is_empty() {
            return Err(Error::Refused(refusals.join("; ")));
        }
        progress.note(milestone, all_extents, &bookmarks);
        if topics.iter().all(|topic| topic.share.is_some() || topic.is_optional) {
            health.pass(KAFKA);
        }
        Ok(())
    }
}
