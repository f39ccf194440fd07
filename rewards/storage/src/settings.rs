//! The rules, policies, terms and rates that bear on some parties.

use kernel_store::{ReadTx, Result};
use rewards_domain::{
    policy::{Policy, PolicyStatus},
    rule::Rule,
    terms::{ReferralRate, Terms},
};
use uuid::Uuid;

use crate::{
    Entity, Filter, all,
    columns::{self, by},
};

pub async fn active_rules(tx: &mut ReadTx, developers: impl IntoIterator<Item = Uuid>) -> Result<Vec<Rule>> {
    by(tx, (Rule::TABLE, "developer_id"), &columns::ids(developers), "AND status = 'Active'").await
}

pub async fn active_policy(tx: &mut ReadTx, agency_id: Uuid) -> Result<Option<Policy>> {
    Ok(all(tx, &Filter::by("agency_id", agency_id).named("status", Some(PolicyStatus::Active.name()))).await?.pop())
}

/// Those of these agencies, and the default ones.
pub async fn terms(tx: &mut ReadTx, agencies: impl IntoIterator<Item = Uuid>) -> Result<Vec<Terms>> {
    own_and_general(tx, "agency_id", agencies).await
}

/// Those of these partners, and those for any partner.
pub async fn rates(tx: &mut ReadTx, partners: impl IntoIterator<Item = Uuid>) -> Result<Vec<ReferralRate>> {
    own_and_general(tx, "partner_id", partners).await
}

async fn own_and_general<T: Entity>(
    tx: &mut ReadTx,
    column: &str,
    parties: impl IntoIterator<Item = Uuid>,
) -> Result<Vec<T>> {
    let mut found = by(tx, (T::TABLE, column), &columns::ids(parties), "").await?;
    found.extend(all(tx, &Filter::all().also(&format!("{column} IS NULL"))).await?);
    Ok(found)
}
