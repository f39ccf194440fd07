use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::{Context as _, Result, ensure};
use serde_json::json;
use similar::TextDiff;
use wallet_ingest::file::{self, Format};

use crate::{
    context::Context,
    input::{open, size},
    options::{ReaderOptions, TopicOptions},
    output::{Output, counted, note},
    saved_file::SavedFile,
};

/// Past this, the diff is still right, though it may not be the shortest.
const DIFF_PATIENCE: Duration = Duration::from_secs(5);

#[derive(clap::Args)]
#[command(after_help = "It never touches --store. With neither --out nor --check, it prints the snapshot.")]
pub struct Args {
    /// Dumps as `wallet ingest` reads them, or what `wallet extract` wrote; `-` is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Write the snapshot to this file
    #[arg(long, value_name = "SNAPSHOT", conflicts_with = "check")]
    out: Option<PathBuf>,
    /// Compare the result with this snapshot, and exit 1 with a diff if it differs
    #[arg(long, value_name = "SNAPSHOT")]
    check: Option<PathBuf>,
    /// Each record is a bare payload of this topic
    #[arg(long)]
    topic: Option<String>,
    /// Replay into this empty store, and leave it filled [default: a temporary SQLite file]
    #[arg(long, value_name = "URL")]
    scratch_store: Option<String>,
    #[command(flatten)]
    reading: ReaderOptions,
    #[command(flatten)]
    topics: TopicOptions,
}

pub async fn run(args: Args, context: &mut Context) -> Result<()> {
    let topic = args.topics.parse(args.topic.as_deref())?;
    let format = Format { reader: args.reading.reader(), names: args.topics.names(), topic };
    args.files.iter().try_for_each(|path| size(path).map(drop))?;
    let read = |path: &Path| std::fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()));
    let expected = args.check.as_deref().map(read).transpose()?;
    let is_a_dump = |out: &PathBuf| {
        args.files.iter().any(|file| out.exists() && file.canonicalize().ok() == out.canonicalize().ok())
    };
    ensure!(!args.out.as_ref().is_some_and(is_a_dump), "--out names one of the dumps");
    let file = args.out.as_deref().map(SavedFile::create).transpose()?;

    let folder = tempfile::tempdir()?;
    context.use_scratch_store(args.scratch_store.unwrap_or(format!("sqlite://{}/scratch.db", folder.path().display())));
    let mut writer = context.writer().await?;
    let is_used = "SELECT 1 FROM journal UNION ALL SELECT 1 FROM dead_letters UNION ALL SELECT 1 FROM offsets";
    ensure!(!context.snapshot().await?.exists(is_used, &[]).await?, "the scratch store is not empty");
    let mut skipped = 0_u64;
    for path in &args.files {
        skipped += file::replay(&mut writer, open(path)?, &format, note).await?;
    }
    let mut text = Vec::new();
    wallet_audit::snapshot::write(&mut context.snapshot().await?, &mut text).await?;
    text.extend(format!("\n# Skipped lines\n{skipped}\n").bytes());
    context.close().await;

    let out = &mut context.out;
    out.needs_attention = skipped > 0 && expected.is_none();
    match (file, args.check.zip(expected)) {
        (_, Some((path, expected))) => compare(&path, &expected.replace("\r\n", "\n"), str::from_utf8(&text)?, out),
        (Some(mut file), None) => {
            file.writer().write_all(&text)?;
            file.keep()?;
            let lines = str::from_utf8(&text)?.lines().count() as u64;
            Ok(out.result(
                &json!({"lines": lines, "skippedLines": skipped}),
                format_args!("Wrote a snapshot of {}.", counted(lines, "line")),
            )?)
        }
        (None, None) => Ok(out.raw().write_all(&text)?),
    }
}

fn compare(path: &Path, expected: &str, found: &str, out: &mut Output) -> Result<()> {
    let (name, expected) = (path.display().to_string(), expected.trim_start_matches('\u{feff}'));
    let diff = TextDiff::configure().timeout(DIFF_PATIENCE).diff_lines(expected, found);
    let diff = diff.unified_diff().header(&name, "this version").to_string();
    out.needs_attention = !diff.is_empty();
    if out.json || diff.is_empty() {
        return Ok(out.result(
            &json!({"same": diff.is_empty(), "diff": diff}),
            format_args!("The result is the same as {name}."),
        )?);
    }
    Ok(diff.lines().try_for_each(|line| out.line(line))?)
}
