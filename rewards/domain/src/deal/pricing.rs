//! What a deal earns by its settings. Each step makes only what is missing, so the order of messages does not matter.

use kernel_values::phrase;
use uuid::Uuid;

use super::Deal;
use crate::{
    CancelReason, Change, Code, Kopecks, Notice, Result,
    accrual::{Accrual, AccrualStatus},
    ids,
    incoming::{Bond, Sale},
    pricing::Pricing,
    referral::{Referral, ReferralBasis, ReferralStatus},
    rule::Rule,
    terms::{ReferralRate, Scoped, Terms},
};

names! {
    /// Why a deal has no standing commission. A developer is shown it, so it tells no points.
    Unpriced {
        NoRule = "NoRule", RuleTooLow = "RuleTooLow", PriceTooLow = "PriceTooLow", AccrualRejected = "AccrualRejected",
        TakenBack = "TakenBack"
    }
}

impl Unpriced {
    /// A person has ended its commission, so no message makes another.
    fn is_decided(self) -> bool {
        matches!(self, Self::AccrualRejected | Self::TakenBack)
    }
}

/// What a sale is priced by.
#[derive(Clone, Copy)]
pub struct Settings<'a> {
    /// Its developer's.
    pub rules: &'a [Rule],
    pub terms: &'a [Terms],
    pub rates: &'a [ReferralRate],
    /// Its investor's.
    pub bonds: &'a [Bond],
}

impl Sale {
    /// The latest bond that holds, with its partner, unless they are a party to the deal.
    pub(super) fn referrer(&self, bonds: &[Bond]) -> Option<(Uuid, Uuid)> {
        let holding = bonds.iter().filter_map(|bond| Some((bond.opening_at(self.completed_at)?, bond.id)));
        let (opening, bond_id) = holding.max_by_key(|(opening, id)| (opening.created_at, *id))?;
        let is_outside = opening.partner_id != self.investor_id && Some(opening.partner_id) != self.agent_id;
        is_outside.then_some((bond_id, opening.partner_id))
    }
}

impl Deal {
    /// Keeps the sale, and makes whichever of the commission and the referral is missing and applies.
    pub fn complete(&mut self, sale: &Sale, settings: Settings<'_>, change: &mut Change) -> Result<()> {
        self.require_agreement(sale)?;
        if self.sale.as_ref().is_none_or(|known| known.is_partial() || known.property_id.is_none()) {
            self.sale = Some(sale.clone());
        }
        self.follow_commission();
        if self.unpriced.is_some_and(|why| !why.is_decided()) {
            self.make_commission(settings, change)?;
        }
        self.make_referral(settings, change);
        Ok(())
    }

    /// As a person asks, so also after a rejection. If that makes nothing, `unpriced` says why.
    pub fn price_again(&mut self, settings: Settings<'_>, change: &mut Change) -> Result<()> {
        let is_priced = phrase!("deal-has-commission-by-now", id = self.id);
        Code::InvalidState.unless(self.unpriced.is_some(), is_priced)?;
        let is_partial = phrase!("too-little-is-kept-of-deal", id = self.id);
        Code::InvalidState.unless(self.sale.as_ref().is_some_and(|sale| !sale.is_partial()), is_partial)?;
        self.make_commission(settings, change).ok();
        self.make_referral(settings, change);
        Ok(())
    }

    /// Every change of a deal ends with this.
    pub fn follow_commission(&mut self) {
        self.unpriced = self.due_unpriced();
    }

    pub(crate) fn due_unpriced(&self) -> Option<Unpriced> {
        let sale = self.sale.as_ref().filter(|sale| sale.agent_id.is_some() && self.cancelled_at.is_none())?;
        let why = match self.accruals_of(sale.developer_id).last() {
            Some(last) if last.has_money() => Unpriced::TakenBack,
            Some(_) => Unpriced::AccrualRejected,
            None => Unpriced::NoRule,
        };
        self.standing(sale.developer_id).next().is_none().then(|| self.unpriced.unwrap_or(why))
    }

