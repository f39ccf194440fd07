//! One topic's share of the partitions, and which of them are being read.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::{Arc, OnceLock, atomic::Ordering},
};

use kernel_store::{
    Database, StoreError,
    offsets::{self, Bookmark, Bookmarks, Extents, Partition},
};

use crate::{
    Connection, Error, Intake, Probe, Result, Source, Step, continuity::ContinuityCheck, fetcher::FetcherThread,
    member::Member, step::Assignment,
};

pub(crate) struct Subscription {
    pub topic: Arc<str>,
    pub must_keep_all: bool,
    pub is_optional: bool,
    pub member: Member,
    /// `None` until the group has been joined.
    pub share: Option<BTreeSet<i32>>,
    fetcher: FetcherThread,
    assignments: BTreeMap<Partition, Arc<Assignment>>,
    continuity: ContinuityCheck,
}

impl Subscription {
    pub fn new<T: Send + 'static>(
        connection: &Connection,
        source: Source<T>,
        intake: Arc<Intake<Step<T>>>,
    ) -> Result<Self> {
        let (topic, member) = (Arc::clone(&source.topic), Member::join(connection, &source.group, &source.topic)?);
        let Source { must_keep_all, is_optional, .. } = source;
        let fetcher = FetcherThread::start(connection, source, intake)?;
        Ok(Self {
            topic,
            must_keep_all,
            is_optional,
            member,
            share: None,
            fetcher,
            assignments: BTreeMap::new(),
            continuity: Default::default(),
        })
    }

    pub fn require_fetcher(&self) -> Result<()> {
        if self.fetcher.has_ended() { Err(Error::FetcherEnded(self.topic.to_string())) } else { Ok(()) }
    }

    fn owns(&self, partition: &Partition) -> bool {
        self.share.as_ref().is_some_and(|share| share.contains(&partition.number))
    }

    pub fn committed(&self) -> Vec<(Partition, i64)> {
        self.assignments
            .iter()
            .map(|(partition, assignment)| (partition.clone(), assignment.committed.load(Ordering::Acquire)))
            .collect()
    }

    pub fn report_offsets(&self) {
        if let Err(error) = self.member.commit(&self.committed()) {
            tracing::debug!("{error}");
        }
    }

    /// A bookmark that is behind what was committed means that the database has been restored. Returns read errors.
    pub fn revoke_outdated(&mut self, committed: &[(Partition, i64)], bookmarks: &Bookmarks) -> Vec<String> {
        let mut failures = Vec::new();
        for (partition, committed) in committed {
            let assignment = &self.assignments[partition];
            self.continuity.trust_first_record(assignment);
            let is_current =
                |it: &Bookmark| it.epoch == assignment.epoch && it.next >= *committed && it.fault.is_none();
            let failure = assignment.failure.get().map(|failure| format!("cannot read {partition}: {failure}"));
            if failure.is_some() || !self.owns(partition) || !bookmarks.get(partition).is_some_and(is_current) {
                self.assignments.remove(partition);
                self.fetcher.assign(partition.clone(), None);
            }
            failures.extend(failure);
        }
        failures
    }

    /// Checks the partitions that are this worker's, and starts on those that are sound and not being read.
    pub async fn assign(
        &mut self,
        database: &impl Database,
        probe: &Probe,
        stored: &Bookmarks,
        extents: &Extents,
        checks_all: bool,
    ) -> Result<()> {
        let due = extents.keys().filter(|it| self.owns(it) && (checks_all || !self.assignments.contains_key(it)));
        let due = due.map(|partition| (partition.clone(), stored.get(partition).cloned().unwrap_or_default()));
        let mut due: Bookmarks = due.filter(|(_, bookmark)| bookmark.fault.is_none()).collect();
        for (partition, fault) in self.continuity.faults(probe, &due, extents, self.must_keep_all)? {
            due.entry(partition).or_default().fault = Some(fault);
        }
        let changes = due.iter().filter(|(partition, bookmark)| stored.get(partition) != Some(bookmark));
        record(database, stored, changes.map(|(partition, bookmark)| (partition.clone(), bookmark.clone())).collect())
            .await?;

        for (partition, Bookmark { next, epoch, fault, .. }) in due {
            if fault.is_none() && !self.assignments.contains_key(&partition) {
                tracing::info!(%partition, offset = next, "reading");
                let assignment = Arc::new(Assignment {
                    partition: partition.clone(),
                    epoch,
                    committed: next.into(),
                    first: OnceLock::new(),
                    failure: OnceLock::new(),
                });
                self.fetcher.assign(partition.clone(), Some(Arc::clone(&assignment)));
                self.assignments.insert(partition, assignment);
            }
        }
        Ok(())
    }
}

/// Stores new bookmarks and faults, unless an operator or another worker has decided otherwise since `seen`.
async fn record(database: &impl Database, seen: &Bookmarks, mut changes: Bookmarks) -> Result<(), StoreError> {
    if changes.is_empty() {
        return Ok(());
    }
    let mut tx = database.lock().await?;
    let stored = offsets::load(&mut tx).await?;
    let epoch = |bookmarks: &Bookmarks, partition: &Partition| bookmarks.get(partition).map(|bookmark| bookmark.epoch);
    changes.retain(|partition, _| epoch(&stored, partition) == epoch(seen, partition));
    offsets::save(&mut tx, &changes).await?;
    tx.commit().await
}
