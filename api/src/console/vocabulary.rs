//! The wallet's identifiers in plain words.

use kernel_sheets::Words;
use wallet_domain::Code;

pub fn name(identifier: &str) -> Option<Words> {
    Some(match identifier {
        "AgentCommission" => Words("Agent commission", "Комиссия агента"),
        "ReferralCommission" => Words("Referral rewards", "Реферальные"),
        "AgencyCommission" => Words("Agency commission", "Комиссия агентства"),
        "PlatformRevenue" => Words("Platform revenue", "Выручка платформы"),
        "PlatformSettlement" => Words("Settlement", "Расчётный счёт"),
        "CommissionCredit" => Words("Commission", "Комиссия"),
        "PayoutDebit" => Words("Payout", "Выплата"),
        "ReferralCredit" => Words("Referral reward", "Реферальное вознаграждение"),
        "Correction" => Words("Correction", "Сторно"),
        "Adjustment" => Words("Adjustment", "Корректировка"),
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
        code => cause(code.parse().ok()?),
    })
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
        Code::SettlementDiffers => Words("It differs from the message", "Отличается от сообщения"),
    }
}

pub fn remedy(code: Code) -> Words {
    match code {
        Code::Uncovered | Code::SourceNotPosted => Words(
            "It posts by itself as soon as what it waits for arrives. Look for a refused credit before anything else.",
            "Проведётся само, как только придёт недостающее. Прежде всего поищите непроведённое начисление.",
        ),
        Code::DuplicateConflict | Code::ReferralDrift => Words(
            "Rewards and the wallet disagree about posted money. Decide who is right, adjust if need be, then dismiss.",
            "Сервис начислений и кошелёк расходятся. Решите, кто прав, при необходимости скорректируйте и отклоните.",
        ),
        Code::Damaged | Code::NotStored => Words(
            "Nothing was posted. An operator must look at the database first; then replay it.",
            "Ничего не проведено. Сначала оператор должен проверить базу данных; затем повторите.",
        ),
        Code::UnknownEnum
        | Code::SumMismatch
        | Code::CurrencyMismatch
        | Code::InvalidAmount
        | Code::Malformed
        | Code::SettlementDiffers => Words(
            "Nothing was posted. Ask rewards for a corrected message, or post the money by hand.",
            "Ничего не проведено. Запросите исправленное сообщение или проведите сумму вручную.",
        ),
    }
}
