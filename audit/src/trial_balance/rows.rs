use kernel_sheets::{report::TOTAL, row};
use kernel_values::words;
use uuid::Uuid;

use crate::{Date, Money, NamedAccount, Term, Time};

row! {
    AccountTurnover("account", words!("trial-balance"), optional: name, inn) {
        account_kind: Term = "account",
        holder_id: Option<Uuid> = "holder",
        name: Option<String> = "name",
        inn: Option<String> = "rows-inn",
        opening: Money = "opening-rubles",
        debits: Money = "debits-rubles",
        credits: Money = "credits-rubles",
        closing: Money = "closing-rubles",
        account_id: Uuid,
    }
}

row! {
    #[derive(Default)]
    Turnover("total", TOTAL) {
        opening: Money = "opening-rubles",
        debits: Money = "debits-rubles",
        credits: Money = "credits-rubles",
        closing: Money = "closing-rubles",
    }
}

row! {
    KindTurnover("kind", words!("by-operation")) {
        kind: Term = "operation",
        facts: i64 = "rows-facts",
        amount: Money = "amount-rubles",
    }
}

row! {
    ReceiptTurnover("receipt", words!("by-receipt"), optional: number) {
        /// Null for the commissions that name none.
        receipt_id: Option<Uuid> = "receipt",
        number: Option<String> = "number",
        first_occurred_at: Time = "received-moscow",
        facts: i64 = "rows-facts",
        amount: Money = "amount-rubles",
    }
}

row! {
    Subtotal("subtotal", TOTAL) {
        facts: i64 = "rows-facts",
        amount: Money = "amount-rubles",
    }
}

row! {
    ManualFact("manual", words!("manual-adjustments"), optional: purpose, document, approver, reversed_at) {
        occurred_at: Time = "occurred-moscow",
        position: i64 = "position",
        kind: Term = "operation",
        source_id: Uuid = "source-id",
        debit: NamedAccount = "debit",
        credit: NamedAccount = "credit",
        amount: Money = "amount-rubles",
        actor: String = "by",
        reason: String = "reason",
        purpose: Option<Term> = "statement-purpose",
        document: Option<String> = "document",
        approver: Option<String> = "approved-by",
        /// The position of its reversal, in whatever period.
        reversed_at: Option<i64> = "reversed-at-position",
        reversed: bool,
    }
}

row! {
    UnpostedLetter("letter", words!("dead-letters")) {
        id: i64 = "letter",
        state: Term = "state",
        code: Term = "code",
        source_id: Option<Uuid> = "source-id",
        occurred_at: Option<Time> = "occurred-moscow",
        /// What its message is about, less what has been settled by hand. Null if that cannot be read as rubles.
        amount: Option<Money> = "amount-rubles",
        dismissed_by: Option<String> = "dismissed-by",
        dismissed_for: Option<String> = "dismissed-because",
    }
}

row! {
    AccountKindTurnover("account-kind", words!("by-account-kind")) {
        account_kind: Term = "account",
        accounts: i64 = "rows-accounts",
        opening: Money = "opening-rubles",
        debits: Money = "debits-rubles",
        credits: Money = "credits-rubles",
        closing: Money = "closing-rubles",
    }
}

row! {
    /// A part of the kind `Adjustment`.
    PurposeTurnover("purpose", words!("adjustments-by-purpose")) {
        /// `Resplit`, a purpose, or `Adjustment` for a manual one that has none.
        purpose: Term = "statement-purpose",
        facts: i64 = "rows-facts",
        amount: Money = "amount-rubles",
    }
}

row! {
    LettersTotal("letters-total", TOTAL) {
        amount: Money = "amount-rubles",
    }
}

row! {
    /// It occurred in a period that was already closed, and counts in this one.
    BookedLate("booked-late", words!("of-closed-periods")) {
        position: i64 = "position",
        occurred_at: Time = "occurred-moscow",
        booked_on: Date = "booked-on",
        kind: Term = "operation",
        source_id: Uuid = "source-id",
        amount: Money = "amount-rubles",
    }
}

row! {
    LateFact("late", words!("recorded-later")) {
        position: i64 = "position",
        occurred_at: Time = "occurred-moscow",
        recorded_at: Time = "recorded-moscow",
        kind: Term = "operation",
        source_id: Uuid = "source-id",
        amount: Money = "amount-rubles",
    }
}

row! {
    /// What it takes to make the same report again.
    Basis("basis", words!("basis"), optional: name, closed_to) {
        from: Option<Date> = "from",
        to: Option<Date> = "to",
        /// The last position that was counted.
        position: i64 = "known-at-position",
        hash: String = "its-hash",
        account: Option<NamedAccount> = "account",
        name: Option<String> = "holder",
        /// The last day that is closed.
        closed_to: Option<Date> = "closed-to",
    }
}
