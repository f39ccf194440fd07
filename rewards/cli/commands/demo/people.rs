//! Who is in the demo.

use kernel_http::tokens::Caller;
use kernel_sheets::Words;
use platform_fixtures::{
    deals::Deals,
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
        (1..).zip(ids).map(move |(number, id)| Entry { id, name: format!("{kind} {number}"), kind: None })
    };
    kinds.flat_map(numbered).collect()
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
        person(
            "developer",
            Words("The developer’s manager", "Менеджер застройщика"),
            None,
            Some(developer),
            &developers,
        ),
        person(
            "finance",
            Words("PIN’s finance operator", "Финансовый оператор PIN"),
            None,
            Some(PLATFORM_ID),
            &operators,
        ),
        person("agency", Words("The agency’s head", "Руководитель агентства"), None, Some(commission.agency), &heads),
        person("agent", Words("The agent", "Агент"), Some(commission.agent), None, &agents),
        person("partner", Words("The partner", "Партнёр"), Some(referral.partner), None, &[ViewOwnReferrals]),
        person("manager", Words("PIN’s manager", "Менеджер PIN"), None, Some(PLATFORM_ID), &managers),
    ]
}

/// Those who act for a company go by their jobs.
pub fn staff_names(people: &[Person]) -> Vec<Entry> {
    let named = |it: &Person| {
        Some(Entry { id: it.caller.company.and(it.caller.user().ok())?, name: it.name.1.into(), kind: None })
    };
    people.iter().filter_map(named).collect()
}
