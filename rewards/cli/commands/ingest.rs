use std::{io, path::PathBuf};

use anyhow::Result;
use kernel_cli::{
    input,
    output::{Output, counted, note},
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
    let (inputs, bar) = input::dumps(files)?;
    let skip = move |skipped| bar.suspend(|| note(skipped));
    let summary = file::ingest(&context.service().await?, inputs, (topic, mapping), skip).await?;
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
