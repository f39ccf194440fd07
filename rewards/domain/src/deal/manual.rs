//! Accruals that a developer adds or rejects. Neither may take PIN's fee away.

use kernel_values::phrase;
use uuid::Uuid;

use super::Deal;
use crate::{
    AdjustmentKind, Change, Code, Kopecks, Result,
    accrual::{Accrual, GivenAccrual, Parties},
    given::{self, Because, guid, require},
    incoming::Sale,
    pricing::Pricing,
    terms::Terms,
};

impl Deal {
    /// Without `has_own_id`, nothing tells a second accrual from a request that is sent again.
    pub fn add_manual(
        &mut self,
        (id, has_own_id): (Uuid, bool),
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
        let is_equal = |it: &&Accrual| {
            (it.parties, first_gross(it), it.pricing.basis_amount, &it.reason) == (parties, amount, basis, &reason)
        };
        if let Some(equal) = self.standing(developer_id).find(is_equal).filter(|_| !has_own_id) {
            let fault = phrase!("accrual-is-same", id = equal.meta.id);
            return Err(Code::Conflict.because(fault));
        }
        let sale = self.sale_of(developer_id);
        if let Some(at) = sale.map(|sale| sale.completed_at) {
            require(parties.completed_at == at, "completedAt", phrase!("must-be-deals-own", at))?;
        }
        let fault = match sale {
            Some(_) => phrase!("is-below-deals-price-less"),
            None => phrase!("may-be-zero-only-beside"),
        };
        require(basis >= self.price_without_fee(developer_id), "basisAmount", fault)?;
        let pricing = Pricing::by_hand(basis, terms, Some(parties.agency_id), parties.completed_at);
        require(amount > pricing.fee, "amount", phrase!("must-be-above-platforms-fee"))?;
        let accrual = Accrual::new(id, parties, (pricing, amount), reason, None, change);
        let deal_cancelled = self.cancelled_at.is_some();
        self.accruals.push(Accrual { deal_cancelled, is_released: deal_cancelled, ..accrual });
        self.follow_commission();
        Ok(())
    }

    pub fn reject(&mut self, id: Uuid, given: &Because, change: &mut Change) -> Result<()> {
        let Some(at) = self.accruals.iter().position(|it| it.meta.id == id) else { return Ok(()) };
        let developer_id = self.accruals[at].parties.developer_id;
        // Accruals that already bear too little may be rejected in any order.
        let was_covered = self.price_without_fee(developer_id) == Kopecks::ZERO;
        self.accruals[at].reject(given, change)?;
        let is_empty = self.on_time(developer_id).next().is_none();
        let is_covered = is_empty || self.price_without_fee(developer_id) == Kopecks::ZERO;
        let fault = phrase!("deals-other-accruals-bear-too");
        Code::Conflict.unless(!was_covered || is_covered, fault)
    }

    /// If any accruals stand, all have its time, their bases cover its price, and one of them is its agent's.
    pub(super) fn fits_its_accruals(&self, sale: &Sale) -> bool {
        let standing = || self.standing(sale.developer_id);
        let is_on_time = standing().all(|it| it.parties.completed_at == sale.completed_at);
        let is_covered = self.price_without_fee(sale.developer_id) == Kopecks::ZERO;
        let pays_its_agent = sale.parties(self.id).is_none_or(|own| standing().any(|it| it.parties == own));
        standing().next().is_none() || is_on_time && is_covered && pays_its_agent
    }

    /// Those that stand, and bear the fee of the deal's own time.
    fn on_time(&self, developer_id: Uuid) -> impl Iterator<Item = &Accrual> {
        let completed_at = self.sale_of(developer_id).map(|sale| sale.completed_at);
        self.standing(developer_id).filter(move |it| completed_at.is_none_or(|at| at == it.parties.completed_at))
    }

    /// What their bases leave of the lower price. An unknown deal has some price.
    fn price_without_fee(&self, developer_id: Uuid) -> Kopecks {
        let lower = self.sale_of(developer_id).map(|sale| sale.property.base_price.min(sale.property.final_price));
        let less = |left: i64, it: &Accrual| (left - it.pricing.basis_amount.0).max(0);
        Kopecks(self.on_time(developer_id).fold(lower.map_or(1, |price| price.0), less))
    }
}

fn first_gross(it: &Accrual) -> Kopecks {
    it.adjustments.iter().find(|row| row.kind != AdjustmentKind::Distribution).map_or(it.amount, |row| row.before)
}
