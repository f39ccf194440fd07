//! Short ways to write a rule's input and its result, for the tables of tests. Amounts are whole rubles.

use std::sync::{
    Arc,
    atomic::{AtomicI64, Ordering},
};

use uuid::Uuid;

use super::{
    Currency, CurrencyCode, Distribution, Money, Recipient, ShareRow,
    adjustment::{Adjustment, Manual},
    compensation::{self, Compensated, Compensation, Method},
    debts, decide,
    payout::{self, Order, OrderItem},
    payout_return::PayoutReturn,
    referral::{self, Referral},
    resplit::Resplit,
    settling::NamedLetter,
    undoing,
};
use crate::{
    Account, Amount, Attribution, Code, Decision, Direction, Draft, Entry, Envelope, Fact, FieldPath, Kopecks, Ledger,
    Origin, Place, Refusal, Stated, Timestamp, letter::Status,
};

pub use super::{Event, commission::Commission};

pub const RUB: Uuid = Uuid::from_u128(0x643);
pub const AGENT: Uuid = Uuid::from_u128(0xa1);
pub const AGENCY: Uuid = Uuid::from_u128(0xc1);
pub const DEAL: Uuid = Uuid::from_u128(0xd1);

macro_rules! into_event {
    ($($input:ty => $variant:ident),+) => {$(
        impl From<$input> for Event {
            fn from(input: $input) -> Self {
                Self::$variant(input)
            }
        }
    )+};
}

into_event!(Commission => Commission, Order => Payout, Referral => Referral, Resplit => Resplit);
into_event!(Compensation => Compensation, PayoutReturn => Return);

pub fn noon() -> Timestamp {
    "2026-03-16T12:00:00+03:00".parse().unwrap()
}

pub fn unreadable<T>() -> Stated<T> {
    Err(Code::Malformed.because(kernel_values::Phrase::verbatim("is missing")))
}

pub fn rubles(whole: i64) -> Money {
    let value = Ok(Kopecks(whole * 100));
    Money { at: FieldPath::default(), value, currency_id: Ok(RUB), code: Ok(CurrencyCode::Rub) }
}

pub fn dollars(whole: i64) -> Money {
    Money { code: Ok(CurrencyCode::Other), ..rubles(whole) }
}

/// The platform's, the agency's and the agent's.
fn split(shares: [i64; 3]) -> Distribution {
    let row = |(recipient, share)| {
        let user = (recipient == Recipient::Agent).then_some(Ok(AGENT));
        Ok(ShareRow { recipient: Ok(recipient), user, amount: Ok(rubles(share)) })
    };
    Distribution { at: FieldPath::default(), rows: Ok(Recipient::ALL.into_iter().zip(shares).map(row).collect()) }
}

pub fn deal(total: i64, shares: [i64; 3]) -> Commission {
    let (amount, distribution) = (Ok(rubles(total)), split(shares));
    Commission {
        deal: None,
        id: Ok(DEAL),
        agency: Ok(AGENCY),
        receipt: None,
        particulars: Default::default(),
        received_at: Ok(noon()),
        amount,
        distribution,
    }
}

pub fn resplit(previous: [i64; 3], current: [i64; 3]) -> Resplit {
    let (id, previous, current) = (Ok(Uuid::from_u128(0xe1)), split(previous), split(current));
    Resplit { id, accrual: Ok(DEAL), agency: Ok(AGENCY), adjusted_at: Ok(noon()), previous, current }
}

/// A paid order whose items are all the agent's.
pub fn order(amounts: &[i64]) -> Order {
    let item = |(id, amount): (u128, &i64)| {
        Ok(OrderItem { id: Ok(Uuid::from_u128(id)), recipient: Ok(AGENT), amount: Ok(rubles(*amount)), share: None })
    };
    Order {
        particulars: Default::default(),
        id: Some(Uuid::from_u128(0xf0)),
        agency: None,
        status: Ok(payout::Status::Paid),
        kind: Ok(payout::Kind::AgencyCommission),
        paid_at: Ok(noon()),
        items: Ok((0xf1..).zip(amounts).map(item).collect()),
    }
}

/// A refund of the deal.
pub fn compensation(shares: [i64; 3]) -> Compensation {
    let (method, distribution) = (Ok(Method::Refund), split(shares));
    Compensation {
        id: Ok(Uuid::from_u128(0xc0)),
        status: Ok(compensation::Status::Settled),
        settled_at: Ok(noon()),
        amount: Ok(rubles(shares.iter().sum())),
        of: Compensated::Commission {
            accrual: Ok(DEAL),
            agency: Ok(AGENCY),
            method,
            receipt: unreadable(),
            distribution,
        },
    }
}

/// Of the order's first item.
pub fn payout_return(amount: i64) -> PayoutReturn {
    let Order { id, agency, kind, paid_at, items, .. } = order(&[amount]);
    let item = items.unwrap().remove(0).unwrap();
    PayoutReturn { item, order: id, agency, kind, paid_at, returned_at: Some(Ok(noon())) }
}

