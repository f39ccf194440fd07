//! A bank's statement as CSV or XLSX: a date, a purpose, and two amount columns or a signed one.

use kernel_sheets::{
    Error,
    sheet::{self, Column, Entry, Hidden, Record, Totals, at_row},
};
use kernel_values::{Phrase, phrase, words};
use wallet_domain::{
    Day, Kopecks, Timestamp,
    bank::{Flow, Payment},
};

use super::{
    headings::*,
    statement::{BankStatement, LINES_MAX, Line, WrongTotal},
};

type Result<T> = std::result::Result<T, Error>;

/// The columns' headings, where they are not the usual ones.
#[derive(Clone, Debug, Default)]
pub struct BankHeadings {
    pub date: Option<String>,
    pub purpose: Option<String>,
    /// Of the signed amount.
    pub amount: Option<String>,
}

#[derive(Default)]
struct Table {
    is_amount_named: bool,
    lines: Vec<Line>,
    passed_over: Vec<u64>,
    /// Money in and money out; in a signed column, the first holds both.
    totals: [Totals; 2],
    has_signs: bool,
    /// The first row whose direction is a word that is not known.
    undirected: Option<u64>,
}

pub(super) fn read(file: &[u8], options: &sheet::Options, headings: &BankHeadings) -> Result<BankStatement> {
    let given = [&headings.date, &headings.purpose, &headings.amount].map(|name| name.as_deref().map(|name| [name]));
    let named = |place: usize, usual| given[place].as_ref().map_or(usual, |name| &name[..]);
    let names = [
        named(0, DATE),
        named(1, PURPOSE),
        named(2, SIGNED),
        IN,
        OUT,
        DIRECTION,
        COUNTERPARTY,
        INN,
        STATUS,
        ACCOUNT_CURRENCY,
        PAYMENT_CURRENCY,
    ];
    let columns = std::array::from_fn(|place| Column { names: names[place], is_required: place < 2 });
    let mut table = Table { is_amount_named: headings.amount.is_some(), ..Table::default() };
    let reading = sheet::read(file, options, (&columns, Hidden::Read), |record| table.add(record))?;
    if let Some(row) = table.undirected.filter(|_| !table.has_signs) {
        return Err(at_row(row, phrase!("its-direction-is-neither-nor")));
    }
    let wrong_totals = table.totals.iter().zip(Flow::ALL).flat_map(|(totals, flow)| {
        totals.wrong().into_iter().map(move |wrong| {
            let note = phrase!("statement-total-differs", sum = wrong.sum);
            WrongTotal { line: wrong.row, flow, day: None, stated: wrong.stated, note }
        })
    });
    Ok(BankStatement {
        wrong_totals: wrong_totals.collect(),
        lines: table.lines,
        days: period_in(&reading.title),
        reading: sheet::Reading { passed_over: table.passed_over, ..reading },
    })
}

/// The two days that the rows above the header give as the period.
fn period_in(title: &[String]) -> Option<(Day, Day)> {
    let is_about_it = |row: &&String| ["период", "period", " по "].iter().any(|word| row.to_lowercase().contains(word));
    let words = title
        .iter()
        .filter(is_about_it)
        .flat_map(|row| row.split(|it: char| !it.is_ascii_digit() && it != '.' && it != '-'));
    let parts = words.flat_map(|word| word.split(if word.contains('.') { '-' } else { ' ' }));
    let days: Vec<Day> = parts.filter_map(|word| word.trim_end_matches('.').parse().ok()).collect();
    if let [from, to] = days[..] { (from <= to).then_some((from, to)) } else { None }
}

/// A bank may write the year in two digits.
fn with_century(date: String) -> String {
    match date.split('.').collect::<Vec<_>>()[..] {
        [day, month, year] if year.len() == 2 => format!("{day}.{month}.20{year}"),
        _ => date,
    }
}

impl Table {
    fn add(&mut self, record: Record<11>) -> Result<()> {
        let Record { number, cells, has_column, label, is_labelled_total, .. } = record;
        let [date, purpose, signed, money_in, money_out, direction, name, inn, status, currency, paid_in] = cells;
        let [date, purpose, name, inn] = [date, purpose, name, inn].map(|cell| cell.text);
        let has_two_columns = has_column[3] && has_column[4] && !self.is_amount_named;
        if !has_two_columns && !has_column[2] {
            return Err(Error::Input(phrase!("header-has-no-column-amount")));
        }
        let cells = if has_two_columns { [money_in, money_out] } else { [signed, Entry::default()] };
        let has_digits = |text: &str| text.contains(|character: char| character.is_ascii_digit());
        let amount = |text: &Entry| {
            has_digits(text)
                .then(|| text.amount())
                .transpose()
                .map_err(|fault| at_row(number, phrase!("amount", fault)))
        };
        let texts = [&label, &purpose].map(|text| text.to_lowercase());
        let says = |words: &[&str]| texts.iter().any(|text| words.iter().any(|word| text.contains(word)));
        let day = match Timestamp::parse_typed(&with_century(date)) {
            Ok(_) if ["входящий остаток", "исходящий остаток"].iter().any(|it| texts[1].starts_with(it)) =>
            {
                return Ok(());
            }
            Ok(time) if !has_failed(&status) => time.day(),
            Err(_) if says(&["остаток", "сальдо", "balance", "количество"]) => return Ok(()),
            Err(_) if is_labelled_total || says(&["оборот"]) => {
                for (totals, text) in self.totals.iter_mut().zip(&cells) {
                    amount(text)?.into_iter().for_each(|total| totals.add_total(number, total));
                }
                return Ok(());
            }
            Err(fault) if cells.iter().any(|text| has_digits(text)) => {
                return Err(at_row(number, Phrase::from(fault).of(words!("table-date"))));
            }
            Ok(_) | Err(_) => {
                self.passed_over.push(number);
                return Ok(());
            }
        };
        if !is_ruble(&currency) || !is_ruble(&paid_in) && !has_two_columns && !self.is_amount_named {
            return Err(at_row(number, phrase!("its-currency-is-not-ruble")));
        }
        let [first, second] = [amount(&cells[0])?, amount(&cells[1])?].map(Option::unwrap_or_default);
        self.totals.iter_mut().zip([first, second]).for_each(|(totals, amount)| totals.add_row(amount));
        let (flow, amount) = match (first.0, second.0) {
            (0, 0) => return Err(at_row(number, phrase!("it-has-no-amount"))),
            (0, spent) => (Flow::Out, spent),
            (received @ 1.., 0) if has_two_columns => (Flow::In, received),
            (..0, 0) if has_two_columns => return Err(at_row(number, phrase!("money-in-is-negative"))),
            (signed, 0) => {
                self.has_signs |= signed < 0;
                self.undirected = self.undirected.or((has_column[5] && flow(&direction).is_none()).then_some(number));
                (flow(&direction).unwrap_or(if signed < 0 { Flow::Out } else { Flow::In }), signed)
            }
            _ => return Err(at_row(number, phrase!("it-has-both-money-in-and-money"))),
        };
        let (payment, counterparty) =
            (Payment { flow, day, amount: Kopecks(amount.abs()) }, format!("{name} {inn}").trim().into());
        self.lines.push(Line { number, payment, purpose, counterparty, is_transfer: false });
        if self.lines.len() > LINES_MAX {
            Err(Error::Input(phrase!("it-has-more-than-payments", most = LINES_MAX)))
        } else {
            Ok(())
        }
    }
}
