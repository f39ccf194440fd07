//! Reads a developer's list of deals, pasted or from a file.

use kernel_sheets::sheet::{self, Column, Hidden, Record, at_row, read_amount};
use kernel_values::phrase;
use rewards_domain::{listed::Line, receipt::ITEMS_MAX};

const ID: &[&str] = &["Deal", "Сделка", "Deal id", "Id", "Ид", "Идентификатор", "Guid", "Id сделки"];
const CONTRACT: &[&str] =
    &["Contract", "Договор", "Номер договора", "№ договора", "Contract number", "ДДУ", "Номер ДДУ", "№ ДДУ"];
const ADDRESS: &[&str] = &["Address", "Адрес", "Объект", "Адрес объекта"];
const COMMISSION: &[&str] = &["Commission", "Комиссия", "Вознаграждение", "Сумма комиссии", "Сумма вознаграждения"];
/// A row's own number has at most so many digits.
const ROW_DIGITS_MAX: usize = 3;

fn too_long() -> kernel_sheets::Error {
    kernel_sheets::Error::Input(phrase!("list-is-too-long", most = ITEMS_MAX))
}

pub fn read(file: &[u8], options: &sheet::Options) -> kernel_sheets::Result<Vec<Line>> {
    let columns = [
        Column::required(CONTRACT).or_else(ID).or_else(ADDRESS),
        Column::optional(ID),
        Column::optional(ADDRESS),
        Column::optional(COMMISSION).or_else(&["Amount", "Сумма"]),
    ];
    let mut lines = Vec::new();
    sheet::read(file, options, (&columns, Hidden::Refuse), |record| {
        let Record { number, cells: [names @ .., amount], is_labelled_total, .. } = record;
        let mut cells: Vec<_> = names.into_iter().map(|it| it.text).filter(|text| !text.is_empty()).collect();
        cells.dedup();
        if is_labelled_total || cells.is_empty() && amount.is_empty() {
            return Ok(());
        }
        let amount = (!amount.is_empty()).then(|| amount.amount()).transpose();
        let amount = amount.map_err(|fault| at_row(number, phrase!("listed-amount", fault)))?;
        lines.push(Line { number, cells, amount });
        if lines.len() > ITEMS_MAX { Err(too_long()) } else { Ok(()) }
    })?;
    if lines.is_empty() { Err(kernel_sheets::Error::Input(phrase!("it-has-no-rows-under"))) } else { Ok(lines) }
}

/// A deal on each line, or rows copied from a spreadsheet: perhaps with their numbers first, and their sums last.
pub fn pasted(text: &str) -> kernel_sheets::Result<Vec<Line>> {
    let line = |(number, text): (u64, &str)| {
        let mut cells: Vec<_> =
            text.split(['\t', ';']).map(str::trim).filter(|it| !it.is_empty()).map(String::from).collect();
        if cells.len() > 2 && cells[0].len() <= ROW_DIGITS_MAX && cells[0].parse::<u16>().is_ok() {
            cells.remove(0);
        }
        let amount = cells.last().filter(|_| cells.len() > 1).and_then(|last| read_amount(last).ok());
        cells.truncate(cells.len() - usize::from(amount.is_some()));
        (!cells.is_empty()).then_some(Line { number, cells, amount })
    };
    let lines: Vec<_> = (1..).zip(text.lines()).filter_map(line).collect();
    if lines.len() > ITEMS_MAX { Err(too_long()) } else { Ok(lines) }
}
