//! The wallet's messages in Russian.

use std::sync::LazyLock;

use kernel_sheets::{Catalogue, Cell, Lang};
use wallet_domain::Day;

use crate::vocabulary::{name, russian};

static CATALOGUE: LazyLock<Catalogue> = LazyLock::new(|| Catalogue::new(include_str!("russian.txt"), values));

/// `None` if it is not known.
pub fn in_russian(message: &str) -> Option<String> {
    CATALOGUE.translate(message)
}

/// One value, or a list of them.
fn values(text: &str) -> String {
    for (joint, in_russian) in [(", ", ", "), (" and ", " и "), (" or ", " или ")] {
        if text.contains(joint) && !text.starts_with('"') {
            return text.split(joint).map(values).collect::<Vec<_>>().join(in_russian);
        }
    }
    match (text.parse::<Day>(), text.split_once(':')) {
        (Ok(day), _) => Cell::Day(day).shown(Lang::Ru),
        (_, Some((kind, id))) if name(kind).is_some() => format!("«{}: {id}»", russian(kind)),
        _ => field(text).unwrap_or(russian(text)).into(),
    }
}

/// A column of a file, or a field of a form.
fn field(name: &str) -> Option<&'static str> {
    Some(match name.to_lowercase().as_str() {
        "id" => "идентификатор",
        "amount" => "сумма",
        "debit" => "дебет",
        "credit" => "кредит",
        "date" => "дата",
        "first day" => "начало периода",
        "last day" => "конец периода",
        "known at" => "по данным на",
        "days" => "число дней",
        "purpose" => "назначение",
        "reason" => "основание",
        "actor" => "автор",
        "account" => "счёт",
        "agency" => "агентство",
        "letter" => "сообщение",
        "document" => "документ",
        "name" => "наименование",
        "number" => "номер",
        "kind" => "вид счёта",
        "code" => "код",
        "the start" => "начала",
        "the end" => "конец",
        "every agency" => "все агентства",
        _ => return None,
    })
}
