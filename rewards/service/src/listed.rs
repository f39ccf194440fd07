//! Reads a developer's list of deals, pasted or from a file.

use kernel_sheets::sheet::{self, Column, Hidden, Record, at_row, is_total_label, read_amount};
use kernel_values::{Day, Kopecks, phrase, text::searchable};
use rewards_domain::{listed::Line, receipt::ITEMS_MAX};

const ID: &[&str] = &["Deal", "Сделка", "Deal id", "Id", "Ид", "Идентификатор", "Guid", "Id сделки"];
const CONTRACT: &[&str] =
    &["Contract", "Договор", "Номер договора", "№ договора", "Contract number", "ДДУ", "Номер ДДУ", "№ ДДУ"];
const ADDRESS: &[&str] = &["Address", "Адрес", "Объект", "Адрес объекта"];
const COMMISSION: &[&str] =
    &["Commission", "Комиссия", "Вознаграждение", "Сумма комиссии", "Сумма вознаграждения", "Агентское вознаграждение"];
const AMOUNT: &[&str] = &["Amount", "Сумма", "Сумма к оплате", "К оплате"];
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
        Column::optional(COMMISSION).or_else(AMOUNT),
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

/// A deal on each line, or rows copied from a spreadsheet: perhaps with their numbers first, and their sums after.
pub fn pasted(text: &str) -> kernel_sheets::Result<Vec<Line>> {
    let lines: Vec<_> = (1..).zip(text.lines()).filter_map(|(number, text)| pasted_line(number, text)).collect();
    if lines.len() > ITEMS_MAX { Err(too_long()) } else { Ok(lines) }
}

fn pasted_line(number: u64, text: &str) -> Option<Line> {
    let mut cells: Vec<_> = text.split(['\t', ';']).map(str::trim).filter(|it| !it.is_empty()).collect();
    if cells.len() > 2 && is_row_number(cells[0]) {
        cells.remove(0);
    }
    if is_total_label(cells.first()?) || cells.iter().any(|cell| is_heading(cell)) {
        return None;
    }
    let in_its_cell = (1..cells.len()).rev().find_map(|at| Some((at, read_amount(cells[at]).ok()?)));
    let mut amount = in_its_cell.map(|(_, amount)| amount);
    if let Some((at, _)) = in_its_cell {
        cells.remove(at);
    } else if let [only] = &mut cells[..]
        && let Some((name, sum)) = split_off_sum(only)
    {
        (*only, amount) = (name, Some(sum));
    }
    Some(Line { number, cells: cells.into_iter().map(|cell| bare(cell).into()).collect(), amount })
}

fn is_row_number(text: &str) -> bool {
    text.len() <= ROW_DIGITS_MAX && text.parse::<u16>().is_ok()
}

fn is_heading(text: &str) -> bool {
    let text = searchable(text);
    [ID, CONTRACT, ADDRESS].into_iter().flatten().any(|heading| searchable(heading) == text)
}

/// With only a space or a comma before it, a sum is told from a contract's number by its kopecks.
fn split_off_sum(text: &str) -> Option<(&str, Kopecks)> {
    text.rsplit_once(['.', ',']).filter(|(_, kopecks)| kopecks.len() == 2)?;
    let mut splits = text.match_indices([' ', ',']).map(|(at, _)| (&text[..at], &text[at + 1..]));
    splits.find_map(|(name, sum)| Some((name, read_amount(sum).ok().filter(|_| sum.contains(['.', ',']))?)))
}

/// Without the numbering of a list, as in `1. `, and a contract's date.
fn bare(cell: &str) -> &str {
    let numbered = cell.split_once(' ').filter(|(start, _)| start.strip_suffix(['.', ')']).is_some_and(is_row_number));
    let cell = numbered.map_or(cell, |(_, rest)| rest);
    let dated = cell.split_once(" от ").filter(|(_, day)| day.parse::<Day>().is_ok());
    dated.map_or(cell, |(contract, _)| contract)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pasted_line_gives_its_deal_and_its_sum() {
        for (text, expected) in [
            ("ДДУ-140", Some(("ДДУ-140", None))),
            ("1. ДДУ-140 от 26.06.2026", Some(("ДДУ-140", None))),
            ("ДДУ-140 377 453,58", Some(("ДДУ-140", Some(37_745_358)))),
            ("ДДУ-140,377453.58", Some(("ДДУ-140", Some(37_745_358)))),
            ("7\tДДУ-140\t1,00\tоплачено", Some(("ДДУ-140;оплачено", Some(100)))),
            ("ДДУ 140", Some(("ДДУ 140", None))),
            ("Ленина, 5, кв. 12", Some(("Ленина, 5, кв. 12", None))),
            ("№\tДоговор\tСумма", None),
            ("Итого\t1,00", None),
        ] {
            let found = pasted_line(1, text).map(|line| (line.cells.join(";"), line.amount.map(|it| it.0)));
            assert_eq!(found, expected.map(|(cells, amount)| (cells.into(), amount)), "{text}");
        }
    }
}
