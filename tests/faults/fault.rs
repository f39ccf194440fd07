//! Each fault strikes while two workers and two ingests post one slice of the history, and is then healed.

use std::time::{Duration, Instant};

use Fault::*;
use platform_fixtures::events::Event;
use rand::{Rng, rngs::StdRng};
use tokio::time::sleep;

use super::{
    disks,
    rig::{Ingest, Rig, ended},
};
use crate::support::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fault {
    KillIngest,
    KillWorker,
    KillPublisher,
    KillRebuild,
    /// For longer than its group waits, so that it wakes with partitions that are another's.
    FreezeWorker,
    FullDisk,
    ClockBack,
    ReadOnly,
    CrashPostgres,
    CutConnections,
    LoseCommitReply,
    FreezeInCopy,
    LosePrimary,
    KillBroker,
}

impl Fault {
    pub fn all_for(Rig { app, machines, .. }: &Rig) -> Vec<Self> {
        if machines.is_some() {
            return vec![LosePrimary, KillBroker];
        }
        let own: &[_] = if app.is_postgres() {
            &[CrashPostgres, CutConnections, LoseCommitReply, FreezeInCopy]
        } else {
            &[ReadOnly]
        };
        [&[KillIngest, KillWorker, KillPublisher, KillRebuild, FreezeWorker, FullDisk, ClockBack], own].concat()
    }

    /// Those that take long to heal come less often.
    pub fn weight(self) -> u32 {
        match self {
            FreezeInCopy | KillBroker => 1,
            LosePrimary => 4,
            FreezeWorker | CrashPostgres | ReadOnly | ClockBack => 8,
            KillWorker | KillPublisher | KillRebuild | FullDisk => 15,
            KillIngest | CutConnections | LoseCommitReply => 30,
        }
    }

    /// Says whether it hit anything. Either way the whole slice has been handed in.
    pub async fn strike(self, rig: &mut Rig, slice: &[Event], delay: Duration, random: &mut StdRng) -> bool {
        // Most messages come by one way only, so that no second delivery hides a loss. The rest race each other.
        let mut ways: [Vec<Event>; 4] = Default::default();
        slice.iter().for_each(|event| ways[random.random_range(0..4)].push(event.clone()));
        let [kafka, first, second] = [0, 1, 2].map(|way| [&ways[way][..], &ways[3]].concat());

        if self == FreezeInCopy {
            return freeze_in_copy(rig, first, [kafka, second].concat()).await;
        }
        if self == KillPublisher {
            eventually("a worker publishes", async || rig.publisher().is_some()).await;
        }
        let mut rebuild = (self == KillRebuild || random.random_ratio(1, 20)).then(|| rig.spawn("exec", "rebuild"));
        let (mut victim, bystander) = (rig.ingest(&self.launcher(rig, random), first), rig.ingest("exec", second));
        rig.produce(kafka);
        sleep(delay).await;

        match self {
            KillIngest => victim.child.start_kill().unwrap(),
            KillWorker => rig.replace_worker(random.random_range(0..2)).await,
            KillPublisher => rig.replace_worker(rig.publisher().unwrap_or_default()).await,
            KillRebuild => {
                sleep(delay * 4).await;
                rebuild.as_mut().unwrap().start_kill().unwrap();
            }
            FreezeWorker => {
                rig.workers[random.random_range(0..2)]
                    .freeze(Duration::from_millis(random.random_range(1_200..2_500)))
                    .await
            }
            FullDisk if rig.app.is_postgres() => disks::fill_under_postgres(rig).await,
            CrashPostgres => rig.crash_postgres(),
            LosePrimary => rig.machines.as_mut().unwrap().fail_over().await,
            KillBroker => {
                let number = random.random_range(0..2);
                rig.machines.as_ref().unwrap().broker(number).order("crash");
                rig.until_consumed().await;
                rig.machines.as_ref().unwrap().broker(number).order("start");
            }
            CutConnections => rig.proxy().cut(),
            LoseCommitReply => rig.lose_commit_reply().await,
            FullDisk | ReadOnly | ClockBack | FreezeInCopy => {}
        }

        let victim = rig.finish(victim).await;
        let hits_everyone = rig.app.is_postgres()
            && matches!(self, FullDisk | CrashPostgres | CutConnections | LoseCommitReply | LosePrimary);
        let bystander = rig.finish(bystander).await;
        assert!(hits_everyone || matches!(bystander.code, Some(0 | 1)), "{self:?}: {}", bystander.stderr);
        let mut is_rebuild_killed = false;
        if let Some(rebuild) = rebuild {
            let Run { code, stderr, .. } = ended(rebuild).await;
            is_rebuild_killed = self == KillRebuild && code.is_none();
            assert!(hits_everyone || is_rebuild_killed || code == Some(0), "{self:?}: {stderr}");
        }
        match self {
            KillIngest => victim.code.is_none(),
            KillRebuild => is_rebuild_killed,
            FullDisk => rig.app.is_postgres() || victim.code == Some(2),
            ReadOnly => victim.exits(2).stderr.contains("must all be writable"),
            ClockBack => !victim.stderr.contains("cannot be preloaded"),
            _ => true,
        }
    }

    /// For the faults that a process is born with.
    fn launcher(self, rig: &Rig, random: &mut StdRng) -> String {
        match self {
            FullDisk if !rig.app.is_postgres() => disks::nearly_full(&rig.app, random),
            ReadOnly => disks::READ_ONLY.into(),
            ClockBack => {
                "LD_PRELOAD='/usr/$LIB/faketime/libfaketime.so.1' FAKETIME=-1d DONT_FAKE_MONOTONIC=1 exec".into()
            }
            _ => "exec".into(),
        }
    }
}

/// Freezes a writer where no timeout of the server's would free the journal's lock. The others must go on meanwhile.
async fn freeze_in_copy(rig: &mut Rig, frozen: Vec<Event>, others: Vec<Event>) -> bool {
    let copying = "SELECT count(*) FROM pg_stat_activity WHERE state = 'active' AND query LIKE 'COPY journal %'";
    let mut barrier = rig.app.db().await.store.begin().await.unwrap();
    barrier.run("LOCK TABLE journal IN SHARE MODE").await.unwrap();
    let mut victim = rig.ingest("exec", frozen);
    let has_ended = |victim: &mut Ingest| victim.child.try_wait().unwrap().is_some();
    eventually("it starts to copy", async || has_ended(&mut victim) || rig.app.number(copying).await == 1).await;
    let is_hit = !has_ended(&mut victim);
    let order = |name| is_hit.then(|| signal(&victim.child, name));
    order("STOP");
    barrier.rollback().await.unwrap();

    let since = Instant::now();
    rig.produce(others);
    rig.until_consumed().await;
    println!("the workers went on {:.1?} after a writer froze", since.elapsed());
    order("CONT");
    rig.finish(victim).await;
    is_hit
}
