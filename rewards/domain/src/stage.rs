//! How far a share has come, as its recipient would ask. A status does not tell all of that.

use crate::{
    Kopecks,
    accrual::{Accrual, AccrualStatus},
    referral::{Referral, ReferralStatus},
};

names! {
    Stage {
        AwaitsConfirmation = "AwaitsConfirmation",
        AwaitsMoney = "AwaitsMoney",
        // A referral with no agent, which a person at PIN approves.
        AwaitsApproval = "AwaitsApproval",
        // A referral whose deal has no commission, so that no money is coming.
        NoCommission = "NoCommission",
        Held = "Held",
        Due = "Due",
        InApprovedOrder = "InApprovedOrder",
        Paid = "Paid",
        // The agency keeps the whole pool.
        NoShare = "NoShare",
        Compensated = "Compensated",
        Cancelled = "Cancelled"
    }
}

impl Accrual {
    pub fn stage(&self) -> Stage {
        match self.status {
            AccrualStatus::Cancelled => Stage::Cancelled,
            _ if self.left().amount == Kopecks::ZERO => Stage::Compensated,
            AccrualStatus::PendingConfirmation => Stage::AwaitsConfirmation,
            AccrualStatus::Paid => Stage::Paid,
            _ if self.is_in_approved_order => Stage::InApprovedOrder,
            _ if self.hold.is_some() => Stage::Held,
            _ if self.left().agent == Kopecks::ZERO => Stage::NoShare,
            AccrualStatus::Confirmed => Stage::AwaitsMoney,
            AccrualStatus::MoneyReceived => Stage::Due,
        }
    }
}

impl Referral {
    pub fn stage(&self) -> Stage {
        match self.status {
            ReferralStatus::Cancelled => Stage::Cancelled,
            _ if self.left() == Kopecks::ZERO => Stage::Compensated,
            ReferralStatus::Paid => Stage::Paid,
            _ if self.is_in_approved_order => Stage::InApprovedOrder,
            _ if self.hold.is_some() => Stage::Held,
            ReferralStatus::Approved => Stage::Due,
            ReferralStatus::Pending if !self.basis.has_agent => Stage::AwaitsApproval,
            ReferralStatus::Pending if self.lacks_commission => Stage::NoCommission,
            ReferralStatus::Pending => Stage::AwaitsMoney,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Hold, examples::confirmed, referral::ReferralBasis};

    #[test]
    fn a_stage_tells_what_a_share_waits_for() {
        let (accrual, referral) = (|| confirmed().accruals.remove(0), || confirmed().referrals.remove(0));
        let received = || Accrual { status: AccrualStatus::MoneyReceived, ..accrual() };
        let hold = Some(Hold::DealCancelled);
        let no_agent = ReferralBasis { has_agent: false, ..referral().basis };
        for (found, expected) in [
            (accrual().stage(), Stage::AwaitsMoney),
            (received().stage(), Stage::Due),
            (Accrual { is_in_approved_order: true, hold, ..received() }.stage(), Stage::InApprovedOrder),
            (Accrual { hold, ..received() }.stage(), Stage::Held),
            (Accrual { agent_amount: Some(Kopecks::ZERO), ..received() }.stage(), Stage::NoShare),
            (Accrual { taken_back: accrual().left(), ..received() }.stage(), Stage::Compensated),
            (referral().stage(), Stage::AwaitsMoney),
            (Referral { basis: no_agent, ..referral() }.stage(), Stage::AwaitsApproval),
            (Referral { lacks_commission: true, ..referral() }.stage(), Stage::NoCommission),
        ] {
            assert_eq!(found, expected);
        }
    }
}
