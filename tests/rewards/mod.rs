//! The rewards service, through its binary.

mod access;
mod cabinet;
mod deals;
mod exports;
mod life_cycles;
mod messages;
mod model;
mod money_path;
mod ordering;
mod races;
mod reconciliation;
mod requests;
mod restores;
mod returns;
mod search;
mod store;
mod summaries;
mod topics;
mod upgrade;
mod worker;

use calamine::{Reader, Xlsx};
use platform_fixtures::{
    deals::{BONDS, CANCELLED, COMPLETED},
    events::{Event, RUB},
};
use serde_json::{Value, json};
use uuid::Uuid;

use crate::support::*;

const DEVELOPER: Uuid = id(0xde);
const PARTNER: Uuid = id(0xfa);
const INVESTOR: Uuid = id(0x1e);
const RECEIPTS: &str = "platform/receipts";
const ORDERS: &str = "agency/payout-orders";
const COMPENSATIONS: &str = "platform/compensations";
const RETURNS: &str = "platform/payout-returns";
/// After every receipt and payment.
const LATER: &str = "2026-07-20T12:00:00+03:00";
const SINCE: &str = "2026-01-01T00:00:00+03:00";

fn event(topic: &'static str, key: Uuid, payload: &Value) -> Event {
    Event { topic, key, payload: payload.to_string() }
}

/// Of 10,000,000 ₽. It earns a gross of 300,000: 50,000 for PIN, 100,000 for the agency and 150,000 for the agent.
fn deal(number: u128) -> Event {
    let price = json!({"Amount": "10000000.00", "CurrencyId": RUB, "CurrencySnapshot": {"Code": "RUB"}});
    let payload = json!({
        "DealId": id(number), "DeveloperCompanyId": DEVELOPER, "AgencyCompanyId": AGENCY, "AgentUserId": AGENT,
        "InvestorUserId": INVESTOR, "PropertyObjectId": id(0x0b), "PropertyType": "Apartment", "Rooms": 2, "AreaTotalM2": "54.3",
        "BasePrice": price, "FinalPrice": price, "CompletedAt": NOON,
    });
    event(COMPLETED, id(number), &payload)
}

fn cancellation(number: u128) -> Event {
    event(CANCELLED, id(number), &json!({"DealId": id(number), "CancelledAt": NOON}))
}

/// With it, each deal also earns the partner 10,000 ₽.
fn bond() -> Event {
    event(
        BONDS,
        id(0xb0),
        &json!({"BondId": id(0xb0), "PartnerUserId": PARTNER, "InvestorUserId": INVESTOR, "CreatedAt": SINCE}),
    )
}

fn rule(percent: &str, priority: i32) -> Value {
    json!({"name": "Standard", "basis": "FinalPrice", "percent": percent, "priority": priority, "effectiveFrom": SINCE})
}

/// A server with the settings that [`deal`] is priced by.
struct Stage<'a> {
    rewards: Rewards<'a>,
    api: RewardsApi,
    developer: User,
    agency: User,
    pin: User,
}

impl<'a> Stage<'a> {
    async fn new(app: &'a App) -> Self {
        let Self { rewards, api, developer, agency, pin } = Self::on(Rewards::beside(app)).await;
        let policy = json!({"name": "Standard", "retention": {"percent": "40"}});
        for (user, collection, body) in
            [(&developer, "developer/rules", rule("3", 1)), (&agency, "agency/policies", policy)]
        {
            user.act(collection, &user.post(collection, body).await, "activate", json!({})).await;
        }
        pin.post("platform/terms", json!({"points": "0.5", "effectiveFrom": SINCE})).await;
        pin.post("platform/referral-rates", json!({"percent": "0.1", "effectiveFrom": SINCE})).await;
        Self { rewards, api, developer, agency, pin }
    }

    /// On the store as it is.
    async fn on(rewards: Rewards<'a>) -> Self {
        let api = rewards.serve().await;
        let [developer, agency, pin] = [DEVELOPER, AGENCY, PIN].map(|party| api.of(party));
        Self { rewards, api, developer, agency, pin }
    }

    async fn activate(&self, rule: Value) {
        let draft = self.developer.post("developer/rules", rule).await;
        self.developer.act("developer/rules", &draft, "activate", json!({})).await;
    }

