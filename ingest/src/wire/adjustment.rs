use wallet_domain::{Account, Amount, Claim, Code, Concerns, Draft, Key, Kopecks, Operation, OperationKind};

use super::{
    Reader, Reading, item,
    shares::{Shares, holders},
    transfer,
};
use crate::json::{Field, Read};

pub(super) fn read(message: Field<'_>, reader: Reader) -> Read<Reading<'_>> {
    let [accrual, id, tenant, adjusted_at, previous, current, version] = message.fields(&[
        "Id",
        "AdjustmentId",
        "TenantId",
        "AdjustedAt",
        "PreviousDistributions",
        "Distributions",
        "ContractVersion",
    ])?;
    let key = |id| Key::new(OperationKind::Adjustment, id);
    let operation = || {
        let (before, after) = (Shares::read(previous)?, Shares::read(current)?);
        if before.agent_id != after.agent_id {
            return Err(current.refuse(Code::UnknownEnum, "names another agent than PreviousDistributions"));
        }
        if before.total() != after.total() {
            return Err(current.refuse(Code::SumMismatch, "adds up to another total than PreviousDistributions"));
        }
        if before.platform != after.platform {
            return Err(current.refuse(Code::SumMismatch, "has another Platform row than PreviousDistributions"));
        }
        let Ok(moved) = Amount::new(Kopecks((after.agent.0 - before.agent.0).abs())) else {
            return Ok(Operation::Ignore);
        };
        let currency = reader.currency(&before.money[0], before.money[1..].iter().chain(&after.money))?;
        let claim = Claim {
            accrual: accrual.guid()?,
            agency: tenant.guid()?,
            agent: after.agent_id,
            total: after.total(),
            platform_share: after.platform,
        };
        let (agency, agent) = (Account::Agency(claim.agency), Account::Agent(claim.agent));
        let (from, to) = if after.agent > before.agent { (agency, agent) } else { (agent, agency) };
        let draft = Draft {
            key: key(id.guid()?),
            occurred_at: adjusted_at.time()?,
            transaction: transfer(from, to, moved)?,
            concerns: Concerns {
                currency: Some(currency),
                agency: Some(claim.agency),
                agent: Some(claim.agent),
                accrual: Some(claim.accrual),
                ..Concerns::default()
            },
        };
        Ok(Operation::Resplit(draft, claim))
    };
    let source_id = id.guid().or_else(|_| accrual.guid()).ok();
    let items = vec![item(source_id, id.guid().ok().map(key), operation(), || holders(tenant, current))];
    Ok(Reading { id: source_id, contract_version: version.given(), items })
}
