use std::{borrow::Cow, io::Read};

use encoding_rs::Encoding;
use kernel_values::{Phrase, Words, phrase, words};

use super::row::{ROW_BYTES_MAX, RawRow, Take, at_row, too_long};
use crate::{Error, Result};

pub(super) const SEPARATORS: [&str; 4] = [";", ",", "\t", "|"];

/// What people pick by mistake, by its first bytes.
const NOT_TABLES: [(&[u8], Words); 6] = [
    (b"\x89PNG", words!("picture")),
    (b"\xff\xd8\xff", words!("picture")),
    (b"GIF8", words!("picture")),
    (b"%PDF", words!("pdf-document")),
    (b"\x1f\x8b", words!("gzip-archive")),
    (b"\xd0\xcf\x11\xe0", words!("old-xls-file-or-has-password")),
];

pub(super) fn text<'a>(file: &'a [u8], encoding: Option<&'static Encoding>) -> Result<Cow<'a, str>> {
    let not_a_table = |what: Words| Err(Error::Input(phrase!("not-a-table", what)));
    if let Some((_, what)) = NOT_TABLES.iter().find(|(start, _)| file.starts_with(start)) {
        return not_a_table(*what);
    }
    let (text, encoding, has_errors) = encoding.unwrap_or(encoding_rs::UTF_8).decode(file);
    if text.trim().is_empty() {
        return Err(Error::Input(phrase!("file-is-empty")));
    }
    if has_errors && text.contains('\0') {
        return not_a_table(words!("not-text"));
    }
    if has_errors {
        let row = text.lines().take_while(|line| !line.contains('\u{fffd}')).count() as u64 + 1;
        return Err(at_row(row, phrase!("other-encoding", encoding = encoding.name())));
    }
    Ok(text)
}

pub(super) fn rows(text: &str, separator: u8, take: Take<'_>) -> Result<()> {
    let mut builder = csv::ReaderBuilder::new();
    let mut reader =
        builder.delimiter(separator).has_headers(false).flexible(true).from_reader(text.as_bytes().take(0));
    let (mut record, mut number, mut counted_to, mut end) = (csv::ByteRecord::new(), 1, 0, 0);
    loop {
        // The library skips empty lines, and would hold a row of any length.
        let start = text.len() - text[end..].trim_start_matches(['\r', '\n']).len();
        reader.get_mut().set_limit((start - end + ROW_BYTES_MAX + 1) as u64);
        if !reader.read_byte_record(&mut record).map_err(|error| Error::Input(Phrase::verbatim(error)))? {
            return Ok(());
        }
        let passed = &text[std::mem::replace(&mut counted_to, start)..start];
        number += passed.matches('\n').count().max(passed.matches('\r').count()) as u64;
        end = usize::try_from(reader.position().byte()).unwrap_or(usize::MAX);
        let written =
            text.get(start..end).filter(|written| written.len() <= ROW_BYTES_MAX).ok_or_else(|| too_long(number))?;

        let mut row = RawRow { number, comma_fields: (separator == b',').then_some(record.len()), ..RawRow::default() };
        for (column, field) in record.iter().map(String::from_utf8_lossy).enumerate() {
            row.add(column, &field)?;
            if field.contains(['\r', '\n']) && swallows_rows(&field, written, separator.into()) {
                return Err(at_row(number, words!("quote-is-opened-and-not-closed")));
            }
        }
        if !row.cells.is_empty() && !take(row)? {
            return Ok(());
        }
    }
}

/// A field of several lines must be quoted by the book, and hold no id on a later line. Otherwise a stray quote has
/// taken the rows after it for its own text.
fn swallows_rows(field: &str, written: &str, separator: char) -> bool {
    let mut later_cells = field.split(['\r', '\n']).skip(1).flat_map(|line| line.split(separator));
    !written.contains(&format!("\"{}\"", field.replace('"', "\"\"")))
        || later_cells.any(|cell| uuid::Uuid::try_parse(cell.trim().trim_matches('"')).is_ok())
}
