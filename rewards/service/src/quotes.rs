//! What a property would earn, if it were sold.

use kernel_store::ReadTx;
use rewards_domain::{
    Kopecks,
    pricing::Pricing,
    property::GivenProperty,
    rule::{Rule, RuleStatus},
};
use rewards_storage::settings;
use uuid::Uuid;

use crate::Result;

/// With the gross. `None` if no rule fits.
pub type Quote = Option<(Pricing, Kopecks)>;

/// By the developer's rules alone, as if the platform kept nothing.
pub async fn gross(tx: &mut ReadTx, developer_id: Uuid, given: &GivenProperty) -> Result<Quote> {
    let at = given.at.map_or_else(kernel_values::now, |at| at.0);
    Ok(Pricing::of(&given.checked()?, &settings::active_rules(tx, [developer_id]).await?, &[], None, at)?)
}

/// By a rule alone, and by it among its developer's active ones.
pub async fn if_active(tx: &mut ReadTx, rule: &Rule, given: &GivenProperty) -> Result<[Quote; 2]> {
    let (property, at) = (given.checked()?, given.at.map_or_else(kernel_values::now, |at| at.0));
    let mut rules = vec![Rule { status: RuleStatus::Active, ..rule.clone() }];
    rules.extend(settings::active_rules(tx, [rule.developer_id]).await?);
    Ok([Pricing::of(&property, &rules[..1], &[], None, at)?, Pricing::of(&property, &rules, &[], None, at)?])
}

pub async fn with_fee(
    tx: &mut ReadTx,
    developer_id: Uuid,
    agency_id: Option<Uuid>,
    given: &GivenProperty,
) -> Result<Quote> {
    let (property, at) = (given.checked()?, given.at.map_or_else(kernel_values::now, |at| at.0));
    let (rules, terms) = (settings::active_rules(tx, [developer_id]).await?, settings::terms(tx, agency_id).await?);
    Ok(Pricing::of(&property, &rules, &terms, agency_id, at)?)
}
