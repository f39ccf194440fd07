//! A deal with all that has been earned on it. Whatever changes one of those holds the whole deal.

mod conflicts;
mod manual;
mod pricing;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, HashMap};

use uuid::Uuid;

use crate::{
    Change, Meta, Result, Timestamp,
    accrual::{Accrual, Parties},
    compensation::record::Compensation,
    given::Because,
    incoming::Sale,
    not_found,
    referral::Referral,
};

pub use self::{
    conflicts::{Contradiction, Part},
    pricing::{Settings, Unpriced},
};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Deal {
    pub id: Uuid,
    /// The latest time that a cancellation has named.
    pub cancelled_at: Option<Timestamp>,
    /// `None` until its completion has come.
    pub sale: Option<Sale>,
    /// Why it has no standing commission, though it has an agent.
    pub unpriced: Option<Unpriced>,
    pub accruals: Vec<Accrual>,
    pub referrals: Vec<Referral>,
}

impl Deal {
    /// Another developer's manual accrual is no part of the deal, whatever id it names.
    fn accruals_of(&self, developer_id: Uuid) -> impl Iterator<Item = &Accrual> {
        self.accruals.iter().filter(move |accrual| accrual.parties.developer_id == developer_id)
    }

    pub fn standing(&self, developer_id: Uuid) -> impl Iterator<Item = &Accrual> {
        self.accruals_of(developer_id).filter(|accrual| accrual.stands())
    }

    pub fn sale_of(&self, developer_id: Uuid) -> Option<&Sale> {
        self.sale.as_ref().filter(|sale| sale.developer_id == developer_id)
    }

    /// The time of its first receipt.
    pub(crate) fn received_at(&self, developer_id: Uuid) -> Option<Timestamp> {
        self.accruals_of(developer_id).filter_map(|accrual| accrual.received_at).min()
    }

    /// By hand, which is only for a deal that has no commission to pass the money gate.
    pub fn approve_referral(&mut self, id: Uuid, given: &Because, change: &mut Change) -> Result<()> {
        let has_commission = self.sale.as_ref().is_some_and(|sale| sale.agent_id.is_some());
        self.referrals
            .iter_mut()
            .filter(|it| it.meta.id == id)
            .try_for_each(|it| it.approve(given, has_commission, change))
    }

    /// Approves those whose deal's money has come.
    pub(crate) fn release_referrals(&mut self, change: &mut Change) {
        let times: Vec<_> = self.referrals.iter().map(|it| self.received_at(it.basis.developer_id)).collect();
        for (referral, received_at) in self.referrals.iter_mut().zip(times) {
            received_at.inspect(|at| referral.follow_money(*at, change));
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

    /// One that is dated before the deal's completion is refused.
    pub fn cancel(&mut self, at: Timestamp, change: &mut Change) -> Result<()> {
        self.require_cancellable_at(at)?;
        self.accept_cancellation(at, change);
        Ok(())
    }

    /// A repeat cancels nothing, so it spares a manual accrual that was made to put things right.
    pub fn accept_cancellation(&mut self, at: Timestamp, change: &mut Change) {
        let is_new = self.cancelled_at.is_none();
        self.cancelled_at = self.cancelled_at.max(Some(at));
        if is_new {
            self.accruals.iter_mut().for_each(|accrual| accrual.follow_cancelled_deal(change));
            self.referrals.iter_mut().for_each(|referral| referral.follow_cancelled_deal(change));
            self.follow_holds(change);
        }
    }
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
        found.ok_or_else(|| not_found("accrual", id))
    }

    pub fn referral(&mut self, id: Uuid) -> Result<&mut Referral> {
        let found = self.holding(id).and_then(|deal| deal.referrals.iter_mut().find(|it| it.meta.id == id));
        found.ok_or_else(|| not_found("referral", id))
    }

    pub fn compensation(&self, id: Uuid) -> Result<&Compensation> {
        let deal = self.of_share.get(&id).and_then(|deal_id| self.by_id.get(deal_id));
        let found = deal.and_then(|deal| deal.compensations().find(|it| it.meta.id == id));
        found.ok_or_else(|| not_found("compensation", id))
    }

    /// The time of the receipt that brought a share's money. None brings that of a referral with no agent.
    pub(crate) fn received_at(&self, share_id: Uuid) -> Option<Timestamp> {
        let deal = self.by_id.get(self.of_share.get(&share_id)?)?;
        match deal.referrals.iter().find(|it| it.meta.id == share_id) {
            Some(it) => deal.received_at(it.basis.developer_id).filter(|_| it.basis.has_agent),
            None => deal.accruals.iter().find(|it| it.meta.id == share_id)?.received_at,
        }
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
        let deal = self.holding(part_id).ok_or_else(|| not_found("share", part_id))?;
        let done = act(deal, change)?;
        deal.follow_holds(change);
        Ok(done)
    }
}
