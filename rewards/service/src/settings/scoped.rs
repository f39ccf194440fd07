//! Platform terms and referral rates.

use rewards_domain::{
    NewEnd,
    given::Because,
    terms::{GivenRate, GivenTerms, ReferralRate, Scoped, Terms},
};
use rewards_storage::{Entity, settings};
use uuid::Uuid;

use crate::{New, Result, Target, Work};

pub async fn create_terms(work: &mut Work<'_>, new: New, given: &GivenTerms) -> Result<()> {
    let all = terms(work, given.agency_company_id).await?;
    let terms = Terms::new(new.id, given, &all, &mut work.change)?;
    work.insert(&terms).await
}

pub async fn end_terms(work: &mut Work<'_>, target: &Target, end: &NewEnd) -> Result<Uuid> {
    work.edit(target, async |it: &mut Terms, work| {
        Ok(it.end(*end, &terms(work, it.agency_id).await?, &mut work.change)?)
    })
    .await
}

pub async fn create_rate(work: &mut Work<'_>, new: New, given: &GivenRate) -> Result<()> {
    let all = rates(work, given.partner_user_id).await?;
    let rate = ReferralRate::new(new.id, given, &all, &mut work.change)?;
    work.insert(&rate).await
}

pub async fn end_rate(work: &mut Work<'_>, target: &Target, end: &NewEnd) -> Result<Uuid> {
    work.edit(target, async |it: &mut ReferralRate, work| {
        Ok(it.end(*end, &rates(work, it.partner_id).await?, &mut work.change)?)
    })
    .await
}

pub async fn withdraw<T: Entity + Scoped>(work: &mut Work<'_>, target: &Target, given: &Because) -> Result<Uuid> {
    work.edit(target, async |it: &mut T, work| Ok(it.withdraw(given, &mut work.change)?)).await
}

async fn terms(work: &mut Work<'_>, agency_id: Option<Uuid>) -> Result<Vec<Terms>> {
    work.tx.wait_for("rewards terms").await?;
    Ok(settings::terms(work.tx, agency_id).await?)
}

async fn rates(work: &mut Work<'_>, partner_id: Option<Uuid>) -> Result<Vec<ReferralRate>> {
    work.tx.wait_for("rewards referral rates").await?;
    Ok(settings::rates(work.tx, partner_id).await?)
}
