//! What banks call the columns of a statement, and the words in them.

use std::{collections::HashMap, sync::LazyLock};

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
pub const OTHER_INN: &[&str] = &["ИНН корреспондента", "ИНН/КПП", "ИНН/КПП контрагента"];
pub const ACCOUNT: &[&str] = &["Account number", "Номер счёта"];
pub const STATE: &[&str] = &["State", "Статус платежа", "Статус документа", "Статус исполнения", "Состояние"];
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

fn plain(text: &str) -> String {
    searchable(text.trim_end_matches('.'))
}

pub fn is_among(text: &str, words: &[impl AsRef<str>]) -> bool {
    let text = plain(text);
    words.iter().any(|word| plain(word.as_ref()) == text)
}

/// By its first word, as in `Исходящий платёж`.
pub fn flow(direction: &str) -> Option<Flow> {
    const MORE_IN: &[&str] = &["Incoming", "Входящий", "Входящая", "К", "Кт", "C"];
    const MORE_OUT: &[&str] = &["Outgoing", "Исходящий", "Исходящая", "Д", "Дт", "D"];
    static FLOWS: LazyLock<HashMap<String, Flow>> = LazyLock::new(|| {
        let lists = [(IN, Flow::In), (MORE_IN, Flow::In), (OUT, Flow::Out), (MORE_OUT, Flow::Out)];
        lists.into_iter().flat_map(|(words, flow)| words.iter().map(move |word| (plain(word), flow))).collect()
    });
    let first_word = direction.split(' ').next().unwrap_or_default();
    [direction, first_word].into_iter().find_map(|text| FLOWS.get(&plain(text)).copied())
}

/// A payer's status for taxes is another matter.
pub fn may_be_a_status(heading: &str) -> bool {
    let heading = searchable(heading);
    ["статус", "status", "состояние"].iter().any(|word| heading.contains(word))
        && !["составител", "плательщик"].iter().any(|it| heading.contains(it))
}

/// `None` for a status that is not known.
pub fn is_carried_out(status: &str) -> Option<bool> {
    const DONE: &str = "ok done completed executed processed posted booked settled success successful paid ок успешно \
                        исполнен выполнен проведен оплачен зачислен списан завершен";
    const NOT_DONE: &str = "failed declined rejected cancelled canceled revoked pending processing draft error ошибка отказ \
                            черновик отклонен отменен отозван отвергнут аннулирован неисполнен приостановлен";
    let status = plain(status);
    // A Russian participle has a form for each gender.
    let is_in = |word: &str, all: &str| all.split(' ').any(|it| matches!(word.strip_prefix(it), Some("" | "а" | "о")));
    let is_denied = ["не ", "not "].iter().any(|not| status.strip_prefix(not).is_some_and(|rest| is_in(rest, DONE)));
    let waits = ["в обработке", "на исполнении", "на подписи", "в картотеке", "ожидает исполнения", "in progress"];
    let is_not = is_denied || is_in(&status, NOT_DONE) || waits.contains(&&*status);
    (is_not || is_in(&status, DONE)).then_some(!is_not)
}

pub fn is_ruble(currency: &str) -> bool {
    ["", "rub", "rur", "643", "810", "₽", "р", "руб", "рубль", "рубли", "российский рубль"].contains(&&*plain(currency))
}
