use std::fmt::Display;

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
    pub reason: String,
}

pub type Result<T, E = Refusal> = std::result::Result<T, E>;

impl Code {
    /// Those that a message can be refused with.
    pub const OF_LETTERS: [Self; 5] =
        [Self::Malformed, Self::CurrencyMismatch, Self::RetentionExceedsRule, Self::DealConflict, Self::NotStored];

    pub fn because(self, reason: impl Display) -> Refusal {
        Refusal { code: self, reason: reason.to_string() }
    }

    pub fn unless(self, is_so: bool, reason: impl Display) -> Result<()> {
        if is_so { Ok(()) } else { Err(self.because(reason)) }
    }
}

/// `what` is the entity, and `action` a participle such as "confirmed".
pub(crate) fn require_status<S: Copy + PartialEq + Display>(
    what: impl Display,
    status: S,
    allowed: &[S],
    action: &str,
) -> Result<()> {
    Code::InvalidState.unless(allowed.contains(&status), format_args!("the {what} is {status}, and cannot be {action}"))
}
