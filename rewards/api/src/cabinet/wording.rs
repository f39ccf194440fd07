//! The cabinet's vocabulary, and refusals as sentences.

use std::sync::LazyLock;

pub use kernel_sheets::report::TOTAL;
use kernel_sheets::{Catalogue, Worded, Words};
use rewards_domain::{Code, Hold, Kopecks, Result};

use super::cell::Cell;

pub const DEAL: Words = Words("Deal", "Сделка");
pub const COMPLETED: Words = Words("Completed", "Завершена");
pub const DEVELOPER: Words = Words("Developer", "Застройщик");
pub const AGENCY: Words = Words("Agency", "Агентство");
pub const AGENT: Words = Words("Agent", "Агент");
pub const PARTNER: Words = Words("Partner", "Партнёр");
pub const GROSS: Words = Words("Gross", "Комиссия");
pub const FEE: Words = Words("PIN’s fee", "Доля PIN");
pub const POOL: Words = Words("Pool", "Пул");
pub const AGENCYS_SHARE: Words = Words("Agency’s share", "Доля агентства");
pub const AGENTS_SHARE: Words = Words("Agent’s share", "Доля агента");
pub const ACCRUALS: Words = Words("Accruals", "Начислений");
pub const AMOUNT: Words = Words("Amount", "Сумма");
pub const STATUS: Words = Words("Status", "Статус");
pub const NAME: Words = Words("Name", "Название");
pub const PERIOD: Words = Words("Period", "Период");
pub const REASON: Words = Words("Reason", "Причина");
pub const DAY: Words = Words("Day", "Дата");
pub const REFERENCE: Words = Words("Payment’s number", "Номер платежа");
pub const TAKEN_BACK: Words = Words("Taken back", "Возврат");
pub const WITHHELD: Words = Words("Withheld", "Удержано");
pub const COMMISSION: Words = Words("Commission", "Комиссия");
pub const REFERRAL: Words = Words("Referral", "Реферальное");
pub const PRICE_OF_DEAL: Words = Words("Price", "Цена");
pub const WHOSE: Words = Words("Whose", "Чьё");
pub const WHY: Words = Words("Why", "Почему");
pub const TICK: Words = Words("Tick", "Выбор");
pub const CHOOSE: Words = Words("Choose…", "Выберите…");
pub const EDIT: Words = Words("Edit", "Изменить");
pub const COPY: Words = Words("Make a copy", "Сделать копию");
pub const ACTIVATE: Words = Words("Activate", "Ввести в действие");
pub const ARCHIVE: Words = Words("Archive", "В архив");
pub const CANCEL: Words = Words("Cancel the draft", "Отменить черновик");
pub const CANCEL_IT: Words = Words("Cancel this draft?", "Отменить черновик?");
pub const FOR_GOOD: Words = Words("This cannot be undone.", "Отменить это будет нельзя.");

