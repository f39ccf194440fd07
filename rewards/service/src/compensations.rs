use rewards_domain::{
    Change, Kopecks,
    compensation::{self, GivenCompensation, Refund},
    deal::Deals,
    given::Because,
    receipt::Receipt,
};
use rewards_storage::{
    deals::{self, Held},
    receipts,
};
use uuid::Uuid;

use crate::{New, Result, Target, Work};

pub async fn create(work: &mut Work<'_>, new: New, given: &GivenCompensation) -> Result<()> {
    let mut held = deals::hold_shares(work.tx, [given.share_id()?]).await?;
    compensation::open(new.id, given, &mut held.deals, &mut work.change)?;
    Ok(work.save_deals(&mut held).await?)
}

pub async fn cancel(work: &mut Work<'_>, target: &Target) -> Result<Uuid> {
    edit(work, target, compensation::cancel).await
}

pub async fn refund(work: &mut Work<'_>, target: &Target, given: &Refund) -> Result<Uuid> {
    edit(work, target, |id, deals, change| compensation::refund(id, given, deals, change)).await
}

pub async fn reverse(work: &mut Work<'_>, target: &Target, given: &Because) -> Result<Uuid> {
    edit(work, target, |id, deals, change| compensation::reverse(id, given, deals, change)).await
}

pub async fn void(work: &mut Work<'_>, target: &Target) -> Result<Uuid> {
    let mut held = hold(work, target).await?;
    let share_id = held.deals.compensation(target.id)?.share_id;
    let mut in_the_bank = Kopecks::ZERO;
    if let Some(id) = held.deals.accrual(share_id, |_| true).ok().and_then(|accrual| accrual.receipt_id) {
        // Locked, since another of its deals may be voided meanwhile.
        let receipt: Receipt = Target::any(id).lock(work.tx).await?;
        in_the_bank = Kopecks(receipt.amount.0 - receipts::voided(work.tx, id).await?.0);
    }
    compensation::void(target.id, in_the_bank, &mut held.deals, &mut work.change)?;
    work.save_deals(&mut held).await?;
    Ok(target.id)
}

/// Opens each, and voids it: all of them, or none.
pub async fn void_all(work: &mut Work<'_>, all: &[(New, GivenCompensation)]) -> Result<()> {
    // Their deals are locked together, and so in the order that everyone keeps.
    deals::hold_shares(work.tx, all.iter().filter_map(|(_, given)| given.accrual_id)).await?;
    for (new, given) in all {
        create(work, *new, given).await?;
        void(work, &Target::any(new.id)).await?;
    }
    Ok(())
}

async fn hold(work: &mut Work<'_>, target: &Target) -> Result<Held> {
    let held = deals::hold_shares(work.tx, [target.id]).await?;
    target.require_version(held.deals.compensation(target.id)?)?;
    Ok(held)
}

async fn edit(
    work: &mut Work<'_>,
    target: &Target,
    edit: impl FnOnce(Uuid, &mut Deals, &mut Change) -> rewards_domain::Result<()>,
) -> Result<Uuid> {
    let mut held = hold(work, target).await?;
    edit(target.id, &mut held.deals, &mut work.change)?;
    work.save_deals(&mut held).await?;
    Ok(target.id)
}
