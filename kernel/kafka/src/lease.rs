//! One worker at a time publishes. It renews a lease, and another takes over when the renewals stop.
//!
//! Each times the silence on its own clock, so the clocks need not agree.

use std::time::{Duration, Instant};

use kernel_store::{Database, StoreError, Value, values};
use tokio::time::{sleep, timeout};
use uuid::Uuid;

use crate::{
    Result,
    health::{Health, LEASE},
};

const RENEWAL_PERIOD: Duration = Duration::from_secs(2);
const TERM: Duration = Duration::from_secs(10);

/// It is kept in the service's table `publisher`, which has one row.
pub(crate) struct Lease<'a, D> {
    pub database: &'a D,
    pub holder: Uuid,
}

impl<D: Database> Lease<'_, D> {
    pub async fn acquire(&self, health: &Health) -> Result<(), StoreError> {
        let mut seen = (-1, Instant::now());
        loop {
            let sql = "SELECT lease_holder, lease_renewal FROM publisher";
            let row = self.database.begin_read().await?.fetch_one(sql, &[]).await?;
            health.pass(LEASE);
            let (holder, renewal): (Option<Uuid>, i64) = (row.get(0)?, row.get(1)?);
            if renewal != seen.0 {
                seen = (renewal, Instant::now());
            }
            let take = "lease_holder = $1, lease_renewal = $2 + 1 WHERE lease_renewal = $2";
            let is_free = holder.is_none_or(|holder| holder == self.holder) || seen.1.elapsed() > TERM;
            if is_free && self.update(take, &values![self.holder, renewal]).await? {
                return Ok(());
            }
            sleep(RENEWAL_PERIOD / 4).await;
        }
    }

    /// Returns when the lease may be another's.
    pub async fn keep(&self) {
        let holder = values![self.holder];
        let renew = || self.update("lease_renewal = lease_renewal + 1 WHERE lease_holder = $1", &holder);
        while let Ok(Ok(true)) = timeout(TERM - RENEWAL_PERIOD * 2, renew()).await {
            sleep(RENEWAL_PERIOD).await;
        }
    }

    /// If this fails, the next holder only has to wait for the term to end.
    pub async fn release(&self) {
        self.update("lease_holder = NULL WHERE lease_holder = $1", &values![self.holder]).await.ok();
    }

    async fn update(&self, change: &str, values: &[Value<'_>]) -> Result<bool, StoreError> {
        let mut tx = self.database.store().begin().await?;
        let changed = tx.execute(&format!("UPDATE publisher SET {change}"), values).await?;
        tx.commit().await.map(|()| changed == 1)
    }
}
