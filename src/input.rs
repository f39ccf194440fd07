//! Files that the user names. `-` is standard input.

use std::{
    fmt::Display,
    io::{self, Read},
    path::Path,
};

use encoding_rs::Encoding;
use kernel_sheets::sheet::{self, Reading};
use wallet_ingest::file::{FileError, Input};

use crate::output::{counted, note};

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
pub fn read_table(path: &Path) -> Result<Vec<u8>, FileError> {
    let mut bytes = Vec::new();
    open(path)?
        .bytes
        .take(sheet::FILE_BYTES_MAX as u64 + 1)
        .read_to_end(&mut bytes)
        .map_err(|error| unreadable(path, error))?;
    Ok(bytes)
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

pub fn open(path: &Path) -> Result<Input, FileError> {
    let bytes = kernel_cli::input::open(path).map_err(|error| unreadable(path, error))?;
    Ok(Input { name: path.to_string_lossy().into(), bytes })
}

pub fn size(path: &Path) -> Result<Option<u64>, FileError> {
    kernel_cli::input::size(path).map_err(|error| unreadable(path, error))
}

fn unreadable(path: &Path, error: io::Error) -> FileError {
    FileError::Unreadable { name: path.to_string_lossy().into(), cause: error.to_string() }
}
