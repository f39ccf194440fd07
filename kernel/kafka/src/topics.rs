//! What a service needs of each of its topics, and what the broker has.

use std::{collections::BTreeSet, sync::Arc, time::Duration};

use rdkafka::{
    admin::{AdminClient, AdminOptions, ConfigResource, NewTopic, ResourceSpecifier, TopicReplication},
    error::RDKafkaErrorCode,
};

use crate::{Connection, Error, Result, client::Trouble};

const PATIENCE: Duration = Duration::from_secs(10);
/// Kafka's default for a topic, which takes each of our events once it is compressed.
pub(crate) const USUAL_BYTES_MAX: usize = 1_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keeps {
    /// A restored store reads it again, and compaction could lose a message before it is read.
    Everything,
    /// It may be compacted.
    LastOfEachKey,
    /// Whatever its readers need.
    Anything,
}

#[derive(Clone, Debug)]
pub struct Needs {
    pub topic: Arc<str>,
    pub is_written: bool,
    pub keeps: Keeps,
    /// Of its largest event, uncompressed, if that is more than a topic usually takes.
    pub bytes_max: Option<usize>,
}

#[derive(Clone, Debug)]
pub struct Settings {
    pub is_compacted: bool,
    /// Whether a message is compressed when its size is checked.
    pub is_compressed: bool,
    pub bytes_max: usize,
}

impl Needs {
    /// What a new topic is given.
    pub fn settings(&self) -> Vec<(&'static str, String)> {
        let policy = (self.keeps == Keeps::Everything).then(|| ("cleanup.policy", "delete".into()));
        let retention = (self.keeps != Keeps::Anything).then(|| ("retention.ms", "-1".into()));
        let size = self.bytes_max.map(|bytes| ("max.message.bytes", bytes.to_string()));
        [policy, retention, size].into_iter().flatten().collect()
    }

    /// Why a topic with these settings will not do.
    pub fn fault(&self, found: &Settings) -> Option<String> {
        if self.keeps == Keeps::Everything && found.is_compacted {
            return Some("it is compacted, and may lose messages unread: set cleanup.policy=delete".into());
        }
        let needed = if found.is_compressed { USUAL_BYTES_MAX } else { self.bytes_max? };
        let is_too_small = self.bytes_max.is_some() && found.bytes_max < needed;
        let limit = found.bytes_max;
        is_too_small.then(|| format!("its max.message.bytes is {limit}, and its largest event needs {needed}"))
    }
}

/// Reading topics' settings takes the right DescribeConfigs.
pub struct Topics {
    client: AdminClient<Trouble>,
    trouble: Trouble,
    sends_compressed: bool,
}

fn patient() -> AdminOptions {
    AdminOptions::new().request_timeout(Some(PATIENCE)).operation_timeout(Some(PATIENCE))
}

impl Topics {
    pub fn new(connection: &Connection) -> Result<Self> {
        let trouble = Trouble::default();
        let client = connection.client(&[], trouble.clone())?;
        Ok(Self { client, trouble, sends_compressed: connection.sends_zstd() })
    }

    /// `None` for a topic that is missing, or whose settings the broker does not show.
    pub async fn settings(&self, topics: &[Arc<str>]) -> Result<Vec<Option<Settings>>> {
        let asked: Vec<_> = topics.iter().map(|topic| ResourceSpecifier::Topic(topic)).collect();
        let answers = self.client.describe_configs(&asked, &patient()).await;
        let answers = answers.map_err(|error| self.trouble.explain(error))?;
        Ok(answers.into_iter().map(|answer| self.read(&answer.ok()?)).collect())
    }

    fn read(&self, found: &ConfigResource) -> Option<Settings> {
        let setting = |name| found.get(name)?.value.as_deref();
        let stays_compressed = matches!(setting("compression.type")?, "producer" | "zstd");
        Some(Settings {
            is_compacted: setting("cleanup.policy")?.contains("compact"),
            is_compressed: self.sends_compressed && stays_compressed,
            bytes_max: setting("max.message.bytes")?.parse().ok()?,
        })
    }

    pub async fn compacted_among(&self, topics: &[Arc<str>]) -> Result<BTreeSet<Arc<str>>> {
        let mut compacted = BTreeSet::new();
        for (topic, found) in topics.iter().zip(self.settings(topics).await?) {
            let found = found.ok_or_else(|| Error::Refused(format!("Kafka does not show the settings of {topic}")))?;
            compacted.extend(found.is_compacted.then(|| Arc::clone(topic)));
        }
        Ok(compacted)
    }

    /// Says whether it was missing. One that is there is left as it is. Without `replicas`, the broker decides.
    pub async fn create(&self, needs: &Needs, partitions: i32, replicas: Option<i32>) -> Result<bool> {
        let settings = needs.settings();
        let mut topic = NewTopic::new(&needs.topic, partitions, TopicReplication::Fixed(replicas.unwrap_or(-1)));
        topic.config.extend(settings.iter().map(|(name, value)| (*name, value.as_str())));
        let answers = self.client.create_topics([&topic], &patient()).await;
        match answers.map_err(|error| self.trouble.explain(error))?.pop() {
            Some(Err((_, RDKafkaErrorCode::TopicAlreadyExists))) => Ok(false),
            Some(Err((name, code))) => Err(Error::Refused(format!("Kafka refuses to create {name}: {code}"))),
            Some(Ok(_)) | None => Ok(true),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{Keeps::*, *};

    #[test]
    fn a_topic_will_not_do_if_it_loses_messages_or_refuses_the_largest() {
        let large = Some(3_000_000);
        for (keeps, largest, is_compacted, is_compressed, bytes_max, expected) in [
            (Everything, None, true, true, 1_048_588, Some("compacted")),
            (LastOfEachKey, None, true, true, 1_048_588, None),
            (Everything, None, false, false, 20_000, None),
            (Everything, large, false, true, 1_048_588, None),
            (Everything, large, false, true, 500_000, Some("is 500000, and its largest event needs 1000000")),
            (Everything, large, false, false, 1_048_588, Some("is 1048588, and its largest event needs 3000000")),
            (Everything, large, false, false, 3_000_000, None),
        ] {
            let needs = Needs { topic: "a".into(), is_written: true, keeps, bytes_max: largest };
            let fault = needs.fault(&Settings { is_compacted, is_compressed, bytes_max });
            assert_eq!(fault.is_some(), expected.is_some(), "{needs:?}: {fault:?}");
            assert!(fault.unwrap_or_default().contains(expected.unwrap_or_default()));
        }
    }
}
