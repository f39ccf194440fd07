//! A bank's statement as CSV or XLSX: a date, a purpose, and two amount columns or a signed one.

use kernel_sheets::{
    Cell, Error, Lang,
    sheet::{self, Column, Hidden, Record, Totals, at_row, read_amount},
};
use wallet_domain::{
    Kopecks, Timestamp,
    bank::{Flow, Payment},
};

use super::statement::{BankStatement, LINES_MAX, Line, WrongTotal};
use crate::{Result, Worded};

const DATE: &[&str] = &["Date", "Дата", "Дата операции", "Дата проводки", "Дата платежа"];
const PURPOSE: &[&str] =
    &["Purpose", "Назначение платежа", "Назначение", "Description", "Описание", "Описание операции", "Основание"];
const SIGNED: &[&str] = &["Amount", "Сумма", "Сумма операции", "Сумма платежа", "Сумма в валюте счёта"];
/// A bank's credit is money that comes in.
const IN: &[&str] = &[
    "In",
    "Credit",
    "Приход",
    "Поступление",
    "Поступило",
    "Зачисление",
    "Пополнение",
    "Кредит",
    "Сумма по кредиту",
    "Оборот Кт",
];
const OUT: &[&str] = &["Out", "Debit", "Расход", "Списание", "Списано", "Дебет", "Сумма по дебету", "Оборот Дт"];
const DIRECTION: &[&str] = &["Direction", "Направление", "Тип операции", "Дебет/Кредит"];
const COUNTERPARTY: &[&str] = &["Counterparty", "Контрагент", "Наименование контрагента", "Корреспондент"];
const INN: &[&str] = &["Inn", "ИНН", "ИНН контрагента"];

/// The columns' headings, where they are not the usual ones.
#[derive(Clone, Debug, Default)]
pub struct BankHeadings {
    pub date: Option<String>,
    pub purpose: Option<String>,
    /// Of the signed amount.
    pub amount: Option<String>,
}

pub(super) fn read(file: &[u8], options: &sheet::Options, headings: &BankHeadings) -> Result<BankStatement> {
    let given = [&headings.date, &headings.purpose, &headings.amount].map(|name| name.as_deref().map(|name| [name]));
    let named = |place: usize, usual| given[place].as_ref().map_or(usual, |name| &name[..]);
    let names = [named(0, DATE), named(1, PURPOSE), named(2, SIGNED), IN, OUT, DIRECTION, COUNTERPARTY, INN];
    let columns = std::array::from_fn::<_, 8, _>(|place| Column { names: names[place], is_required: place < 2 });
    // Money in and money out; in a signed column, the first holds both.
    let (mut statement, mut totals) = (BankStatement::default(), [Totals::default(), Totals::default()]);
    let reading = sheet::read(file, options, (&columns, Hidden::Read), |record| {
        let Record {
            number,
            cells: [date, purpose, signed, money_in, money_out, direction, name, inn],
            has_column,
            label,
            is_labelled_total,
            ..
        } = record;
        let has_two_columns = has_column[3] && has_column[4] && headings.amount.is_none();
        if !has_two_columns && !has_column[2] {
            return Err(Error::Input(
                "the header has neither Amount (Сумма), nor both In (Приход) and Out (Расход)".into(),
            ));
        }
        let cells = if has_two_columns { [money_in, money_out] } else { [signed, String::new()] };
        let has_digits = |text: &str| text.contains(|character: char| character.is_ascii_digit());
        let amount = |text: &String| {
            has_digits(text)
                .then(|| read_amount(text))
                .transpose()
                .map_err(|fault| at_row(number, format!("the amount {fault}")))
        };
        let says = |words: &[&str]| {
            [&label, &purpose].iter().any(|text| words.iter().any(|word| text.to_lowercase().contains(word)))
        };
        let day = match Timestamp::parse_typed(&date) {
            Ok(time) => time.day(),
            Err(_) if says(&["остаток", "сальдо", "balance", "количество"]) => return Ok(()),
            Err(_) if is_labelled_total || says(&["оборот"]) => {
                for (totals, text) in totals.iter_mut().zip(&cells) {
                    amount(text)?.into_iter().for_each(|total| totals.add_total(number, total));
                }
                return Ok(());
            }
            Err(_) if !cells.iter().any(|text| has_digits(text)) => {
                statement.reading.passed_over.push(number);
                return Ok(());
            }
            Err(fault) => return Err(at_row(number, format!("the date {fault}"))),
        };
        let [first, second] = [amount(&cells[0])?, amount(&cells[1])?].map(Option::unwrap_or_default);
        totals.iter_mut().zip([first, second]).for_each(|(totals, amount)| totals.add_row(amount));
        let stated = [(IN, Flow::In), (OUT, Flow::Out)]
            .into_iter()
            .find(|(names, _)| names.iter().any(|it| it.to_lowercase() == direction.to_lowercase()));
        let (flow, amount) = match (first.0, second.0) {
            (0, 0) => return Err(at_row(number, "it has no amount")),
            (0, spent) => (Flow::Out, spent),
            (received @ 1.., 0) if has_two_columns => (Flow::In, received),
            (..0, 0) if has_two_columns => return Err(at_row(number, "the money in is negative")),
            (signed, 0) => (stated.map_or(if signed < 0 { Flow::Out } else { Flow::In }, |(_, flow)| flow), signed),
            _ => return Err(at_row(number, "it has both money in and money out")),
        };
        let (payment, counterparty) =
            (Payment { flow, day, amount: Kopecks(amount.abs()) }, format!("{name} {inn}").trim().into());
        statement.lines.push(Line { number, payment, purpose, counterparty, is_transfer: false });
        if statement.lines.len() > LINES_MAX {
            Err(Error::Input(format!("it has more than {LINES_MAX} payments")))
        } else {
            Ok(())
        }
    })?;
    for (totals, flow) in totals.iter().zip(Flow::ALL) {
        statement.wrong_totals.extend(totals.wrong().into_iter().map(|wrong| {
            let [english, russian] = Lang::ALL.map(|lang| Cell::Money(wrong.sum).shown(lang));
            let note = Worded::new(
                format!("the statement's total, but its rows add up to {english}"),
                format!("итог выписки, а строки дают {russian}"),
            );
            WrongTotal { line: wrong.row, flow, day: None, stated: wrong.stated, note }
        }));
    }
    Ok(BankStatement { reading: sheet::Reading { passed_over: statement.reading.passed_over, ..reading }, ..statement })
}
