//! What the one worker with the lease publishes: notifications, and copies of refused messages.

use kernel_kafka::{Publisher, Result};

use super::{
    context::Context,
    copies, metrics,
    notifications::{self, Notifications},
};

pub(super) async fn run(context: &Context) -> Result<()> {
    let Context { worker, db, health, stop, .. } = context;
    let Some(publishing) = &worker.publishing else { return context.until_stopped(std::future::pending()).await };
    let publisher = Publisher::new(db, &worker.kafka.connection, health, metrics::publish_error);
    let outbox = Notifications { publishing, posted: &context.posted, kept: None.into() };
    let notify = async || publisher.publish(notifications::CHECK, &[&publishing.topic], &outbox).await;
    let work = async || {
        tokio::select! {
            error = publisher.restarting(notifications::CHECK, &notify) => error,
            error = publisher.restarting(copies::CHECK, async || copies::publish(context, &publisher).await) => error,
        }
    };
    publisher.lead(&[notifications::CHECK, copies::CHECK], work, stop).await
}
