use std::sync::Arc;

use wallet_domain::{OperationKind, named_enum};

pub const NOTIFICATIONS_TOPIC: &str = "pin.wallet.transaction-recorded.v1";

/// No topic of Kafka's: in an extract, it marks a record that is a manual fact.
pub const MANUAL_TOPIC: &str = "wallet.manual";

named_enum! {
    /// The topics of the rewards service, by the platform's names.
    pub enum Topic {
        Commissions = "pin.rewards.commission-money-received.v1",
        Payouts = "pin.rewards.payout-order-status-changed.v1",
        Referrals = "pin.rewards.referral-accruals.v1",
        Resplits = "pin.rewards.commission-distribution-adjusted.v1",
        Compensations = "pin.rewards.compensations.v1",
        Returns = "pin.rewards.payout-returns.v1",
    }
}

impl Topic {
    /// The topic whose messages post facts of this kind.
    pub fn of(kind: OperationKind) -> Option<Self> {
        Some(match kind {
            OperationKind::CommissionCredit => Self::Commissions,
            OperationKind::PayoutDebit => Self::Payouts,
            OperationKind::ReferralCredit | OperationKind::Correction => Self::Referrals,
            OperationKind::Adjustment => Self::Resplits,
            OperationKind::Compensation | OperationKind::CompensationReversal => Self::Compensations,
            OperationKind::PayoutReturn => Self::Returns,
            OperationKind::DebtIncurred | OperationKind::DebtRepaid => return None,
        })
    }

    /// The platform's name for the group that reads it.
    pub const fn group(self) -> &'static str {
        match self {
            Self::Commissions => "pin-wallet-rewards-money-received",
            Self::Payouts => "pin-wallet-rewards-payout-orders",
            Self::Referrals => "pin-wallet-rewards-referral-accruals",
            Self::Resplits => "pin-wallet-rewards-distribution-adjusted",
            Self::Compensations => "pin-wallet-rewards-compensations",
            Self::Returns => "pin-wallet-rewards-payout-returns",
        }
    }

    pub fn short_name(self) -> &'static str {
        match self {
            Self::Commissions => "commissions",
            Self::Payouts => "payouts",
            Self::Referrals => "referrals",
            Self::Resplits => "adjustments",
            Self::Compensations => "compensations",
            Self::Returns => "returns",
        }
    }
}

/// What the topics are called on this broker, in the order of [`Topic::ALL`].
#[derive(Clone, Debug)]
pub struct TopicNames(pub [Arc<str>; Topic::ALL.len()]);

impl Default for TopicNames {
    fn default() -> Self {
        Self(Topic::ALL.map(|topic| topic.name().into()))
    }
}

impl TopicNames {
    pub fn of(&self, topic: Topic) -> &Arc<str> {
        &self.0[topic as usize]
    }

    /// By its name here or the platform's.
    pub fn find(&self, name: &str) -> Option<Topic> {
        Topic::ALL.into_iter().find(|topic| **self.of(*topic) == *name).or_else(|| name.parse().ok())
    }

    /// As a person may type it: by its short name too.
    pub fn parse(&self, name: &str) -> Result<Topic, String> {
        let short = Topic::ALL.into_iter().find(|topic| topic.short_name().eq_ignore_ascii_case(name));
        self.find(name).or(short).ok_or_else(|| {
            let names = Topic::ALL.map(Topic::short_name).join(", ");
            format!("unknown topic {name:?}: give its full name, or one of {names}")
        })
    }
}
