//! Messages that disagree with each other, or with what has been made. What was made stays until PIN accepts them.

use kernel_values::{Phrase, phrase};
use uuid::Uuid;

use super::{Deal, Settings};
use crate::{
    CancelReason, Change, Code, Refusal, Result, Timestamp,
    accrual::Accrual,
    incoming::{Bond, Sale},
    referral::Referral,
};

names! {
    Part { Commission = "Commission", Referral = "Referral" }
}

/// A part of a deal that is not what its sale and its investor's bonds now give.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Contradiction {
    pub deal_id: Uuid,
    pub part: Part,
    /// It tells one contradiction from any other.
    pub refusal: Refusal,
}

impl Sale {
    /// By the names of the message.
    fn differences(&self, new: &Self) -> Vec<&'static str> {
        let (ours, theirs) = (&self.property, &new.property);
        let parties = [
            ("DeveloperCompanyId", self.developer_id == new.developer_id),
            ("AgencyCompanyId", self.agency_id == new.agency_id),
            ("AgentUserId", self.agent_id == new.agent_id),
            ("CompletedAt", self.completed_at == new.completed_at),
        ];
        let rest = [
            ("InvestorUserId", self.investor_id == new.investor_id),
            ("BasePrice", ours.base_price == theirs.base_price),
            ("FinalPrice", ours.final_price == theirs.final_price),
            ("PropertyType", ours.kind.to_lowercase() == theirs.kind.to_lowercase()),
            ("LayoutId", ours.layout_id == theirs.layout_id),
            ("LayoutGroupId", ours.layout_group_id == theirs.layout_group_id),
            ("Rooms", ours.rooms == theirs.rooms),
            ("AreaTotalM2", ours.area == theirs.area),
        ];
        let known = parties.into_iter().chain(rest.into_iter().filter(|_| !self.is_partial()));
        known.filter(|(_, is_the_same)| !is_the_same).map(|(name, _)| name).collect()
    }
}

impl Deal {
    pub fn require_agreement(&self, sale: &Sale) -> Result<()> {
        let Some(known) = &self.sale else {
            let fault = phrase!("deal-is-completed-after-its-cancellation", id = self.id);
            return Code::DealConflict.unless(self.cancelled_at.is_none_or(|at| sale.completed_at <= at), fault);
        };
        let fields = known.differences(sale).join(", ");
        Code::DealConflict.unless(fields.is_empty(), phrase!("deal-came-before-with-another", id = self.id, fields))
    }

    pub(super) fn require_cancellable_at(&self, at: Timestamp) -> Result<()> {
        let is_early = self.cancelled_at.is_none() && self.sale.as_ref().is_some_and(|sale| at < sale.completed_at);
        Code::DealConflict.unless(!is_early, phrase!("deal-is-cancelled-before-its-completion", id = self.id))
    }

    /// `bonds` are its investor's.
    pub fn contradictions(&self, bonds: &[Bond]) -> Vec<Contradiction> {
        let is_open = |sale: &&Sale| !sale.is_partial() && self.cancelled_at.is_none();
        let Some(sale) = self.sale.as_ref().filter(is_open) else { return Vec::new() };
        let deal_id = self.id;
        let commission =
            (!self.fits_its_accruals(sale)).then(|| phrase!("deal-has-another-agent-completedat", deal_id));
        let due = sale.referrer(bonds).map(|(_, partner_id)| partner_id);
        let referral = self.referrals.iter().find(|it| it.stands() && Some(it.basis.partner_id) != due).map(|it| {
            let whose = due.map_or(phrase!("nobody"), |id| phrase!("partner", id));
            phrase!("bonds-now-give-deal-to-and-not-to", deal_id, whose, partner_id = it.basis.partner_id)
        });
        let found = |(part, reason): (Part, Option<Phrase>)| {
            Some(Contradiction { deal_id, part, refusal: Code::DealConflict.because(reason?) })
        };
        [(Part::Commission, commission), (Part::Referral, referral)].into_iter().filter_map(found).collect()
    }

    /// Cancels what the known sale has made, and prices this one. Manual accruals stay if the parties and the time do.
    pub fn accept(&mut self, sale: &Sale, settings: Settings<'_>, change: &mut Change) -> Result<()> {
        if self.require_agreement(sale).is_ok() {
            return self.complete(sale, settings, change);
        }
        let has_its_parties = self.sale.as_ref().is_some_and(|known| known.parties(self.id) == sale.parties(self.id));
        let had_commission = self.cancel_commission(|it| it.pricing.rule.is_some() || !has_its_parties, change)?;
        let partner_id = sale.referrer(settings.bonds).map(|(_, partner_id)| partner_id);
        let is_due = |it: &Referral| it.basis.are_of(sale) && Some(it.basis.partner_id) == partner_id;
        if !self.referrals.iter().filter(|it| it.stands()).all(is_due) {
            self.cancel_referral(change)?;
        }
        self.cancelled_at.take_if(|at| *at < sale.completed_at);
        self.sale = Some(sale.clone());
        self.unpriced = None;
        if had_commission || self.standing(sale.developer_id).next().is_none() {
            self.make_commission(settings, change).ok();
        }
        self.make_referral(settings, change);
        Ok(())
    }

    /// Cancels the part, if it is still contradicted, and makes it anew.
    pub fn remake(&mut self, part: Part, settings: Settings<'_>, change: &mut Change) -> Result<()> {
        let is_contradicted = self.contradictions(settings.bonds).iter().any(|it| it.part == part);
        match part {
            Part::Commission if is_contradicted => {
                self.cancel_commission(|_| true, change)?;
                self.make_commission(settings, change).ok();
            }
            Part::Referral if is_contradicted => self.cancel_referral(change)?,
            Part::Commission | Part::Referral => {}
        }
        self.make_referral(settings, change);
        Ok(())
    }

    /// Says whether any of those accruals stood.
    fn cancel_commission(&mut self, which: impl Fn(&Accrual) -> bool, change: &mut Change) -> Result<bool> {
        let Some(developer_id) = self.sale.as_ref().map(|sale| sale.developer_id) else { return Ok(false) };
        let fault = phrase!("money-of-deal-has-come", id = self.id);
        Code::InvalidState.unless(!self.standing(developer_id).any(Accrual::has_money), fault)?;
        let mut has_cancelled = false;
        for it in self.accruals.iter_mut().filter(|it| it.parties.developer_id == developer_id && it.stands()) {
            if which(it) {
                it.cancel(CancelReason::Repriced, None, change);
                has_cancelled = true;
            }
        }
        Ok(has_cancelled)
    }

    fn cancel_referral(&mut self, change: &mut Change) -> Result<()> {
        let Some(it) = self.referrals.iter_mut().find(|it| it.stands()) else { return Ok(()) };
        let fault = phrase!("referral-must-first-leave-its-payout", id = it.meta.id);
        Code::InvalidState.unless(it.can_be_cancelled(), fault)?;
        it.cancel_for(CancelReason::Repriced, None, change);
        Ok(())
    }
}
