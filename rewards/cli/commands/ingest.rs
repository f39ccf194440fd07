use std::{io, path::PathBuf};

use anyhow::{Context as _, Result};
use kernel_cli::{
    input,
    output::{Output, counted, note},
    progress,
};
use rewards_consumers::file::{self, Summary};
use rewards_messages::Topic;

use crate::{context::Context, mapping_option::MappingOption};

#[derive(clap::Args)]
pub struct Args {
    /// JSON Lines of {"topic", "key", "headers", "payload"}, as `kcat -J` prints them; `*.json` may hold an array;
    /// `-` is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Each record is a bare payload of this topic: its full name, or a short one such as deal-completed
    #[arg(long, value_parser = Topic::find)]
    topic: Option<Topic>,
    #[command(flatten)]
    reading: MappingOption,
}

pub async fn run(Args { files, topic, reading: MappingOption { mapping } }: Args, context: &mut Context) -> Result<()> {
    // A mistyped name is found before anything is consumed, or a store made.
    let size = |path: &PathBuf| input::size(path).with_context(|| format!("cannot read {}", path.display()));
    let sizes = files.iter().map(size).collect::<Result<Vec<_>>>()?;
    let (service, bar) = (context.service().await?, progress::bytes(sizes.into_iter().sum()));
    let reading = bar.clone();
    let open = move |path: PathBuf| {
        (path.display().to_string(), input::open(&path).map(|bytes| Box::new(reading.wrap_read(bytes)) as _))
    };
    let summary = file::ingest(&service, files.into_iter().map(open), (topic, mapping), move |skipped| {
        bar.suspend(|| note(skipped))
    })
    .await?;
    Ok(report(&mut context.out, &summary)?)
}

pub fn report(out: &mut Output, summary: &Summary) -> io::Result<()> {
    let Summary { messages, accruals, referrals, open_letters, skipped_lines } = *summary;
    out.needs_attention = open_letters + skipped_lines > 0;
    let mut words = format!(
        "Read {}: made {} and {}",
        counted(messages, "message"),
        counted(accruals, "accrual"),
        counted(referrals, "referral")
    );
    if skipped_lines > 0 {
        words += &format!(", {} skipped", counted(skipped_lines, "line"));
    }
    if open_letters > 0 {
        words += &format!(", {} (see `rewards dlq list`)", counted(open_letters, "open dead letter"));
    }
    out.result(summary, format_args!("{words}."))
}
