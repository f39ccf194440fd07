use rewards_domain::{
    NewEnd,
    rule::{GivenRule, Rule},
};
use rewards_storage::{replicas, settings};
use uuid::Uuid;

use crate::{New, Result, Target, Work};

pub async fn create(work: &mut Work<'_>, new: New, given: &GivenRule) -> Result<()> {
    let rule = Rule::new(new.id, new.company_id, given, &mut work.change)?;
    work.insert(&rule).await
}

pub async fn edit(work: &mut Work<'_>, target: &Target, given: &GivenRule) -> Result<Uuid> {
    work.edit(target, async |rule: &mut Rule, work| Ok(rule.edit(given, &mut work.change)?)).await
}

pub async fn activate(work: &mut Work<'_>, target: &Target) -> Result<Uuid> {
    let activate = async |rule: &mut Rule, work: &mut Work<'_>| {
        let others = others(work, rule).await?;
        let known = replicas::find(work.tx, rule.layouts().map(|(_, id)| id)).await?;
        Ok(rule.activate(&others, &known, &mut work.change)?)
    };
    work.edit(target, activate).await
}

pub async fn deactivate(work: &mut Work<'_>, target: &Target) -> Result<Uuid> {
    work.edit(target, async |rule: &mut Rule, work| Ok(rule.deactivate(&others(work, rule).await?, &mut work.change)?))
        .await
}

pub async fn archive(work: &mut Work<'_>, target: &Target) -> Result<Uuid> {
    work.edit(target, async |rule: &mut Rule, work| Ok(rule.archive(&others(work, rule).await?, &mut work.change)?))
        .await
}

pub async fn end(work: &mut Work<'_>, target: &Target, end: &NewEnd) -> Result<Uuid> {
    work.edit(target, async |rule: &mut Rule, work| Ok(rule.end(*end, &others(work, rule).await?, &mut work.change)?))
        .await
}

/// Gives the successor's id.
pub async fn replace(work: &mut Work<'_>, target: &Target, id: Uuid, given: &GivenRule) -> Result<Uuid> {
    let mut made = None;
    let replace = async |rule: &mut Rule, work: &mut Work<'_>| {
        let others = others(work, rule).await?;
        let layouts = given.conditions.iter().flat_map(|it| it.layout_ids.iter().chain(&it.layout_group_ids)).flatten();
        let known = replicas::find(work.tx, layouts.copied()).await?;
        made = Some(rule.replace((id, given), &others, &known, &mut work.change)?);
        Ok(())
    };
    work.edit(target, replace).await?;
    if let Some(successor) = &made {
        work.insert(successor).await?;
    }
    Ok(id)
}

/// The developer's other active rules, which stay so until the commit.
async fn others(work: &mut Work<'_>, rule: &Rule) -> Result<Vec<Rule>> {
    work.tx.wait_for(&format!("rewards rules {}", rule.developer_id)).await?;
    let mut rules = settings::active_rules(work.tx, [rule.developer_id]).await?;
    rules.retain(|other| other.meta.id != rule.meta.id);
    Ok(rules)
}
