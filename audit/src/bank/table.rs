//! A bank's statement as CSV or XLSX: a date, a purpose, and two amount columns or a signed one.

use kernel_sheets::{
    Error,
    sheet::{self, Column, Entry, Hidden, Record, Totals, at_row},
};
use kernel_values::{Phrase, phrase, words};
use wallet_domain::{
    Day, Kopecks,
    bank::{Flow, Line, Payment},
};

use super::{
    balance_text::{Said, balances_in},
    headings::*,
    stated_balances::{Balance, stretches},
    statement::{BankStatement, LINES_MAX, WrongTotal, inn_of, require_rubles, storable},
    title,
};

type Result<T> = std::result::Result<T, Error>;

/// What a person says of a table that does not speak for itself.
#[derive(Clone, Debug, Default)]
pub struct BankHeadings {
    pub date: Option<String>,
    pub purpose: Option<String>,
    /// Of the signed amount.
    pub amount: Option<String>,
    /// Statuses, besides those that are known.
    pub carried_out: Vec<String>,
    pub not_carried_out: Vec<String>,
    /// What a minus means in a column of debits that has nothing else.
    pub debit_minus: Option<Flow>,
    /// The account that it is of.
    pub account: Option<String>,
}

#[derive(Default)]
struct Table {
    told: BankHeadings,
    statement: BankStatement,
    balances: Vec<Balance>,
    /// Money in and money out; in a signed column, the first holds both.
    totals: [Totals; 2],
    has_two_columns: bool,
    has_signs: bool,
    has_status: bool,
    /// The first row whose direction is a word that is not known.
    undirected: Option<u64>,
    has_plain_debits: bool,
    /// The places of the lines that are debits with a minus.
    negative_debits: Vec<usize>,
}

pub(super) fn read(file: &[u8], options: &sheet::Options, told: &BankHeadings) -> Result<BankStatement> {
    let [date, purpose, amount] = [&told.date, &told.purpose, &told.amount].map(|name| Vec::from_iter(name.as_deref()));
    let columns = [
        Column::required(if date.is_empty() { DATE } else { &date }),
        if purpose.is_empty() { Column::required(PURPOSE).or_else(DESCRIPTION) } else { Column::required(&purpose) },
        Column::optional(if amount.is_empty() { SIGNED } else { &amount }),
        Column::optional(IN),
        Column::optional(OUT),
        Column::optional(DIRECTION),
        Column::optional(STATUS).or_else(STATE),
        Column::optional(ACCOUNT_CURRENCY).or_else(CURRENCY_CODE),
        Column::optional(PAYMENT_CURRENCY).or_else(PAID_IN),
        Column::optional(COUNTERPARTY),
        Column::optional(INN).or_else(OTHER_INN),
        Column::optional(PAYERS_INN),
        Column::optional(PAYEES_INN),
        Column::optional(DOCUMENT).or_else(PAYMENT_NUMBER),
        Column::optional(ACCOUNT),
    ];
    let mut table = Table { told: told.clone(), ..Table::default() };
    let reading = sheet::read(file, options, (&columns, Hidden::Read), |record| table.add(record))?;
    table.finish(reading)
}

fn has_digits(text: &str) -> bool {
    text.contains(|character: char| character.is_ascii_digit())
}

fn unreadable_balance() -> Phrase {
    phrase!("balance-is-unreadable")
}

fn amount_in(cell: &Entry, row: u64) -> Result<Option<Kopecks>> {
    has_digits(cell).then(|| cell.amount()).transpose().map_err(|fault| at_row(row, phrase!("amount", fault)))
}

