//! What each account should hold: `rewards balances --json`, or a table of the same columns.

use std::collections::BTreeMap;

use kernel_messages::{dump, json::Field};
use kernel_sheets::sheet::{self, Column, Hidden, Reading, Record, at_row, read_amount};
use kernel_values::{Phrase, phrase, text, words};
use wallet_domain::{Account, AccountKind, Kopecks, Timestamp};

use crate::{Error, Result, meant};

const COLUMNS: [Column<'static>; 3] = [
    Column::required(&["AccountKind", "Account kind", "Account", "Вид счёта", "Счёт"]),
    Column::required(&["HolderId", "Holder id", "Holder", "Владелец"]),
    Column::required(&["Balance", "Остаток", "Сальдо"]),
];

#[derive(Debug, Default)]
pub struct BalancesFile {
    /// One that is not here should hold nothing.
    pub(super) balances: BTreeMap<Account, Kopecks>,
    /// Of the last event that they count, if the file says.
    pub(super) position: Option<i64>,
    pub(super) read_at: Option<Timestamp>,
    pub reading: Reading,
}

impl BalancesFile {
    /// Rewards prints nothing while no account holds anything, so an empty file is a fault only if the wallet holds money.
    pub fn read(file: &[u8], options: &sheet::Options) -> Result<Self> {
        let mut all = Self::default();
        match String::from_utf8_lossy(&file[..file.len().min(1_000)])
            .trim_start_matches(['\u{feff}', '\u{fffd}', '\0'])
            .trim_start()
            .chars()
            .next()
        {
            None | Some('{' | '[') if file.len() <= sheet::FILE_BYTES_MAX => all.read_json(file)?,
            _ => {
                all.reading = sheet::read(file, options, (&COLUMNS, Hidden::Read), |record| {
                    let Record { number, cells: [kind, holder, balance], is_labelled_total, has_guid, .. } = record;
                    if is_labelled_total && !has_guid {
                        return Ok(());
                    }
                    all.add(&kind, &holder, balance.amount()).map_err(|fault| at_row(number, fault))
                })?;
            }
        }
        Ok(all)
    }

    fn read_json(&mut self, file: &[u8]) -> Result<()> {
        let mut result = Ok(());
        dump::split("balances.json", file, |number, record| {
            let added = record.map_err(Phrase::verbatim).and_then(|record| self.add_json(record));
            result = added.map_err(|fault| Error::Input(fault.at(phrase!("line", number))));
            result.is_ok()
        })?;
        result
    }

    fn add_json(&mut self, record: &[u8]) -> Result<(), Phrase> {
        let record = String::from_utf8_lossy(record);
        let fields = <Field>::root(&record).fields(&["AccountKind", "HolderId", "Balance", "Position", "ReadAt"])?;
        let [kind, holder, balance, position, read_at] =
            fields.map(|field| field.given().map_or(Ok("".into()), |it| it.text_or_json()));
        let position = position?.parse().ok();
        if std::mem::replace(&mut self.position, position) != position && !self.balances.is_empty() {
            return Err(phrase!("its-position-is-not-that-of-lines"));
        }
        let read_at = Some(read_at?).filter(|text| !text.is_empty()).map(|text| text.parse()).transpose();
        self.read_at = read_at.map_err(|_| phrase!("readat-is-not-time"))?;
        self.add(&kind?, &holder?, read_amount(&balance?))
    }

    fn add(&mut self, kind: &str, holder: &str, balance: Result<Kopecks, Phrase>) -> Result<(), Phrase> {
        let kind = meant(kind, AccountKind::ALL).ok_or(words!("accounts-kind-is-not-one"))?;
        if kind.is_debt() {
            return Err(phrase!("debt-has-no-row-of-its-own"));
        }
        let holder = Some(holder).filter(|text| !text.is_empty()).map(text::guid).transpose();
        let account = Account::new(kind, holder.map_err(|fault| fault.of(words!("balances-file-holder")))?)?;
        match self.balances.insert(account, balance.map_err(|fault| fault.of(words!("balance")))?) {
            Some(_) => Err(phrase!("is-there-twice", account)),
            None => Ok(()),
        }
    }
}
