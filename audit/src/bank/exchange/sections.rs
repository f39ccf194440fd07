//! From the file's lines to its sections.

use std::collections::BTreeMap;

use encoding_rs::{Encoding, IBM866, UTF_8, WINDOWS_1251};
use foldhash::HashSet;
use kernel_sheets::sheet::read_amount;
use kernel_values::{BadTime, Phrase, phrase, words};
use wallet_domain::{Day, Kopecks};

use crate::{
    Error, Result,
    bank::statement::{LINES_MAX, inn_of, storable},
};

const MARK: &str = "1CClientBankExchange";
const VERSIONS: [&str; 3] = ["1.01", "1.02", "1.03"];
const SECTION_LINES_MAX: usize = 1_000;

pub fn is_exchange(file: &[u8]) -> bool {
    let start = UTF_8.decode(&file[..file.len().min(256)]).0;
    start.trim_start().get(..MARK.len()).is_some_and(|start| start.eq_ignore_ascii_case(MARK))
}

pub fn at_line(number: u64, fault: impl Into<Phrase>) -> Error {
    Error::Input(fault.into().at(phrase!("line", number)))
}

/// The file declares its encoding in Russian, so that line reads right in only one. Its value is not trusted: a file
/// that was saved again in UTF-8 still says `Windows`.
pub fn text<'a>(file: &'a [u8], given: Option<&'static Encoding>) -> Result<std::borrow::Cow<'a, str>> {
    let reads = |encoding: &&'static Encoding| {
        let start = encoding.decode(&file[..file.len().min(1_024)]).0.to_lowercase();
        start.contains("версияформата") || start.contains("кодировка")
    };
    let encodings = given.map_or(vec![UTF_8, WINDOWS_1251, IBM866], |given| vec![given]);
    let names = encodings.iter().map(|encoding| encoding.name()).collect::<Vec<_>>().join(" or ");
    let encoding = encodings.into_iter().find(reads).ok_or_else(|| at_line(2, phrase!("it-is-not-in", names)))?;
    match encoding.decode(file) {
        (text, _, false) => Ok(text),
        (text, encoding, true) => {
            let number = text.lines().take_while(|line| !line.contains('\u{fffd}')).count() as u64 + 1;
            Err(at_line(number, phrase!("it-is-not-text", name = encoding.name())))
        }
    }
}

/// The fields of a section that are not empty, by their keys in lower case.
#[derive(Default)]
pub struct Section {
    pub line: u64,
    fields: BTreeMap<String, String>,
    last_key: String,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Account,
    Document,
}

impl Section {
    pub fn get(&self, keys: &[&str]) -> Option<&str> {
        keys.iter().find_map(|key| self.fields.get(&key.to_lowercase())).map(String::as_str)
    }

    pub fn day(&self, key: &str) -> Result<Option<Day>> {
        let day = self.get(&[key]).map(|text| text.split(' ').next().unwrap_or(text).parse()).transpose();
        day.map_err(|fault: BadTime| at_line(self.line, Phrase::from(fault).of(key)))
    }

    pub fn amount(&self, key: &str) -> Result<Option<Kopecks>> {
        self.get(&[key]).map(read_amount).transpose().map_err(|fault| at_line(self.line, fault.of(key)))
    }

    fn add(&mut self, number: u64, key: Option<&str>, value: &str) -> Result<()> {
        if let Some(key) = key {
            self.last_key = key.into();
        } else if !self.last_key.starts_with("назначениеплатежа") {
            return Err(at_line(number, phrase!("it-is-neither-key-value")));
        }
        match self.fields.get_mut(&self.last_key) {
            _ if value.is_empty() => {}
            Some(earlier) if self.last_key.starts_with("назначениеплатежа") => {
                *earlier += &format!("\n{}", storable(value))
            }
            Some(earlier) if earlier != value => {
                return Err(at_line(number, phrase!("section-has-this-field-already")));
            }
            _ => _ = self.fields.insert(self.last_key.clone(), storable(value)),
        }
        Ok(())
    }

    fn purpose(&self) -> String {
        let parts = || (1..=6).filter_map(|part| self.get(&[&format!("НазначениеПлатежа{part}")]));
        let whole = self.get(&["НазначениеПлатежа"]).unwrap_or_default();
        [whole]
            .into_iter()
            .chain(parts().filter(|part| !whole.contains(part)))
            .collect::<Vec<_>>()
            .join("\n")
            .trim()
            .into()
    }

    fn account_of(&self, party: &str) -> Option<String> {
        self.get(&[&format!("{party}Счет"), &format!("{party}РасчСчет")]).map(Into::into)
    }

    /// Older files have it only at the start of the name.
    fn inn_of(&self, party: &str) -> Option<String> {
        let in_name = || self.get(&[party])?.strip_prefix("ИНН")?.split_whitespace().next();
        inn_of(self.get(&[&format!("{party}ИНН")]).or_else(in_name)?)
    }

