//! Who is in the demo.

use kernel_http::tokens::Caller;
use kernel_values::{Lang, Words, words};
use platform_fixtures::{
    deals::{Deal, Deals},
    events::{Accrual, Referral},
};
use rewards_api::Permission::{self, *};
use rewards_domain::directory::Entry;
use uuid::Uuid;

use crate::sample::PLATFORM_ID;

pub struct Person {
    pub key: &'static str,
    pub name: Words,
    pub caller: Caller,
}

pub fn names(market: &Deals) -> Vec<Entry> {
    let kinds = ["Демо-застройщик", "Демо-агентство", "Демо-агент"].into_iter().zip(market.parties());
    let numbered = |(kind, ids): (&'static str, Vec<_>)| {
        (1..).zip(ids).map(move |(number, id)| Entry::named(id, format!("{kind} {number}")))
    };
    kinds.flat_map(numbered).collect()
}

pub fn contracts(deals: &[Deal]) -> Vec<Entry> {
    let numbered =
        |(number, deal): (u32, &Deal)| Entry {
            id: deal.id, number: Some(format!("ДДУ-{number}")), ..Entry::default()
        };
    (101..).zip(deals).map(numbered).collect()
}

/// The parties to one deal, and PIN's staff, each with the permissions of their job.
pub fn of_deal(developer: Uuid, commission: Accrual, referral: Referral) -> [Person; 6] {
    let person = |key, name, user: Option<Uuid>, company, permissions: &[Permission]| Person {
        key,
        name,
        caller: Caller {
            subject: user.unwrap_or_else(Uuid::new_v4).to_string(),
            company,
            permissions: permissions.iter().map(ToString::to_string).collect(),
        },
    };
    let developers = [ViewRules, ManageRules, ConfirmAccruals, ManageAccruals];
    let heads = [ViewPolicy, ManagePolicy, ViewAllCommission, ManagePayouts, ApprovePayouts];
    let agents = [ViewOwnCommission, ViewOwnPayouts, ViewOwnPerformance];
    let managers = [ViewTerms, ManageTerms, ManageRates, AdjustAccruals, ManageAccruals, ViewPropertyCommission];
    let operators = [ManageReceipts, ManagePayouts, ApprovePayouts];
    [
        person("developer", words!("developers-manager"), None, Some(developer), &developers),
        person("finance", words!("pins-finance-operator"), None, Some(PLATFORM_ID), &operators),
        person("agency", words!("agencys-head"), None, Some(commission.agency), &heads),
        person("agent", words!("agent"), Some(commission.agent), None, &agents),
        person("partner", words!("partner"), Some(referral.partner), None, &[ViewOwnReferrals]),
        person("manager", words!("pins-manager"), None, Some(PLATFORM_ID), &managers),
    ]
}

/// Those who act for a company go by their jobs.
pub fn staff_names(people: &[Person]) -> Vec<Entry> {
    let named = |it: &Person| Some(Entry::named(it.caller.company.and(it.caller.user().ok())?, Lang::Ru.say(it.name)));
    people.iter().filter_map(named).collect()
}
