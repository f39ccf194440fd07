//! An agency has changed how a posted commission is split with its agent.
//!
//! The change in the agent's share moves between the agency's account and the agent's. The total and the platform's
//! share never change.

use uuid::Uuid;

use super::{Currency, Distribution};
use crate::{
    Account, Amount, Claim, Code, Concerns, Decision, Draft, Fact, Item, Key, Kopecks, Ledger, Operation,
    OperationKind, Refusal, Stated, Timestamp, Transaction,
};

#[derive(Clone, Debug)]
pub struct Resplit {
    pub id: Stated<Uuid>,
    /// The commission's id.
    pub accrual: Stated<Uuid>,
    pub agency: Stated<Uuid>,
    pub adjusted_at: Stated<Timestamp>,
    pub previous: Distribution,
    pub current: Distribution,
}

fn key(id: Uuid) -> Key {
    Key::new(OperationKind::Adjustment, id)
}

impl Resplit {
    pub(super) fn source_id(&self) -> Option<Uuid> {
        self.id.iter().chain(&self.accrual).next().copied()
    }

    pub(super) fn item(&self, currency: Currency) -> Item {
        let key = self.id.clone().ok().map(key);
        Item::new(self.source_id(), key, self.operation(currency), || self.current.holders(&self.agency))
    }

    fn operation(&self, currency: Currency) -> Result<Operation, Refusal> {
        let (before, after) = (self.previous.shares()?, self.current.shares()?);
        let refuse = |code, fault| Err(self.current.at.refuse(code, fault));
        if before.agent_id != after.agent_id {
            return refuse(Code::UnknownEnum, "names another agent than PreviousDistributions");
        }
        if before.total() != after.total() {
            return refuse(Code::SumMismatch, "adds up to another total than PreviousDistributions");
        }
        if before.platform != after.platform {
            return refuse(Code::SumMismatch, "has another Platform row than PreviousDistributions");
        }
        let Ok(moved) = Amount::new(Kopecks((after.agent.0 - before.agent.0).abs())) else {
            return Ok(Operation::Ignore);
        };
        let currency = currency.of(before.money[0], before.money.into_iter().chain(after.money))?;
        let claim = Claim {
            accrual: self.accrual.clone()?,
            agency: self.agency.clone()?,
            agent: after.agent_id,
            total: after.total(),
            platform_share: after.platform,
        };
        let (agency, agent) = (Account::Agency(claim.agency), Account::Agent(claim.agent));
        let (from, to) = if after.agent > before.agent { (agency, agent) } else { (agent, agency) };
        let draft = Draft {
            key: key(self.id.clone()?),
            occurred_at: self.adjusted_at.clone()?,
            transaction: Transaction::transfer(from, to, moved)?,
            concerns: Concerns {
                currency: Some(currency),
                agency: Some(claim.agency),
                agent: Some(claim.agent),
                accrual: Some(claim.accrual),
                ..Concerns::default()
            },
        };
        Ok(Operation::Resplit(draft, claim))
    }
}

pub(super) fn decide(ledger: &Ledger, draft: &Draft, claim: &Claim) -> Decision {
    ledger.with_source(claim.commission(), |commission| match contradiction(claim, commission) {
        Some(refusal) => Decision::Refuse(refusal),
        None => ledger.post_if_covered(draft.clone()),
    })
}

fn contradiction(claim: &Claim, commission: &Fact) -> Option<Refusal> {
    let (code, field, fault) = if commission.concerns.agent != Some(claim.agent) {
        (Code::UnknownEnum, "Distributions", "names another agent than the posted commission")
    } else if commission.concerns.agency != Some(claim.agency) {
        (Code::UnknownEnum, "TenantId", "is another agency than the posted commission's")
    } else if commission.transaction.total() != claim.total {
        (Code::SumMismatch, "Distributions", "adds up to another total than the posted commission")
    } else if commission.transaction.change_of(Account::PlatformRevenue) != claim.platform_share {
        (Code::SumMismatch, "Distributions", "has another Platform row than the posted commission")
    } else {
        return None;
    };
    Some(code.at(field, fault))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::examples::*;

    #[test]
    fn what_a_resplit_posts() {
        const POSTED: [i64; 3] = [100, 300, 600];
        let (unseen, posted) = (&Ledger::default(), &after([deal(1000, POSTED)]));
        let paid_out = &after([deal(1000, POSTED).into(), Event::from(order(&[600]))]);
        for (ledger, resplit, expected) in [
            (posted, resplit(POSTED, [100, 250, 650]), "Dr agency 50, Cr agent 50"),
            (posted, resplit(POSTED, [100, 900, 0]), "Dr agent 600, Cr agency 600"),
            (unseen, resplit(POSTED, POSTED), "ignored"),
            (unseen, resplit(POSTED, [100, 250, 650]), "waits: WALLET_SOURCE_NOT_POSTED"),
            (paid_out, resplit(POSTED, [100, 350, 550]), "waits: WALLET_BALANCE_NEGATIVE_FORBIDDEN"),
            (posted, resplit(POSTED, [100, 300, 650]), "WALLET_DISTRIBUTION_SUM_MISMATCH"),
            (posted, resplit(POSTED, [50, 300, 650]), "WALLET_DISTRIBUTION_SUM_MISMATCH"),
            (posted, resplit([50, 350, 600], [50, 300, 650]), "WALLET_DISTRIBUTION_SUM_MISMATCH"),
            (posted, Resplit { agency: Ok(AGENT), ..resplit(POSTED, [100, 250, 650]) }, "WALLET_UNKNOWN_ENUM"),
        ] {
            assert_eq!(outcome(ledger, resplit), expected);
        }
    }
}