/// Of a status, an action or a kind.
pub fn name(identifier: &str) -> Option<Words> {
    Some(match identifier {
        "Draft" => Words("Draft", "Черновик"),
        "Active" => Words("Active", "Действует"),
        "Inactive" => Words("Inactive", "Приостановлено"),
        "Archived" => Words("Archived", "В архиве"),
        "PendingConfirmation" => Words("Awaiting confirmation", "Ждёт подтверждения"),
        "Confirmed" => Words("Confirmed", "Подтверждено"),
        "MoneyReceived" => Words("Money received", "Деньги получены"),
        "Paid" => Words("Paid", "Выплачено"),
        "Cancelled" => Words("Cancelled", "Отменено"),
        "Pending" => Words("Awaiting the money", "Ждёт денег"),
        "Approved" => Words("Approved", "Одобрено"),
        "Registered" => Words("Registered", "Зарегистрировано"),
        "PendingPayment" => Words("To be paid", "К выплате"),
        "Rejected" => Words("Rejected", "Отклонено"),
        "BeingMade" => Words("Being made", "Готовится"),
        "Ready" => Words("Ready", "Готов"),
        "Failed" => Words("Failed", "Не получился"),
        "Created" => Words("Created", "Создано"),
        "Edited" => Words("Edited", "Изменено"),
        "Ended" => Words("The end was moved", "Изменён срок"),
        "AccrualCancelled" => Words("A cancelled accrual left it", "Исключено отменённое начисление"),
        "CompensationCancelled" => Words("A cancelled compensation left it", "Исключена отменённая компенсация"),
        "Open" => Words("Open", "Открыта"),
        "Settled" => Words("Settled", "Проведена"),
        "Reversed" => Words("Reversed", "Сторнирована"),
        "Refund" => Words("Paid back", "Возврат платежом"),
        "Offset" => Words("Kept out of a later payment", "Зачёт в следующем платеже"),
        "Void" => Words("The money never came", "Денег не было"),
        "Compensated" | "Compensation" => Words("Money was taken back", "Деньги возвращены"),
        "CompensationReversed" | "CompensationReversal" => {
            Words("A compensation was reversed", "Компенсация сторнирована")
        }
        "Held" => Words("Held", "Задержано"),
        "Freed" => Words("No longer held", "Задержка снята"),
        "Released" => Words("It stands, though the deal is cancelled", "Оставлено в силе, хотя сделка отменена"),
        "OpenCompensation" => Words("A compensation is open", "Открыта компенсация"),
        "CommissionTakenBack" => Words("The deal’s commission is taken back", "Комиссия по сделке возвращается"),
        "Returned" | "PayoutReturn" => Words("The payment came back", "Платёж вернулся"),
        "ReturnedByTheBank" => Words("The bank sent the money back", "Банк вернул деньги"),
        "MarkedByMistake" => Words("It was marked paid by mistake", "Выплату отметили по ошибке"),
        "AgentCommission" => AGENT,
        "AgencyCommission" => AGENCY,
        "ReferralCommission" => PARTNER,
        "CommissionCredit" => Words("A receipt", "Поступление"),
        "PayoutDebit" | "agent-payment" | "partner-payment" | "agency-payment" => Words("A payment", "Выплата"),
        "ReferralCredit" => Words("A referral’s approval", "Одобрение реферального начисления"),
        "Correction" => Words("A referral’s cancellation", "Отмена реферального начисления"),
        "Adjustment" => Words("A change of split", "Изменение долей"),
        "write-off" => Words("A write-off", "Списание"),
        "correction" => Words("Correction of an error", "Исправление ошибки"),
        "debt-repayment" => Words("A repayment of the debt", "Погашение долга"),
        "opening-balance" => Words("The opening balance", "Начальный остаток"),
        "DeveloperGross" => Words("Corrected by the developer", "Исправлено застройщиком"),
        "PlatformGross" | "Referral" => Words("Corrected by PIN", "Исправлено PIN"),
        "Distribution" => Words("The agent’s share was changed", "Изменена доля агента"),
        "DealCancelled" => Words("The deal was cancelled", "Сделка отменена"),
        "DeveloperRejected" => Words("The developer rejected it", "Застройщик отклонил начисление"),
        "BondRevoked" => Words("The partner’s bond was revoked", "Привязка партнёра отозвана"),
        "Manual" => Words("Cancelled by PIN", "Отменено PIN"),
        "Repriced" => Words("The deal was priced again", "Сделка пересчитана"),
        "DealsRepriced" => Words("Deals were priced again", "Выполнен пересчёт"),
        "Withdrawn" => Words("Withdrawn", "Отозвано"),
        "NoRule" => Words("No rule fits", "Нет подходящего правила"),
        "RuleTooLow" => Words("The rule is too low for PIN’s terms", "Процент правила мал для условий PIN"),
        "PriceTooLow" => Words("The price is too low", "Цена слишком мала"),
        "AccrualRejected" => Words("Its accrual was rejected", "Начисление отклонено"),
        "TakenBack" => Words("Its commission was taken back", "Комиссия возвращена"),
        "BasePrice" => Words("Base price", "Базовая цена"),
        "FinalPrice" => Words("Final price", "Итоговая цена"),
        "Layout" => Words("Layout", "Планировка"),
        "LayoutGroup" => Words("Group of layouts", "Группа планировок"),
        "ByEmployeePerDeal" => Words("Each agent’s deals", "Сделки по агентам"),
        "PeriodSummary" => Words("Sums by agent", "Итоги по агентам"),
        "ReferralsByPartner" => Words("Each partner’s referrals", "Начисления по партнёрам"),
        "ReferralPeriodSummary" => Words("Sums by partner", "Итоги по партнёрам"),
        "FirstFixation" => Words("The first client fixed", "Первый закреплённый клиент"),
        "FirstDeal" => Words("The first deal", "Первая сделка"),
        "TenDeals" => Words("Ten deals", "Десять сделок"),
        "HundredDeals" => Words("A hundred deals", "Сто сделок"),
        "FirstPayout" => Words("The first payout", "Первая выплата"),
        "FirstMillion" => Words("The first million", "Первый миллион"),
        "Reached" => Words("Reached", "Получено"),
        "NotYet" => Words("Not yet", "Ещё нет"),
        "REWARDS_MALFORMED_MESSAGE" => Words("It cannot be read", "Сообщение не читается"),
        "REWARDS_DEAL_CONFLICT" => Words("It contradicts what is known of a deal", "Противоречит данным о сделке"),
        "REWARDS_STORE_REFUSED" => Words("The database refused it", "База данных не приняла запись"),
        "REWARDS_CURRENCY_MISMATCH" => Words("It is not in rubles", "Сумма не в рублях"),
        "REWARDS_PLATFORM_RETENTION_EXCEEDS_RULE" => {
            Words("PIN’s fee would take the whole commission", "Доля PIN заняла бы всю комиссию")
        }
        _ => return None,
    })
}

