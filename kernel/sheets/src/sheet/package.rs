//! A first pass over a workbook's XML, for what the reader does not do: limit sizes, and tell which rows are not what they seem.

use std::{
    collections::{HashMap, HashSet},
    io::{BufReader, Cursor, Read},
};

use kernel_values::{Phrase, phrase};
use quick_xml::{
    Reader, XmlVersion,
    events::{BytesStart, Event},
};
use zip::ZipArchive;

use super::row::{Oddity, ROW_BYTES_MAX};
use crate::{Error, Result};

const UNPACKED_BYTES_MAX: u64 = 512 << 20;
/// The reader keeps everything but the rows in memory: shared texts, styles and names.
const KEPT_BYTES_MAX: u64 = 64 << 20;
/// What it keeps for an element can be many times larger than the element.
const ELEMENT_WEIGHT: u64 = 24;
const STYLE_WEIGHT: u64 = 256;
const ODD_ROWS_MAX: usize = 2 << 20;

#[derive(Default)]
pub(super) struct Package {
    unpacked: u64,
    kept: u64,
    /// By the file name of the sheet's part.
    odd_rows: HashMap<String, Vec<(u32, Oddity)>>,
    odd_count: usize,
    /// A sheet's name leads to a relationship's id, and that to a part.
    relationships: HashMap<String, String>,
    parts: HashMap<String, String>,
}

#[derive(Default)]
struct CellParts {
    has_formula: bool,
    is_in_value: bool,
    has_value: bool,
}

impl CellParts {
    fn open(&mut self, element: &BytesStart<'_>) {
        match element.local_name().as_ref() {
            // A formula whose result is text may give an empty one.
            "c" => *self = Self { has_value: attribute(element, "t").is_some_and(|it| it == "str"), ..Self::default() },
            "f" => self.has_formula = true,
            name => self.is_in_value = name == "v",
        }
    }
}

pub(super) fn not_a_workbook(_: impl std::error::Error) -> Error {
    Error::Input(phrase!("it-is-not-readable-xlsx"))
}

fn too_large(what: Phrase) -> Error {
    Error::Input(phrase!("workbook-is-too-large", what))
}

fn file_name(path: &str) -> String {
    path.rsplit(['/', '\\']).next().unwrap_or_default().to_lowercase()
}

fn attribute(element: &BytesStart<'_>, name: &str) -> Option<String> {
    let found = element.attributes().with_checks(false).flatten().find(|it| it.key.local_name().as_ref() == name)?;
    found.normalized_value(XmlVersion::Implicit1_0).ok().map(Into::into)
}

impl Package {
    pub fn survey(file: &[u8]) -> Result<Self> {
        let (mut archive, mut package) = (ZipArchive::new(Cursor::new(file)).map_err(not_a_workbook)?, Self::default());
        if archive.decompressed_size() > Some(UNPACKED_BYTES_MAX.into()) {
            return Err(too_large(phrase!("it-unpacks-to-more-than-512")));
        }
        for index in 0..archive.len() {
            let part = archive.by_index(index).map_err(not_a_workbook)?;
            let name = file_name(&part.name().map_err(not_a_workbook)?);
            let is_never_read = [".png", ".jpg", ".jpeg", ".gif", ".emf", ".wmf", ".bin", ".vml", "calcchain.xml"];
            if is_never_read.iter().any(|end| name.ends_with(end)) || name.starts_with("pivotcache") {
                continue;
            }
            package.survey_part(&name, part)?;
            package.odd_rows.entry(name).or_default().sort_unstable();
        }
        let parts: Option<HashSet<_>> = package.relationships.keys().map(|sheet| package.part_of(sheet)).collect();
        match parts {
            Some(parts) if parts.len() == package.relationships.len() => Ok(package),
            _ => Err(Error::Input(phrase!("it-is-not-readable-xlsx-workbook"))),
        }
    }

