//! An agency has changed how a posted commission is split with its agent.
//!
//! The change in the agent's share moves between the agency's account and the agent's. The total and the platform's
//! share never change. Re-splits of one commission post in their own order: each must start from the split that the
//! one before it left.

use kernel_values::phrase;
use uuid::Uuid;

use super::{Currency, Distribution, Intent, Transfer, debts::Cover};
use crate::{
    Account, Amount, Awaited, Claim, Code, Concerns, Decision, Draft, Fact, Item, Key, Kopecks, Ledger, Operation,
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

    pub(super) fn concerns(&self) -> Concerns {
        let (agency, agent) = (self.agency.clone().ok(), self.current.agent_row().0);
        Concerns { agency, agent, accrual: self.accrual.clone().ok(), ..Concerns::default() }
    }

    pub(super) fn intent(&self, made_up: Uuid) -> Intent {
        let concerns = self.concerns();
        let (agency, agent) = (concerns.agency.map(Account::Agency), concerns.agent.map(Account::Agent));
        let change = self.current.agent_row().1.zip(self.previous.agent_row().1).map(|(now, before)| now.0 - before.0);
        let sides = match change {
            Some(0..) => [[agency, None], [agent, None]],
            Some(_) => [[agent, None], [agency, None]],
            None => [[agency, agent]; 2],
        };
        let [debit, credit] = sides.map(|side| side.into_iter().flatten().collect());
        let transfer = Transfer { debit, credit, amount: change.map(|change| Kopecks(change.abs())) };
        Intent::new(self.id.clone().ok().map(key), key(made_up), concerns, vec![transfer])
    }

    fn operation(&self, currency: Currency) -> Result<Operation, Refusal> {
        let (before, after) = (self.previous.shares()?, self.current.shares()?);
        let refuse = |code: Code, fault| Err(code.at(self.current.at, fault));
        if before.agent_id != after.agent_id {
            return refuse(Code::UnknownEnum, phrase!("names-another-agent-than-previousdistributions"));
        }
        if before.total() != after.total() {
            return refuse(Code::SumMismatch, phrase!("adds-up-to-another-total"));
        }
        if before.platform != after.platform {
            return refuse(Code::SumMismatch, phrase!("has-another-platform-row-than-previousdistributions"));
        }
        let Ok(moved) = Amount::new(Kopecks((after.agent.0 - before.agent.0).abs())) else {
            return Ok(self.id.clone().map(key).map_or(Operation::Ignore, Operation::Zero));
        };
        let currency = currency.of(before.money[0], before.money.into_iter().chain(after.money))?;
        let claim = Claim {
            accrual: self.accrual.clone()?,
            agency: self.agency.clone()?,
            agent: after.agent_id,
            total: after.total(),
            platform_share: after.platform,
            previous_agent_share: Some(before.agent),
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
    ledger.with_source(claim.commission(), |commission| {
        if let Some(refusal) = contradiction(claim, commission) {
            return Decision::Refuse(refusal);
        }
        // If it waited, a stale copy would post when the split came back round.
        if let Some(Fact { position, .. }) = overtaken_by(ledger, commission, draft, claim) {
            let fault = phrase!("is-before-that-of-commissions", position);
            return Decision::Refuse(Code::SourceNotPosted.at(&"AdjustedAt", fault));
        }
        let previous = Awaited::Split(claim.accrual, claim.previous_agent_share.unwrap_or_default());
        if split_now(ledger, claim.accrual) != Some(previous) {
            let fault = phrase!("is-not-commissions-split-now");
            return Decision::Wait(Code::SourceNotPosted.at(&"PreviousDistributions", fault), previous);
        }
        ledger.post_if_covered(draft.clone(), Cover::Uncompensated)
    })
}

/// A re-split of the commission that is, or may be, later than this one.
///
/// One that was settled by hand bears the day of its adjustment, which says little of its turn. So that counts only
/// once the commission has left the split that this one starts from.
fn overtaken_by<'a>(ledger: &'a Ledger, commission: &Fact, draft: &Draft, claim: &Claim) -> Option<&'a Fact> {
    let all = || ledger.resplits(claim.accrual);
    let is_undone = |fact: &Fact| {
        let correction = fact.key.correction();
        fact.key.kind == OperationKind::Correction || all().any(|other| other.key == correction)
    };
    let (agent, mut has_left) = (Account::Agent(claim.agent), false);
    let mut share = commission.transaction.change_of(agent);
    all().filter(|fact| !fact.is_manual() || !is_undone(fact)).find(|fact| {
        has_left |= Some(share) == claim.previous_agent_share;
        share.0 += fact.transaction.change_of(agent).0;
        match fact.is_manual() {
            true => has_left && fact.occurred_at.day() >= draft.occurred_at.day(),
            false => fact.occurred_at > draft.occurred_at,
        }
    })
}