pub fn referral(amount: i64, from: Option<referral::Status>, to: referral::Status) -> Referral {
    let (id, amount, from) = (Ok(Uuid::from_u128(0xb1)), Ok(rubles(amount)), from.map_or(unreadable(), Ok));
    Referral { deal: None, id, partner: Ok(AGENT), amount, from, to: Some(Ok(to)), changed_at: Ok(noon()) }
}

pub fn adjustment(debit: Account, credit: Account, whole: i64) -> Adjustment {
    let (amount, by) = (Amount::new(Kopecks(whole * 100)).unwrap(), Attribution::new("finance", "a test").unwrap());
    Adjustment {
        id: Uuid::from_u128(0xad),
        debit,
        credit,
        amount,
        by: by.into(),
        occurred_at: None,
        agency: None,
        settles: None,
        accepts_difference: false,
        purpose: None,
        document: None,
    }
}

/// The ledger once these events have posted.
pub fn after(events: impl IntoIterator<Item = impl Into<Event>>) -> Ledger {
    let mut ledger = Ledger::default();
    events.into_iter().for_each(|event| post(&mut ledger, event));
    ledger
}

pub fn post(ledger: &mut Ledger, event: impl Into<Event>) {
    let place = Place::Kafka { partition: 0, offset: 0 };
    let origin = Origin::Message(Envelope { topic: "".into(), place, message_id: None, traceparent: None });
    for item in event.into().items(Currency::default()) {
        let Decision::Post(draft) = decide(ledger, &item.operation) else { panic!("{item:?} does not post") };
        let original = undoing::unposted_original(ledger, &item.operation);
        [draft].into_iter().chain(original).for_each(|draft| record(ledger, draft, origin.clone()));
    }
}

pub fn decide_by_hand(ledger: &Ledger, it: &Adjustment, letter: Option<&NamedLetter>) -> Result<Manual, Refusal> {
    it.decide(ledger, (letter, None), None, noon())
}

pub fn letter_of(event: impl Into<Event>) -> NamedLetter {
    let (status, intents) = (
        Status::new(Code::Malformed.because(kernel_values::Phrase::verbatim(""))),
        event.into().intents(None, Uuid::max()),
    );
    NamedLetter { id: 1, status, filed_under: None, occurred_at: None, intents }
}

pub fn settle(ledger: &mut Ledger, letter: &NamedLetter, adjustment: &Adjustment) -> Result<(), Refusal> {
    let decided = decide_by_hand(ledger, &Adjustment { settles: Some(1), ..adjustment.clone() }, Some(letter))?;
    post_by_hand(ledger, Ok(decided), &adjustment.by);
    Ok(())
}

pub fn post_by_hand(ledger: &mut Ledger, decided: Result<Manual, Refusal>, by: &Attribution) {
    let Ok(Manual::Post(draft)) = decided else { panic!("{decided:?} does not post") };
    record(ledger, draft, Origin::by_hand(by, None, None));
}

fn record(ledger: &mut Ledger, draft: Draft, origin: Origin) {
    static POSITION: AtomicI64 = AtomicI64::new(1);
    let origin = Arc::new(origin);
    let take = |ledger: &mut Ledger, draft| {
        let position = POSITION.fetch_add(1, Ordering::Relaxed);
        ledger.record(Fact::new(draft, Arc::clone(&origin), position, noon())).unwrap().fact
    };
    debts::incurred_by(ledger, &draft).into_iter().for_each(|transfer| _ = take(ledger, transfer));
    let fact = take(ledger, draft);
    debts::repaid_by(ledger, &fact).into_iter().for_each(|transfer| _ = take(ledger, transfer));
}

/// Of each of the event's operations, taken by itself.
pub fn outcome(ledger: &Ledger, event: impl Into<Event>) -> String {
    let told = |decision| match decision {
        Decision::Post(draft) => entries(&draft),
        Decision::Duplicate => "duplicate".into(),
        Decision::Ignore => "ignored".into(),
        Decision::Refuse(refusal) => refusal.code.to_string(),
        Decision::Wait(refusal, _) => format!("waits: {}", refusal.code),
    };
    let items = event.into().items(Currency::default());
    items.iter().map(|item| told(decide(ledger, &item.operation))).collect::<Vec<_>>().join("; ")
}

pub fn manual_outcome(decided: Result<Manual, Refusal>) -> String {
    match decided {
        Ok(Manual::Post(draft)) => entries(&draft),
        Ok(Manual::PostedBefore { .. }) => "posted before".into(),
        Err(refusal) => refusal.code.to_string(),
    }
}

fn entries(draft: &Draft) -> String {
    let told = |entry: &Entry| {
        let account = match entry.account {
            Account::Agent(_) => "agent",
            Account::Referral(_) => "partner",
            Account::Agency(_) => "agency",
            Account::PlatformRevenue => "revenue",
            Account::PlatformSettlement => "settlement",
            Account::AgentDebt(_) | Account::ReferralDebt(_) | Account::AgencyDebt(_) => "debt",
            Account::DeveloperAdvance(_) => "advance",
        };
        let side = if entry.direction == Direction::Debit { "Dr" } else { "Cr" };
        format!("{side} {account} {}", entry.amount.to_string().trim_end_matches(".00"))
    };
    draft.transaction.entries().iter().map(told).collect::<Vec<_>>().join(", ")
}
