use anyhow::Result;
use kernel_cli::{kafka_options::BrokerOptions, topics::TopicsOptions};
use kernel_kafka::topics::{Keeps, Needs};

use crate::{
    context::Context,
    options::{NotificationsOption, TopicOptions},
};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    options: TopicsOptions,
    #[command(flatten)]
    broker: BrokerOptions,
    #[command(flatten)]
    sources: TopicOptions,
    #[command(flatten)]
    notifications: NotificationsOption,
}

pub async fn run(Args { options, broker, sources, notifications }: Args, context: &mut Context) -> Result<()> {
    let needs = |topic, is_written, keeps| Needs { topic, is_written, keeps, bytes_max: None };
    let sources = sources.names().0;
    let mut all = Vec::from(sources.clone().map(|topic| needs(topic, false, Keeps::Everything)));
    all.push(needs(notifications.notifications_topic.into(), true, Keeps::Everything));
    all.extend(sources.map(|topic| needs(format!("{topic}.dlq").into(), true, Keeps::Anything)));
    options.run(&all, || broker.connection(), &mut context.out).await
}
