use rewards_domain::{
    accrual::{Accrual, Confirmation, GivenAccrual, NewAmount, NewShare},
    given::{self, Because},
    receipt::ITEMS_MAX,
};
use rewards_storage::{
    deals::{self, Held},
    nets, settings,
};
use uuid::Uuid;

use crate::{New, Result, Target, Work, repricing};

pub async fn create(work: &mut Work<'_>, new: New, given: &GivenAccrual) -> Result<()> {
    let mut held = deals::hold(work.tx, [given.deal_id]).await?;
    let terms = settings::terms(work.tx, [given.agency_company_id]).await?;
    for deal in held.deals.by_id.values_mut() {
        deal.add_manual((new.id, new.has_own_id), new.company_id, given, &terms, &mut work.change)?;
    }
    // A deal that was refused for its rule has no referral yet.
    repricing::make_referrals(work, &mut held).await
}

pub async fn confirm(work: &mut Work<'_>, target: &Target, given: &Confirmation) -> Result<Uuid> {
    let confirm = async |accrual: &mut Accrual, work: &mut Work<'_>| {
        let policy = settings::active_policy(work.tx, accrual.parties.agency_id).await?;
        Ok(accrual.confirm(given, policy.as_ref(), &mut work.change)?)
    };
    edit(work, target, confirm).await
}

/// As they stand: all of them, or none.
pub async fn confirm_all(work: &mut Work<'_>, targets: &[Target]) -> Result<()> {
    let ids: Vec<_> = targets.iter().map(|target| target.id).collect();
    given::list("accrualIds", &ids, ITEMS_MAX)?;
    // Their deals are locked together, and so in the order that everyone keeps.
    deals::hold_shares(work.tx, ids).await?;
    for target in targets {
        confirm(work, target, &Confirmation::default()).await?;
    }
    Ok(())
}

pub async fn reject(work: &mut Work<'_>, target: &Target, given: &Because) -> Result<Uuid> {
    let mut held = hold(work, target).await?;
    held.deals.holding(target.id).map(|deal| deal.reject(target.id, given, &mut work.change)).transpose()?;
    repricing::make_referrals(work, &mut held).await?;
    Ok(target.id)
}

pub async fn adjust(work: &mut Work<'_>, target: &Target, given: &NewAmount) -> Result<Uuid> {
    edit(work, target, async |accrual, work| Ok(accrual.adjust(given, &mut work.change)?)).await
}

pub async fn distribute(work: &mut Work<'_>, target: &Target, given: &NewShare) -> Result<Uuid> {
    let distribute = async |accrual: &mut Accrual, work: &mut Work<'_>| {
        let sides = [accrual.parties.agency(), accrual.parties.agent()].into_iter().filter(|_| accrual.has_money());
        nets::hold(work.tx, sides.clone()).await?;
        let nets = nets::of(work.tx, sides).await?;
        Ok(accrual.distribute(given, &nets, &mut work.change)?)
    };
    edit(work, target, distribute).await
}

pub async fn release(work: &mut Work<'_>, target: &Target, given: &Because) -> Result<Uuid> {
    edit(work, target, async |accrual, work| Ok(accrual.release(given, &mut work.change)?)).await
}

async fn hold(work: &mut Work<'_>, target: &Target) -> Result<Held> {
    // Its parties never change, so whose it is can be told before the lock.
    let Accrual { parties, .. } = target.read(work.tx).await?;
    let mut held = deals::hold_known(work.tx, [parties.deal_id]).await?;
    target.require_version(held.deals.accrual(target.id, |_| true)?)?;
    Ok(held)
}

async fn edit(
    work: &mut Work<'_>,
    target: &Target,
    edit: impl AsyncFnOnce(&mut Accrual, &mut Work<'_>) -> Result<()>,
) -> Result<Uuid> {
    let mut held = hold(work, target).await?;
    edit(held.deals.accrual(target.id, |_| true)?, work).await?;
    work.save_deals(&mut held).await?;
    Ok(target.id)
}
