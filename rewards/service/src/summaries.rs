//! The figures that agents, partners and agencies see, on a page and in the API.

use std::collections::{BTreeMap, HashMap, hash_map::Entry};

use kernel_store::{ReadTx, Result};
use rewards_domain::{
    Dates, Kopecks, Timestamp,
    accrual::AccrualStatus,
    net::{Holder, HolderKind},
    policy::{Policy, Retention},
    referral::ReferralStatus,
    statistics::{AgentSums, Balance},
};
use rewards_storage::{
    Filter, nets, payouts, settings,
    summaries::{self, Months},
};
use serde::Serialize;
use utoipa::ToSchema;
use uuid::Uuid;

/// The agency's own share, apart from its agents'.
#[derive(Clone, Copy, Serialize, ToSchema)]
#[schema(as = AgencysOwnShare)]
pub struct Own {
    /// Of the period's accruals whose money has not come.
    pub expected: Kopecks,
    /// What PIN holds for it now, whatever the period: its net in the wallet.
    pub held: Kopecks,
    /// What PIN has paid it on the period's days.
    pub paid: Kopecks,
}

#[derive(Clone, Copy, Default, Serialize, ToSchema)]
pub struct ReferralSums {
    pub pending: Kopecks,
    pub approved: Kopecks,
    pub paid: Kopecks,
}

/// What confirming would give an agent, by the agency's policy of today.
#[derive(Default)]
pub struct Estimates {
    policies: HashMap<Uuid, Option<Policy>>,
    retentions: HashMap<(Uuid, Uuid), Option<Retention>>,
}

impl Estimates {
    pub async fn agents_share(
        &mut self,
        tx: &mut ReadTx,
        (agency_id, agent_id): (Uuid, Uuid),
        pool: Kopecks,
    ) -> Result<Kopecks> {
        if let Entry::Vacant(unknown) = self.policies.entry(agency_id) {
            unknown.insert(settings::active_policy(tx, agency_id).await?);
        }
        let by_policy = || self.policies[&agency_id].as_ref().map(|policy| policy.retention_for(agent_id));
        Ok(Retention::agents_share(*self.retentions.entry((agency_id, agent_id)).or_insert_with(by_policy), pool))
    }
}

/// `whose` names an agency or an agent.
pub async fn by_agent(tx: &mut ReadTx, whose: &Filter, dates: Dates) -> Result<BTreeMap<Uuid, AgentSums>> {
    let mut agents = BTreeMap::<_, AgentSums>::new();
    for sum in summaries::of_accruals(tx, whose, dates).await? {
        let own = agents.entry(sum.agent_id).or_default();
        own.accruals += sum.count;
        own.pools.add(sum.status, sum.pools);
        own.shares.add(sum.status, sum.shares);
    }
    let mut estimates = Estimates::default();
    for (agency_id, agent_id, pool) in summaries::unconfirmed(tx, &whose.clone().dated(dates)).await? {
        let share = estimates.agents_share(tx, (agency_id, agent_id), pool).await?;
        agents.entry(agent_id).or_default().shares.add(AccrualStatus::PendingConfirmation, share);
    }
    Ok(agents)
}

pub async fn of_agent(tx: &mut ReadTx, agent_id: Uuid, dates: Dates) -> Result<AgentSums> {
    Ok(by_agent(tx, &Filter::by("agent_id", agent_id), dates).await?.remove(&agent_id).unwrap_or_default())
}

pub async fn of_referrals(tx: &mut ReadTx, filter: &Filter) -> Result<ReferralSums> {
    let sums = summaries::of_referrals(tx, filter).await?;
    let sum = |status| Kopecks(sums.iter().filter(|sum| sum.status == status).map(|sum| sum.amount.0).sum());
    let [pending, approved, paid] = [ReferralStatus::Pending, ReferralStatus::Approved, ReferralStatus::Paid].map(sum);
    Ok(ReferralSums { pending, approved, paid })
}

/// `total` is of all its agents in that period.
pub async fn of_agency(tx: &mut ReadTx, id: Uuid, total: &AgentSums, dates: Dates) -> Result<Own> {
    let holder = Holder { kind: HolderKind::Agency, id };
    let held = nets::committed(tx, holder).await?.now(holder);
    Ok(Own { expected: total.expected_by_agency(), held, paid: paid_to(tx, holder, dates).await? })
}

pub async fn balance(tx: &mut ReadTx, holder: Holder) -> Result<Balance> {
    let nets = nets::committed(tx, holder).await?;
    let paid_out = paid_to(tx, holder, Dates::ANY).await?;
    Ok(Balance { owed: nets.now(holder), in_approved_orders: nets.sums_of(holder).approved, paid_out })
}

async fn paid_to(tx: &mut ReadTx, holder: Holder, Dates { first, last, .. }: Dates) -> Result<Kopecks> {
    let is_in = |at: Timestamp| first.is_none_or(|day| day <= at.day()) && last.is_none_or(|day| at.day() <= day);
    Ok(Kopecks(payouts::cash(tx, holder).await?.into_iter().filter(|(at, _)| is_in(*at)).map(|(_, sum)| sum.0).sum()))
}

/// What an agent or a partner has earned on each month's deals, and what they were paid in it.
pub async fn months(tx: &mut ReadTx, holder: Holder) -> Result<Months> {
    let mut months = Months::new();
    for (place, sums) in
        [summaries::earnings(tx, holder).await?, payouts::cash(tx, holder).await?].into_iter().enumerate()
    {
        sums.into_iter().for_each(|(at, sum)| months.entry(at.day().month_number()).or_default()[place].0 += sum.0);
    }
    Ok(months)
}