    fn name_of(&self, party: &str) -> String {
        let name = self.get(&[party, &format!("{party}1")]).unwrap_or_default();
        let inn = self.get(&[&format!("{party}ИНН")]).filter(|inn| !name.contains(inn));
        inn.map_or(name.into(), |inn| format!("{name} {inn}").trim().into())
    }
}

/// A document, with what it takes to tell its direction once all the accounts are known.
pub struct Document {
    pub line: u64,
    pub amount: Kopecks,
    pub purpose: String,
    pub number: Option<String>,
    pub day: Option<Day>,
    /// Each for the payer and then for the payee.
    pub days: [Option<Day>; 2],
    pub accounts: [Option<String>; 2],
    pub names: [String; 2],
    pub inns: [Option<String>; 2],
}

const PARTIES: [&str; 2] = ["Плательщик", "Получатель"];

impl Document {
    fn of(section: &Section) -> Result<Self> {
        let amount = section.amount("Сумма")?.filter(|amount| *amount >= Kopecks::ZERO);
        Ok(Self {
            line: section.line,
            amount: amount.ok_or_else(|| at_line(section.line, phrase!("documents-is-missing-or-negative")))?,
            purpose: section.purpose(),
            number: section.get(&["Номер"]).map(Into::into),
            day: section.day("Дата")?,
            days: [section.day("ДатаСписано")?, section.day("ДатаПоступило")?],
            accounts: PARTIES.map(|party| section.account_of(party)),
            names: PARTIES.map(|party| section.name_of(party)),
            inns: PARTIES.map(|party| section.inn_of(party)),
        })
    }
}

#[derive(Default)]
pub struct Contents {
    pub own_accounts: HashSet<String>,
    pub days: Vec<Day>,
    pub totals: Vec<Section>,
    pub documents: Vec<Document>,
}

pub fn contents(text: &str) -> Result<Contents> {
    let (mut contents, mut open, mut has_ended) = (Contents::default(), None::<(Kind, Section)>, false);
    let lines = (1..).zip(text.lines().flat_map(|line| line.split('\r'))).map(|(number, line)| {
        (number, line.trim_matches(|it: char| it.is_whitespace() || it == '\u{1a}' || it == '\u{feff}'))
    });
    for (number, line) in lines.filter(|(_, line)| !line.is_empty()) {
        let field = line.split_once('=').filter(|(key, _)| key.trim().chars().all(char::is_alphanumeric));
        let (key, value) = field.map_or((line, ""), |(key, value)| (key.trim(), value.trim()));
        let key = key.chars().take(64).collect::<String>().to_lowercase().replace('ё', "е");
        has_ended = key == "конецфайла";
        match (key.as_str(), &mut open) {
            ("секциядокумент" | "секциярасчсчет" | "конецфайла", Some((_, section))) =>
            {
                return Err(at_line(section.line, phrase!("section-is-not-closed")));
            }
            ("секциядокумент", None) => {
                open = Some((Kind::Document, Section { line: number, ..Section::default() }))
            }
            ("секциярасчсчет", None) => {
                open = Some((Kind::Account, Section { line: number, ..Section::default() }))
            }
            ("конецдокумента", Some((Kind::Document, section))) => {
                contents.documents.push(Document::of(section)?);
                open = None;
            }
            ("конецрасчсчет", Some((Kind::Account, section))) => {
                contents.own_accounts.extend(section.get(&["РасчСчет"]).map(Into::into));
                contents.totals.extend(open.take().map(|(_, section)| section));
            }
            (_, Some((_, section))) if section.fields.len() >= SECTION_LINES_MAX => {
                return Err(at_line(section.line, phrase!("section-has-more-than-fields", most = SECTION_LINES_MAX)));
            }
            (_, Some((_, section))) => {
                section.add(number, field.map(|_| key.as_str()), field.map_or(line, |_| value))?
            }
            ("версияформата", None) if !VERSIONS.contains(&value) => {
                return Err(at_line(number, phrase!("is-none-of", versions = VERSIONS.join(", "))));
            }
            ("расчсчет", None) if !value.is_empty() => _ = contents.own_accounts.insert(value.into()),
            ("датаначала" | "датаконца", None) if !value.is_empty() => {
                contents.days.push(
                    value.parse().map_err(|fault: BadTime| {
                        at_line(number, Phrase::from(fault).of(words!("sections-its-value")))
                    })?,
                );
            }
            ("сумма" | "конецдокумента" | "конецрасчсчет", None) => {
                return Err(at_line(number, phrase!("it-stands-outside-any-section")));
            }
            (_, None) => {}
        }
        if contents.documents.len().max(contents.totals.len()) > LINES_MAX {
            return Err(Error::Input(phrase!("it-has-more-than-documents", most = LINES_MAX)));
        }
    }
    if has_ended { Ok(contents) } else { Err(Error::Input(phrase!("it-does-not-end-in-so-it-may"))) }
}
