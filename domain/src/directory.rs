//! What people call a holder, a receipt or a payout order. Names are personal data, so no fact, log or error holds one.

pub use kernel_values::text::{one_line, searchable};
use kernel_values::{Phrase, Words, phrase, words};
use uuid::Uuid;

const NAME_CHARS_MAX: usize = 500;
const NUMBER_CHARS_MAX: usize = 100;
pub(crate) const BEFORE_A_NUMBER: [char; 3] = ['№', '#', ' '];

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Label {
    pub name: Option<String>,
    pub inn: Option<String>,
    pub number: Option<String>,
}

/// A field that is `None` stays as it is, and one that is empty is erased.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LabelChange {
    pub id: Uuid,
    fields: Label,
}

impl LabelChange {
    pub fn new(id: Uuid, Label { name, inn, number }: Label) -> Result<Self, Phrase> {
        if id.is_nil() {
            return Err(phrase!("id-is-nil-guid"));
        }
        let checked = |what: Words, text: Option<String>, most| {
            text.map(|text| one_line(&text, most)).transpose().map_err(|fault| fault.of(what))
        };
        let inn = inn.as_deref().map(kernel_values::text::inn).transpose()?;
        let name = checked(words!("name"), name, NAME_CHARS_MAX)?;
        let number = checked(words!("number"), number, NUMBER_CHARS_MAX)?;
        Ok(Self { id, fields: Label { name, inn, number } })
    }

    pub fn erasing(id: Uuid) -> Self {
        let empty = || Some(String::new());
        Self { id, fields: Label { name: empty(), inn: empty(), number: empty() } }
    }

    pub fn applied_to(&self, old: &Label) -> Label {
        let field = |new: &Option<String>, old: &Option<String>| {
            new.as_ref().or(old.as_ref()).filter(|it| !it.is_empty()).cloned()
        };
        let Label { name, inn, number } = &self.fields;
        Label { name: field(name, &old.name), inn: field(inn, &old.inn), number: field(number, &old.number) }
    }
}

/// What a message says of a receipt or an order that no fact keeps. A bank's statement shows the same.
#[derive(Clone, Debug, Default)]
pub struct Particulars {
    /// What people call it.
    pub number: Option<String>,
    /// The developer whose money it is.
    pub payer: Option<Uuid>,
    /// The number of the bank's payment.
    pub reference: Option<String>,
}

/// A number as a message gives it, if that can be one.
pub fn stated_number(text: &str) -> Option<String> {
    one_line(text, NUMBER_CHARS_MAX).ok().filter(|number| !number.is_empty())
}

/// Searchable, and with no space at a dash. A bank cuts a long purpose into lines, also at a number's dash.
pub(crate) fn plain(text: &str) -> String {
    searchable(text).replace("- ", "-").replace(" -", "-")
}

/// The same for every spelling of a number.
pub fn searchable_number(number: &str) -> String {
    plain(number).trim_start_matches(BEFORE_A_NUMBER).to_owned()
}

/// The first and last id that a text may be the start of, as pages shorten them.
pub fn ids_starting(text: &str) -> Option<(Uuid, Uuid)> {
    const DIGITS_MIN: usize = 6;
    let digits = text.trim().trim_end_matches(['…', '.']).replace('-', "");
    let [first, last] =
        ['0', 'f'].map(|filler| Uuid::try_parse(&digits.chars().chain([filler; 32]).take(32).collect::<String>()).ok());
    first.zip(last).filter(|_| (DIGITS_MIN..=32).contains(&digits.len()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn label(fields: [Option<&str>; 3]) -> Label {
        let [name, inn, number] = fields.map(|field| field.map(Into::into));
        Label { name, inn, number }
    }

    #[test]
    fn a_change_sets_erases_or_leaves_each_field() {
        let change = LabelChange::new(Uuid::max(), label([Some(" ООО\n«Север» "), Some(""), None])).unwrap();
        let old = label([Some("Юг"), Some("0000000101"), Some("7")]);
        assert_eq!(change.applied_to(&old), label([Some("ООО «Север»"), None, Some("7")]));
        assert_eq!(LabelChange::erasing(Uuid::max()).applied_to(&old), Label::default());
    }

    #[test]
    fn an_inn_has_ten_or_twelve_digits() {
        let inns = ["0000000101", "0000 0000 0101", "000000101", "7,7E+09", "1"];
        assert_eq!(
            inns.map(|inn| LabelChange::new(Uuid::max(), label([None, Some(inn), None])).is_ok()),
            [true, true, false, false, false]
        );
    }
}
