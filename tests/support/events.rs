//! Short ways to write events. Amounts are whole rubles, and ids are small numbers.

use platform_fixtures::{
    Options, Simulation, Totals,
    events::{Accrual, Event, PayoutOrder, Referral, Shares},
};
use uuid::Uuid;
use wallet_domain::Place;
use wallet_events::Message;
use wallet_posting::{Delivery, Posted, Reader, Writer};

pub const AGENT: Uuid = id(0xa1);
pub const OTHER_AGENT: Uuid = id(0xa2);
pub const AGENCY: Uuid = id(0xc1);
pub const OTHER_AGENCY: Uuid = id(0xc2);
pub const RECEIPT: Uuid = id(0xe1);
pub const NOON: &str = "2026-03-16T12:00:00+03:00";

pub const fn id(number: u128) -> Uuid {
    Uuid::from_u128(number)
}

/// Puts the names above in place of their ids.
pub fn named(text: &str) -> String {
    let names = [(AGENT, "AGENT"), (OTHER_AGENT, "OTHER_AGENT"), (AGENCY, "AGENCY"), (OTHER_AGENCY, "OTHER_AGENCY")];
    names.iter().fold(text.into(), |text, (id, name)| text.replace(&id.to_string(), name))
}

/// The platform's, the agency's and the agent's.
pub fn shares([platform, agency, agent]: [i64; 3]) -> Shares {
    Shares { platform: platform * 100, agency: agency * 100, agent: agent * 100 }
}

pub fn accrual(number: u128, rubles: [i64; 3]) -> Accrual {
    Accrual { id: id(number), agency: AGENCY, agent: AGENT, shares: shares(rubles) }
}

pub fn commission(number: u128, rubles: [i64; 3]) -> Event {
    accrual(number, rubles).received(RECEIPT, NOON)
}

pub fn referral(number: u128, rubles: i64, from: &str, to: &str) -> Event {
    Referral { id: id(number), partner: AGENT, amount: rubles * 100 }.moved(from, to, NOON)
}

/// Items of a number, a recipient and an amount.
pub fn order(number: u128, items: &[(u128, Uuid, i64)]) -> PayoutOrder {
    let items = items.iter().map(|&(item, user, rubles)| (id(item), user, rubles * 100)).collect();
    PayoutOrder { id: id(number), kind: "AgencyCommission", agency: None, items }
}

/// An order of one item, for `AGENT`.
pub fn payout(item: u128, rubles: i64) -> Event {
    order(0xf000 + item, &[(item, AGENT, rubles)]).moved("Paid", NOON)
}

#[track_caller]
pub fn edited(event: Event, from: &str, to: &str) -> Event {
    assert!(event.payload.contains(from), "{from} is not in {}", event.payload);
    Event { payload: event.payload.replace(from, to), ..event }
}

pub fn lines_of(events: impl IntoIterator<Item = Event>) -> Vec<u8> {
    let mut lines = Vec::new();
    events.into_iter().for_each(|event| event.write_line(&mut lines).unwrap());
    lines
}

pub fn simulated(options: Options) -> (Vec<Event>, Totals) {
    let mut simulation = Simulation::new(options);
    (simulation.by_ref().collect(), simulation.totals())
}

pub fn history(deals: u64) -> (Vec<Event>, Totals) {
    simulated(Options { deals, agents: 12, ..Options::default() })
}

pub fn delivery(event: &Event) -> Delivery {
    let topic = (event.topic.parse().unwrap(), event.topic.into());
    let place = Place::Kafka { partition: 0, offset: 0 };
    Reader::default().read(Message::new(topic, place, None, Some(event.payload.clone().into()), Vec::new()))
}

/// In a batch of their own.
pub async fn post_batch(writer: &mut Writer, deliveries: &[Delivery]) -> Posted {
    let mut batch = writer.begin().await.unwrap();
    batch.deliver(&Vec::from_iter(deliveries)).await.unwrap();
    writer.commit(batch).await.unwrap()
}
