use std::ops::Deref;

use kernel_values::{Kopecks, Phrase};

use super::amount::read_amount;

/// What one cell of a file holds.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Entry {
    pub text: String,
    /// A workbook has it as a number, so its point is surely the decimal one, and no zero ends it.
    pub is_number: bool,
}

impl Deref for Entry {
    type Target = str;

    fn deref(&self) -> &str {
        &self.text
    }
}

impl Entry {
    pub fn amount(&self) -> Result<Kopecks, Phrase> {
        if !self.is_number {
            return read_amount(&self.text);
        }
        let Kopecks(unsigned) = Kopecks::parse_rubles(self.text.trim_start_matches('-'))?;
        Ok(Kopecks(if self.text.starts_with('-') { -unsigned } else { unsigned }))
    }
}
