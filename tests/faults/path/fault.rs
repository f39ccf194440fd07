use std::time::Duration;

use Fault::*;
use rand::{Rng, rngs::StdRng};

use super::{Rig, services::Services};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fault {
    KillServer,
    KillRewardsWorker,
    KillWalletWorker,
    /// For longer than a clerk waits, so that it wakes with a request that the other server has answered.
    FreezeServer,
    FreezeRewardsWorker,
    FreezeWalletWorker,
    CrashPostgres,
    CutConnections,
    LoseCommitReply,
    LosePrimary,
    KillBroker,
}

impl Fault {
    pub fn all_for(Rig { postgres, machines, .. }: &Rig) -> Vec<Self> {
        let anywhere =
            [KillServer, KillRewardsWorker, KillWalletWorker, FreezeServer, FreezeRewardsWorker, FreezeWalletWorker];
        let own: &[_] = match (machines, postgres) {
            (Some(_), _) => &[LosePrimary, KillBroker],
            (_, Some(_)) => &[CrashPostgres, CutConnections, LoseCommitReply],
            _ => &[],
        };
        [own, &anywhere].concat()
    }

    /// Those that take long to heal come less often.
    pub fn weight(self) -> u32 {
        match self {
            FreezeServer | FreezeRewardsWorker | FreezeWalletWorker | CrashPostgres | KillBroker => 2,
            LosePrimary | KillWalletWorker => 8,
            KillRewardsWorker | CutConnections | LoseCommitReply => 15,
            KillServer => 50,
        }
    }

    pub async fn strike(self, services: &mut Services, random: &mut StdRng) {
        let (which, long) = (random.random_range(0..2), Duration::from_millis(random.random_range(1_200..2_500)));
        let rig = &mut services.rig;
        match self {
            KillServer => services.replace_server(which).await,
            KillRewardsWorker => services.replace_worker(which).await,
            KillWalletWorker => rig.replace_worker(which).await,
            FreezeServer => services.server(which).0.freeze(long).await,
            FreezeRewardsWorker => services.workers[which].freeze(long).await,
            FreezeWalletWorker => rig.workers[which].freeze(long).await,
            CrashPostgres => rig.crash_postgres(),
            CutConnections => rig.proxy().cut(),
            LoseCommitReply => rig.lose_commit_reply().await,
            LosePrimary => rig.machines.as_mut().unwrap().fail_over().await,
            KillBroker => {
                rig.machines.as_ref().unwrap().broker(which).order("crash");
                services.until_consumed().await;
                services.rig.machines.as_ref().unwrap().broker(which).order("start");
            }
        }
    }
}
