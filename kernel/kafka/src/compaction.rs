//! A compacted topic keeps only the last message of each key, so it may lose one before it is read.

use std::{collections::BTreeSet, sync::Arc, time::Duration};

use rdkafka::admin::{AdminClient, AdminOptions, ResourceSpecifier};

use crate::{Connection, Error, Result, client::Trouble};

const PATIENCE: Duration = Duration::from_secs(5);

/// Asks the broker for topics' settings, which takes the right DescribeConfigs.
pub struct Compaction(AdminClient<Trouble>);

impl Compaction {
    pub fn new(connection: &Connection) -> Result<Self> {
        connection.client(&[], Trouble::default()).map(Self)
    }

    /// Those of the topics that are compacted.
    pub async fn among(&self, topics: &[Arc<str>]) -> Result<BTreeSet<Arc<str>>> {
        let asked: Vec<_> = topics.iter().map(|topic| ResourceSpecifier::Topic(topic)).collect();
        let answers = self.0.describe_configs(&asked, &AdminOptions::new().request_timeout(Some(PATIENCE))).await?;
        let mut compacted = BTreeSet::new();
        for (topic, settings) in topics.iter().zip(answers) {
            let policy = settings.ok().and_then(|it| it.get("cleanup.policy")?.value.clone());
            let policy =
                policy.ok_or_else(|| Error::Refused(format!("Kafka does not show the settings of {topic}")))?;
            compacted.extend(policy.contains("compact").then(|| Arc::clone(topic)));
        }
        Ok(compacted)
    }
}
