//! A deal with all that has been earned on it. Whatever changes one of those holds the whole deal.

use std::collections::{BTreeMap, HashMap};

use uuid::Uuid;

use crate::{
    Change, Code, Kopecks, Meta, Notice, Result, Timestamp,
    accrual::{Accrual, AccrualStatus, GivenAccrual, Parties},
    compensation::Compensation,
    given::{self, Because, guid, require},
    ids,
    incoming::{Bond, CompletedDeal},
    pricing::Pricing,
    referral::{Grounds, Referral},
    rule::Rule,
    terms::{ReferralRate, Scoped, Terms},
};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Deal {
    pub id: Uuid,
    pub cancelled_at: Option<Timestamp>,
    pub accruals: Vec<Accrual>,
    pub referrals: Vec<Referral>,
}

/// What a completed deal is priced by.
#[derive(Clone, Copy)]
pub struct Settings<'a> {
    /// Its developer's.
    pub rules: &'a [Rule],
    pub terms: &'a [Terms],
    pub rates: &'a [ReferralRate],
    /// Its investor's.
    pub bonds: &'a [Bond],
}

impl Deal {
    /// Another developer's manual accrual is no part of the deal, whatever id it names.
    fn accruals_of(&self, developer_id: Uuid) -> impl Iterator<Item = &Accrual> {
        self.accruals.iter().filter(move |accrual| accrual.parties.developer_id == developer_id)
    }

    /// Makes whichever of the commission and the referral is missing and applies. A refusal changes nothing.
    pub fn complete(&mut self, deal: &CompletedDeal, settings: Settings<'_>, change: &mut Change) -> Result<()> {
        let CompletedDeal { id: deal_id, developer_id, agency_id, completed_at, .. } = *deal;
        if self.cancelled_at.is_some() {
            return Ok(());
        }
        let has_commission =
            self.accruals.iter().any(|it| it.pricing.rule.is_some() || it.parties.developer_id == developer_id);
        if let Some(agent_id) = deal.agent_id.filter(|_| !has_commission) {
            match Pricing::of(&deal.property, settings.rules, settings.terms, Some(agency_id), completed_at)? {
                None => change.notices.push((Notice::NoRule, deal_id)),
                Some((pricing, gross)) if gross <= pricing.fee => {}
                Some(priced) => {
                    let parties = Parties { deal_id, developer_id, agency_id, agent_id, completed_at };
                    let id = ids::derived(deal_id, "commission", 1);
                    self.accruals.push(Accrual::new(id, parties, priced, None, None, change));
                }
            }
        }
        if let Some(grounds) = grounds(deal, settings).filter(|_| self.referrals.is_empty())
            && let amount @ Kopecks(1..) = grounds.percent.of(grounds.basis_amount)
        {
            self.referrals.push(Referral::new(grounds, amount, None, change));
            self.release_referrals(change);
        }
        Ok(())
    }

    /// By hand, which is only for a deal that has no commission to pass the money gate.
    pub fn approve_referral(&mut self, id: Uuid, given: &Because, change: &mut Change) -> Result<()> {
        // A deal that first came with no agent may have come again with one.
        let has_commission = self.accruals.iter().any(|it| it.pricing.rule.is_some());
        self.referrals
            .iter_mut()
            .filter(|it| it.meta.id == id)
            .try_for_each(|it| it.approve(given, has_commission, change))
    }

    /// Approves those whose deal's money has come.
    pub(crate) fn release_referrals(&mut self, change: &mut Change) {
        for referral in &mut self.referrals {
            if self.accruals.iter().any(|it| it.has_money() && it.parties.developer_id == referral.grounds.developer_id)
            {
                referral.follow_money(change);
            }
        }
        self.follow_holds(change);
    }

    /// Whatever may hold a share, or free one, ends with this.
    pub(crate) fn follow_holds(&mut self, change: &mut Change) {
        for accrual in &mut self.accruals {
            let due = accrual.due_hold();
            change.hold(&mut accrual.meta, &mut accrual.hold, due);
        }
        for referral in &mut self.referrals {
            referral.follow_late(change);
            let due = referral.due_hold(&self.accruals);
            change.hold(&mut referral.meta, &mut referral.hold, due);
        }
    }

    pub fn compensations(&self) -> impl Iterator<Item = &Compensation> {
        let of_referrals = self.referrals.iter().flat_map(|it| &it.compensations);
        self.accruals.iter().flat_map(|it| &it.compensations).chain(of_referrals)
    }

