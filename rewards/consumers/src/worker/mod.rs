//! The worker: several tasks that run side by side, each trying again by itself when the store or Kafka fails.

mod consuming;
mod metrics;
mod publishing;
pub mod topics;
mod watching;

use std::sync::Arc;

use kernel_kafka::{
    Connection, Intake, Producer, Progress, Result, Step, Tasks,
    health::{Health, STORE},
};
use kernel_store::{Access, Database};
use rewards_messages::{Delivery, Mappings, Message, Topic};
use rewards_service::Service;
use rewards_storage::Db;
use tokio_util::sync::CancellationToken;
use uuid::Uuid;

pub struct Worker {
    pub store_url: String,
    pub currency_id: Uuid,
    pub mappings: Option<&'static Mappings>,
    pub kafka: KafkaSettings,
    pub exports_spans: bool,
}

pub struct KafkaSettings {
    pub connection: Connection,
    /// What stands before the name of each topic, and of each group.
    pub topic_prefix: String,
    pub group_prefix: String,
}

impl KafkaSettings {
    pub fn topic(&self, name: &str) -> Arc<str> {
        format!("{}{name}", self.topic_prefix).into()
    }

    pub fn group(&self, topic: Topic) -> Arc<str> {
        format!("{}rewards-{}", self.group_prefix, topic.short_name()).into()
    }
}

/// What the tasks share.
struct Context {
    worker: Worker,
    service: Service,
    health: Arc<Health>,
    intake: Arc<Intake<Step<Delivery>>>,
    progress: Progress<()>,
    stop: CancellationToken,
}

impl Worker {
    /// Runs until `stop`, or until something is wrong that no retry can mend.
    pub async fn run(self, health: Arc<Health>, stop: CancellationToken) -> Result<()> {
        metrics::describe();
        // A wrong setting must not wait to be found until this worker takes over.
        Producer::new(&self.kafka.connection, true)?;
        let open = async || Ok(Db::open(&self.store_url, Access::Write).await?);
        let Some(db) = stop.run_until_cancelled(health.retry(STORE, open)).await.transpose()? else { return Ok(()) };
        let (store, service) = (db.store().clone(), Service { db, currency_id: self.currency_id });
        let mut tasks = Tasks::sharing(Context {
            worker: self,
            service,
            health,
            intake: Arc::new(Intake::new(Message::BATCH_WEIGHT_MAX, 1)),
            progress: Progress::default(),
            stop: stop.clone(),
        });
        tasks.start(consuming::fetch);
        tasks.start(consuming::apply);
        tasks.start(publishing::run);
        tasks.start(watching::run);
        tasks.start(topics::watch);
        tasks.run(&stop, &store).await
    }
}
