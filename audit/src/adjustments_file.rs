//! Many manual adjustments, one to a row.

use std::{fmt::Display, str::FromStr, sync::Arc};

use foldhash::HashMap;
use kernel_sheets::sheet::{self, Column, Hidden, Reading, Totals, at_row, is_total_label, read_amount};
use kernel_store::ReadTx;
use uuid::Uuid;
use wallet_domain::{
    Account, Amount, Attribution, Purpose, Timestamp,
    rules::{adjustment::Adjustment, approval::is_same_person},
};

use crate::{AccountName, Error, Result, account_called, vocabulary::meant};

/// They are posted in one transaction, which holds up the workers.
const ROWS_MAX: usize = 200_000;

const COLUMNS: [Column<'static>; 11] = [
    Column { names: &["Id", "Идентификатор", "Ид"], is_required: true },
    Column { names: &["Debit", "Дебет", "Счёт дебета"], is_required: true },
    Column { names: &["Credit", "Кредит", "Счёт кредита"], is_required: true },
    Column { names: &["Amount", "Сумма"], is_required: true },
    Column { names: &["Reason", "Основание", "Причина"], is_required: false },
    Column { names: &["Actor", "Автор"], is_required: false },
    Column { names: &["OccurredAt", "Date", "Дата", "Дата операции"], is_required: false },
    Column { names: &["Agency", "Агентство"], is_required: false },
    Column { names: &["Settles", "Letter", "Номер сообщения"], is_required: false },
    Column { names: &["Purpose", "Назначение", "Вид операции"], is_required: false },
    Column { names: &["Document", "Документ"], is_required: false },
];

const REMARKS: [&str; 8] = ["№", "#", "№ п/п", "note", "notes", "comment", "примечание", "комментарий"];

/// For rows that leave these empty.
#[derive(Debug)]
pub struct Defaults {
    pub reason: Option<String>,
    pub actor: String,
    /// A token names the actor, so no row may name another.
    pub is_actor_proven: bool,
    pub occurred_at: Option<Timestamp>,
    pub agency: Option<Uuid>,
    /// Of the rows that settle a letter.
    pub accepts_difference: bool,
    pub purpose: Option<Purpose>,
    pub document: Option<String>,
}

/// Each adjustment with the number of its row.
pub async fn read(
    tx: &mut ReadTx,
    file: impl AsRef<[u8]>,
    options: &sheet::Options,
    defaults: &Defaults,
) -> Result<(Vec<(u64, Adjustment)>, Reading)> {
    let (mut records, mut totals, mut passed_over) = (Vec::new(), Totals::default(), Vec::new());
    let reading = sheet::read(file.as_ref(), options, (&COLUMNS, Hidden::Refuse), |record| {
        let names_nothing = record.cells[..3].iter().all(|cell| cell.is_empty() || is_total_label(cell));
        match (record.is_labelled_total && names_nothing, read_amount(&record.cells[3])) {
            (true, Ok(total)) => totals.add_total(record.number, total),
            (true, Err(_)) if record.cells[3].is_empty() => {}
            (true, Err(fault)) => return Err(at_row(record.number, format!("the total {fault}"))),
            (false, Ok(sum)) if names_nothing && totals.is_sum_so_far(sum) => {}
            (false, Err(_)) if !record.has_guid && record.cells[3].is_empty() => passed_over.push(record.number),
            // A row of the blank file that was not used.
            (false, _) if record.has_guid && record.cells[1..].iter().all(String::is_empty) => {
                passed_over.push(record.number)
            }
            (false, amount) => {
                totals.add_row(amount.unwrap_or_default());
                // As one text, the cells take a quarter of the memory.
                let cells = serde_json::to_string(&record.cells).expect("cells are plain text");
                records.push((record.number, cells.into_boxed_str()));
            }
        }
        if records.len() > ROWS_MAX {
            Err(kernel_sheets::Error::Input(format!("it has more than {ROWS_MAX} rows")))
        } else {
            Ok(())
        }
    })?;
    drop(file);
    // A misspelled `Settles` or `Date` would post something else than was meant.
    if let Some(heading) =
        reading.unknown_headings.iter().find(|heading| !REMARKS.contains(&heading.to_lowercase().as_str()))
    {
        let known = COLUMNS.map(|column| column.names[0]).join(", ");
        return Err(Error::Input(format!("the column {heading:?} is none of {known} or Note")));
    }
    let (mut rows, mut first_rows) = (Vec::<(_, Adjustment)>::with_capacity(records.len()), HashMap::default());
    for (number, cells) in records {
        let cells = serde_json::from_str(&cells).expect("they were written above");
        let mut adjustment = adjustment(tx, cells, defaults).await.map_err(|error| match error {
            Error::Input(fault) | Error::NotFound(fault) => at_row(number, fault).into(),
            Error::Io(_) | Error::Store(_) => error,
        })?;
        if let Some(first) = first_rows.insert(adjustment.id, number) {
            return Err(at_row(number, format!("row {first} has the same id")).into());
        }
        if let Some((_, previous)) = rows.last().filter(|(_, previous)| previous.by == adjustment.by) {
            adjustment.by = Arc::clone(&previous.by);
        }
        rows.push((number, adjustment));
    }
    match totals.wrong().first() {
        _ if rows.is_empty() => Err(Error::Input("it has no rows under its header".into())),
        Some(wrong) => Err(at_row(wrong.row, "the total is not the sum of its rows").into()),
        None => Ok((rows, Reading { passed_over, ..reading })),
    }
}

