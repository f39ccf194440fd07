use std::{io, path::PathBuf};

use anyhow::Result;
use serde_json::json;
use wallet_ingest::file::{self, Format, Input, Summary};
use wallet_journal::mirror::Lag;

use crate::{
    context::Context,
    input::{open, size},
    mirror,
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
    let stream = context.mirror.stream()?;
    let mut writer = context.writer().await?;

    let bar = progress::bytes(sizes.into_iter().sum());
    let (reading, reporting) = (bar.clone(), bar);
    let inputs = args.files.into_iter().map(move |path| {
        let Input { name, bytes } = open(&path)?;
        Ok(Input { name, bytes: Box::new(reading.wrap_read(bytes)) })
    });
    let summary = file::ingest(&mut writer, inputs, format, move |skipped| reporting.suspend(|| note(skipped))).await?;
    let mirrored = match stream {
        Some(mut stream) => Some(mirror::catch_up(&mut stream, &writer.books().store).await?),
        None => None,
    };
    Ok(report(&mut context.out, summary, mirrored)?)
}

pub fn report(out: &mut Output, summary: Summary, mirrored: Option<Lag>) -> io::Result<()> {
    let Summary { messages, posted, duplicates, ignored, dismissed, open_letters, skipped_lines } = summary;
    out.needs_attention =
        open_letters > 0 || skipped_lines > 0 || mirrored.as_ref().is_some_and(|it| it.fault.is_some());
    let mut json = json!({
        "messages": messages, "posted": posted, "duplicates": duplicates, "ignored": ignored,
        "dismissed": dismissed, "openLetters": open_letters, "skippedLines": skipped_lines,
    });
    mirrored.iter().for_each(|lag| json["eventStore"] = json!(lag));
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
    )?;
    let shown = mirrored.filter(|_| !out.json);
    shown.map_or(Ok(()), |lag| out.line(format_args!("Event store: {}.", mirror::in_words(&lag))))
}
