use std::{io, path::PathBuf};

use anyhow::Result;
use serde_json::json;
use wallet_ingest::file::{self, Format, Input, Summary};

use crate::{
    context::Context,
    input::{open, size},
    options::{CurrencyOption, TopicOptions},
    output::{Output, counted, note},
    progress,
};

#[derive(clap::Args)]
pub struct Args {
    /// JSON Lines of {"topic", "key", "headers", "payload"}, as `kcat -J` prints them; `*.json` may hold an array;
    /// `-` is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Each record is a bare payload of this topic: its full name, or commissions, payouts, referrals or adjustments
    #[arg(long)]
    topic: Option<String>,
    #[command(flatten)]
    currency: CurrencyOption,
    #[command(flatten)]
    topics: TopicOptions,
}

pub async fn run(args: Args, context: &mut Context) -> Result<()> {
    let topic = args.topics.parse(args.topic.as_deref())?;
    let format = Format { reader: args.currency.reader(), names: args.topics.names(), topic };
    // A mistyped name is found before anything is posted, or a store made.
    let sizes = args.files.iter().map(|path| size(path)).collect::<Result<Vec<_>, _>>()?;
    let mut writer = context.writer().await?;

    let bar = progress::bytes(sizes.into_iter().sum());
    let (reading, reporting) = (bar.clone(), bar);
    let inputs = args.files.into_iter().map(move |path| {
        let Input { name, bytes } = open(&path)?;
        Ok(Input { name, bytes: Box::new(reading.wrap_read(bytes)) })
    });
    let summary = file::ingest(&mut writer, inputs, format, move |skipped| reporting.suspend(|| note(skipped))).await?;
    Ok(report(&mut context.out, summary)?)
}

pub fn report(out: &mut Output, summary: Summary) -> io::Result<()> {
    let Summary { messages, posted, duplicates, ignored, dismissed, open_letters, skipped_lines } = summary;
    out.needs_attention = open_letters > 0 || skipped_lines > 0;
    let json = json!({
        "messages": messages, "posted": posted, "duplicates": duplicates, "ignored": ignored,
        "dismissed": dismissed, "openLetters": open_letters, "skippedLines": skipped_lines,
    });
    let details = [
        (duplicates > 0, counted(duplicates, "duplicate")),
        (ignored > 0, format!("{ignored} with nothing to post")),
        (dismissed > 0, format!("{dismissed} dismissed earlier")),
        (skipped_lines > 0, format!("{} skipped", counted(skipped_lines, "line"))),
        (open_letters > 0, format!("{} (see `wallet dlq summary`)", counted(open_letters, "open dead letter"))),
    ];
    let details: String = details.iter().filter(|(shown, _)| *shown).map(|(_, words)| format!(", {words}")).collect();
    out.result(
        &json,
        format_args!("Read {}: {} posted{details}.", counted(messages, "message"), counted(posted, "fact")),
    )
}
