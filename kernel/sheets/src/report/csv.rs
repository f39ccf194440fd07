use std::io::{self, Write};

use kernel_values::{Cell, Lang};

use super::{Row, Section, Sink};
use crate::Result;

/// The first section starts on the first line. Each later one follows an empty line and its title.
pub struct Csv<W: Write> {
    out: csv::Writer<W>,
    lang: Lang,
    section: Option<Section>,
}

impl<W: Write> Csv<W> {
    /// In Russian, as Russian Excel expects it: a byte-order mark, semicolons and decimal commas.
    pub fn new(mut out: W, lang: Lang) -> io::Result<Self> {
        out.write_all(lang.pick("", "\u{feff}").as_bytes())?;
        let mut format = csv::WriterBuilder::new();
        format.delimiter(lang.pick(b',', b';')).terminator(csv::Terminator::CRLF).flexible(true);
        Ok(Self { out: format.from_writer(out), lang, section: None })
    }

    fn write(&mut self, fields: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Result<()> {
        Ok(self.out.write_record(fields).map_err(io::Error::from)?)
    }
}

fn field(cell: Cell, lang: Lang) -> String {
    if let Cell::Money(money) = cell {
        return money.to_string().replace('.', lang.pick(".", ","));
    }
    let text = cell.shown(lang);
    // A spreadsheet would run it as a formula.
    if !cell.is_number() && text.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{text}") } else { text }
}

impl<W: Write + Send> Sink for Csv<W> {
    fn begin(&mut self, section: Section) -> Result<()> {
        let lang = self.lang;
        if self.section.replace(section).is_some() {
            self.write(["", ""])?;
            self.write([lang.say(section.title)])?;
        }
        self.write(section.shown().map(|(_, heading)| lang.say(*heading)))
    }

    fn row(&mut self, row: &dyn Row) -> Result<()> {
        let (lang, section) = (self.lang, self.section.unwrap_or(row.section()));
        self.write(section.lay_out(row).0.into_iter().map(|cell| field(cell, lang)))
    }

    fn finish(&mut self) -> Result<()> {
        Ok(self.out.flush()?)
    }
}
