use rewards_domain::policy::{GivenPolicy, Policy};
use rewards_storage::{self as storage, replicas, settings};
use uuid::Uuid;

use crate::{New, Result, Target, Work};

pub async fn create(work: &mut Work<'_>, new: New, given: &GivenPolicy) -> Result<()> {
    let policy = Policy::new(new.id, new.company_id, given, &mut work.change)?;
    work.insert(&policy).await
}

pub async fn edit(work: &mut Work<'_>, target: &Target, given: &GivenPolicy) -> Result<Uuid> {
    work.edit(target, async |policy: &mut Policy, work| Ok(policy.edit(given, &mut work.change)?)).await
}

pub async fn activate(work: &mut Work<'_>, target: &Target) -> Result<Uuid> {
    take_turn(work, target).await?;
    let activate = async |policy: &mut Policy, work: &mut Work<'_>| {
        let before = settings::active_policy(work.tx, policy.agency_id).await?;
        let known = replicas::find(work.tx, policy.overrides.iter().map(|it| it.agent_id)).await?;
        let mut last = before.clone();
        policy.activate(last.as_mut(), &known, &mut work.change)?;
        if let Some(last) = &last {
            storage::save(work.tx, last, before.as_ref()).await?;
        }
        Ok(())
    };
    work.edit(target, activate).await
}

pub async fn archive(work: &mut Work<'_>, target: &Target) -> Result<Uuid> {
    take_turn(work, target).await?;
    work.edit(target, async |policy: &mut Policy, work| Ok(policy.archive(&mut work.change)?)).await
}

/// Before any row is locked, since activating one policy changes another.
async fn take_turn(work: &mut Work<'_>, target: &Target) -> Result<()> {
    let Policy { agency_id, .. } = target.read(work.tx).await?;
    Ok(work.tx.wait_for(&format!("rewards policies {agency_id}")).await?)
}
