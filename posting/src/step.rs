//! What a person does is first planned, and then committed. Committing plans again, under the lock.

use std::fmt::Debug;

use kernel_store::StoreError;
use kernel_values::{Door, Phrase, phrase};
use uuid::Uuid;
use wallet_domain::{Code, Refusal};

pub type Result<T, E = StepError> = std::result::Result<T, E>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// Says what would be done, and changes nothing.
    Plan,
    /// With the digest of the plan that the person saw, if they were shown one.
    Commit(Option<Uuid>),
}

/// What a step does, or would do.
pub trait Plan {
    /// The same for as long as the step would do the same.
    fn digest(&self) -> Uuid;
}

/// For a digest that is not stored, and so may differ in another version of the program.
pub fn digest_of(effects: impl Debug) -> Uuid {
    Uuid::new_v5(&Uuid::nil(), format!("{effects:?}").as_bytes())
}

impl Mode {
    pub const AT_ONCE: Self = Self::Commit(None);

    pub fn unless_dry_run(is_dry_run: bool) -> Self {
        if is_dry_run { Self::Plan } else { Self::AT_ONCE }
    }

    /// Whether to carry the plan out. It is an error if that is not the plan that was seen.
    pub fn commits(self, plan: &impl Plan) -> Result<bool> {
        match self {
            Self::Commit(Some(seen)) if seen != plan.digest() => {
                Err(Why::Conflict.because(phrase!("plan-has-changed")))
            }
            Self::Commit(_) => Ok(true),
            Self::Plan => Ok(false),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Why {
    /// What was given cannot be read.
    Unreadable,
    Forbidden,
    NotFound,
    /// Something else has been done, or must be done first.
    Conflict,
    /// The rules do not allow it.
    Unfit,
}

/// Why a step was not taken.
#[derive(Clone, Debug)]
pub struct Denial {
    pub why: Why,
    pub code: Option<&'static str>,
    pub reason: Phrase,
    /// That of the adjustment at fault, among those given.
    pub place: Option<usize>,
}

#[derive(Debug, thiserror::Error)]
pub enum StepError {
    #[error("{}", .0.shown(Door::Command))]
    Denied(Denial),
    #[error(transparent)]
    Store(#[from] StoreError),
}

impl Why {
    pub fn because(self, reason: impl Into<Phrase>) -> StepError {
        StepError::Denied(Denial { why: self, code: None, reason: reason.into(), place: None })
    }

    pub fn with_code(self, code: &'static str, reason: impl Into<Phrase>) -> StepError {
        StepError::Denied(Denial { why: self, code: Some(code), reason: reason.into(), place: None })
    }
}

impl Denial {
    pub fn shown(&self, door: Door) -> String {
        let reason = self.reason.shown(door);
        self.code.map_or(reason.clone(), |code| format!("{code}: {reason}"))
    }
}

impl StepError {
    #[must_use]
    pub fn map(self, change: impl FnOnce(Denial) -> Denial) -> Self {
        if let Self::Denied(denial) = self { Self::Denied(change(denial)) } else { self }
    }
}

impl From<Phrase> for StepError {
    fn from(fault: Phrase) -> Self {
        Why::Unreadable.because(fault)
    }
}

impl From<Refusal> for StepError {
    fn from(Refusal { code, reason, .. }: Refusal) -> Self {
        let special = [(Code::DuplicateConflict, Why::Conflict), (Code::SourceNotPosted, Why::NotFound)];
        let why = special.into_iter().find(|(its_code, _)| *its_code == code).map_or(Why::Unfit, |(_, why)| why);
        why.with_code(code.name(), reason)
    }
}
