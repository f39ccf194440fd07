//! Files that the user names. `-` is standard input.

use std::{
    fs::File,
    io::{self, Read},
    path::Path,
};

pub fn open(path: &Path) -> io::Result<Box<dyn Read + Send>> {
    Ok(if path == Path::new("-") { Box::new(io::stdin()) } else { Box::new(File::open(path)?) })
}

/// `None` for a pipe.
pub fn size(path: &Path) -> io::Result<Option<u64>> {
    if path == Path::new("-") {
        return Ok(None);
    }
    match path.metadata()? {
        file if file.is_dir() => Err(io::ErrorKind::IsADirectory.into()),
        file => Ok(file.is_file().then_some(file.len())),
    }
}
