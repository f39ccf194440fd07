//! Files that the user names. `-` is standard input.

use std::{
    fmt::Display,
    fs::File,
    io::{self, Read},
    path::{Path, PathBuf},
};

use anyhow::Context as _;
use encoding_rs::Encoding;
use indicatif::ProgressBar;
use kernel_messages::dump::{FileError, Input};
use kernel_sheets::sheet::{self, Reading};

use crate::{
    output::{counted, note},
    progress,
};

fn bytes_of(path: &Path) -> io::Result<Box<dyn Read + Send>> {
    Ok(if path == Path::new("-") { Box::new(io::stdin()) } else { Box::new(File::open(path)?) })
}

fn unreadable(path: &Path, error: impl ToString) -> FileError {
    FileError::Unreadable { name: path.to_string_lossy().into(), cause: error.to_string() }
}

pub fn open(path: &Path) -> Result<Input, FileError> {
    let bytes = bytes_of(path).map_err(|error| unreadable(path, error))?;
    Ok(Input { name: path.to_string_lossy().into(), bytes })
}

/// `None` for a pipe.
pub fn size(path: &Path) -> Result<Option<u64>, FileError> {
    if path == Path::new("-") {
        return Ok(None);
    }
    match path.metadata().map_err(|error| unreadable(path, error))? {
        file if file.is_dir() => Err(unreadable(path, io::ErrorKind::IsADirectory)),
        file => Ok(file.is_file().then_some(file.len())),
    }
}

/// Each is opened in its turn, and moves the bar. A mistyped name is found at once, before any is read.
pub fn dumps(paths: Vec<PathBuf>) -> Result<(impl Iterator<Item = Result<Input, FileError>>, ProgressBar), FileError> {
    let sizes = paths.iter().map(|path| size(path)).collect::<Result<Vec<_>, _>>()?;
    let bar = progress::bytes(sizes.into_iter().sum());
    let reading = bar.clone();
    let watched = move |Input { name, bytes }| Input { name, bytes: Box::new(reading.wrap_read(bytes)) };
    Ok((paths.into_iter().map(|path| open(&path)).map(move |input| input.map(&watched)), bar))
}

#[derive(clap::Args)]
pub struct SheetOptions {
    /// Of a CSV file, such as windows-1251 [default: UTF-8]
    #[arg(long, value_parser = sheet::encoding)]
    encoding: Option<&'static Encoding>,
    /// The sheet to read, where a workbook has several tables
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,
}

impl SheetOptions {
    pub fn options(&self) -> sheet::Options {
        sheet::Options { encoding: self.encoding, sheet: self.sheet.clone() }
    }
}

/// A byte more than a table may have, at most, so that its reader can refuse it.
pub fn read_table(path: &Path) -> anyhow::Result<Vec<u8>> {
    let (size, most) = (path.metadata().map_or(0, |file| file.len()), sheet::FILE_BYTES_MAX as u64 + 1);
    // Grown step by step, it would take three times the memory.
    let mut bytes = Vec::with_capacity(size.min(most).try_into()?);
    let read = bytes_of(path).and_then(|file| file.take(most).read_to_end(&mut bytes));
    read.with_context(|| format!("cannot read {}", path.display())).map(|_| bytes)
}

/// Says which sheet was read, and which of its rows were hidden or passed over.
pub fn tell_of(name: impl Display, Reading { sheet, hidden_rows, passed_over, .. }: &Reading) {
    sheet.iter().for_each(|sheet| note(format_args!("{name}: read the sheet {sheet:?}")));
    passed_over.iter().for_each(|row| note(format_args!("{name}: row {row} moves no money, and was passed over")));
    if let Some(first) = hidden_rows.first() {
        note(format_args!(
            "{name}: also read {}, the first of them row {first}",
            counted(hidden_rows.len(), "hidden row")
        ));
    }
}
