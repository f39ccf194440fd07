use kernel_sheets::{Words, row};
use uuid::Uuid;

use crate::{Date, Money, Term, Worded};

row! {
    /// A line of the bank's, something of the wallet's that no line accounts for, or a wrong total of the statement.
    BankRow("bank", Words("Bank statement", "Банковская выписка"), optional: number, counterparty, letter_id, note) {
        /// `matched`, `amount-differs`, `ambiguous`, `missing-in-wallet`, `missing-in-file` or `set-aside`.
        result: Term = ("Result", "Результат"),
        /// `in` or `out`.
        direction: Term = ("Direction", "Направление"),
        date: Option<Date> = ("Date", "Дата"),
        /// The bank's, or the wallet's where the bank has no line.
        amount: Money = ("Amount, ₽", "Сумма, ₽"),
        wallet_amount: Option<Money> = ("In the wallet, ₽", "В кошельке, ₽"),
        operation: Option<Term> = ("Operation", "Операция"),
        number: Option<String> = ("Number", "Номер"),
        /// Of the receipt, order, item or adjustment. Null for an ambiguous line of the bank's.
        id: Option<Uuid> = ("Id", "Идентификатор"),
        /// In the file.
        line: Option<i64> = ("Line", "Строка"),
        letter_id: Option<i64> = ("Dead letter", "Непроведённое сообщение"),
        note: Option<Worded> = ("Note", "Примечание"),
        counterparty: Option<String> = ("Counterparty", "Контрагент"),
        purpose: Option<String> = ("Purpose", "Назначение платежа"),
        /// All that the line was held against, or its first ten candidates.
        ids: Vec<Uuid>,
    }
}

row! {
    ProofRow("proof", Words("Proof", "Сверка оборотов")) {
        words: Worded = ("Turnover", "Оборот"),
        money_in: Money = ("In, ₽", "Приход, ₽"),
        money_out: Money = ("Out, ₽", "Расход, ₽"),
        /// `bank`, `set-aside`, `other-period-in-wallet`, `other-period-at-bank`, `comparable`, `wallet`, `difference`,
        /// `referrals` or `other-adjustments`.
        line: &'static str,
    }
}

row! {
    Compared("period", Words("Period", "Период")) {
        from: Date = ("From", "С"),
        to: Date = ("To", "По"),
    }
}
