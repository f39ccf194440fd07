//! What banks call the columns of a statement, and the words in them.

use wallet_domain::{bank::Flow, directory::searchable};

pub const DATE: &[&str] =
    &["Date", "Дата", "Дата операции", "Дата проводки", "Дата платежа", "Дата проведения", "Дата транзакции"];
pub const PURPOSE: &[&str] = &["Purpose", "Назначение платежа", "Назначение"];
pub const DESCRIPTION: &[&str] = &["Description", "Описание", "Описание операции", "Основание"];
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
pub const PAYERS_INN: &[&str] = &["ИНН плательщика"];
pub const PAYEES_INN: &[&str] = &["ИНН получателя"];
/// A bare `Номер` or `№` may only count the rows.
pub const DOCUMENT: &[&str] = &["Document number", "Номер документа", "№ документа", "№ док"];
pub const PAYMENT_NUMBER: &[&str] = &["Payment number", "Номер платежа", "№ платежа", "Номер платёжного поручения"];
pub const STATUS: &[&str] = &["Status", "Статус", "Статус операции"];
pub const ACCOUNT_CURRENCY: &[&str] = &["Currency", "Валюта", "Валюта счёта"];
pub const CURRENCY_CODE: &[&str] = &["Currency code", "Код валюты"];
pub const PAYMENT_CURRENCY: &[&str] = &["Валюта операции"];
pub const PAID_IN: &[&str] = &["Валюта платежа"];

pub fn is_among(text: &str, words: &[impl AsRef<str>]) -> bool {
    let plain = |text: &str| searchable(text.trim_end_matches('.'));
    let text = plain(text);
    words.iter().any(|word| plain(word.as_ref()) == text)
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

/// `None` for a status that is not known.
pub fn is_carried_out(status: &str) -> Option<bool> {
    const DONE: &str = "ok done completed executed processed posted booked settled success successful paid ок успешно \
                        исполнен выполнен проведен оплачен зачислен списан завершен";
    const NOT_DONE: &str = "failed declined rejected cancelled canceled revoked pending processing draft error ошибка отказ \
                            черновик отклонен отменен отозван отвергнут аннулирован неисполнен приостановлен";
    let status = searchable(status.trim_end_matches('.'));
    // A Russian participle has a form for each gender.
    let is_in = |word: &str, all: &str| all.split(' ').any(|it| matches!(word.strip_prefix(it), Some("" | "а" | "о")));
    let is_denied = ["не ", "not "].iter().any(|not| status.strip_prefix(not).is_some_and(|rest| is_in(rest, DONE)));
    let waits = ["в обработке", "на исполнении", "на подписи", "в картотеке", "ожидает исполнения", "in progress"];
    let is_not = is_denied || is_in(&status, NOT_DONE) || waits.contains(&&*status);
    (is_not || is_in(&status, DONE)).then_some(!is_not)
}

/// Whether a text that says no more than that is of an opening balance or a closing one.
pub fn is_opening_balance(text: &str) -> Option<bool> {
    const BALANCE: &str = "остаток сальдо balance";
    const OPENING: &str = "входящий входящее начальный начальное начало opening";
    const CLOSING: &str = "исходящий исходящее конечный конечное конец closing";
    const OTHER: &str = "на за по в дня периода счете счета счету г руб rub rur п а at as of on";
    let text = searchable(text);
    let words = || text.split(|it: char| !it.is_alphabetic()).filter(|word| !word.is_empty());
    let is_in = |word: &str, all: &str| all.split(' ').any(|it| it == word);
    let says_no_more = words().all(|word| [BALANCE, OPENING, CLOSING, OTHER].iter().any(|all| is_in(word, all)));
    let [is_balance, opens, closes] = [BALANCE, OPENING, CLOSING].map(|all| words().any(|word| is_in(word, all)));
    (says_no_more && is_balance && opens != closes).then_some(opens)
}

pub fn is_ruble(currency: &str) -> bool {
    is_among(currency, &["", "RUB", "RUR", "643", "810", "₽", "р", "руб", "рубль", "рубли", "российский рубль"])
}
