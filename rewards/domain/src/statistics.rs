//! An agent's figures for life, folded from events, and sums by how far accruals have come.

use std::{collections::BTreeMap, ops::AddAssign};

use serde::Serialize;
use utoipa::ToSchema;
use uuid::Uuid;

use crate::{Change, Event, Kopecks, accrual::AccrualStatus};

/// Or what one event adds to them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Statistics {
    /// Accruals that are not cancelled.
    pub deals_completed: i64,
    pub deals_cancelled: i64,
    /// The agent's shares, from confirmation on.
    pub accrued: Kopecks,
    pub paid: Kopecks,
}

names! {
    Achievement {
        FirstFixation = "FirstFixation", FirstDeal = "FirstDeal", TenDeals = "TenDeals", HundredDeals = "HundredDeals",
        FirstPayout = "FirstPayout", FirstMillion = "FirstMillion"
    }
}

impl Statistics {
    /// An accrual has come to this status, with this share if it was ever confirmed.
    pub fn of_move(to: AccrualStatus, share: Option<Kopecks>) -> Self {
        let (share, none) = (share.unwrap_or_default(), Self::default());
        match to {
            AccrualStatus::PendingConfirmation => Self { deals_completed: 1, ..none },
            AccrualStatus::Confirmed => Self::of_correction(share),
            AccrualStatus::MoneyReceived => none,
            AccrualStatus::Paid => Self { paid: share, ..none },
            AccrualStatus::Cancelled => {
                Self { deals_completed: -1, deals_cancelled: 1, accrued: Kopecks(-share.0), ..none }
            }
        }
    }

    pub fn of_correction(accrued: Kopecks) -> Self {
        Self { accrued, ..Self::default() }
    }

    /// By agent.
    pub fn of_change(change: &Change) -> BTreeMap<Uuid, Self> {
        let mut all = BTreeMap::<_, Self>::new();
        for (event, _) in &change.events {
            if let Event::AccrualCreated(accrual) | Event::AccrualMoved { accrual, .. } = event {
                *all.entry(accrual.parties.agent_id).or_default() +=
                    Self::of_move(accrual.status, accrual.agent_amount);
            }
        }
        for (agent_id, row) in change.adjustments.iter().filter_map(|row| Some((row.agent_id?, row))) {
            *all.entry(agent_id).or_default() += Self::of_correction(row.agent_change);
        }
        all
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
