//! Many manual adjustments, one to a row.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use kernel_sheets::{
    Error, Result,
    sheet::{self, Column, Entry, Hidden, Reading, Totals, at_row, is_total_label},
};
use kernel_values::{
    Phrase, Words, phrase,
    text::{self, IS_EMPTY},
    words,
};
use wallet_audit::meant;
use wallet_domain::{Amount, Purpose, Timestamp};

use crate::adjusting::{Adjust, NewAdjustment, Places};

/// They are posted in one transaction, which holds up the workers.
const ROWS_MAX: usize = 200_000;

const COLUMNS: [Column<'static>; 11] = [
    Column::required(&["Id", "Идентификатор", "Ид"]),
    Column::required(&["Debit", "Дебет", "Счёт дебета"]),
    Column::required(&["Credit", "Кредит", "Счёт кредита"]),
    Column::required(&["Amount", "Сумма"]),
    Column::optional(&["Reason", "Основание", "Причина"]),
    Column::optional(&["Actor", "Автор"]),
    Column::optional(&["OccurredAt", "Date", "Дата", "Дата операции"]),
    Column::optional(&["Agency", "Агентство"]),
    Column::optional(&["Settles", "Letter", "Номер сообщения"]),
    Column::optional(&["Purpose", "Назначение", "Вид операции"]),
    Column::optional(&["Document", "Документ"]),
];

/// Columns for the file's own readers. Each also stands for its longer forms, such as `Remarks` or `№ п/п`.
const NOTES: [&str; 7] = ["№", "#", "note", "remark", "comment", "примечани", "комментари"];

/// For rows that leave these empty.
#[derive(Debug, Default)]
pub struct Defaults {
    pub reason: Option<String>,
    pub occurred_at: Option<Timestamp>,
    pub agency: Option<String>,
    /// Of the rows that settle a letter.
    pub accepts_difference: bool,
    pub purpose: Option<Purpose>,
    pub document: Option<String>,
}

pub fn read(file: &[u8], options: &sheet::Options, defaults: &Defaults) -> Result<(Adjust, Reading)> {
    let (mut adjustments, mut numbers, mut passed_over) = (Vec::new(), Vec::new(), Vec::new());
    let (mut totals, mut first_rows, mut texts) = (Totals::default(), HashMap::default(), HashSet::default());
    let mut first_fault = None;
    let reading = sheet::read(file, options, (&COLUMNS, Hidden::Refuse), |record| {
        let (number, cells) = (record.number, &record.cells);
        let names_nothing = cells[..3].iter().all(|cell| cell.is_empty() || is_total_label(cell));
        match (record.is_labelled_total && names_nothing, cells[3].amount()) {
            (true, Ok(total)) => totals.add_total(number, total),
            (true, Err(_)) if cells[3].is_empty() => {}
            (true, Err(fault)) => return Err(at_row(number, fault.of(words!("total")))),
            (false, Ok(sum)) if names_nothing && totals.is_sum_so_far(sum) => {}
            (false, Err(_)) if !record.has_guid && cells[3].is_empty() => passed_over.push(number),
            // A row of the blank file that was not used.
            (false, _) if record.has_guid && cells[1..].iter().all(|cell| cell.is_empty()) => passed_over.push(number),
            (false, amount) => {
                totals.add_row(amount.unwrap_or_default());
                let new =
                    adjustment(cells, defaults, &mut texts).and_then(|new| match first_rows.insert(new.id, number) {
                        Some(first) => Err(phrase!("row-has-same-id", first)),
                        None => Ok(new),
                    });
                adjustments
                    .extend(new.map_err(|fault| first_fault = first_fault.take().or(Some(at_row(number, fault)))));
                numbers.push(number);
            }
        }
        if numbers.len() > ROWS_MAX {
            Err(Error::Input(phrase!("it-has-more-than-rows", most = ROWS_MAX)))
        } else {
            Ok(())
        }
    })?;
    // A misspelled `Settles` or `Date` would post something else than was meant.
    let is_a_note = |heading: &&String| NOTES.iter().any(|start| heading.to_lowercase().starts_with(start));
    if let Some(heading) = reading.unknown_headings.iter().find(|heading| !is_a_note(heading)) {
        let known = COLUMNS.map(|column| column.name()).join(", ");
        return Err(Error::Input(phrase!("unknown-column", heading, known)));
    }
    match (first_fault, totals.wrong().first()) {
        (Some(fault), _) => Err(fault),
        _ if numbers.is_empty() => Err(Error::Input(phrase!("it-has-no-rows-under"))),
        (None, Some(wrong)) => Err(at_row(wrong.row, words!("total-is-not-sum-of-its-rows"))),
        (None, None) => Ok((Adjust { adjustments, places: Places::Rows(numbers) }, Reading { passed_over, ..reading })),
    }
}

/// `texts` are those of the earlier rows, which this one shares where it can.
fn adjustment(
    cells: &[Entry; 11],
    defaults: &Defaults,
    texts: &mut HashSet<Arc<str>>,
) -> Result<NewAdjustment, Phrase> {
    let [id, debit, credit, amount, reason, actor, occurred_at, agency, settles, purpose, document] = cells;
    let mut shared = |text: &str| {
        texts.get(text).cloned().unwrap_or_else(|| {
            let text = Arc::<str>::from(text);
            texts.insert(Arc::clone(&text));
            text
        })
    };
    let amount = amount.amount().and_then(|kopecks| Ok(Amount::new(kopecks)?));
    let read_purpose = |text: &str| meant(text, Purpose::ALL).map_or_else(|| text::parsed(text), Ok);
    Ok(NewAdjustment {
        id: optional(id, words!("id"), text::guid)?.ok_or_else(|| Phrase::from(IS_EMPTY).of(words!("id")))?,
        debit: shared(debit),
        credit: shared(credit),
        amount: amount.map_err(|fault| fault.of(words!("amount")))?,
        reason: shared(given(reason).or(defaults.reason.as_deref()).unwrap_or_default()),
        actor: given(actor).map(&mut shared),
        occurred_at: optional(occurred_at, words!("date"), |text| Ok(sheet::read_time(text)?))?
            .or(defaults.occurred_at),
        agency: given(agency).or(defaults.agency.as_deref()).map(&mut shared),
        settles: optional(settles, words!("letter"), text::whole)?,
        accepts_difference: defaults.accepts_difference && !settles.is_empty(),
        purpose: optional(purpose, words!("purpose"), read_purpose)?.or(defaults.purpose),
        document: given(document).or(defaults.document.as_deref()).map(Into::into),
    })
}

fn given(text: &str) -> Option<&str> {
    Some(text).filter(|text| !text.is_empty())
}

fn optional<T>(text: &str, column: Words, read: impl Fn(&str) -> Result<T, Phrase>) -> Result<Option<T>, Phrase> {
    given(text).map(read).transpose().map_err(|fault| fault.of(column))
}