    pub(super) fn make_commission(&mut self, settings: Settings<'_>, change: &mut Change) -> Result<()> {
        let Some(sale) = self.sale.as_ref().filter(|_| self.cancelled_at.is_none()) else { return Ok(()) };
        let Some(parties) = sale.parties(self.id) else { return Ok(()) };
        let Settings { rules, terms, .. } = settings;
        let priced = Pricing::of(&sale.property, rules, terms, Some(sale.agency_id), sale.completed_at);
        self.unpriced = match priced.inspect_err(|_| self.unpriced = Some(Unpriced::RuleTooLow))? {
            None => {
                change.notices.push((Notice::NoRule, self.id));
                Some(Unpriced::NoRule)
            }
            Some((pricing, gross)) if gross <= pricing.fee => Some(Unpriced::PriceTooLow),
            Some(priced) => {
                let earlier: Vec<_> = self.accruals.iter().filter(|it| it.pricing.rule.is_some()).collect();
                let id = ids::derived(self.id, "commission", earlier.len() + 1);
                let replaces_id = earlier.last().map(|it| it.meta.id);
                self.accruals.push(Accrual::new(id, parties, priced, None, replaces_id, change));
                None
            }
        };
        Ok(())
    }

    /// A partner whose referral a person has ended gets no other.
    pub fn make_referral(&mut self, settings: Settings<'_>, change: &mut Change) {
        let is_open = self.cancelled_at.is_none() && self.unpriced != Some(Unpriced::RuleTooLow);
        let Some(sale) = self.sale.as_ref().filter(|_| is_open) else { return };
        let Some(basis) = basis(self.id, sale, settings) else { return };
        let is_in_the_way = |it: &Referral| {
            let has_lapsed = match it.cancel_reason {
                Some(why) => matches!(why, CancelReason::Repriced | CancelReason::DealCancelled),
                None => !it.basis.are_of(sale),
            };
            it.stands() || it.basis.partner_id == basis.partner_id && !has_lapsed
        };
        if !self.referrals.iter().any(is_in_the_way) {
            self.add_referral(basis, change);
        }
    }

    fn add_referral(&mut self, basis: ReferralBasis, change: &mut Change) {
        let amount = basis.percent.of(basis.basis_amount);
        if amount > Kopecks::ZERO {
            let earlier = self.referrals.iter().filter(|it| it.replaces_id.is_none()).count();
            let id = ids::derived(self.id, "referral", earlier + 1);
            self.referrals.push(Referral::new(id, basis, amount, None, change));
            self.release_referrals(change);
        }
    }

    /// Gives a successor to each accrual whose money has not come, and whose fee is not the one that these terms give.
    /// The gross stays. One that would not be above its new fee is left alone.
    pub fn reprice_accruals(&mut self, terms: &[Terms], change: &mut Change) {
        let mut successors = Vec::new();
        for it in &mut self.accruals {
            let is_open = matches!(it.status, AccrualStatus::PendingConfirmation | AccrualStatus::Confirmed);
            let fee =
                Pricing::by_hand(it.pricing.basis_amount, terms, Some(it.parties.agency_id), it.parties.completed_at);
            if is_open && fee.terms_id.is_some() && fee.fee != it.pricing.fee && it.amount > fee.fee {
                successors.push(it.reprice(Pricing { rule: it.pricing.rule.clone(), ..fee }, change));
            }
        }
        self.accruals.extend(successors);
    }

    /// The same for a pending referral and its rate.
    pub fn reprice_referral(&mut self, rates: &[ReferralRate], change: &mut Change) {
        let Some(old) = self.referrals.iter_mut().find(|it| it.status == ReferralStatus::Pending) else { return };
        let ReferralBasis { partner_id, developer_id, completed_at, percent, .. } = old.basis;
        let rate = ReferralRate::most_specific(rates, [Some(partner_id), Some(developer_id)], completed_at);
        if let Some(rate) = rate.filter(|rate| rate.percent != percent) {
            let basis = ReferralBasis { rate_id: rate.meta.id, percent: rate.percent, ..old.basis };
            old.cancel_for(CancelReason::Repriced, None, change);
            self.add_referral(basis, change);
        }
    }
}

fn basis(deal_id: Uuid, sale: &Sale, Settings { rates, bonds, .. }: Settings<'_>) -> Option<ReferralBasis> {
    let Sale { developer_id, agent_id, completed_at, .. } = *sale;
    let (bond_id, partner_id) = sale.referrer(bonds)?;
    let rate = ReferralRate::most_specific(rates, [Some(partner_id), Some(developer_id)], completed_at)?;
    Some(ReferralBasis {
        deal_id,
        developer_id,
        partner_id,
        bond_id,
        has_agent: agent_id.is_some(),
        completed_at,
        rate_id: rate.meta.id,
        percent: rate.percent,
        basis_amount: sale.property.final_price,
    })
}
