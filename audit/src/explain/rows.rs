//! Facts and letters in words.

use kernel_sheets::row;
use kernel_values::{Cell, Phrase, cells, phrase, words};
use uuid::Uuid;
use wallet_domain::{Account, Direction, Entry, Fact, OperationKind, letter};
use wallet_posting::letters::Letter;

use crate::{Date, Labels, Money, NamedAccount, Term, Time};

row! {
    HeldAccount("account", words!("accounts")) {
        account: NamedAccount = "account",
        balance: Money = "balance-rubles",
        account_id: Uuid,
    }
}

row! {
    ExplainedFact("fact", words!("facts")) {
        position: i64 = "position",
        occurred_at: Time = "occurred-moscow",
        #[serde(skip)]
        words: Phrase = "what-happened",
        origin: Phrase = "came-from",
        /// The same without names or remarks.
        #[serde(rename = "words")]
        bare: Phrase,
        booked_on: Option<Date>,
        purpose: Option<Term>,
        id: Uuid,
        kind: &'static str,
        source_id: Uuid,
        amount: Money,
    }
}

row! {
    ExplainedLetter("letter", words!("dead-letters")) {
        id: i64 = "letter",
        state: Term = "state",
        code: Term = "code",
        words: Phrase = "what-happened",
        origin: Phrase = "came-from",
        source_id: Option<Uuid>,
    }
}

/// What the fact is, with the ids that it concerns.
fn what(fact: &Fact) -> Phrase {
    let (source, concerns, kind) = (fact.key.source, &fact.concerns, fact.key.kind);
    let name = match kind {
        OperationKind::CommissionCredit => words!("a-commission"),
        OperationKind::PayoutDebit => words!("a-payout"),
        OperationKind::Compensation => words!("a-compensation"),
        OperationKind::CompensationReversal => words!("reversal-of-compensation"),
        OperationKind::PayoutReturn => words!("returned-payout"),
        OperationKind::ReferralCredit => words!("referral-reward"),
        OperationKind::Adjustment if fact.is_manual() => words!("manual-adjustment"),
        OperationKind::Adjustment => words!("new-split"),
        OperationKind::Correction if fact.is_manual() => return phrase!("reversal-of-manual-adjustment"),
        OperationKind::Correction => return phrase!("cancellation-of-referral", id = concerns.referral),
        OperationKind::DebtIncurred => return phrase!("shortfall-moved-to-debt"),
        OperationKind::DebtRepaid => return phrase!("set-off-against-debt"),
    };
    let is_own = |id: &Uuid| *id != source && !fact.is_manual();
    let is_a_payout = matches!(kind, OperationKind::PayoutDebit | OperationKind::PayoutReturn);
    let concerned = [
        (words!("of-commission"), concerns.accrual.filter(is_own).filter(|_| !is_a_payout)),
        (words!("of-referral"), concerns.referral.filter(is_own).filter(|_| !is_a_payout)),
        (words!("in-receipt"), concerns.receipt.filter(is_own)),
        (words!("in-order"), concerns.payout_order.filter(is_own)),
        (words!("in-place-of"), concerns.settles.map(|key| key.source)),
    ];
    let concerned = concerned.into_iter().filter_map(|(how, id)| Some((how, id?)));
    concerned.fold(phrase!("named-id", name, source), |what, (how, id)| phrase!("concerning", what, how, id))
}

fn with_movements(what: Phrase, fact: &Fact, name: impl Fn(Account) -> Cell) -> Phrase {
    let movement = |entry: &Entry| {
        let (amount, account) = (entry.amount.kopecks(), name(entry.account));
        match entry.direction {
            Direction::Debit => phrase!("moved-from", amount, account),
            Direction::Credit => phrase!("moved-to", amount, account),
        }
    };
    let movements =
        fact.transaction.entries().iter().map(movement).reduce(|first, next| phrase!("and-then", first, next));
    phrase!("what-moved", what, movements)
}

impl ExplainedFact {
    pub fn new(fact: &Fact, labels: &Labels) -> Self {
        let purpose = fact.concerns.purpose.map(|purpose| Term(purpose.name()));
        let booked = fact.booked_on.map(|day| phrase!("rows-booked-on", day));
        let remarks = Cell::list(cells![purpose, labels.document(fact), booked]);
        let remarked =
            if remarks == Cell::Empty { what(fact) } else { phrase!("with-remarks", what = what(fact), remarks) };
        Self {
            position: fact.position,
            occurred_at: Time(fact.occurred_at),
            words: with_movements(remarked, fact, |account| labels.account(account).into()),
            bare: with_movements(what(fact), fact, Cell::from),
            booked_on: fact.booked_on.map(Date),
            purpose,
            origin: Phrase::from(&*fact.origin),
            id: fact.id(),
            kind: fact.key.kind.name(),
            source_id: fact.key.source,
            amount: Money(fact.transaction.total()),
        }
    }
}

impl ExplainedLetter {
    pub fn new(letter: &Letter) -> Self {
        let refused = phrase!("refused", cause = letter.refusal().cause());
        let words = match letter.status.dismissal().filter(|_| letter.status.state() == letter::State::Dismissed) {
            Some(it) => {
                phrase!("refused-and-dismissed", refused, actor = Cell::person(&it.by.actor), reason = &it.by.reason)
            }
            None => refused,
        };
        let (state, code) = (Term(letter.status.name()), Term(letter.refusal().code.name()));
        Self { id: letter.id, state, code, words, origin: Phrase::from(&*letter.origin), source_id: letter.source_id }
    }
}
