//! What several pages say in the same words.

use kernel_pages::Value;
use kernel_sheets::sheet::Reading;
use kernel_values::{Cell, Day, Phrase, phrase};
use uuid::Uuid;

const ROWS_LISTED_MAX: usize = 20;

pub fn day_in_words(day: Day) -> Phrase {
    let number = day.month_number();
    let month = format!("m{}", number % 12 + 1);
    phrase!("day-in-words", day = day.date().format("%-d").to_string(), month, year = number / 12)
}

pub fn reason(text: Option<&str>) -> Option<Phrase> {
    text.map(|reason| phrase!("reason-is", reason))
}

pub fn fact_link(position: i64) -> Value {
    Value::link(format!("№ {position}"), format!("/console/facts/{position}"))
}

pub fn letter_link(id: i64) -> Value {
    Value::link(format!("№ {id}"), format!("/console/letters/{id}"))
}

pub fn search_link(id: Uuid) -> Value {
    Value::link(id, format!("/console/search?q={id}"))
}

/// What a person should know of how their file was read.
pub fn of_reading(Reading { sheet, hidden_rows, passed_over, .. }: &Reading) -> Vec<Phrase> {
    let listed = |rows: &[u64]| {
        let first = rows.iter().take(ROWS_LISTED_MAX).map(Cell::from);
        rows.first().map(|_| Cell::list(first.chain(rows.get(ROWS_LISTED_MAX).map(|_| "…".into()))))
    };
    let notes = [
        sheet.as_ref().map(|sheet| phrase!("sheet-was-read", sheet)),
        listed(hidden_rows).map(|rows| phrase!("hidden-rows-were-read-too", rows)),
        listed(passed_over).map(|rows| phrase!("rows-passed-over", rows)),
    ];
    notes.into_iter().flatten().collect()
}
