//! Keeps the readers in step with the groups and the store: which partitions to read, and from where.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::{Arc, OnceLock, atomic::Ordering},
    time::{Duration, Instant},
};

use wallet_journal::{self as journal, StoreError};

use super::{Check, Shift, needs_a_person, progress::Letters};
use crate::{
    Topic,
    kafka::{Auditor, Error, Extents, Feed, Grant, Member, Probe, Result},
    offsets::{self, Bookmark, Bookmarks, Partition},
    status,
};

const GROUP_POLL_PERIOD: Duration = Duration::from_millis(50);
const ROUND_PERIOD: Duration = Duration::from_secs(1);
/// Partitions that are being read are audited, and their ends stored, in one round of this many.
const ROUNDS_PER_AUDIT: u64 = 5;

pub(super) async fn run(shift: &Shift) -> Result<()> {
    let lanes = Topic::ALL.into_iter().map(|topic| Lane::new(shift, topic)).collect::<Result<_>>()?;
    let mut steward = Steward { shift, probe: Probe::new(&shift.worker.kafka)?, lanes, rounds: 0 };
    let result = shift.until_stopped(steward.keep_watch()).await;
    // Leaving the groups hands the partitions over at once. It blocks for as long as the broker is down.
    std::thread::scope(|scope| {
        for lane in steward.lanes {
            scope.spawn(move || lane.commit());
        }
    });
    result
}

struct Steward<'a> {
    shift: &'a Shift,
    probe: Probe,
    lanes: Vec<Lane>,
    rounds: u64,
}

/// One topic.
struct Lane {
    name: Arc<str>,
    member: Member,
    /// `None` until the group has been joined.
    share: Option<BTreeSet<i32>>,
    feed: Feed,
    grants: BTreeMap<Partition, Arc<Grant>>,
    auditor: Auditor,
}

impl Steward<'_> {
    async fn keep_watch(&mut self) -> Result<()> {
        let mut due = Instant::now();
        loop {
            let shares: Vec<_> = self.lanes.iter_mut().map(|lane| lane.member.poll()).collect();
            let (mut changed, mut refusal) = (false, None);
            for (lane, share) in self.lanes.iter_mut().zip(shares) {
                let share = share.unwrap_or_else(|error| refusal.replace(error).and(None));
                changed |= std::mem::replace(&mut lane.share, share) != lane.share;
            }
            if changed || Instant::now() >= due {
                match self.round(refusal).await {
                    Ok(()) => {}
                    Err(error) if needs_a_person(&error) => return Err(error),
                    Err(Error::Store(error)) => self.shift.health.fail(Check::Store, error),
                    Err(error) => self.shift.health.fail(Check::Kafka, error),
                }
                due = Instant::now() + ROUND_PERIOD;
            }
            tokio::time::sleep(GROUP_POLL_PERIOD).await;
        }
    }

    async fn round(&mut self, group_refusal: Option<Error>) -> Result<()> {
        let Shift { books, health, progress, .. } = self.shift;
        let is_audit = self.rounds.is_multiple_of(ROUNDS_PER_AUDIT);
        self.rounds += 1;
        // Read in this order, each is no further on than the next, unless something is wrong.
        let settled: Vec<_> = self.lanes.iter().map(Lane::settled).collect();
        let mut tx = books.snapshot().await?;
        let bookmarks = offsets::load(&mut tx).await?;
        let last_id = tx.fetch_one("SELECT coalesce(max(id), 0) FROM dead_letters", &[]).await?.get(0)?;
        let letters = Letters { last_id, made_by: journal::now() };
        tx.rollback().await?;
        health.pass(Check::Store);

        let (mut all_extents, mut refusals, mut failures) = (Extents::new(), Vec::new(), Vec::new());
        for (lane, settled) in self.lanes.iter_mut().zip(settled) {
            failures.extend(lane.revoke_outdated(&settled, &bookmarks));
            match self.probe.extents(&lane.name) {
                Ok(mut extents) => {
                    lane.grant(self.shift, &self.probe, &bookmarks, &extents, is_audit).await?;
                    all_extents.append(&mut extents);
                }
                Err(Error::Refused(refusal)) => refusals.push(refusal),
                Err(error) => return Err(error),
            }
            lane.commit();
        }

        let ours = bookmarks.iter().filter(|(partition, _)| self.lanes.iter().any(|lane| lane.name == partition.topic));
        let stopped =
            ours.filter_map(|(partition, it)| Some(format!("{partition} is stopped: {}", it.fault.as_ref()?)));
        match stopped.chain(failures).collect::<Vec<_>>().join("; ") {
            causes if causes.is_empty() => health.pass(Check::Partitions),
            causes => health.fail(Check::Partitions, causes),
        }
        if is_audit {
            let mut tx = books.store.begin().await?;
            status::record_ends(&mut tx, &all_extents).await?;
            tx.commit().await?;
        }
        if !refusals.is_empty() {
            return Err(Error::Refused(refusals.join("; ")));
        }
        progress.note(letters, all_extents, &bookmarks);
        if self.lanes.iter().all(|lane| lane.share.is_some()) {
            health.pass(Check::Kafka);
        }
        group_refusal.map_or(Ok(()), Err)
    }
}

