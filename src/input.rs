//! Dumps that the user names. `-` is standard input.

use std::{io, path::Path};

pub use kernel_cli::input::{SheetOptions, read_table, tell_of};
use wallet_ingest::file::{FileError, Input};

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
