//! An agent's figures for life, and sums by how far accruals have come.

use std::{collections::BTreeMap, ops::AddAssign};

use serde::Serialize;
use utoipa::ToSchema;
use uuid::Uuid;

use crate::{
    Kopecks,
    accrual::{Accrual, AccrualStatus},
};

/// Or what one deal adds to them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Statistics {
    /// Deals of which some commission stands. The others are cancelled.
    pub deals_completed: i64,
    pub deals_cancelled: i64,
    /// The agent's shares, from confirmation on, less what has been taken back.
    pub accrued: Kopecks,
    pub paid: Kopecks,
}

names! {
    Achievement {
        FirstFixation = "FirstFixation", FirstDeal = "FirstDeal", TenDeals = "TenDeals", HundredDeals = "HundredDeals",
        FirstPayout = "FirstPayout", FirstMillion = "FirstMillion"
    }
}

/// As much of an accrual as counts.
#[derive(Clone, Copy, Debug)]
pub struct Counted {
    pub developer_id: Uuid,
    pub agent_id: Uuid,
    pub status: AccrualStatus,
    /// What compensations have left of the gross, and of the agent's share.
    pub gross: Kopecks,
    pub share: Kopecks,
}

impl From<&Accrual> for Counted {
    fn from(it: &Accrual) -> Self {
        let (parties, left) = (it.parties, it.left());
        Self {
            developer_id: parties.developer_id,
            agent_id: parties.agent_id,
            status: it.status,
            gross: left.amount,
            share: left.agent,
        }
    }
}

impl Statistics {
    /// By agent. However many accruals a deal has, it counts once.
    pub fn of_deal(accruals: impl IntoIterator<Item = Counted>) -> impl Iterator<Item = (Uuid, Self)> {
        let mut all = BTreeMap::new();
        for Counted { developer_id, agent_id, status, gross, share } in accruals {
            let own = all.entry((agent_id, developer_id)).or_insert(Self { deals_cancelled: 1, ..Self::default() });
            if status != AccrualStatus::Cancelled && gross > Kopecks::ZERO {
                (own.deals_completed, own.deals_cancelled) = (1, 0);
                own.accrued.0 += share.0;
                own.paid.0 += if status == AccrualStatus::Paid { share.0 } else { 0 };
            }
        }
        all.into_iter().map(|((agent_id, _), own)| (agent_id, own))
    }

    #[must_use]
    pub fn negated(self) -> Self {
        let (accrued, paid) = (Kopecks(-self.accrued.0), Kopecks(-self.paid.0));
        Self { deals_completed: -self.deals_completed, deals_cancelled: -self.deals_cancelled, accrued, paid }
    }

    pub fn achievements(self, fixations: i64) -> Vec<Achievement> {
        let is_reached = |achievement: &Achievement| match achievement {
            Achievement::FirstFixation => fixations >= 1,
            Achievement::FirstDeal => self.deals_completed >= 1,
            Achievement::TenDeals => self.deals_completed >= 10,
            Achievement::HundredDeals => self.deals_completed >= 100,
            Achievement::FirstPayout => self.paid > Kopecks::ZERO,
            Achievement::FirstMillion => self.accrued >= Kopecks(100_000_000),
        };
        Achievement::ALL.into_iter().filter(is_reached).collect()
    }
}

impl AddAssign for Statistics {
    fn add_assign(&mut self, other: Self) {
        self.deals_completed += other.deals_completed;
        self.deals_cancelled += other.deals_cancelled;
        self.accrued.0 += other.accrued.0;
        self.paid.0 += other.paid.0;
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Summary {
    pub pending_confirmation: Kopecks,
    pub confirmed: Kopecks,
    pub money_received: Kopecks,
    pub paid: Kopecks,
}

impl Summary {
    /// In the order of the statuses.
    pub fn figures(self) -> [Kopecks; 4] {
        [self.pending_confirmation, self.confirmed, self.money_received, self.paid]
    }

    pub fn add(&mut self, status: AccrualStatus, Kopecks(amount): Kopecks) {
        match status {
            AccrualStatus::PendingConfirmation => self.pending_confirmation.0 += amount,
            AccrualStatus::Confirmed => self.confirmed.0 += amount,
            AccrualStatus::MoneyReceived => self.money_received.0 += amount,
            AccrualStatus::Paid => self.paid.0 += amount,
            AccrualStatus::Cancelled => {}
        }
    }
}

/// What an agent or a partner has with PIN now.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Balance {
    /// Their net in the wallet. Below zero, they owe PIN.
    pub owed: Kopecks,
    /// What the bank is to pay them under approved orders.
    pub in_approved_orders: Kopecks,
    /// All that the bank has paid them, and has not sent back.
    pub paid_out: Kopecks,
}

/// Of the accruals that stand. An agent's share that is not confirmed is estimated by today's policy.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct AgentSums {
    pub accruals: i64,
    pub pools: Summary,
    pub shares: Summary,
}

impl AgentSums {
    /// The rest of the pools, whatever their status.
    pub fn agencys_share(&self) -> Kopecks {
        Kopecks(self.pools.figures().into_iter().zip(self.shares.figures()).map(|(pool, share)| pool.0 - share.0).sum())
    }

    /// The part of that whose money has not come.
    pub fn expected_by_agency(&self) -> Kopecks {
        let awaited = |it: Summary| it.pending_confirmation.0 + it.confirmed.0;
        Kopecks(awaited(self.pools) - awaited(self.shares))
    }
}

impl<'a> std::iter::Sum<&'a Self> for AgentSums {
    fn sum<I: Iterator<Item = &'a Self>>(all: I) -> Self {
        let mut total = Self::default();
        for it in all {
            total.accruals += it.accruals;
            for (sums, more) in [(&mut total.pools, it.pools), (&mut total.shares, it.shares)] {
                AccrualStatus::ALL
                    .into_iter()
                    .zip(more.figures())
                    .for_each(|(status, amount)| sums.add(status, amount));
            }
        }
        total
    }
}
