//! What banks call the columns of a statement, and the words in them.

use wallet_domain::bank::Flow;

pub const DATE: &[&str] =
    &["Date", "Дата", "Дата операции", "Дата проводки", "Дата платежа", "Дата проведения", "Дата транзакции"];
pub const PURPOSE: &[&str] =
    &["Purpose", "Назначение платежа", "Назначение", "Description", "Описание", "Описание операции", "Основание"];
pub const SIGNED: &[&str] = &["Amount", "Сумма", "Сумма операции", "Сумма платежа", "Сумма в валюте счёта"];
/// A bank's credit is money that comes in.
pub const IN: &[&str] = &[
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
pub const OUT: &[&str] = &["Out", "Debit", "Расход", "Списание", "Списано", "Дебет", "Сумма по дебету", "Оборот Дт"];
pub const DIRECTION: &[&str] =
    &["Direction", "Направление", "Тип операции", "Тип операции (пополнение/списание)", "Дебет/Кредит", "Д/К", "Дт/Кт"];
pub const COUNTERPARTY: &[&str] = &["Counterparty", "Контрагент", "Наименование контрагента", "Корреспондент"];
pub const INN: &[&str] = &["Inn", "ИНН", "ИНН контрагента"];
pub const STATUS: &[&str] = &["Status", "Статус", "Статус операции"];
pub const ACCOUNT_CURRENCY: &[&str] = &["Currency", "Валюта", "Валюта счёта"];
pub const PAYMENT_CURRENCY: &[&str] = &["Валюта операции"];

fn is_among(text: &str, words: &[&str]) -> bool {
    words.iter().any(|word| word.to_lowercase() == text.to_lowercase().trim_end_matches('.'))
}

pub fn flow(direction: &str) -> Option<Flow> {
    if is_among(direction, IN) || is_among(direction, &["Incoming", "Входящий", "Входящая", "К", "Кт", "C"])
    {
        Some(Flow::In)
    } else {
        let is_out =
            is_among(direction, OUT) || is_among(direction, &["Outgoing", "Исходящий", "Исходящая", "Д", "Дт", "D"]);
        is_out.then_some(Flow::Out)
    }
}

pub fn has_failed(status: &str) -> bool {
    is_among(status, &["Failed", "Declined", "Cancelled", "Отклонено", "Отклонена", "Отменено", "Отменена", "Ошибка"])
}

pub fn is_ruble(currency: &str) -> bool {
    is_among(currency, &["", "RUB", "RUR", "643", "810", "₽", "р", "руб", "рубль", "рубли", "российский рубль"])
}
