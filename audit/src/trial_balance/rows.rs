use kernel_sheets::{Words, report::TOTAL, row};
use uuid::Uuid;

use crate::{Date, Money, Time};

row! {
    AccountTurnover("account", Words("Trial balance", "Оборотно-сальдовая ведомость")) {
        account_kind: &'static str = ("Account", "Счёт"),
        holder_id: Option<Uuid> = ("Holder", "Владелец"),
        opening: Money = ("Opening, ₽", "Входящий остаток, ₽"),
        debits: Money = ("Debits, ₽", "Дебет, ₽"),
        credits: Money = ("Credits, ₽", "Кредит, ₽"),
        closing: Money = ("Closing, ₽", "Исходящий остаток, ₽"),
        account_id: Uuid,
    }
}

row! {
    #[derive(Default)]
    Turnover("total", TOTAL) {
        opening: Money = ("Opening, ₽", "Входящий остаток, ₽"),
        debits: Money = ("Debits, ₽", "Дебет, ₽"),
        credits: Money = ("Credits, ₽", "Кредит, ₽"),
        closing: Money = ("Closing, ₽", "Исходящий остаток, ₽"),
    }
}

row! {
    KindTurnover("kind", Words("By operation", "По операциям")) {
        kind: &'static str = ("Operation", "Операция"),
        facts: i64 = ("Facts", "Проводок"),
        amount: Money = ("Amount, ₽", "Сумма, ₽"),
    }
}

row! {
    ReceiptTurnover("receipt", Words("By receipt", "По поступлениям")) {
        /// Null for the commissions that name none.
        receipt_id: Option<Uuid> = ("Receipt", "Поступление"),
        first_occurred_at: Time = ("Received (Moscow)", "Получено (МСК)"),
        facts: i64 = ("Facts", "Проводок"),
        amount: Money = ("Amount, ₽", "Сумма, ₽"),
    }
}

row! {
    Subtotal("subtotal", TOTAL) {
        facts: i64 = ("Facts", "Проводок"),
        amount: Money = ("Amount, ₽", "Сумма, ₽"),
    }
}

row! {
    ManualFact("manual", Words("Manual adjustments", "Ручные корректировки")) {
        occurred_at: Time = ("Occurred (Moscow)", "Дата (МСК)"),
        position: i64 = ("Position", "Позиция"),
        kind: &'static str = ("Operation", "Операция"),
        source_id: Uuid = ("Source id", "Идентификатор"),
        debit: String = ("Debit", "Дебет"),
        credit: String = ("Credit", "Кредит"),
        amount: Money = ("Amount, ₽", "Сумма, ₽"),
        actor: String = ("By", "Автор"),
        reason: String = ("Reason", "Основание"),
    }
}

row! {
    UnpostedLetter("letter", Words("Dead letters", "Непроведённые сообщения")) {
        id: i64 = ("Letter", "Номер"),
        state: &'static str = ("State", "Состояние"),
        code: &'static str = ("Code", "Код"),
        source_id: Option<Uuid> = ("Source id", "Идентификатор"),
        occurred_at: Option<Time> = ("Occurred (Moscow)", "Дата (МСК)"),
        amount: Option<Money> = ("Amount, ₽", "Сумма, ₽"),
        dismissed_by: Option<String> = ("Dismissed by", "Кем отклонено"),
        dismissed_for: Option<String> = ("Dismissed because", "Почему отклонено"),
    }
}

row! {
    LateFact("late", Words("Recorded later", "Проведено позже")) {
        position: i64 = ("Position", "Позиция"),
        occurred_at: Time = ("Occurred (Moscow)", "Дата (МСК)"),
        recorded_at: Time = ("Recorded (Moscow)", "Проведено (МСК)"),
        kind: &'static str = ("Operation", "Операция"),
        source_id: Uuid = ("Source id", "Идентификатор"),
        amount: Money = ("Amount, ₽", "Сумма, ₽"),
    }
}

row! {
    /// What it takes to make the same report again.
    Basis("basis", Words("Basis", "Параметры отчёта")) {
        from: Option<Date> = ("From", "С"),
        to: Option<Date> = ("To", "По"),
        /// The last position that was counted.
        position: i64 = ("Known at position", "По позицию журнала"),
        hash: String = ("Its hash", "Её хеш"),
        account: Option<String> = ("Account", "Счёт"),
    }
}