/// Of a field.
pub fn label(field: &str) -> Option<Words> {
    Some(match field {
        "name" => NAME,
        "reason" => REASON,
        "status" => STATUS,
        "amount" => AMOUNT,
        "agentAmount" => AGENTS_SHARE,
        "agent" | "agentUserId" => AGENT,
        "agencyCompanyId" => AGENCY,
        "developerCompanyId" => DEVELOPER,
        "partnerUserId" => PARTNER,
        "accrualIds" | "dealIds" => Words("The list of those ticked", "Список отмеченных"),
        "overrides" => Words("The list of exceptions", "Список исключений"),
        "basisAmount" => PRICE_OF_DEAL,
        "basePrice" => Words("Base price", "Базовая цена"),
        "finalPrice" => Words("Final price", "Итоговая цена"),
        "basis" => Words("Of", "От чего"),
        "percent" => Words("Percent", "Процент"),
        "points" => Words("PIN’s fee, % of the price", "Доля PIN, % от цены"),
        "priority" => Words("Priority", "Приоритет"),
        "retention" => Words("What the agency keeps", "Удержание агентства"),
        "retention.percent" => Words("It keeps, % of the pool", "Удержание, % от пула"),
        "retention.amount" => Words("Or a sum, ₽", "Или сумма, ₽"),
        "effectiveFrom" => Words("First day", "Первый день"),
        "effectiveTo" => Words("Last day, if any", "Последний день, если есть"),
        "from" => Words("Deals completed from", "Сделки, завершённые с"),
        "to" => Words("To", "По"),
        "at" | "completedAt" => Words("Day of the deal", "Дата сделки"),
        "receivedAt" => Words("Received on", "Дата поступления"),
        "paidAt" => Words("Paid on", "Дата выплаты"),
        "paymentReference" => REFERENCE,
        "returnedAt" => Words("Day on which the bank sent it back", "Когда банк вернул деньги"),
        "cause" => Words("What happened", "Что произошло"),
        "owedAgain" => Words("The developer still owes it", "Застройщик по-прежнему должен"),
        "accrualId" => Words("The accrual", "Начисление"),
        "cancelReason" => Words("Why", "Основание"),
        "report" => Words("Report", "Отчёт"),
        "propertyType" => Words("Type of property", "Тип объекта"),
        "rooms" | "conditions.rooms" => Words("Rooms", "Комнат"),
        "areaTotalM2" => Words("Area, m²", "Площадь, м²"),
        "layoutId" => Words("Layout", "Планировка"),
        "layoutGroupId" => Words("Group of layouts", "Группа планировок"),
        "conditions.propertyTypes" => Words("Types of property", "Типы объектов"),
        "conditions.areaFrom" => Words("Area from, m²", "Площадь от, м²"),
        "conditions.areaTo" => Words("Area to, m²", "Площадь до, м²"),
        "conditions.layoutIds" => Words("Layouts", "Планировки"),
        "conditions.layoutGroupIds" => Words("Groups of layouts", "Группы планировок"),
        _ => return None,
    })
}

static CATALOGUE: LazyLock<Catalogue> = LazyLock::new(|| {
    Catalogue::new(include_str!("russian.txt"), |value| {
        name(value).map_or(value.into(), |Words(_, russian)| format!("«{russian}»"))
    })
});

