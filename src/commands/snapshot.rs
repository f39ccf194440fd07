use std::{
    fs::File,
    io::{self, BufRead, BufReader, BufWriter, Seek, Write},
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
/// Snapshots are compared this many lines at a time: some 40,000 facts.
const PART_LINES: usize = 200_000;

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
    // Reading its start shows a folder before the replay, which may be long.
    let read = |path: &Path| {
        let checked =
            File::open(path).map(BufReader::new).and_then(|mut text| text.fill_buf().map(drop).map(|()| text));
        checked.with_context(|| format!("cannot read {}", path.display()))
    };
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
    ensure!(!context.begin_read().await?.exists(is_used, &[]).await?, "the scratch store is not empty");
    let mut skipped = 0_u64;
    for path in &args.files {
        skipped += file::replay(&mut writer, open(path)?, &format, note).await?;
    }
    // Through a file, so that a snapshot is never all in memory.
    let mut text = BufWriter::new(tempfile::tempfile_in(&folder)?);
    wallet_audit::snapshot::write(&mut context.begin_read().await?, &mut text).await?;
    writeln!(text, "\n# Skipped lines\n{skipped}")?;
    context.close().await;
    let mut text = BufReader::new(text.into_inner()?);
    text.rewind()?;

    let out = &mut context.out;
    out.needs_attention = skipped > 0 && expected.is_none();
    match (file, args.check.zip(expected)) {
        (_, Some((path, expected))) => compare(&path.display().to_string(), expected, text, out),
        (Some(mut file), None) => {
            let mut lines = 0_u64;
            for line in text.lines() {
                writeln!(file.writer(), "{}", line?)?;
                lines += 1;
            }
            file.keep()?;
            Ok(out.result(
                &json!({"lines": lines, "skippedLines": skipped}),
                format_args!("Wrote a snapshot of {}.", counted(lines, "line")),
            )?)
        }
        (None, None) => Ok(io::copy(&mut text, out.raw()).map(drop)?),
    }
}

fn compare(name: &str, expected: impl BufRead, found: impl BufRead, out: &mut Output) -> Result<()> {
    let diff = first_diff(name, expected, found, PART_LINES).with_context(|| format!("cannot read {name}"))?;
    out.needs_attention = !diff.is_empty();
    if out.json || diff.is_empty() {
        return Ok(out.result(
            &json!({"same": diff.is_empty(), "diff": diff}),
            format_args!("The result is the same as {name}."),
        )?);
    }
    Ok(diff.lines().try_for_each(|line| out.line(line))?)
}

/// Of the first part of `size` lines that differs. Empty if none does.
fn first_diff(name: &str, mut expected: impl BufRead, mut found: impl BufRead, size: usize) -> io::Result<String> {
    let next_part = |text: &mut dyn BufRead| -> io::Result<String> {
        text.lines().take(size).map(|line| Ok(line? + "\n")).collect()
    };
    for before in (0..).step_by(size) {
        let (old, new) = (next_part(&mut expected)?, next_part(&mut found)?);
        let old = old.trim_start_matches('\u{feff}');
        if old != new {
            let is_whole = before == 0 && expected.fill_buf()?.is_empty() && found.fill_buf()?.is_empty();
            let part =
                if is_whole { String::new() } else { format!(", only lines {} to {}", before + 1, before + size) };
            let diff = TextDiff::configure().timeout(DIFF_PATIENCE).diff_lines(old, &new);
            return Ok(diff
                .unified_diff()
                .header(&format!("{name}{part}"), &format!("this version{part}"))
                .to_string());
        }
        if new.is_empty() {
            break;
        }
    }
    Ok(String::new())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_snapshot_shows_the_first_part_that_differs() {
        let part = |lines| format!("--- old, only lines {lines}\n+++ this version, only lines {lines}\n");
        for (old, new, expected) in [
            ("\u{feff}a\r\nb\r\nc\r\n", "a\nb\nc\n", String::new()),
            ("a\n", "b\n", "--- old\n+++ this version\n@@ -1 +1 @@\n-a\n+b\n".into()),
            ("a\nb\nc\n", "a\nB\nC\n", part("1 to 2") + "@@ -1,2 +1,2 @@\n a\n-b\n+B\n"),
            ("a\nb\nc\n", "a\nb\n", part("3 to 4") + "@@ -1 +0,0 @@\n-c\n"),
            ("a\nb\n", "a\nb\nc\n", part("3 to 4") + "@@ -0,0 +1 @@\n+c\n"),
        ] {
            assert_eq!(first_diff("old", old.as_bytes(), new.as_bytes(), 2).unwrap(), expected);
        }
    }
}
