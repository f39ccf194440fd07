//! One worker at a time publishes. It renews a lease, and another takes over when the renewals stop.
//!
//! Each times the silence on its own clock, so the clocks need not agree.

use std::time::{Duration, Instant};

use tokio::time::{sleep, timeout};
use uuid::Uuid;
use wallet_journal::{StoreError, store::Value, values};

use super::{Check, Shift, copies, metrics, needs_a_person, notifications, persist};
use crate::kafka::{Error, Result};

const RENEWAL_PERIOD: Duration = Duration::from_secs(2);
const TERM: Duration = Duration::from_secs(10);
const RETRY_PAUSE: Duration = Duration::from_secs(2);

pub(super) async fn run(shift: &Shift) -> Result<()> {
    let Some(publishing) = &shift.worker.publishing else { return shift.until_stopped(std::future::pending()).await };
    let lease = Lease { shift, holder: Uuid::new_v4() };
    let work = async {
        loop {
            persist(&shift.health, Check::Lease, async || Ok(lease.acquire().await?)).await?;
            tracing::info!("publishing");
            tokio::select! {
                () = lease.keep() => tracing::warn!("no longer publishing: the lease was not renewed"),
                error = restarting(shift, Check::Notifications, || notifications::publish(shift, publishing, lease.holder)) => return Err(error),
                error = restarting(shift, Check::Copies, || copies::publish(shift)) => return Err(error),
            }
            [Check::Notifications, Check::Copies].into_iter().for_each(|check| shift.health.pass(check));
        }
    };
    let result = shift.until_stopped(work).await;
    lease.update("lease_holder = NULL WHERE lease_holder = $1", &values![lease.holder]).await.ok();
    result
}

/// After an error, starts again from what the store says has been published.
async fn restarting<F: Future<Output = Result<()>>>(shift: &Shift, check: Check, publish: impl Fn() -> F) -> Error {
    loop {
        match publish().await {
            Err(error) if needs_a_person(&error) => return error,
            Err(error) => report(shift, check, error),
            Ok(()) => {}
        }
        sleep(RETRY_PAUSE).await;
    }
}

pub(super) fn report(shift: &Shift, check: Check, error: Error) {
    metrics::publish_error();
    shift.health.fail(check, error);
}

struct Lease<'a> {
    shift: &'a Shift,
    holder: Uuid,
}

impl Lease<'_> {
    async fn acquire(&self) -> Result<(), StoreError> {
        let mut seen = (-1, Instant::now());
        loop {
            let sql = "SELECT lease_holder, lease_renewal FROM publisher";
            let row = self.shift.books.snapshot().await?.fetch_one(sql, &[]).await?;
            self.shift.health.pass(Check::Lease);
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
    async fn keep(&self) {
        let holder = values![self.holder];
        let renew = || self.update("lease_renewal = lease_renewal + 1 WHERE lease_holder = $1", &holder);
        while let Ok(Ok(true)) = timeout(TERM - RENEWAL_PERIOD * 2, renew()).await {
            sleep(RENEWAL_PERIOD).await;
        }
    }

    async fn update(&self, change: &str, values: &[Value<'_>]) -> Result<bool, StoreError> {
        let mut tx = self.shift.books.store.begin().await?;
        let changed = tx.execute(&format!("UPDATE publisher SET {change}"), values).await?;
        tx.commit().await.map(|()| changed == 1)
    }
}