impl Table {
    fn add(&mut self, record: Record<15>) -> Result<()> {
        let Record { number, cells, has_column, label, is_labelled_total, .. } = record;
        let [
            date,
            purpose,
            signed,
            money_in,
            money_out,
            direction,
            status,
            currency,
            paid_in,
            party @ ..,
            document,
            account,
        ] = cells;
        let is_amount_named = self.told.amount.is_some();
        self.has_status = has_column[6];
        self.has_two_columns = has_column[3] && has_column[4] && !is_amount_named;
        if !self.has_two_columns && !has_column[2] {
            return Err(Error::Input(phrase!("header-has-no-column-amount")));
        }
        let cells = if self.has_two_columns { [money_in, money_out] } else { [signed, Entry::default()] };
        let day = sheet::read_time(&date).map(|time| time.day());
        let texts = [&label, &purpose.text];
        if let Some(said) =
            texts.iter().filter(|text| title::mentions_a_balance(text)).find_map(|text| balances_in(text))
            && self.add_balances(number, said, day.ok(), &cells, flow(&direction))?
        {
            return Ok(());
        }
        let starts = |word: &str| texts.iter().any(|text| text.to_lowercase().starts_with(word));
        let day = match day {
            Ok(day) => day,
            Err(_) if starts("количество операций") || starts("количество документов") =>
            {
                return Ok(());
            }
            Err(_) if is_labelled_total || starts("оборот") => {
                for (totals, cell) in self.totals.iter_mut().zip(&cells) {
                    amount_in(cell, number)?.into_iter().for_each(|total| totals.add_total(number, total));
                }
                return Ok(());
            }
            Err(fault) if cells.iter().any(|text| has_digits(text)) => {
                return Err(at_row(number, Phrase::from(fault).of(words!("table-date"))));
            }
            Err(_) if texts.iter().any(|text| title::mentions_a_balance(text) && has_digits(text)) => {
                return Err(at_row(number, unreadable_balance()));
            }
            Err(_) => {
                self.statement.reading.passed_over.push(number);
                return Ok(());
            }
        };
        if !is_ruble(&currency) || !is_ruble(&paid_in) && !self.has_two_columns && !is_amount_named {
            return Err(at_row(number, phrase!("its-currency-is-not-ruble")));
        }
        let is_carried_out = !has_column[6] || self.is_carried_out(&status).map_err(|fault| at_row(number, fault))?;
        let amounts = [amount_in(&cells[0], number)?, amount_in(&cells[1], number)?].map(Option::unwrap_or_default);
        let (side, amount) = match (amounts[0].0, amounts[1].0) {
            (0, 0) => {
                let unreadable =
                    cells.iter().filter(|cell| cell.contains(char::is_alphanumeric)).find_map(|it| it.amount().err());
                return Err(at_row(
                    number,
                    unreadable.map_or(phrase!("it-has-no-amount"), |fault| phrase!("amount", fault)),
                ));
            }
            (0, spent) => (Some(Flow::Out), spent),
            (received, 0) => (if self.has_two_columns { Some(Flow::In) } else { flow(&direction) }, received),
            _ => return Err(at_row(number, phrase!("it-has-both-money-in-and-money"))),
        };
        let flow = if side == Some(Flow::Out) || amount < 0 { Flow::Out } else { Flow::In };
        let [name, inn, payers_inn, payees_inn] = party.map(|cell| cell.text);
        let inn = if !inn.is_empty() {
            inn
        } else if flow == Flow::In {
            payers_inn
        } else {
            payees_inn
        };
        if inn.to_lowercase().contains("e+") {
            return Err(at_row(number, phrase!("inn-is-rounded")));
        }
        require_rubles(&account).map_err(|fault| at_row(number, fault))?;
        let line = Line {
            id: None,
            number: Some(number),
            payment: Payment { flow, day, amount: Kopecks(amount.abs()) },
            purpose: storable(&purpose),
            counterparty: storable(format!("{name} {inn}").trim()),
            is_transfer: false,
            account: Some(storable(&account)).filter(|text| !text.is_empty()),
            inn: inn_of(&inn),
            document: Some(storable(&document)).filter(|text| !text.is_empty()),
        };
        let BankStatement { lines, not_carried_out, .. } = &mut self.statement;
        if lines.len() + not_carried_out.len() == LINES_MAX {
            return Err(Error::Input(phrase!("it-has-more-than-payments", most = LINES_MAX)));
        }
        if !is_carried_out {
            not_carried_out.push((line, status.text));
            return Ok(());
        }
        self.totals.iter_mut().zip(amounts).for_each(|(totals, amount)| totals.add_row(amount));
        self.has_signs |= amount < 0;
        self.undirected = self.undirected.or((has_column[5] && side.is_none()).then_some(number));
        self.has_plain_debits |= side == Some(Flow::Out) && amount > 0;
        self.negative_debits.extend((side == Some(Flow::Out) && amount < 0).then_some(lines.len()));
        lines.push(line);
        Ok(())
    }

    fn is_carried_out(&self, status: &str) -> std::result::Result<bool, Phrase> {
        let told = [(&self.told.carried_out, true), (&self.told.not_carried_out, false)];
        let told = told.into_iter().find(|(words, _)| is_among(status, words)).map(|(_, meaning)| meaning);
        told.or_else(|| is_carried_out(status))
            .ok_or_else(|| phrase!("unknown-status", status = format!("{status:.60}")))
    }

