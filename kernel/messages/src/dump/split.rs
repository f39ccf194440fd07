//! Cuts a file into records, in bounded memory.

use std::{
    cell::Cell,
    fmt,
    io::{self, BufRead, BufReader, Read},
};

use serde::{
    Deserialize, Deserializer,
    de::{self, SeqAccess, Visitor},
};
use serde_json::value::RawValue;

/// Room for the largest message even when quoted, and for one well over that limit to become a dead letter.
const RECORD_BYTES_MAX: u64 = 64 << 20;
const TOO_LARGE: &str = "the record is larger than 64 MiB";
const BUFFER_BYTES: usize = 256 << 10;

/// Takes a line number and a record, or why there is none. Returns whether to go on.
pub(super) type Take<'a> = &'a mut dyn FnMut(u64, Result<&[u8], String>) -> bool;

pub(super) fn lines(text: impl Read, take: Take<'_>) -> io::Result<()> {
    let mut text = BufReader::with_capacity(BUFFER_BYTES, text);
    let mut line = Vec::new();
    for number in 1.. {
        line.clear();
        let length = text.by_ref().take(RECORD_BYTES_MAX + 1).read_until(b'\n', &mut line)? as u64;
        // Files joined with `cat` have a byte-order mark at each seam.
        let record = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line).trim_ascii();
        let go_on = if length > RECORD_BYTES_MAX && !line.ends_with(b"\n") {
            text.skip_until(b'\n')?;
            take(number, Err(TOO_LARGE.into()))
        } else {
            length > 0 && (record.is_empty() || take(number, Ok(record)))
        };
        if !go_on {
            break;
        }
    }
    Ok(())
}

/// Reads one JSON value, or several in a row. The elements of an array are records each.
pub(super) fn values(text: impl Read, take: Take<'_>) -> io::Result<()> {
    let mut text = BufReader::with_capacity(BUFFER_BYTES, text);
    let count = Count { line: Cell::new(1), record_bytes: Cell::new(0), stopped: Cell::new(false) };
    while let Some(&first) = text.fill_buf()?.first() {
        let mut counted = Counted { text: &mut text, count: &count };
        if first.is_ascii_whitespace() {
            counted.read_exact(&mut [0])?;
            continue;
        }
        let mut reader = serde_json::Deserializer::from_reader(counted);
        let mut records = Records { count: &count, take };
        let result = match first {
            b'[' => reader.deserialize_seq(records),
            _ => Box::<RawValue>::deserialize(&mut reader).and_then(|record| records.hand_over(&record)),
        };
        let cause = match result {
            Ok(()) => continue,
            Err(_) if count.stopped.get() => break,
            Err(_) if count.record_bytes.get() > RECORD_BYTES_MAX => TOO_LARGE,
            Err(error) if error.is_io() => return Err(error.into()),
            Err(error) if error.is_eof() => "the file ends in the middle of a JSON value",
            Err(_) => "this is not JSON",
        };
        take(count.line.get(), Err(format!("{cause}, so nothing from here on was read")));
        break;
    }
    Ok(())
}

struct Count {
    line: Cell<u64>,
    record_bytes: Cell<u64>,
    stopped: Cell<bool>,
}

/// serde_json reads a byte at a time, so this knows the line that it is on.
struct Counted<'a, R> {
    text: R,
    count: &'a Count,
}

impl<R: Read> Read for Counted<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.text.read(buffer)?;
        self.count.line.update(|line| line + line_breaks(&buffer[..length]));
        self.count.record_bytes.update(|bytes| bytes + length as u64);
        if self.count.record_bytes.get() > RECORD_BYTES_MAX { Err(io::Error::other(TOO_LARGE)) } else { Ok(length) }
    }
}

fn line_breaks(bytes: &[u8]) -> u64 {
    bytes.iter().filter(|byte| **byte == b'\n').count() as u64
}

struct Records<'a> {
    count: &'a Count,
    take: Take<'a>,
}

impl Records<'_> {
    fn hand_over<E: de::Error>(&mut self, record: &RawValue) -> Result<(), E> {
        let record = record.get().as_bytes();
        self.count.record_bytes.set(0);
        self.count.stopped.set(!(self.take)(self.count.line.get() - line_breaks(record), Ok(record)));
        if self.count.stopped.get() { Err(E::custom("stopped")) } else { Ok(()) }
    }
}

impl<'de> Visitor<'de> for Records<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an array of records")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut array: A) -> Result<(), A::Error> {
        while let Some(record) = array.next_element::<Box<RawValue>>()? {
            self.hand_over(&record)?;
        }
        Ok(())
    }
}
