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

impl std::iter::Sum for Summary {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        all.fold(Self::default(), |mut total, it| {
            let figures = [it.pending_confirmation, it.confirmed, it.money_received, it.paid];
            AccrualStatus::ALL.into_iter().zip(figures).for_each(|(status, amount)| total.add(status, amount));
            total
        })
    }
}