    /// Of its accruals, its referrals and their compensations.
    pub fn metas(&self) -> impl Iterator<Item = &Meta> {
        let shares = self.accruals.iter().map(|it| &it.meta).chain(self.referrals.iter().map(|it| &it.meta));
        shares.chain(self.compensations().map(|it| &it.meta))
    }

    /// A repeat changes nothing, so it spares a manual accrual that was made to put things right.
    pub fn cancel(&mut self, at: Timestamp, change: &mut Change) {
        if self.cancelled_at.is_none() {
            self.cancelled_at = Some(at);
            self.accruals.iter_mut().for_each(|accrual| accrual.follow_cancelled_deal(change));
            self.referrals.iter_mut().for_each(|referral| referral.follow_cancelled_deal(change));
            self.follow_holds(change);
        }
    }

    pub fn add_manual(
        &mut self,
        id: Uuid,
        developer_id: Uuid,
        given: &GivenAccrual,
        terms: &[Terms],
        change: &mut Change,
    ) -> Result<()> {
        let parties = Parties {
            deal_id: guid("dealId", given.deal_id)?,
            developer_id,
            agency_id: guid("agencyCompanyId", given.agency_company_id)?,
            agent_id: guid("agentUserId", given.agent_user_id)?,
            completed_at: given.completed_at.past("completedAt", change.at)?,
        };
        let (amount, basis) = (given.amount.kopecks("amount")?, given.basis_amount.kopecks("basisAmount")?);
        let reason = Some(given::reason(given.reason.as_deref())?);
        let has_paid_a_fee = self.accruals_of(developer_id).any(|accrual| accrual.status != AccrualStatus::Cancelled);
        require(
            basis > Kopecks::ZERO || has_paid_a_fee,
            "basisAmount",
            "may be zero only beside another accrual of the deal",
        )?;
        let pricing = Pricing::by_hand(basis, terms, Some(parties.agency_id), parties.completed_at);
        require(amount > pricing.fee, "amount", "must be above the platform's fee")?;
        let accrual = Accrual::new(id, parties, (pricing, amount), reason, None, change);
        let deal_cancelled = self.cancelled_at.is_some();
        self.accruals.push(Accrual { deal_cancelled, is_released: deal_cancelled, ..accrual });
        Ok(())
    }
}

fn grounds(deal: &CompletedDeal, Settings { rates, bonds, .. }: Settings<'_>) -> Option<Grounds> {
    let CompletedDeal { id: deal_id, developer_id, agent_id, investor_id, completed_at, .. } = *deal;
    let bond = bonds.iter().filter(|bond| bond.holds_at(completed_at)).max_by_key(|bond| (bond.created_at, bond.id))?;
    let partner_id = Some(bond.partner_id).filter(|partner| *partner != investor_id && Some(*partner) != agent_id)?;
    let rate = ReferralRate::most_specific(rates, [Some(partner_id), Some(developer_id)], completed_at)?;
    Some(Grounds {
        deal_id,
        developer_id,
        partner_id,
        bond_id: bond.id,
        has_agent: agent_id.is_some(),
        completed_at,
        rate_id: rate.meta.id,
        percent: rate.percent,
        basis_amount: deal.property.final_price,
    })
}

/// Several deals, in which accruals, referrals and compensations are found by their own ids.
#[derive(Clone, Debug, Default)]
pub struct Deals {
    pub by_id: BTreeMap<Uuid, Deal>,
    of_share: HashMap<Uuid, Uuid>,
}

impl FromIterator<Deal> for Deals {
    fn from_iter<I: IntoIterator<Item = Deal>>(deals: I) -> Self {
        let mut all = Self::default();
        for deal in deals {
            all.of_share.extend(deal.metas().map(|meta| (meta.id, deal.id)));
            all.by_id.insert(deal.id, deal);
        }
        all
    }
}

impl Deals {
    pub fn holding(&mut self, share_id: Uuid) -> Option<&mut Deal> {
        self.by_id.get_mut(self.of_share.get(&share_id)?)
    }

    /// One that is not `visible` to the caller does not exist.
    pub fn accrual(&mut self, id: Uuid, visible: impl Fn(&Parties) -> bool) -> Result<&mut Accrual> {
        let found = self
            .holding(id)
            .and_then(|deal| deal.accruals.iter_mut().find(|it| it.meta.id == id && visible(&it.parties)));
        found.ok_or_else(|| Code::NotFound.because(format_args!("there is no accrual {id}")))
    }

