use kernel_values::{Cell, Phrase, phrase};
use uuid::Uuid;

use crate::term;

kernel_values::named_enum! {
    pub enum Code {
        NotFound = "REWARDS_NOT_FOUND",
        VersionConflict = "REWARDS_VERSION_CONFLICT",
        InvalidState = "REWARDS_INVALID_STATE",
        Conflict = "REWARDS_CONFLICT",
        InvalidValue = "REWARDS_INVALID_VALUE",
        TooMany = "REWARDS_TOO_MANY_REQUESTS",
        Malformed = "REWARDS_MALFORMED_MESSAGE",
        CurrencyMismatch = "REWARDS_CURRENCY_MISMATCH",
        RetentionExceedsRule = "REWARDS_PLATFORM_RETENTION_EXCEEDS_RULE",
        DealConflict = "REWARDS_DEAL_CONFLICT",
        NotStored = "REWARDS_STORE_REFUSED",
    }
}

/// A business answer, as opposed to a failure. The reason may be logged, so it never holds an amount.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{code}: {reason}")]
pub struct Refusal {
    pub code: Code,
    pub reason: Phrase,
}

pub type Result<T, E = Refusal> = std::result::Result<T, E>;

impl Code {
    /// Those that a message can be refused with.
    pub const OF_LETTERS: [Self; 5] =
        [Self::Malformed, Self::CurrencyMismatch, Self::RetentionExceedsRule, Self::DealConflict, Self::NotStored];

    pub fn because(self, reason: impl Into<Phrase>) -> Refusal {
        Refusal { code: self, reason: reason.into() }
    }

    /// `field` is named as the API names it, and a page shows its label.
    pub fn of_field(self, field: &str, fault: impl Into<Phrase>) -> Refusal {
        self.because(phrase!("invalid-field", field = term(field), fault = fault.into()))
    }

    pub fn unless(self, is_so: bool, reason: impl Into<Phrase>) -> Result<()> {
        if is_so { Ok(()) } else { Err(self.because(reason)) }
    }
}

pub fn not_found(what: &str, id: impl Into<Cell>) -> Refusal {
    Code::NotFound.because(phrase!("not-found", what, id = id.into()))
}

/// `what` is the entity, and `action` a participle such as "confirmed". Russian does without both.
pub(crate) fn require_status<S: PartialEq + AsRef<str>>(
    what: &str,
    status: S,
    allowed: &[S],
    action: &str,
) -> Result<()> {
    if allowed.contains(&status) {
        return Ok(());
    }
    Err(Code::InvalidState.because(phrase!("wrong-status", what, status = term(status), action)))
}

/// The same, of one among many.
pub(crate) fn require_status_of<S: PartialEq + AsRef<str>>(
    (what, id): (&str, Uuid),
    status: S,
    allowed: &[S],
    action: &str,
) -> Result<()> {
    if allowed.contains(&status) {
        return Ok(());
    }
    Err(Code::InvalidState.because(phrase!("wrong-status-of", what, id, status = term(status), action)))
}
