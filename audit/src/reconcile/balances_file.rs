//! What each account should hold: `rewards balances --json`, or a table of the same columns.

use std::collections::BTreeMap;

use kernel_sheets::sheet::{self, Column, Hidden, Reading, Record, at_row, read_amount};
use wallet_domain::{Account, AccountKind, Kopecks, Timestamp};
use wallet_events::{dump, json::Field};

use crate::{Error, Result, vocabulary::russian};

const COLUMNS: [Column<'static>; 3] = [
    Column { names: &["AccountKind", "Account kind", "Account", "Вид счёта", "Счёт"], is_required: true },
    Column { names: &["HolderId", "Holder id", "Holder", "Владелец"], is_required: true },
    Column { names: &["Balance", "Остаток", "Сальдо"], is_required: true },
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
                    all.add(&kind, &holder, &balance).map_err(|fault| at_row(number, fault))
                })?;
            }
        }
        Ok(all)
    }

    fn read_json(&mut self, file: &[u8]) -> Result<()> {
        let mut result = Ok(());
        dump::split("balances.json", file, |line, record| {
            result = record
                .and_then(|record| self.add_json(record))
                .map_err(|fault| Error::Input(format!("line {line}: {fault}")));
            result.is_ok()
        })?;
        result
    }

    fn add_json(&mut self, record: &[u8]) -> Result<(), String> {
        let record = String::from_utf8_lossy(record);
        let fields = Field::root(&record)
            .fields(&["AccountKind", "HolderId", "Balance", "Position", "ReadAt"])
            .map_err(|it| it.reason)?;
        let [kind, holder, balance, position, read_at] =
            fields.map(|field| field.given().map(|it| it.text_or_json()).transpose());
        let text = |field: wallet_domain::Stated<Option<std::borrow::Cow<'_, str>>>| {
            field.map(|it| it.unwrap_or_default().into_owned()).map_err(|it| it.reason)
        };
        let position = text(position)?.parse().ok();
        if std::mem::replace(&mut self.position, position) != position && !self.balances.is_empty() {
            return Err("its position is not that of the lines above".into());
        }
        let read_at = Some(text(read_at)?).filter(|text| !text.is_empty());
        self.read_at = read_at.map(|text| text.parse()).transpose().map_err(|_| "readAt is not a time")?;
        self.add(&text(kind)?, &text(holder)?, &text(balance)?)
    }

    fn add(&mut self, kind: &str, holder: &str, balance: &str) -> Result<(), String> {
        let is_named = |it: &AccountKind| {
            [it.name(), russian(it.name())].iter().any(|name| name.to_lowercase() == kind.to_lowercase())
        };
        let kind =
            AccountKind::ALL.into_iter().find(is_named).ok_or("the account's kind is not one of the wallet's")?;
        if kind.is_debt() {
            return Err("a debt has no row of its own; give the holder's account its net".into());
        }
        let holder = Some(holder)
            .filter(|text| !text.is_empty())
            .map(str::parse)
            .transpose()
            .map_err(|_| "the holder is not a Guid")?;
        let account = Account::new(kind, holder).map_err(|fault| fault.to_string())?;
        match self.balances.insert(account, read_amount(balance).map_err(|fault| format!("the balance {fault}"))?) {
            Some(_) => Err(format!("{account} is there twice")),
            None => Ok(()),
        }
    }
}