    async fn restored(mut self) -> Self {
        self.api.0.stop().await;
        self.rewards.restore().await;
        Self::on(self.rewards).await
    }

    /// The money of these deals comes, in one receipt.
    async fn receive<const N: usize>(&self, deals: [u128; N]) -> [Value; N] {
        self.given(deals.map(deal)).await;
        let mut accruals = Vec::new();
        for number in deals {
            accruals.push(self.confirm(number).await);
        }
        let draft = self.pin.post(RECEIPTS, receipt_of(&accruals)).await;
        self.pin.act(RECEIPTS, &draft, "register", json!({})).await;
        accruals.try_into().unwrap()
    }

    async fn compensate(&self, accrual: &Value, mut body: Value) -> Value {
        (body["accrualId"], body["reason"]) = (accrual["id"].clone(), "Terminated".into());
        self.pin.post(COMPENSATIONS, body).await
    }

    async fn refund(&self, accrual: &Value, body: Value) -> Value {
        let open = self.compensate(accrual, body).await;
        self.pin.act(COMPENSATIONS, &open, "refund", json!({"paidAt": LATER})).await
    }

    async fn pay(&self, accrual: &Value) -> Value {
        self.agency.pay(ORDERS, std::slice::from_ref(accrual)).await
    }

    /// The bank sends all of it back.
    async fn bounce(&self, order: &Value) -> Value {
        self.pin.post(RETURNS, json!({"orderId": order["id"], "returnedAt": LATER, "reason": "A closed account"})).await
    }

    async fn given(&self, events: impl IntoIterator<Item = Event>) {
        self.rewards.ingest(events).await.exits(0);
    }

    async fn name(&self, table: &str) {
        self.rewards.app.write("names.csv", table);
        self.rewards.run("directory import names.csv").await.exits(0);
    }

    async fn name_the_parties(&self) {
        let names =
            format!("Id;Name\n{DEVELOPER};Стройка\n{AGENCY};<b>Этажи</b>\n{AGENT};Агент 1\n{PARTNER};Партнёр 1");
        self.name(&names).await;
    }

    async fn accrual(&self, deal: u128) -> Value {
        self.pin.all(&format!("platform/accruals?dealId={}", id(deal))).await.remove(0)
    }

    async fn referral(&self, deal: u128) -> Value {
        self.pin.all(&format!("platform/referral-accruals?dealId={}", id(deal))).await.remove(0)
    }

    async fn confirm(&self, deal: u128) -> Value {
        self.developer.act("developer/accruals", &self.accrual(deal).await, "confirm", json!({})).await
    }

    /// In rubles: the agent's, the agency's, the partner's and PIN's.
    async fn assert_balances(&self, expected: [i64; 4]) {
        self.rewards.audit().await;
        let all = self.rewards.balances().await;
        let accounts = [
            ("AgentCommission", Some(AGENT)),
            ("AgencyCommission", Some(AGENCY)),
            ("ReferralCommission", Some(PARTNER)),
            ("PlatformRevenue", None),
        ];
        let found = accounts.map(|(kind, holder)| all.get(&(kind.into(), holder)).copied().unwrap_or(0));
        assert_eq!(found, expected.map(|rubles| rubles * 100));
    }
}

/// The first sheet's rows, with a bar between cells.
async fn sheet(file: reqwest::Response) -> String {
    assert_eq!(file.status(), 200);
    let mut workbook = Xlsx::new(std::io::Cursor::new(file.bytes().await.unwrap())).unwrap();
    let line = |row: &[calamine::Data]| Vec::from_iter(row.iter().map(ToString::to_string)).join("|");
    let lines = workbook.worksheet_range_at(0).unwrap().unwrap().rows().map(|row| line(row) + "\n").collect::<String>();
    named(&lines).replace("00000000-0000-0000-0000-0000000000", "").replace('\u{a0}', " ")
}

/// `expected` is the status, the code without its prefix, and some words of the detail.
#[track_caller]
fn assert_refused((status, problem): (u16, Value), expected: &str) {
    let (found, words) =
        (format!("{status} {}", text(&problem["code"]).replace("REWARDS_", "")), text(&problem["detail"]));
    let (kind, detail) = expected.split_once(": ").unwrap_or((expected, ""));
    assert!(found == kind && words.contains(detail), "expected {expected}, and got {status} {problem}");
}
