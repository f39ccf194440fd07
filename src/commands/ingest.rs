use std::{io, path::PathBuf};

use anyhow::Result;
use kernel_messages::dump::{FileError, Input};
use serde_json::json;
use wallet_ingest::file::{self, Format, Summary, Trial};
use wallet_journal::mirror::Lag;

use crate::{
    context::Context,
    input, mirror,
    options::{ReaderOptions, TopicOptions},
    output::{Output, counted, note},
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
    /// Only read the messages, and say which would be refused. No store is opened
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    reading: ReaderOptions,
    #[command(flatten)]
    topics: TopicOptions,
}

pub async fn run(args: Args, context: &mut Context) -> Result<()> {
    let topic = args.topics.parse(args.topic.as_deref())?;
    let format = Format { reader: args.reading.reader(), names: args.topics.names(), topic };
    let (inputs, bar) = input::dumps(args.files)?;
    if args.dry_run {
        return try_out(inputs, &format, &mut context.out);
    }
    let stream = context.mirror.stream()?;
    let mut writer = context.writer().await?;
    let summary = file::ingest(&mut writer, inputs, format, move |skipped| bar.suspend(|| note(skipped))).await?;
    let mirrored = match stream {
        Some(mut stream) => Some(mirror::catch_up(&mut stream, &writer.db().store).await?),
        None => None,
    };
    Ok(report(&mut context.out, summary, mirrored)?)
}

fn try_out(inputs: impl Iterator<Item = Result<Input, FileError>>, format: &Format, out: &mut Output) -> Result<()> {
    let (mut trial, mut skipped) = (Trial::default(), 0_u64);
    for input in inputs {
        format.read(input?, |record| {
            skipped += record.map(|delivery| trial.add(&delivery)).map_err(note).map_or(1, |()| 0);
            true
        })?;
    }
    let (Trial { messages, readable, ignored, refusals }, mut listed) = (trial, Vec::new());
    let refused: u64 = refusals.values().map(|it| it.count).sum();
    out.needs_attention = refused + skipped > 0;
    for ((topic, code, _), it) in refusals {
        listed.push(json!({"topic": topic.name(), "code": code.name(), "reason": it.reason, "count": it.count, "first": it.place}));
        if !out.json {
            out.line(format_args!("{}: {code}: {} ({} of {})", it.place, it.reason, it.count, topic.short_name()))?;
        }
    }
    let json = json!({
        "messages": messages, "posted": 0, "readable": readable, "ignored": ignored, "refused": refused,
        "skippedLines": skipped, "refusals": listed,
    });
    let words =
        format!("{} can be read, {ignored} with nothing to post, {refused} refused", counted(readable, "operation"));
    Ok(out.result(&json, format_args!("Tried {}: {words}. Nothing was posted.", counted(messages, "message")))?)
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