async fn adjustment(tx: &mut ReadTx, cells: [String; 11], defaults: &Defaults) -> Result<Adjustment> {
    let [id, debit, credit, amount, reason, actor, occurred_at, agency, settles, purpose, document] = cells;
    let given = |text: String| Some(text).filter(|text| !text.is_empty());
    let amount = read_amount(&amount).and_then(|kopecks| Amount::new(kopecks).map_err(|fault| fault.to_string()));
    let (actor, reason) = (given(actor).unwrap_or(defaults.actor.clone()), given(reason).or(defaults.reason.clone()));
    if defaults.is_actor_proven && !is_same_person(&actor, &defaults.actor) {
        return Err(Error::Input("the actor is not the token's user".into()));
    }
    let time = |text: String| Timestamp::parse_typed(&text).map_err(|fault| Error::Input(format!("the date {fault}")));
    Ok(Adjustment {
        id: read_as("id", &id, "a Guid")?,
        debit: account(tx, "debit", &debit).await?,
        credit: account(tx, "credit", &credit).await?,
        amount: amount.map_err(|fault| Error::Input(format!("the amount {fault}")))?,
        by: Attribution::new(&actor, &reason.unwrap_or_default()).map_err(Error::Input)?.into(),
        occurred_at: given(occurred_at).map(time).transpose()?.or(defaults.occurred_at),
        agency: given(agency).map(|text| read_as("agency", &text, "a Guid")).transpose()?.or(defaults.agency),
        accepts_difference: defaults.accepts_difference && !settles.is_empty(),
        purpose: given(purpose)
            .map(|text| meant(&text, Purpose::ALL).map_or_else(|| parse("purpose", &text), Ok))
            .transpose()?
            .or(defaults.purpose),
        document: given(document).or(defaults.document.clone()),
        settles: given(settles).map(|text| read_as("letter", &text, "a whole number")).transpose()?,
    })
}

/// As commands name it, or as reports show it.
async fn account(tx: &mut ReadTx, column: &str, text: &str) -> Result<Account> {
    match parse::<AccountName>(column, text) {
        Ok(name) => name.resolve(tx).await,
        Err(fault) if text.is_ascii() && !text.contains(' ') => Err(fault),
        Err(_) => account_called(tx, text).await,
    }
}

fn read_as<T: FromStr<Err: Display>>(column: &str, text: &str, what: &str) -> Result<T> {
    parse(column, text).map_err(|fault| {
        if text.is_empty() { fault } else { Error::Input(format!("the {column} is wrong: is not {what}")) }
    })
}

fn parse<T: FromStr<Err: Display>>(column: &str, text: &str) -> Result<T> {
    if text.is_empty() {
        return Err(Error::Input(format!("the {column} is empty")));
    }
    text.parse().map_err(|fault| Error::Input(format!("the {column} is wrong: {fault}")))
}
