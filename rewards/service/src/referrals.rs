use rewards_domain::{
    Change,
    accrual::NewAmount,
    given::Because,
    referral::{Cancellation, Referral},
};
use rewards_storage::deals;
use uuid::Uuid;

use crate::{Result, Target, Work, repricing};

pub async fn approve(work: &mut Work<'_>, target: &Target, given: &Because) -> Result<Uuid> {
    let mut held = deals::hold_shares(work.tx, [target.id]).await?;
    target.require_version(held.deals.referral(target.id)?)?;
    held.deals.holding(target.id).map(|deal| deal.approve_referral(target.id, given, &mut work.change)).transpose()?;
    work.save_deals(&mut held).await?;
    Ok(target.id)
}

pub async fn cancel(work: &mut Work<'_>, target: &Target, given: &Cancellation) -> Result<Uuid> {
    edit(work, target, |referral, change| referral.cancel(given, change).map(|()| None)).await
}

/// Answers with the successor, if there is one.
pub async fn adjust(work: &mut Work<'_>, target: &Target, given: &NewAmount) -> Result<Uuid> {
    edit(work, target, |referral, change| referral.adjust(given, change)).await
}

async fn edit(
    work: &mut Work<'_>,
    target: &Target,
    edit: impl FnOnce(&mut Referral, &mut Change) -> rewards_domain::Result<Option<Referral>>,
) -> Result<Uuid> {
    let mut held = deals::hold_shares(work.tx, [target.id]).await?;
    let referral = held.deals.referral(target.id)?;
    target.require_version(referral)?;
    let successor = edit(referral, &mut work.change)?;
    let id = successor.as_ref().map_or(target.id, |it| it.meta.id);
    if let Some(deal) = held.deals.holding(target.id) {
        deal.referrals.extend(successor);
    }
    // It may have stood in the way of another partner's.
    repricing::make_referrals(work, &mut held).await?;
    Ok(id)
}
