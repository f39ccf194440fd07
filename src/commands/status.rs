use anyhow::Result;
use kernel_cli::offsets::print_readings;
use kernel_kafka::topics::Topics;
use kernel_values::{Cell, Lang};
use serde_json::json;
use wallet_api::views::StatusView;
use wallet_journal::mirror::Lag;
use wallet_posting::status::Status;

use crate::{context::Context, kafka_options::KafkaOptions, mirror};

#[derive(clap::Args)]
#[command(after_help = "Without --brokers, lag is counted to where a worker last saw each partition end.")]
pub struct Args {
    #[command(flatten)]
    kafka: KafkaOptions,
}

pub async fn run(Args { kafka }: Args, context: &mut Context) -> Result<()> {
    let db = context.db_to_inspect().await?;
    let mut status = Status::read(&mut db.begin_read().await?).await?;
    let mirrored = match context.mirror.stream()? {
        Some(mut stream) => Some(Lag::look(&mut stream, &db.store).await?),
        None => None,
    };
    let mut unseen = None;
    if kafka.broker.brokers.is_some() {
        let settings = kafka.settings()?;
        let probe = settings.probe()?;
        unseen = settings
            .topics
            .0
            .iter()
            .try_for_each(|topic| probe.extents(topic).map(|it| status.readings.see(&it)))
            .err();
        if unseen.is_none()
            && let Ok(compacted) = Topics::new(&settings.connection)?.compacted_among(&settings.topics.0).await
        {
            status.readings.compacted_topics = compacted.iter().map(ToString::to_string).collect();
        }
    }
    let (view, out) = (StatusView::from(&status), &mut context.out);
    out.needs_attention = status.readings.need_attention()
        || mirrored.as_ref().is_some_and(|lag| lag.fault.is_some())
        || status.head_ahead_until.is_some()
        || view.raised_letters > 0
        || unseen.is_some();
    unseen.inspect(|error| crate::output::note(error));
    if out.json {
        let mut json = json!(view);
        mirrored.iter().for_each(|lag| json["eventStore"] = json!(lag));
        return Ok(out.json_line(&json)?);
    }
    out.line(format_args!("Head                       position {}, hash {}", status.head.position, status.head.hash))?;
    if let Some(time) = status.head_ahead_until {
        let time = Cell::Time(time).shown(Lang::En);
        out.line(format_args!(
            "It was recorded at {time} Moscow time, which is in the future: some clock is wrong, or was."
        ))?;
    }
    out.line(format_args!("Unpublished notifications  {}", status.unpublished))?;
    if let Some(lag) = &mirrored {
        out.line(format_args!("Event store                {}", mirror::in_words(lag)))?;
    }
    let StatusView { open_letters, waiting_letters, raised_letters, .. } = view;
    out.line(format_args!(
        "Open dead letters          {open_letters} ({raised_letters} raised, {waiting_letters} waiting)"
    ))?;
    Ok(print_readings(out, &status.readings)?)
}
