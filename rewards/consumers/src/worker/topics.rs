//! What rewards needs of its topics. A worker says so at its start if one will not take its events.

use std::{collections::BTreeSet, time::Duration};

use kernel_kafka::{
    Result,
    topics::{Keeps, Needs, Topics},
};
use rewards_messages::{OutTopic, Topic};

use super::{Context, KafkaSettings, metrics};

/// An order with the most items that it may have, each of the greatest amount.
const ORDER_BYTES_MAX: usize = 3_000_000;
const CHECK_PERIOD: Duration = Duration::from_secs(60);

pub fn needs(prefix: &str) -> Vec<Needs> {
    let read = |topic: Topic| Needs {
        topic: format!("{prefix}{topic}").into(),
        is_written: false,
        keeps: if topic.must_keep_all() { Keeps::Everything } else { Keeps::LastOfEachKey },
        bytes_max: None,
    };
    let written = |topic: OutTopic| Needs {
        topic: format!("{prefix}{topic}").into(),
        is_written: true,
        keeps: if topic.is_the_wallets() { Keeps::Everything } else { Keeps::Anything },
        bytes_max: (topic == OutTopic::Orders).then_some(ORDER_BYTES_MAX),
    };
    Topic::ALL.map(read).into_iter().chain(OutTopic::ALL.map(written)).collect()
}

pub(super) async fn watch(Context { worker, stop, .. }: &Context) -> Result<()> {
    let watch = async {
        let mut known = BTreeSet::new();
        loop {
            // The other tasks tell of a broker that is down.
            if let Ok(faults) = faults(&worker.kafka).await {
                faults.difference(&known).for_each(|(topic, cause)| tracing::error!(topic, cause, "topic-unfit"));
                metrics::unfit_topics(faults.len());
                known = faults;
            }
            tokio::time::sleep(CHECK_PERIOD).await;
        }
    };
    stop.run_until_cancelled(watch).await.unwrap_or(Ok(()))
}

/// Of the topics that it writes, each with its cause.
async fn faults(kafka: &KafkaSettings) -> Result<BTreeSet<(String, String)>> {
    let written: Vec<_> = needs(&kafka.topic_prefix).into_iter().filter(|needs| needs.is_written).collect();
    let names: Vec<_> = written.iter().map(|needs| needs.topic.clone()).collect();
    let found = Topics::new(&kafka.connection.clone().with_large_messages())?.settings(&names).await?;
    let faults =
        written.iter().zip(found).filter_map(|(needs, found)| Some((needs.topic.to_string(), needs.fault(&found?)?)));
    Ok(faults.collect())
}