    /// Says whether the row is one of balances. A balance is what the bank owes its customer, and so a credit.
    fn add_balances(
        &mut self,
        row: u64,
        all: Vec<Said>,
        date: Option<Day>,
        cells: &[Entry; 2],
        side: Option<Flow>,
    ) -> Result<bool> {
        let without_side =
            |cell: &Entry| Entry { text: cell.trim_end_matches(['(', 'П', 'А', ')', ' ']).into(), ..*cell };
        let in_cells = match [amount_in(&without_side(&cells[0]), row)?, amount_in(&without_side(&cells[1]), row)?] {
            [None, None] => None,
            [Some(debit), None] if side == Some(Flow::Out) => Some(Kopecks(-debit.0.abs())),
            [credit, debit] => Some(Kopecks(credit.unwrap_or_default().0 - debit.unwrap_or_default().0)),
        };
        // A purpose such as `Остаток по счёту 15` is a payment's.
        if in_cells.is_some() && all.iter().any(|it| it.amount.is_some() || it.is_opening.is_none() && it.day.is_none())
        {
            return Ok(false);
        }
        for Said { is_opening, day, amount } in all {
            let amount = amount.or(in_cells).ok_or_else(|| at_row(row, unreadable_balance()))?;
            let place = self.statement.lines.len();
            self.balances.push(Balance { row: Some(row), place, day: day.or(date), is_opening, amount });
        }
        Ok(true)
    }

    /// Beside plain debits, one with a minus takes a debit back. Alone it may as well be the bank's way of writing them.
    fn direct_negative_debits(&mut self) -> Result<()> {
        let Some(first) = self.negative_debits.first() else { return Ok(()) };
        let evident = if self.has_plain_debits { Some(Flow::In) } else { (!self.has_two_columns).then_some(Flow::Out) };
        let row = self.statement.lines[*first].number.unwrap_or_default();
        let unclear = || at_row(row, phrase!("debits-are-all-negative"));
        let flow = self.told.debit_minus.or(evident).ok_or_else(unclear)?;
        self.negative_debits.iter().for_each(|at| self.statement.lines[*at].payment.flow = flow);
        Ok(())
    }

    fn finish(mut self, reading: sheet::Reading) -> Result<BankStatement> {
        if let Some(row) = self.undirected.filter(|_| !self.has_signs) {
            return Err(at_row(row, phrase!("its-direction-is-neither-nor")));
        }
        self.direct_negative_debits()?;
        if let Some(heading) = reading.unknown_headings.iter().find(|it| !self.has_status && may_be_a_status(it)) {
            return Err(Error::Input(phrase!("column-may-be-status", heading)));
        }
        let mut statement = self.statement;
        // A column of accounts that differ is the other parties'.
        let first = statement.lines.first().and_then(|line| line.account.clone());
        let in_column = first.filter(|first| statement.lines.iter().all(|line| line.account.as_ref() == Some(first)));
        let account = self.told.account.or(title::account(&reading.title)).or(in_column);
        account
            .as_deref()
            .map(require_rubles)
            .transpose()
            .and(title::require_rubles_in(&reading.title))
            .map_err(Error::Input)?;
        statement.lines.iter_mut().for_each(|line| line.account.clone_from(&account));
        for (totals, flow) in self.totals.iter().zip(Flow::ALL) {
            statement.wrong_totals.extend(totals.wrong().into_iter().map(|wrong| {
                let note = phrase!("statement-total-differs", sum = wrong.sum);
                WrongTotal { line: Some(wrong.row), flow, day: None, stated: wrong.stated, note }
            }));
        }
        let mut balances = Vec::new();
        for text in reading.title.iter().filter(|text| title::mentions_a_balance(text) && has_digits(text)) {
            let unreadable = || Error::Input(unreadable_balance().at(words!("above-the-header")));
            for Said { is_opening, day, amount } in balances_in(text).ok_or_else(unreadable)? {
                balances.push(Balance { row: None, place: 0, day, is_opening, amount: amount.ok_or_else(unreadable)? });
            }
        }
        // A table that gives each day's balances has no need of those above it.
        balances.retain(|_| self.balances.len() <= 2);
        balances.extend(self.balances);
        statement.days = title::period(&reading.title);
        statement.stretches = stretches(&balances, &statement, account).map_err(Error::Input)?;
        statement.reading = sheet::Reading { passed_over: statement.reading.passed_over, ..reading };
        Ok(statement)
    }
}