    pub fn referral(&mut self, id: Uuid) -> Result<&mut Referral> {
        let found = self.holding(id).and_then(|deal| deal.referrals.iter_mut().find(|it| it.meta.id == id));
        found.ok_or_else(|| Code::NotFound.because(format_args!("there is no referral {id}")))
    }

    pub fn compensation(&self, id: Uuid) -> Result<&Compensation> {
        let deal = self.of_share.get(&id).and_then(|deal_id| self.by_id.get(deal_id));
        let found = deal.and_then(|deal| deal.compensations().find(|it| it.meta.id == id));
        found.ok_or_else(|| Code::NotFound.because(format_args!("there is no compensation {id}")))
    }

    pub(crate) fn follow_holds(&mut self, part_id: Uuid, change: &mut Change) -> Result<()> {
        self.change_deal(part_id, change, |_, _| Ok(()))
    }

    /// Does something to the deal of an accrual, a referral or a compensation.
    pub(crate) fn change_deal<T>(
        &mut self,
        part_id: Uuid,
        change: &mut Change,
        act: impl FnOnce(&mut Deal, &mut Change) -> Result<T>,
    ) -> Result<T> {
        let deal =
            self.holding(part_id).ok_or_else(|| Code::NotFound.because(format_args!("there is no {part_id}")))?;
        let done = act(deal, change)?;
        deal.follow_holds(change);
        Ok(done)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::{examples::*, property::Property};

    fn statuses(deal: &Deal) -> String {
        let accruals = deal.accruals.iter().map(|it| (it.status.name(), it.deal_cancelled));
        let all = accruals.chain(deal.referrals.iter().map(|it| (it.status.name(), it.deal_cancelled)));
        all.map(|(status, is_marked)| format!("{status}{}", if is_marked { "!" } else { "" }))
            .collect::<Vec<_>>()
            .join(" ")
    }

    #[test]
    fn a_completed_deal_makes_what_is_missing_and_applies() {
        let manual = |developer_id| {
            let body = json!({"dealId": DEAL, "agencyCompanyId": AGENCY, "agentUserId": AGENT, "amount": "9", "basisAmount": "9",
                              "completedAt": NOW, "reason": "Agreed"});
            let mut deal = Deal::default();
            deal.add_manual(id(1), developer_id, &given(body), &[], &mut change()).map(|()| deal).unwrap()
        };
        let mut paid_for = Deal { referrals: Vec::new(), ..confirmed() };
        paid_for.accruals[0].status = AccrualStatus::MoneyReceived;
        let tiny = Property { final_price: Kopecks(10), ..deal().property };
        for (mut before, completed, expected) in [
            (Deal::default(), deal(), "PendingConfirmation Pending"),
            (confirmed(), deal(), "Confirmed Pending"),
            (paid_for, deal(), "MoneyReceived Approved"),
            (manual(DEVELOPER), deal(), "PendingConfirmation Pending"),
            (manual(id(9)), deal(), "PendingConfirmation PendingConfirmation Pending"),
            (Deal::default(), CompletedDeal { agent_id: None, ..deal() }, "Pending"),
            (Deal::default(), CompletedDeal { agent_id: Some(PARTNER), ..deal() }, "PendingConfirmation"),
            (Deal::default(), CompletedDeal { property: tiny, ..deal() }, ""),
            (Deal { cancelled_at: Some(now()), ..Deal::default() }, deal(), ""),
        ] {
            complete(&mut before, &completed);
            assert_eq!(statuses(&before), expected);
        }
    }

    #[test]
    fn a_cancellation_cancels_what_it_can_and_marks_the_rest() {
        for (status, order_id, expected) in [
            (AccrualStatus::Confirmed, None, "Cancelled Cancelled"),
            (AccrualStatus::MoneyReceived, None, "MoneyReceived! Cancelled"),
            (AccrualStatus::Paid, Some(id(1)), "Paid! Approved!"),
        ] {
            let (mut deal, change) = (confirmed(), &mut change());
            (deal.accruals[0].status, deal.referrals[0].order_id) = (status, order_id);
            deal.release_referrals(change);
            deal.cancel(now(), change);
            assert_eq!((statuses(&deal), change.notices.len()), (expected.into(), expected.matches('!').count()));
        }
    }
}
