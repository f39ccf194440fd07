//! Dumps of topics, as JSON Lines or JSON values.

mod record;
mod split;

use std::io::{self, Read};

pub use self::record::Record;

/// Gives each record with its line, or why there is none, until `each` returns `false`.
///
/// A file named `*.json` holds JSON values laid out in any way.
pub fn split(name: &str, bytes: impl Read, mut each: impl FnMut(u64, Result<&[u8], String>) -> bool) -> io::Result<()> {
    let text = encoding_rs_io::DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes);
    if name.to_lowercase().ends_with(".json") { split::values(text, &mut each) } else { split::lines(text, &mut each) }
}
