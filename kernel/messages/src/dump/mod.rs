//! Dumps of topics, as JSON Lines or JSON values.

mod record;
mod split;

use std::{
    io::{self, Read},
    sync::Arc,
};

use kernel_store::StoreError;

pub use self::record::Record;

/// A file, named as its user knows it. One named `*.json` holds JSON values laid out in any way.
pub struct Input {
    pub name: Arc<str>,
    pub bytes: Box<dyn Read + Send>,
}

#[derive(Debug, thiserror::Error)]
pub enum FileError {
    #[error("cannot read {name}: {cause}")]
    Unreadable { name: Arc<str>, cause: String },
    #[error(transparent)]
    Store(#[from] StoreError),
}

/// Gives each record with its line, or why there is none, until `each` returns `false`.
pub fn split(name: &str, bytes: impl Read, mut each: impl FnMut(u64, Result<&[u8], String>) -> bool) -> io::Result<()> {
    let text = encoding_rs_io::DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes);
    if name.to_lowercase().ends_with(".json") { split::values(text, &mut each) } else { split::lines(text, &mut each) }
}

impl Input {
    pub fn split(self, each: impl FnMut(u64, Result<&[u8], String>) -> bool) -> Result<(), FileError> {
        let Self { name, bytes } = self;
        split(&name, bytes, each).map_err(|cause| FileError::Unreadable { name, cause: cause.to_string() })
    }
}
