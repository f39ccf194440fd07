//! The wallet's identifiers in plain words.

use kernel_sheets::Words;
use wallet_domain::{Code, Refusal, directory::searchable};

use crate::{Worded, in_russian};

pub fn name(identifier: &str) -> Option<Words> {
    Some(match identifier {
        "AgentCommission" => Words("Agent commission", "Комиссия агента"),
        "ReferralCommission" => Words("Referral rewards", "Реферальные"),
        "AgencyCommission" => Words("Agency commission", "Комиссия агентства"),
        "PlatformRevenue" => Words("Platform revenue", "Выручка платформы"),
        "PlatformSettlement" => Words("Settlement", "Расчётный счёт"),
        "AgentDebt" => Words("Agent debt", "Долг агента"),
        "ReferralDebt" => Words("Partner debt", "Долг партнёра"),
        "AgencyDebt" => Words("Agency debt", "Долг агентства"),
        "DeveloperAdvance" => Words("Developer advance", "Аванс застройщика"),
        "NoCash" => Words("Settlement, no cash", "Расчёты без движения денег"),
        "CommissionCredit" => Words("Commission", "Комиссия"),
        "PayoutDebit" => Words("Payout", "Выплата"),
        "ReferralCredit" => Words("Referral reward", "Реферальное вознаграждение"),
        "Correction" => Words("Correction", "Сторно"),
        "Adjustment" => Words("Adjustment", "Корректировка"),
        "Compensation" => Words("Compensation", "Компенсация"),
        "CompensationReversal" => Words("Reversal of a compensation", "Сторно компенсации"),
        "PayoutReturn" => Words("Returned payout", "Возврат выплаты"),
        "DebtIncurred" => Words("Shortfall moved to debt", "Перенос недостачи в долг"),
        "DebtRepaid" => Words("Set off against debt", "Зачёт в счёт долга"),
        "Resplit" => Words("Re-split", "Перераспределение"),
        "agency-payment" => Words("Agency payment", "Выплата агентству"),
        "revenue-withdrawal" => Words("Revenue withdrawal", "Вывод выручки"),
        "bank-fee" => Words("Bank fee", "Комиссия банка"),
        "write-off" => Words("Write-off", "Списание"),
        "correction" => Words("Correction of an error", "Исправление ошибки"),
        "agent-payment" => Words("Agent payment", "Выплата агенту"),
        "partner-payment" => Words("Partner payment", "Выплата партнёру"),
        "debt-repayment" => Words("Debt repayment", "Погашение долга"),
        "developer-advance" => Words("Developer's advance or overpayment", "Аванс или переплата застройщика"),
        "developer-refund" => Words("Return of a developer's advance", "Возврат аванса застройщику"),
        "opening-balance" => Words("Opening balance", "Начальный остаток"),
        "in" => Words("In", "Приход"),
        "out" => Words("Out", "Расход"),
        "matched" => Words("Matched", "Совпало"),
        "amount-differs" => Words("Amount differs", "Сумма отличается"),
        "ambiguous" => Words("Ambiguous", "Неоднозначно"),
        "missing-in-wallet" => Words("Missing in the wallet", "Нет в кошельке"),
        "missing-in-file" => Words("Missing in the file", "Нет в файле"),
        "set-aside" => Words("Set aside", "Исключено"),
        "open" => Words("Open", "Открыто"),
        "waiting" => Words("Waiting", "Ожидает"),
        "posted late" => Words("Posted late", "Проведено с опозданием"),
        "resolved" => Words("Resolved", "Решено"),
        "settled" => Words("Settled by hand", "Проведено вручную"),
        "settled in part" => Words("Settled in part", "Проведено частично"),
        "dismissed" => Words("Dismissed", "Отклонено"),
        "commissions" => Words("Commissions", "Комиссии"),
        "payouts" => Words("Payouts", "Выплаты"),
        "referrals" => Words("Referrals", "Рефералы"),
        "adjustments" => Words("Re-splits", "Перераспределения"),
        "compensations" => Words("Compensations", "Компенсации"),
        "returns" => Words("Returned payouts", "Возвраты выплат"),
        "dismiss" => Words("Dismissal", "Отклонение сообщения"),
        "reopen" => Words("Reopening of a letter", "Открытие сообщения"),
        "replay" => Words("Replay", "Повтор сообщения"),
        "rewind" => Words("Rewind", "Повторное чтение событий"),
        "request" => Words("Request", "Запрос"),
        "approval" => Words("Approval", "Подтверждение"),
        "decline" => Words("Refusal of a request", "Отказ по запросу"),
        "require-approvals" => Words("Threshold", "Порог подтверждения"),
        "close" => Words("Close", "Закрытие периода"),
        "reopen-period" => Words("Reopening of a period", "Открытие периода"),
        "directory" => Words("Names", "Справочник"),
        "seal" => Words("Seal", "Печать"),
        "export" => Words("Export", "Выгрузка"),
        "pending" => Words("Pending", "Ожидает решения"),
        "approved" => Words("Approved", "Подтверждён"),
        "declined" => Words("Declined", "Отклонён"),
        "closed" => Words("Closed", "Закрыт"),
        "reopened" => Words("Reopened", "Открыт заново"),
        code => cause(code.parse().ok()?),
    })
}

/// In Russian, or else as it is.
pub fn russian(identifier: &str) -> &str {
    name(identifier).map_or(identifier, |words| words.1)
}

/// Why an operation was refused. Where Russian has no words for the reason, it has those of the code.
pub fn reason(refusal: &Refusal) -> Worded {
    Worded::new(&refusal.reason, in_russian(&refusal.reason).unwrap_or_else(|| cause(refusal.code).1.to_lowercase()))
}

/// The identifier of those given that a person means, by itself or by its name in either language.
pub fn meant<T: Copy + AsRef<str>>(text: &str, among: impl IntoIterator<Item = T>) -> Option<T> {
    let is_so_named = |identifier: &str| {
        let names = name(identifier).map_or([identifier; 2], |Words(english, russian)| [english, russian]);
        names.into_iter().chain([identifier]).any(|name| searchable(name) == searchable(text))
    };
    among.into_iter().find(|identifier| is_so_named(identifier.as_ref()))
}

fn cause(code: Code) -> Words {
    match code {
        Code::UnknownEnum => {
            Words("An unknown value, or the wrong rows", "Неизвестное значение или неверный состав строк")
        }
        Code::SumMismatch => Words("The shares do not add up", "Доли не сходятся с суммой"),
        Code::CurrencyMismatch => Words("The money is not shown to be rubles", "Валюта не подтверждена как рубли"),
        Code::Uncovered => Words("The balance does not cover the debit", "Остатка не хватает для списания"),
        Code::SourceNotPosted => Words("What it amends is not posted", "Исходная операция не проведена"),
        Code::DuplicateConflict => Words("It came again with other money", "Повтор с другими суммами или счетами"),
        Code::ReferralDrift => Words("A referral was paid at another amount", "Реферал выплачен на другую сумму"),
        Code::InvalidAmount => Words("The amount is not valid", "Недопустимая сумма"),
        Code::Malformed => Words("The message cannot be read", "Сообщение не читается"),
        Code::Damaged => Words("The letter is damaged", "Запись о сообщении повреждена"),
        Code::NotStored => Words("The database refused it", "База данных не приняла запись"),
        Code::PeriodClosed => Words("The period is closed", "Период закрыт"),
        Code::SettlementDiffers => Words("It differs from the message", "Отличается от сообщения"),
    }
}
