use kernel_sheets::row;
use kernel_values::{Phrase, words};
use uuid::Uuid;

use crate::{Date, Money, Term};

row! {
    /// A line of the bank's, something of the wallet's that no line accounts for, or a wrong total of the statement.
    BankRow("bank", words!("bank-statement"), optional: number, counterparty, letter_id, note) {
        /// `matched`, `amount-differs`, `ambiguous`, `missing-in-wallet`, `missing-in-file` or `set-aside`.
        result: Term = "result",
        /// `in` or `out`.
        direction: Term = "direction",
        date: Option<Date> = "date",
        /// The bank's, or the wallet's where the bank has no line.
        amount: Money = "amount-rubles",
        wallet_amount: Option<Money> = "in-wallet-rubles",
        operation: Option<Term> = "operation",
        number: Option<String> = "number",
        /// Of the receipt, order, item or adjustment. Null for an ambiguous line of the bank's.
        id: Option<Uuid> = "id",
        /// In the file.
        line: Option<i64> = "line",
        letter_id: Option<i64> = "dead-letter",
        note: Option<Phrase> = "note",
        counterparty: Option<String> = "counterparty",
        purpose: Option<String> = "purpose",
        /// All that the line was held against, or its first ten candidates.
        ids: Vec<Uuid>,
    }
}

row! {
    ProofRow("proof", words!("proof")) {
        words: Phrase = "turnover",
        money_in: Money = "in-rubles",
        money_out: Money = "out-rubles",
        /// `bank`, `set-aside`, `other-period-in-wallet`, `other-period-at-bank`, `comparable`, `wallet`, `difference`,
        /// `referrals` or `other-adjustments`.
        line: &'static str,
    }
}

row! {
    Compared("period", words!("period")) {
        from: Date = "from",
        to: Date = "to",
    }
}