    #[expect(clippy::wildcard_enum_match_arm, reason = "any other XML is only counted")]
    fn survey_part(&mut self, name: &str, part: impl Read) -> Result<()> {
        let (mut reader, mut buffer) = (Reader::from_reader(BufReader::new(part).take(0)), Vec::new());
        reader.config_mut().check_end_names = false;
        let (mut row, mut row_bytes, mut is_in_rows, mut cell) = (0, 0, false, CellParts::default());
        let keeps_its_rows =
            name.ends_with(".rels") || ["sharedstrings.xml", "styles.xml", "workbook.xml"].contains(&name);
        loop {
            const LIMIT: u64 = 4 * ROW_BYTES_MAX as u64;
            buffer.clear();
            reader.get_mut().set_limit(LIMIT);
            let event = reader.read_event_into(&mut buffer);
            let bytes = LIMIT - reader.get_ref().limit();
            (self.unpacked, row_bytes) = (self.unpacked + bytes, if is_in_rows { row_bytes + bytes } else { 0 });
            if bytes == LIMIT || row_bytes > LIMIT {
                return Err(too_large(phrase!("one-row-or-text-in-it-is-longer")));
            }
            match event.map_err(not_a_workbook)? {
                Event::Eof => return Ok(()),
                Event::Start(element) | Event::Empty(element)
                    if is_in_rows && element.local_name().as_ref() == "row" =>
                {
                    row =
                        attribute(&element, "r").and_then(|it| it.parse().ok()).unwrap_or(u32::saturating_add(row, 1));
                    row_bytes = 0;
                    self.note_row(name, row, &element);
                }
                Event::Start(element) | Event::Empty(element) if is_in_rows => cell.open(&element),
                Event::Text(_) if is_in_rows => cell.has_value |= cell.is_in_value,
                Event::End(element) if element.local_name().as_ref() == "c" && cell.has_formula && !cell.has_value => {
                    self.note(name, row, Oddity::Uncomputed);
                }
                Event::Start(element) if element.local_name().as_ref() == "sheetData" => is_in_rows = !keeps_its_rows,
                Event::End(element) if element.local_name().as_ref() == "sheetData" => is_in_rows = false,
                Event::Start(element) | Event::Empty(element) if !is_in_rows => self.note_element(name, &element),
                Event::Text(_) | Event::CData(_) | Event::GeneralRef(_) if !is_in_rows => self.kept += bytes,
                _ => {}
            }
            if self.unpacked > UNPACKED_BYTES_MAX {
                return Err(too_large(phrase!("it-unpacks-to-more-than-512")));
            }
            if self.kept > KEPT_BYTES_MAX || self.odd_count > ODD_ROWS_MAX {
                return Err(too_large(phrase!("its-texts-and-styles-take")));
            }
        }
    }

    fn note_row(&mut self, part: &str, number: u32, row: &BytesStart<'_>) {
        let is_flat = attribute(row, "ht").is_some_and(|height| height.parse::<f64>().is_ok_and(|points| points < 1.0));
        if is_flat || attribute(row, "hidden").is_some_and(|flag| ["1", "true"].contains(&flag.trim())) {
            self.note(part, number, Oddity::Hidden);
        }
    }

    fn note(&mut self, part: &str, row: u32, oddity: Oddity) {
        self.odd_rows.entry(part.into()).or_default().push((row, oddity));
        self.odd_count += 1;
    }

    fn note_element(&mut self, part: &str, element: &BytesStart<'_>) {
        self.kept += element.len() as u64 + if part == "styles.xml" { STYLE_WEIGHT } else { ELEMENT_WEIGHT };
        let pair = |key, value| attribute(element, key).zip(attribute(element, value));
        match (part, element.local_name().as_ref()) {
            (_, "mergeCell") => {
                let range = attribute(element, "ref").unwrap_or_default();
                let mut rows = range
                    .split(':')
                    .filter_map(|cell| cell.trim_start_matches(char::is_alphabetic).parse::<u32>().ok());
                if let Some((first, _)) = rows.next().zip(rows.next()).filter(|(first, last)| first < last) {
                    self.note(part, first + 1, Oddity::Merged);
                }
            }
            ("workbook.xml", "sheet") => self.relationships.extend(pair("name", "id")),
            ("workbook.xml.rels", "Relationship") => {
                self.parts.extend(pair("Id", "Target").map(|(id, target)| (id, target.to_lowercase())));
            }
            _ => {}
        }
    }

    fn part_of(&self, sheet: &str) -> Option<&String> {
        self.parts.get(self.relationships.get(sheet)?)
    }

    /// Their numbers, in order. `None` for a sheet that this pass has not seen.
    pub fn odd_rows(&self, sheet: &str) -> Option<&[(u32, Oddity)]> {
        self.odd_rows.get(&file_name(self.part_of(sheet)?)).map(Vec::as_slice)
    }
}
