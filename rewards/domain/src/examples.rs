//! What the tests share: a flat sold for 10,000,000 under a rule of 3%, half a point, and an agency that keeps 40%.

use std::fmt::Display;

use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use uuid::Uuid;

use crate::{
    Change, Code, Kopecks, Result, Timestamp,
    accrual::Confirmation,
    deal::{Deal, Settings},
    incoming::{Bond, Opening, Sale},
    net::{Holder, HolderKind, Nets, Sums},
    policy::Policy,
    property::Property,
    rule::{GivenRule, Rule, RuleStatus},
    terms::{ReferralRate, Terms},
};

pub const DEAL: Uuid = id(0xde);
pub const DEVELOPER: Uuid = id(0xd1);
pub const AGENCY: Uuid = id(0xc1);
pub const AGENT: Uuid = id(0xa1);
pub const PARTNER: Uuid = id(0xb1);
pub const NOW: &str = "2026-03-16T12:00:00+03:00";

pub const fn id(number: u128) -> Uuid {
    Uuid::from_u128(number)
}

pub fn now() -> Timestamp {
    NOW.parse().unwrap()
}

pub fn change() -> Change {
    Change::new("test".into(), now(), "".into())
}

/// PIN holds so many rubles for the agency, and as many for the agent.
pub fn nets_of(rubles: i64) -> Nets {
    let sums = Sums { earned: Kopecks(rubles * 100), ..Sums::default() };
    let holders = [Holder { kind: HolderKind::Agency, id: AGENCY }, Holder { kind: HolderKind::Agent, id: AGENT }];
    Nets::new(holders.map(|holder| (holder, sums)).into(), Vec::new())
}

pub fn given<T: DeserializeOwned>(body: Value) -> T {
    serde_json::from_value(body).unwrap()
}

pub fn given_rule(percent: &str, priority: i32) -> GivenRule {
    given(
        json!({"name": "Flats", "basis": "FinalPrice", "percent": percent, "priority": priority, "effectiveFrom": NOW}),
    )
}

pub fn rule(percent: &str, priority: i32) -> Rule {
    Rule {
        status: RuleStatus::Active,
        ..Rule::new(Uuid::new_v4(), DEVELOPER, &given_rule(percent, priority), &mut change()).unwrap()
    }
}

pub fn terms(points: &str, agency: Option<Uuid>) -> Terms {
    let body = json!({"agencyCompanyId": agency, "points": points, "effectiveFrom": NOW});
    Terms::new(Uuid::new_v4(), &given(body), &[], &mut change()).unwrap()
}

pub fn rate(percent: &str, partner: Option<Uuid>, developer: Option<Uuid>) -> ReferralRate {
    let body =
        json!({"partnerUserId": partner, "developerCompanyId": developer, "percent": percent, "effectiveFrom": NOW});
    ReferralRate::new(Uuid::new_v4(), &given(body), &[], &mut change()).unwrap()
}

pub fn sale() -> Sale {
    let property = Property {
        kind: "Квартира".into(),
        layout_id: None,
        layout_group_id: None,
        rooms: Some(2),
        area: "54.5".parse().unwrap(),
        base_price: Kopecks(1_200_000_000),
        final_price: Kopecks(1_000_000_000),
    };
    Sale {
        developer_id: DEVELOPER,
        agency_id: AGENCY,
        agent_id: Some(AGENT),
        investor_id: id(0x11),
        property_id: Some(id(0x0b)),
        property,
        completed_at: now(),
    }
}

pub fn bond(partner_id: Uuid) -> Bond {
    let opening = Opening { created_at: now(), partner_id, investor_id: sale().investor_id };
    Bond { id: partner_id, opening: Some(opening), closed_at: None }
}

pub fn with_settings<T>(act: impl FnOnce(Settings<'_>) -> T) -> T {
    let (rules, terms, rates) = ([rule("3", 1)], [terms("0.5", None)], [rate("0.1", None, None)]);
    act(Settings { rules: &rules, terms: &terms, rates: &rates, bonds: &[bond(PARTNER)] })
}

/// With one confirmed accrual and one pending referral.
pub fn confirmed() -> Deal {
    let (mut made, change) = (Deal { id: DEAL, ..Deal::default() }, &mut change());
    with_settings(|settings| made.complete(&sale(), settings, change)).unwrap();
    let policy =
        Policy::new(id(1), AGENCY, &given(json!({"name": "Ours", "retention": {"percent": "40"}})), change).unwrap();
    made.accruals[0].confirm(&Confirmation::default(), Some(&policy), change).map(|()| made).unwrap()
}

pub type Move<T> = fn(&mut T, &mut Change) -> Result<()>;

/// The status that each move leads to, `-` where the state forbids it, or another refusal's code.
pub fn outcomes<T: Clone, S: Display>(entity: &T, moves: &[Move<T>], status: fn(&T) -> S) -> String {
    let outcome = |act: &Move<T>| {
        let mut entity = entity.clone();
        match act(&mut entity, &mut change()) {
            Ok(()) => status(&entity).to_string(),
            Err(refusal) if refusal.code == Code::InvalidState => "-".into(),
            Err(refusal) => refusal.code.to_string(),
        }
    };
    moves.iter().map(outcome).collect::<Vec<_>>().join(" ")
}