/// What a message says in the API's terms, and what stands for that here.
const TERMS: [(&str, &str); 13] = [
    ("NoRule", "no rule fits"),
    ("RuleTooLow", "the rule is too low for PIN’s terms"),
    ("PriceTooLow", "the price is too low"),
    ("OpenCompensation", "a compensation is open"),
    ("DealCancelled", "its deal is cancelled"),
    ("CommissionTakenBack", "its deal’s commission is taken back"),
    ("must be after effectiveFrom", "is before the first day"),
    ("is before from", "is before the first day"),
    ("is below areaFrom", "is below the area from"),
    ("either percent or amount", "either a percentage or a sum"),
    ("PendingConfirmation", "awaiting confirmation"),
    ("MoneyReceived", "received"),
    ("PendingPayment", "to be paid"),
];

/// A refusal, with the label of the field that it starts with.
pub fn sentence(message: &str) -> Worded {
    let in_english = |text: &str| TERMS.iter().fold(text.to_owned(), |text, (term, plain)| text.replace(term, plain));
    match message.split_once(' ').and_then(|(field, fault)| Some((label(field)?, fault))) {
        Some((Words(english, russian), fault)) => kernel_pages::sentence(
            format!("“{english}” {}", in_english(fault)),
            CATALOGUE.translate(fault).map(|fault| format!("«{russian}»: {fault}")),
        ),
        None if message.starts_with("it has been changed meanwhile") => worded!(
            "Someone else has changed this meanwhile, so nothing was done. Check it as it is now, and try again.",
            "Кто-то уже изменил эти данные, поэтому ничего не выполнено. Проверьте, какие они сейчас, и повторите."
        ),
        None => kernel_pages::sentence(in_english(message), CATALOGUE.translate(message)),
    }
}

pub fn held(hold: Hold) -> Worded {
    worded!(
        "{}. Until PIN decides what goes back, no new order can take this.",
        "{}. Пока PIN не решит, что вернуть, сумму нельзя включить в новую ведомость.",
        Cell::named(hold)
    )
}

pub fn changed(before: Kopecks, after: Kopecks) -> Cell {
    if before == after { after.into() } else { worded!("{} → {}", "{} → {}", before, after).into() }
}

/// The API takes a correction that changes nothing. A person has surely meant to type another sum.
pub fn require_change<T: PartialEq>(field: &str, before: T, after: T) -> Result<()> {
    Code::InvalidValue.unless(before != after, format_args!("{field} is the same as before"))
}

pub fn joined<T: ToString>(items: &Option<Vec<T>>) -> Option<String> {
    items.as_ref().map(|items| items.iter().map(T::to_string).collect::<Vec<_>>().join(", "))
}

#[cfg(test)]
mod tests {
    use kernel_sheets::Lang;
    use rewards_domain::{
        AdjustmentKind, CancelReason, accrual, export, order, policy, receipt, referral, rule, statistics,
    };

    use super::*;

    #[test]
    fn every_status_and_kind_has_a_name() {
        macro_rules! all {
            ($($kind:ty),+) => { [$(&<$kind>::ALL.map(|it| it.name())[..]),+].concat() };
        }
        let all = all!(
            accrual::AccrualStatus,
            order::OrderStatus,
            policy::PolicyStatus,
            receipt::ReceiptStatus,
            referral::ReferralStatus,
            rule::RuleStatus,
            rule::Basis,
            export::Report,
            export::ExportStatus,
            statistics::Achievement,
            AdjustmentKind,
            CancelReason,
            rewards_domain::deal::Unpriced,
            rewards_domain::terms::SettingStatus
        );
        for identifier in all.into_iter().chain(Code::OF_LETTERS.map(Code::name)) {
            assert!(name(identifier).is_some(), "{identifier}");
        }
    }

    #[test]
    fn a_refusal_names_its_field_as_the_form_does() {
        for (refusal, english, russian) in [
            (
                "agentAmount is more than the pool",
                "“Agent’s share” is more than the pool.",
                "«Доля агента»: больше пула.",
            ),
            (
                "the accrual 7 is MoneyReceived, and cannot be rejected",
                "The accrual 7 is received, and cannot be rejected.",
                "Начисление по сделке 7 в статусе «Деньги получены», и это действие недоступно.",
            ),
            (
                "the exception for 7 is not a number",
                "The exception for 7 is not a number.",
                "Исключение (7): это не число.",
            ),
        ] {
            assert_eq!([Lang::En, Lang::Ru].map(|lang| sentence(refusal).say(lang).to_owned()), [english, russian]);
        }
    }
}
