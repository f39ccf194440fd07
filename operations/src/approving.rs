//! The threshold, and deciding the requests that it causes.

use kernel_values::{BadAmount, Kopecks, Phrase, phrase, words};
use uuid::Uuid;
use wallet_domain::{
    ActionKind, Permission,
    rules::approval::{Instruction, Threshold},
};
use wallet_posting::{
    Answer, requests,
    step::{Plan, Result, Why, digest_of},
};

use crate::step::{Request, Step};

pub struct SetThreshold {
    pub threshold: Threshold,
    pub reason: String,
}

/// Another person's request.
pub struct Decide {
    pub id: Uuid,
    pub approves: bool,
    pub reason: Option<String>,
}

/// One's own request.
pub struct Withdraw {
    pub id: Uuid,
    pub reason: Option<String>,
}

pub struct Decided {
    pub request: requests::Request,
    /// What an approval posts.
    pub answer: Answer,
}

impl Plan for Decided {
    /// A request itself does only what its author saw.
    fn digest(&self) -> Uuid {
        digest_of(self.request.id)
    }
}

impl Request for SetThreshold {
    const PERMISSIONS: &[Permission] = &[Permission::Adjust, Permission::Approve];
    type Plan = Answer;

    async fn run(self, step: Step<'_>) -> Result<Answer> {
        if self.threshold.0.is_some_and(|above| above < Kopecks::ZERO) {
            return Err(Phrase::from(BadAmount::Negative).of(words!("amount")).into());
        }
        let instruction =
            Instruction::SetThreshold { threshold: self.threshold, by: step.person.because(&self.reason)? };
        step.writer.instruct(instruction, step.person, step.reader, step.mode).await
    }
}

impl Request for Decide {
    const PERMISSIONS: &[Permission] = &[Permission::Approve];
    type Plan = Decided;

    async fn run(self, step: Step<'_>) -> Result<Decided> {
        let decision =
            if self.approves { (ActionKind::Approval, "approved") } else { (ActionKind::Decline, "declined") };
        decide(step, self.id, decision, self.reason).await
    }
}

impl Request for Withdraw {
    const PERMISSIONS: &[Permission] = SetThreshold::PERMISSIONS;
    type Plan = Decided;

    async fn run(self, step: Step<'_>) -> Result<Decided> {
        decide(step, self.id, (ActionKind::Withdraw, "withdrawn"), self.reason).await
    }
}

async fn decide(
    step: Step<'_>,
    id: Uuid,
    (kind, default): (ActionKind, &str),
    reason: Option<String>,
) -> Result<Decided> {
    if !step.person.is_proven() {
        return Err(Why::Forbidden.because(phrase!("deciding-needs-token")));
    }
    let by = step.person.because(reason.as_deref().filter(|it| !it.trim().is_empty()).unwrap_or(default))?;
    let (request, answer) = step.writer.decide(id, (kind, &by), step.reader, step.mode).await?;
    Ok(Decided { request, answer })
}
