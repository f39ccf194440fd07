use kernel_sheets::row;
use kernel_values::{Phrase, words};
use uuid::Uuid;
use wallet_domain::bank::Decision;
use wallet_posting::bank::decisions::in_words;

use crate::{Date, Money, Term, Time};

row! {
    /// A line of the bank's, something of the wallet's that no line accounts for, or a wrong total of the statement.
    BankRow("bank", words!("bank-statement"), optional: number, line, counterparty, letter_id, note, line_id) {
        /// `matched`, `amount-differs`, `ambiguous`, `missing-in-wallet`, `missing-in-file`, `set-aside` or
        /// `not-carried-out`.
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
        line: Option<i64> = "line-in-file",
        letter_id: Option<i64> = "dead-letter",
        note: Option<Phrase> = "note",
        counterparty: Option<String> = "counterparty",
        purpose: Option<String> = "purpose",
        /// What a match by hand calls it: the id of a saved line, or of the wallet's payment where it has no line.
        line_id: Option<String> = "line-id",
        /// The same for what it was held against.
        wallet_line_ids: Vec<String>,
        /// Of the decision by hand that accounts for it.
        decision_id: Option<Uuid>,
        /// The approval that would account for it.
        request_id: Option<Uuid>,
        /// All that the line was held against, or its first ten candidates.
        ids: Vec<Uuid>,
    }
}

row! {
    ProofRow("proof", words!("proof")) {
        words: Phrase = "turnover",
        money_in: Money = "in-rubles",
        money_out: Money = "out-rubles",
        /// `bank`, `set-aside`, `by-hand`, `other-period-in-wallet`, `other-period-at-bank`, `comparable`, `wallet`, `difference`,
        /// `referrals` or `other-adjustments`.
        line: &'static str,
    }
}

row! {
    Compared("period", words!("period"), optional: lines_outside) {
        from: Date = "from",
        to: Date = "to",
        lines_outside: Option<usize> = "lines-outside",
    }
}

row! {
    DecisionRow("decision", words!("decisions")) {
        decision_id: Uuid = "decision",
        at: Time = "decided",
        actor: String = "decided-by",
        words: Phrase = "decided-what",
        reason: String = "decided-why",
        /// As `lineId` of a comparison has them.
        line_ids: Vec<String>,
    }
}

impl From<Decision> for DecisionRow {
    fn from(Decision { id, ruling, by, at }: Decision) -> Self {
        let lines = ruling.lines().iter().map(Uuid::to_string);
        let line_ids = lines.chain(ruling.cash().iter().map(ToString::to_string)).collect();
        Self { decision_id: id, at: Time(at), actor: by.actor, words: in_words(&ruling), reason: by.reason, line_ids }
    }
}
