use kernel_sheets::{Words, report::TOTAL, row};
use uuid::Uuid;

use crate::{Date, Money, Term, Time, Worded};

row! {
    AccountTurnover("account", Words("Trial balance", "Оборотно-сальдовая ведомость"), optional: name, inn) {
        account_kind: Term = ("Account", "Счёт"),
        holder_id: Option<Uuid> = ("Holder", "Владелец"),
        name: Option<String> = ("Name", "Наименование"),
        inn: Option<String> = ("INN", "ИНН"),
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
        kind: Term = ("Operation", "Операция"),
        facts: i64 = ("Facts", "Проводок"),
        amount: Money = ("Amount, ₽", "Сумма, ₽"),
    }
}

row! {
    ReceiptTurnover("receipt", Words("By receipt", "По поступлениям"), optional: number) {
        /// Null for the commissions that name none.
        receipt_id: Option<Uuid> = ("Receipt", "Поступление"),
        number: Option<String> = ("Number", "Номер"),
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
    ManualFact("manual", Words("Manual adjustments", "Ручные корректировки"), optional: purpose, document, approver, reversed_at) {
        occurred_at: Time = ("Occurred (Moscow)", "Дата (МСК)"),
        position: i64 = ("Position", "Позиция"),
        kind: Term = ("Operation", "Операция"),
        source_id: Uuid = ("Source id", "Идентификатор"),
        debit: Worded = ("Debit", "Дебет"),
        credit: Worded = ("Credit", "Кредит"),
        amount: Money = ("Amount, ₽", "Сумма, ₽"),
        actor: String = ("By", "Автор"),
        reason: String = ("Reason", "Основание"),
        purpose: Option<Term> = ("Purpose", "Назначение"),
        document: Option<String> = ("Document", "Документ"),
        approver: Option<String> = ("Approved by", "Подтверждение"),
        /// The position of its reversal, in whatever period.
        reversed_at: Option<i64> = ("Reversed at position", "Сторно в позиции"),
        reversed: bool,
    }
}

row! {
    UnpostedLetter("letter", Words("Dead letters", "Непроведённые сообщения")) {
        id: i64 = ("Letter", "Номер"),
        state: Term = ("State", "Состояние"),
        code: Term = ("Code", "Код"),
        source_id: Option<Uuid> = ("Source id", "Идентификатор"),
        occurred_at: Option<Time> = ("Occurred (Moscow)", "Дата (МСК)"),
        /// What its message is about, less what has been settled by hand. Null if that cannot be read as rubles.
        amount: Option<Money> = ("Amount, ₽", "Сумма, ₽"),
        dismissed_by: Option<String> = ("Dismissed by", "Кем отклонено"),
        dismissed_for: Option<String> = ("Dismissed because", "Почему отклонено"),
    }
}

row! {
    AccountKindTurnover("account-kind", Words("By account kind", "По видам счетов")) {
        account_kind: Term = ("Account", "Счёт"),
        accounts: i64 = ("Accounts", "Счетов"),
        opening: Money = ("Opening, ₽", "Входящий остаток, ₽"),
        debits: Money = ("Debits, ₽", "Дебет, ₽"),
        credits: Money = ("Credits, ₽", "Кредит, ₽"),
        closing: Money = ("Closing, ₽", "Исходящий остаток, ₽"),
    }
}

row! {
    /// A part of the kind `Adjustment`.
    PurposeTurnover("purpose", Words("Adjustments by purpose", "Корректировки по назначению")) {
        /// `Resplit`, a purpose, or `Adjustment` for a manual one that has none.
        purpose: Term = ("Purpose", "Назначение"),
        facts: i64 = ("Facts", "Проводок"),
        amount: Money = ("Amount, ₽", "Сумма, ₽"),
    }
}

row! {
    LettersTotal("letters-total", TOTAL) {
        amount: Money = ("Amount, ₽", "Сумма, ₽"),
    }
}

row! {
    /// It occurred in a period that was already closed, and counts in this one.
    BookedLate("booked-late", Words("Of closed periods", "Из закрытых периодов")) {
        position: i64 = ("Position", "Позиция"),
        occurred_at: Time = ("Occurred (Moscow)", "Дата (МСК)"),
        booked_on: Date = ("Booked on", "Дата учёта"),
        kind: Term = ("Operation", "Операция"),
        source_id: Uuid = ("Source id", "Идентификатор"),
        amount: Money = ("Amount, ₽", "Сумма, ₽"),
    }
}

row! {
    LateFact("late", Words("Recorded later", "Проведено позже")) {
        position: i64 = ("Position", "Позиция"),
        occurred_at: Time = ("Occurred (Moscow)", "Дата (МСК)"),
        recorded_at: Time = ("Recorded (Moscow)", "Проведено (МСК)"),
        kind: Term = ("Operation", "Операция"),
        source_id: Uuid = ("Source id", "Идентификатор"),
        amount: Money = ("Amount, ₽", "Сумма, ₽"),
    }
}

row! {
    /// What it takes to make the same report again.
    Basis("basis", Words("Basis", "Параметры отчёта"), optional: name, closed_to) {
        from: Option<Date> = ("From", "С"),
        to: Option<Date> = ("To", "По"),
        /// The last position that was counted.
        position: i64 = ("Known at position", "По позицию журнала"),
        hash: String = ("Its hash", "Её хеш"),
        account: Option<Worded> = ("Account", "Счёт"),
        name: Option<String> = ("Holder", "Владелец"),
        /// The last day that is closed.
        closed_to: Option<Date> = ("Closed to", "Закрыто по"),
    }
}
