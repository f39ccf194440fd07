//! A clerk does whatever rewards shows as waiting, for every party. Two of them work at once and race for each step.

use std::{
    collections::{BTreeMap, HashSet},
    sync::Arc,
    time::Duration,
};

use rand::{Rng, SeedableRng, rngs::StdRng};
use reqwest::Method;
use serde_json::{Value, json};
use tokio::time::{sleep, timeout};
use uuid::Uuid;

use super::services::{Servers, Services};
use crate::support::*;

pub struct Clerk {
    servers: Servers,
    /// The deals whose money comes. The others are cancelled, sooner or later.
    paying: Arc<HashSet<Uuid>>,
    random: StdRng,
}

fn by(field: &str, entities: impl IntoIterator<Item = Value>) -> BTreeMap<Uuid, Vec<Value>> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    entities.into_iter().for_each(|it| groups.entry(guid(&text(&it[field]))).or_default().push(it));
    groups
}

impl Clerk {
    pub fn new(services: &Services, paying: &Arc<HashSet<Uuid>>, seed: u64) -> Self {
        Self { servers: Arc::clone(&services.servers), paying: Arc::clone(paying), random: StdRng::seed_from_u64(seed) }
    }

    pub async fn work(mut self) {
        loop {
            for accrual in self.list("accruals?status=PendingConfirmation").await {
                let path = format!("developer/accruals/{}/confirm", text(&accrual["id"]));
                self.post(guid(&text(&accrual["developerCompanyId"])), &path, json!({})).await;
            }
            let mut confirmed = self.list("accruals?status=Confirmed").await;
            confirmed.retain(|it| self.paying.contains(&guid(&text(&it["dealId"]))));
            for accruals in by("developerCompanyId", confirmed).values() {
                if let Some(receipt) = self.create(PIN, "platform/receipts", receipt_of(accruals)).await {
                    self.post(PIN, &format!("{receipt}/register"), json!({})).await;
                }
            }
            for (agency, shares) in by("agencyCompanyId", self.list("accruals?payable=true").await) {
                self.pay(agency, "agency/payout-orders", &shares).await;
            }
            let referrals = self.list("referral-accruals?payable=true").await;
            if !referrals.is_empty() {
                self.pay(PIN, "platform/payout-orders", &referrals).await;
            }
            sleep(Duration::from_millis(self.random.random_range(10..100))).await;
        }
    }

    async fn pay(&mut self, payer: Uuid, orders: &str, shares: &[Value]) {
        let Some(order) = self.create(payer, orders, json!({"accrualIds": ids(shares)})).await else { return };
        self.post(payer, &format!("{order}/approve"), json!({})).await;
        let (action, body) = if self.random.random_ratio(1, 8) {
            ("reject", json!({"reason": "Wrong account"}))
        } else {
            ("mark-paid", json!({"paidAt": "2026-07-02T12:00:00+03:00"}))
        };
        self.post(payer, &format!("{order}/{action}"), body).await;
    }

    /// Its path, unless the other clerk came first.
    pub async fn create(&mut self, party: Uuid, collection: &str, mut body: Value) -> Option<String> {
        let id = Uuid::new_v4();
        body["id"] = json!(id);
        self.post(party, collection, body).await.then(|| format!("{collection}/{id}"))
    }

    pub async fn list(&mut self, query: &str) -> Vec<Value> {
        let (_, mut page) = self.send(PIN, Method::GET, &format!("platform/{query}"), String::new()).await;
        serde_json::from_value(page["items"].take()).unwrap()
    }

    pub async fn post(&mut self, party: Uuid, path: &str, body: Value) -> bool {
        let (status, answer) = self.send(party, Method::POST, path, body.to_string()).await;
        assert!(matches!(status, 200 | 201 | 409), "{path}: {answer}");
        status != 409
    }

    /// Repeats the request, on either server, until one of them gives a verdict.
    async fn send(&mut self, party: Uuid, method: Method, path: &str, body: String) -> (u16, Value) {
        let mut patience = Duration::from_millis(500);
        loop {
            let user = self.servers.read().unwrap()[self.random.random_range(0..2)].of(party);
            match timeout(patience, user.try_send(method.clone(), path, body.clone())).await {
                Ok(Ok((status, answer))) if !matches!(status, 503 | 504) => return (status, answer),
                Ok(_) => sleep(Duration::from_millis(20)).await,
                Err(_) => patience *= 2,
            }
        }
    }
}