impl Lane {
    fn new(shift: &Shift, topic: Topic) -> Result<Self> {
        let kafka = &shift.worker.kafka;
        let name = Arc::clone(kafka.topics.of(topic));
        let member = Member::join(&kafka.connection, &kafka.groups[topic as usize], &name)?;
        let feed = Feed::start(kafka, topic, shift.worker.reader, Arc::clone(&shift.intake))?;
        Ok(Self { name, member, share: None, feed, grants: BTreeMap::new(), auditor: Auditor::default() })
    }

    fn owns(&self, partition: &Partition) -> bool {
        self.share.as_ref().is_some_and(|share| share.contains(&partition.number))
    }

    fn settled(&self) -> Vec<(Partition, i64)> {
        self.grants
            .iter()
            .map(|(partition, grant)| (partition.clone(), grant.settled.load(Ordering::Acquire)))
            .collect()
    }

    fn commit(&self) {
        if let Err(error) = self.member.commit(&self.settled()) {
            tracing::debug!("{error}");
        }
    }

    /// A bookmark that is behind what was settled means that the database has been restored. Returns read errors.
    fn revoke_outdated(&mut self, settled: &[(Partition, i64)], bookmarks: &Bookmarks) -> Vec<String> {
        let mut failures = Vec::new();
        for (partition, settled) in settled {
            let grant = &self.grants[partition];
            self.auditor.witness(grant);
            let is_current = |it: &Bookmark| it.epoch == grant.epoch && it.next >= *settled && it.fault.is_none();
            let failure = grant.failure.get().map(|failure| format!("cannot read {partition}: {failure}"));
            if failure.is_some() || !self.owns(partition) || !bookmarks.get(partition).is_some_and(is_current) {
                self.grants.remove(partition);
                self.feed.order(partition.clone(), None);
            }
            failures.extend(failure);
        }
        failures
    }

    /// Audits the partitions that are this worker's, and starts on those that are sound and not being read.
    async fn grant(
        &mut self,
        shift: &Shift,
        probe: &Probe,
        stored: &Bookmarks,
        extents: &Extents,
        is_audit: bool,
    ) -> Result<()> {
        let due = extents.keys().filter(|it| self.owns(it) && (is_audit || !self.grants.contains_key(it)));
        let due = due.map(|partition| (partition.clone(), stored.get(partition).cloned().unwrap_or_default()));
        let mut due: Bookmarks = due.filter(|(_, bookmark)| bookmark.fault.is_none()).collect();
        for (partition, fault) in self.auditor.faults(probe, &due, extents)? {
            due.entry(partition).or_default().fault = Some(fault);
        }
        let changes = due.iter().filter(|(partition, bookmark)| stored.get(partition) != Some(bookmark));
        record(shift, stored, changes.map(|(partition, bookmark)| (partition.clone(), bookmark.clone())).collect())
            .await?;

        for (partition, Bookmark { next, epoch, fault, .. }) in due {
            if fault.is_none() && !self.grants.contains_key(&partition) {
                tracing::info!(%partition, offset = next, "reading");
                let grant = Arc::new(Grant {
                    partition: partition.clone(),
                    epoch,
                    settled: next.into(),
                    first: OnceLock::new(),
                    failure: OnceLock::new(),
                });
                self.feed.order(partition.clone(), Some(Arc::clone(&grant)));
                self.grants.insert(partition, grant);
            }
        }
        Ok(())
    }
}

/// Stores new bookmarks and faults, unless an operator or another worker has decided otherwise since `seen`.
async fn record(shift: &Shift, seen: &Bookmarks, mut changes: Bookmarks) -> Result<(), StoreError> {
    if changes.is_empty() {
        return Ok(());
    }
    let mut tx = shift.books.lock().await?;
    let stored = offsets::load(&mut tx).await?;
    let epoch = |bookmarks: &Bookmarks, partition: &Partition| bookmarks.get(partition).map(|bookmark| bookmark.epoch);
    changes.retain(|partition, _| epoch(&stored, partition) == epoch(seen, partition));
    offsets::save(&mut tx, &changes).await?;
    tx.commit().await
}
