//! Two workers and two servers of rewards, beside the wallet's rig.

use std::sync::{Arc, RwLock};

use platform_fixtures::deals::Setting;

use crate::{
    faults::rig::{Rig, SHORT_SESSION, assert_calm, is_publishing},
    support::*,
};

pub type Servers = Arc<RwLock<Vec<Arc<RewardsApi>>>>;

pub struct Services {
    pub workers: Vec<Service>,
    pub servers: Servers,
    pub rig: Rig,
}

impl Services {
    pub async fn start(rig: Rig, settings: Vec<Setting>) -> Self {
        Rewards::create_topics(&rig.kafka).await;
        let mut services = Self { workers: Vec::new(), servers: Servers::default(), rig };
        for _ in 0..2 {
            let (server, worker) = (services.start_server().await, services.start_worker().await);
            services.servers.write().unwrap().push(server);
            services.workers.push(worker);
        }
        services.server(0).set_up(settings).await;
        services
    }

    pub fn rewards(&self) -> Rewards<'_> {
        Rewards::beside(&self.rig.app)
    }

    pub fn server(&self, index: usize) -> Arc<RewardsApi> {
        Arc::clone(&self.servers.read().unwrap()[index])
    }

    async fn start_server(&self) -> Arc<RewardsApi> {
        Arc::new(RewardsApi::start(&self.rig.app, self.rig.by_proxy(self.rewards().command("serve"))).await)
    }

    async fn start_worker(&self) -> Service {
        let command = self.rewards().on_kafka(&self.rig.kafka, &format!("worker {SHORT_SESSION}"));
        Service::start(&self.rig.app, self.rig.by_proxy(command)).await
    }

    pub async fn replace_server(&self, index: usize) {
        self.server(index).0.signal("KILL");
        assert_calm(&self.server(index).0.log());
        let server = self.start_server().await;
        self.servers.write().unwrap()[index] = server;
    }

    pub async fn replace_worker(&mut self, index: usize) {
        self.workers[index].signal("KILL");
        assert_eq!(self.workers[index].exit_code().await, None);
        assert_calm(&self.workers[index].log());
        if is_publishing(&self.workers[index]) {
            // Only to save the ten seconds that the lease takes to run out.
            self.rewards().try_sql("UPDATE publisher SET lease_holder = NULL").await.unwrap();
        }
        self.workers[index] = self.start_worker().await;
    }

    /// From its last backup. Every process of rewards is replaced.
    pub async fn restore(&mut self) {
        for index in 0..2 {
            self.server(index).0.signal("KILL");
            self.workers[index].signal("KILL");
            self.workers[index].exit_code().await;
        }
        self.rewards().restore().await;
        for index in 0..2 {
            self.replace_server(index).await;
            self.workers[index] = self.start_worker().await;
        }
    }

    pub async fn until_consumed(&mut self) {
        let offsets =
            "SELECT CAST(coalesce(sum(next_offset), 0) AS bigint) FROM offsets WHERE topic NOT LIKE '%pin.wallet.%'";
        eventually("rewards has read all deals", async || {
            for worker in self.workers.iter_mut().chain(&mut self.rig.workers) {
                assert!(worker.is_running(), "a worker ended by itself");
            }
            self.rewards().number(offsets).await == self.rig.produced
        })
        .await;
    }

    /// Until so many shares are paid, and the wallet has posted all that rewards did.
    pub async fn until_healed(&mut self, shares: usize) {
        self.until_consumed().await;
        let (rewards, shares) = (self.rewards(), i64::try_from(shares).unwrap());
        let paid =
            async |what| rewards.number(&format!("SELECT count({what}) FROM order_items WHERE status = 'Paid'")).await;
        let share = "DISTINCT coalesce(accrual_id, referral_id)";
        eventually("all shares are paid", async || paid(share).await == shares).await;
        assert_eq!(paid("*").await, shares, "a share was paid twice");
        let balances = rewards.balances().await;
        // A referral's credit and its payout cancel out, so the balances agree also while both are on their way.
        let payout_debits = "SELECT count(*) FROM journal WHERE kind = 2";
        eventually("the wallet agrees with rewards", async || {
            rewards.app.number(payout_debits).await >= shares
                && balances_in(&rewards.app.list("balances").await) == balances
        })
        .await;
        self.workers.iter().chain(&self.rig.workers).for_each(|worker| assert_calm(&worker.log()));
    }
}
