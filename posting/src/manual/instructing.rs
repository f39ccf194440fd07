//! Carrying out an instruction, at once or when a second person approves it.

use kernel_values::{phrase, words};
use uuid::Uuid;
use wallet_domain::{
    Action, ActionKind, Attribution, Decision, Fact, Operation, OperationKind, Origin, Permission, Person,
    rules::{
        self,
        approval::{Instruction, Reversed, is_same_person},
    },
    term,
};

use super::{
    answer::Answer,
    facts::{self, Asking, REQUEST_ADJUSTMENTS_MAX},
    requests::{self, Request},
    shapes::Planned,
};
use crate::{
    Reader, Writer,
    batch::Batch,
    step::{Denial, Mode, Result, StepError, Why},
};

impl Writer {
    /// Carries out all of it or none, or else makes it a request.
    pub async fn instruct(
        &mut self,
        instruction: Instruction,
        person: &Person,
        reader: Reader,
        mode: Mode,
    ) -> Result<Answer> {
        let mut batch = self.begin().await?;
        let threshold = requests::threshold(&mut batch.tx).await?;
        let is_too_many = matches!(&instruction, Instruction::Adjust(all) if all.len() > REQUEST_ADJUSTMENTS_MAX);
        let to_request = (!is_too_many).then(|| instruction.clone());
        let loosens =
            matches!(instruction, Instruction::SetThreshold { threshold: new, .. } if threshold.is_loosened_by(new));
        let manages_letters = person.may(&[Permission::ManageLetters]);
        let asking = Asking { at: batch.now, manages_letters, approver: None, reader };
        let mut answer = facts::carry_out(&mut batch, instruction, asking).await?;
        answer.needs_approval = loosens || threshold.is_passed_by(answer.new_facts().map(|it| it.transaction.total()));

        match (answer.needs_approval, to_request) {
            (true, None) => {
                return Err(Why::Unfit.because(phrase!("too-many-to-request", most = REQUEST_ADJUSTMENTS_MAX)));
            }
            _ if !mode.commits(&answer)? => {}
            (false, _) => _ = self.commit_and_log(batch).await?,
            (true, _) if !person.is_proven() => return Err(Why::Forbidden.because(phrase!("needs-token"))),
            (true, Some(instruction)) => {
                // Nothing of the batch has been written.
                let (mut tx, now) = (batch.tx, batch.now);
                let plan = Planned { digest: answer.digest_of_facts(now), first_day: answer.first_day() };
                answer.request = Some(requests::ask(&mut tx, &instruction, plan, now).await?);
                tx.commit().await?;
            }
        }
        Ok(answer)
    }

    /// The request, and what approving it would do now or why that would be refused.
    pub async fn preview(&mut self, id: Uuid, reader: Reader) -> Result<(Request, Result<Answer, Denial>)> {
        let mut batch = self.begin().await?;
        let request = requests::named(&mut batch.tx, id).await?;
        if request.decision.is_some() {
            return Ok((request, Ok(Answer::default())));
        }
        match self.carry_out_request(&mut batch, &request, None, reader).await {
            Ok(answer) => Ok((request, Ok(Answer { needs_approval: true, ..answer }))),
            Err(StepError::Denied(denial)) => Ok((request, Err(denial))),
            Err(error) => Err(error),
        }
    }

    /// Approves, declines or withdraws a request. The same decision again changes nothing.
    ///
    /// If the books no longer allow what it asks, it stays pending.
    pub async fn decide(
        &mut self,
        id: Uuid,
        (kind, by): (ActionKind, &Attribution),
        reader: Reader,
        mode: Mode,
    ) -> Result<(Request, Answer)> {
        let mut batch = self.begin().await?;
        let request = requests::named(&mut batch.tx, id).await?;
        match (is_same_person(&request.by.actor, &by.actor), kind == ActionKind::Withdraw) {
            (true, false) => return Err(Why::Forbidden.because(words!("nobody-approves-or-declines-their"))),
            (false, true) => return Err(Why::Forbidden.because(words!("only-its-author-withdraws-request"))),
            _ => {}
        }
        match &request.decision {
            Some(earlier) if earlier.kind == kind => return Ok((request, Answer::default())),
            Some(_) => return Err(Why::Conflict.because(phrase!("request-is-decided", state = term(request.state())))),
            None => {}
        }
        let decision = Action { about: Some(id), ..Action::new(kind, by, batch.now) };
        batch.actions.push(decision.clone());
        let answer = match kind == ActionKind::Approval {
            true => self.carry_out_request(&mut batch, &request, Some(&by.actor), reader).await?,
            false => Answer::default(),
        };
        if mode == Mode::Plan {
            return Ok((request, answer));
        }
        self.commit_and_log(batch).await?;
        Ok((Request { decision: Some(decision), ..request }, answer))
    }

    /// It does what its author saw, or nothing.
    async fn carry_out_request(
        &self,
        batch: &mut Batch,
        request: &Request,
        approver: Option<&str>,
        reader: Reader,
    ) -> Result<Answer> {
        // The author's permissions were checked when they asked.
        let asking = Asking { at: request.at, manages_letters: true, approver, reader };
        let answer = facts::carry_out(batch, request.instruction.clone(), asking).await?;
        let is_as_seen = match request.plan {
            Some(plan) => answer.new_facts().next().is_none() || answer.digest_of_facts(request.at) == plan.digest,
            None => !reverses_what_came_later(batch, &answer, request),
        };
        if is_as_seen {
            return Ok(answer);
        }
        Err(Why::Conflict.because(phrase!("request-is-outdated")))
    }

    /// Posts another store's manual fact as it stands, asking nobody. It is only for a scratch store.
    pub async fn repeat_manual(&mut self, fact: &Fact) -> Result<()> {
        let (mut batch, operation) = (self.begin().await?, Operation::Post(fact.draft()));
        batch.load(&[&operation]).await?;
        match rules::adjustment::repeat(&batch.ledger, fact) {
            Decision::Post(draft) => {
                batch.record_manual(draft.clone(), Origin::clone(&fact.origin), None).await?;
                batch.follow_manual_facts(&[&draft]).await?;
            }
            Decision::Refuse(refusal) | Decision::Wait(refusal, _) => return Err(refusal.into()),
            Decision::Duplicate | Decision::Ignore => {}
        }
        Ok(self.commit_and_log(batch).await.map(drop)?)
    }
}

/// For a request that was stored without its plan.
fn reverses_what_came_later(batch: &Batch, answer: &Answer, request: &Request) -> bool {
    let settled =
        answer.new_facts().filter(|it| it.key.kind == OperationKind::Correction).filter_map(|it| it.concerns.settles);
    let mut adjustments = settled.flat_map(|key| batch.ledger.settlement(key).adjustments());
    matches!(request.instruction, Instruction::Reverse { what: Reversed::Settlement(_), .. })
        && adjustments.any(|fact| fact.recorded_at > request.at)
}
