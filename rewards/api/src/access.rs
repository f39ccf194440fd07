//! Who may call a route, and for whom it then acts.

use kernel_http::{
    problem::{Problem, Result},
    tokens::Caller,
};
use kernel_values::phrase;
use uuid::Uuid;

kernel_values::named_enum! {
    pub enum Permission {
        ViewRules = "rewards.rules.view",
        ManageRules = "rewards.rules.manage",
        ConfirmAccruals = "rewards.accruals.confirm",
        ManageAccruals = "rewards.accruals.manage",
        AdjustAccruals = "rewards.accruals.adjust",
        ViewPolicy = "rewards.commission-policy.view",
        ManagePolicy = "rewards.commission-policy.manage",
        ViewOwnPayouts = "rewards.payouts.view-own",
        ManagePayouts = "rewards.payouts.manage",
        ApprovePayouts = "rewards.payouts.approve",
        ViewOwnCommission = "rewards.commission.view-own",
        ViewAllCommission = "rewards.commission.view-all",
        ViewPropertyCommission = "rewards.commission.view-property-object",
        ViewTerms = "rewards.platform-terms.view",
        ManageTerms = "rewards.platform-terms.manage",
        ManageRates = "rewards.referral-rates.manage",
        ManageReceipts = "rewards.receipts.manage",
        ViewOwnReferrals = "rewards.referral.view-own",
        ViewOwnPerformance = "rewards.performance.view-own",
    }
}

/// Any one of them will do.
pub type AnyOf = &'static [Permission];

/// By each route, such as `POST agency/payout-orders/{id}/approve`.
pub type Permissions = std::collections::HashMap<String, AnyOf>;

/// The user or the company that a route acts for. The first part of its path says which.
pub fn party(caller: &Caller, path: &str, any_of: AnyOf, platform_id: Option<Uuid>) -> Result<Uuid> {
    if !any_of.iter().any(|permission| caller.may(permission)) {
        return Err(Problem::forbidden(phrase!("this-needs-permission", any_of = in_words(any_of))));
    }
    match path.split('/').next() {
        Some("my") => caller.user(),
        Some("developer" | "agency") => caller.company(),
        _ if platform_id.is_none() => Err(Problem::forbidden(phrase!("rewards-platform-company-id-is-not-set"))),
        _ => caller
            .company
            .filter(|id| Some(*id) == platform_id)
            .ok_or_else(|| Problem::forbidden(phrase!("this-is-for-pins-own"))),
    }
}

pub fn in_words(any_of: AnyOf) -> String {
    any_of.iter().map(|permission| permission.name()).collect::<Vec<_>>().join(" / ")
}