/// The split of the commission with this id, if that is posted.
pub fn split_now(ledger: &Ledger, accrual: Uuid) -> Option<Awaited> {
    let commission = ledger.fact(Key::new(OperationKind::CommissionCredit, accrual))?;
    let agent = Account::Agent(commission.concerns.agent?);
    let changes = ledger.resplits(accrual).chain([commission]).map(|fact| fact.transaction.change_of(agent).0);
    Some(Awaited::Split(accrual, Kopecks(changes.sum())))
}

/// The split that the operation leaves, if it is a re-split.
pub fn split_after(operation: &Operation) -> Option<Awaited> {
    let Operation::Resplit(draft, claim) = operation else { return None };
    let change = draft.transaction.change_of(Account::Agent(claim.agent));
    Some(Awaited::Split(claim.accrual, Kopecks(claim.previous_agent_share?.0 + change.0)))
}

fn contradiction(claim: &Claim, commission: &Fact) -> Option<Refusal> {
    let (code, field, fault) = if commission.concerns.agent != Some(claim.agent) {
        (Code::UnknownEnum, &"Distributions", phrase!("names-another-agent-than-posted"))
    } else if commission.concerns.agency != Some(claim.agency) {
        (Code::UnknownEnum, &"TenantId", phrase!("is-another-agency-than-posted"))
    } else if commission.transaction.total() != claim.total {
        (Code::SumMismatch, &"Distributions", phrase!("adds-up-to-another-total-than"))
    } else if commission.transaction.change_of(Account::PlatformRevenue) != claim.platform_share {
        (Code::SumMismatch, &"Distributions", phrase!("has-another-platform-row-than-posted"))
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

    #[test]
    fn a_resplit_posts_only_from_the_split_that_there_is_and_never_after_a_later_one() {
        const SPLITS: [[i64; 3]; 3] = [[100, 300, 600], [100, 250, 650], [100, 200, 700]];
        let on = |day: u128, from: usize, to: usize| {
            let adjusted_at = Ok(format!("2026-03-{day}T12:00:00Z").parse().unwrap());
            Resplit { id: Ok(Uuid::from_u128(day)), adjusted_at, ..resplit(SPLITS[from], SPLITS[to]) }
        };
        let after_resplits = |resplits: &[Resplit]| {
            after([deal(1000, SPLITS[0]).into()].into_iter().chain(resplits.iter().cloned().map(Event::from)))
        };
        for (posted, next, expected) in [
            (vec![], on(21, 1, 2), "waits: WALLET_SOURCE_NOT_POSTED"),
            (vec![on(20, 0, 1)], on(21, 1, 2), "Dr agency 50, Cr agent 50"),
            (vec![on(20, 0, 1)], on(21, 0, 2), "waits: WALLET_SOURCE_NOT_POSTED"),
            (vec![on(20, 0, 1), on(22, 1, 0)], on(23, 0, 2), "Dr agency 100, Cr agent 100"),
            (vec![on(20, 0, 1), on(22, 1, 0)], on(21, 0, 1), "WALLET_SOURCE_NOT_POSTED"),
        ] {
            assert_eq!(outcome(&after_resplits(&posted), next), expected);
        }

        let mut ledger = after_resplits(&[]);
        let by_hand = adjustment(Account::Agency(AGENCY), Account::Agent(AGENT), 50);
        settle(&mut ledger, &letter_of(on(10, 0, 1)), &by_hand).unwrap();
        assert_eq!(outcome(&ledger, on(11, 1, 2)), "Dr agency 50, Cr agent 50");
    }
}
