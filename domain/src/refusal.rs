use std::fmt;

use crate::named_enum;

named_enum! {
    pub enum Code {
        UnknownEnum = "WALLET_UNKNOWN_ENUM",
        SumMismatch = "WALLET_DISTRIBUTION_SUM_MISMATCH",
        CurrencyMismatch = "WALLET_CURRENCY_MISMATCH",
        Uncovered = "WALLET_BALANCE_NEGATIVE_FORBIDDEN",
        SourceNotPosted = "WALLET_SOURCE_NOT_POSTED",
        DuplicateConflict = "WALLET_DUPLICATE_CONFLICT",
        ReferralDrift = "WALLET_REFERRAL_AMOUNT_DRIFT",
        InvalidAmount = "WALLET_INVALID_AMOUNT",
        Malformed = "WALLET_MALFORMED_MESSAGE",
        /// The store no longer holds the letter as it was written.
        Damaged = "WALLET_LETTER_DAMAGED",
        /// The rules allow it, but the database refuses its rows.
        NotStored = "WALLET_STORE_REFUSED",
        /// Only of a manual adjustment: it does not fit the message that it settles.
        SettlementDiffers = "WALLET_SETTLEMENT_DIFFERS",
        /// Only of a manual adjustment or reversal.
        PeriodClosed = "WALLET_PERIOD_CLOSED",
    }
}

impl Code {
    /// Rewards and the wallet disagree about money that is already posted, so no retry can help.
    pub fn is_disagreement(self) -> bool {
        matches!(self, Self::DuplicateConflict | Self::ReferralDrift)
    }

    pub fn because(self, reason: impl Into<String>) -> Refusal {
        Refusal { code: self, field: None, reason: reason.into() }
    }

    /// A refusal of one field: `fault` continues a sentence that starts with the field's path.
    pub fn at(self, path: impl ToString, fault: impl fmt::Display) -> Refusal {
        let path = path.to_string();
        Refusal { code: self, reason: format!("{path} {fault}"), field: Some(path) }
    }
}

/// A business answer, as opposed to a failure. The reason is logged, so it never holds an amount.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{code}: {reason}")]
pub struct Refusal {
    pub code: Code,
    pub field: Option<String>,
    pub reason: String,
}

impl From<&Refusal> for Refusal {
    fn from(refusal: &Self) -> Self {
        refusal.clone()
    }
}

/// A field of a message: its value, or why it cannot be read.
///
/// A rule asks only for the fields that its outcome needs, so a fault in any other refuses nothing.
pub type Stated<T> = Result<T, Refusal>;

/// Where in a message a field is. The deepest that is ever read is `Distributions[0].Amount.CurrencySnapshot.Code`.
#[derive(Clone, Copy, Debug, Default)]
pub struct FieldPath([Option<Step>; 5]);

#[derive(Clone, Copy, Debug)]
enum Step {
    /// A thin reference, since every field that is read carries a path.
    Name(&'static &'static str),
    Index(usize),
}

impl FieldPath {
    #[inline]
    #[must_use]
    pub fn field(self, name: &'static &'static str) -> Self {
        self.then(Step::Name(name))
    }

    #[must_use]
    pub fn element(self, index: usize) -> Self {
        self.then(Step::Index(index))
    }

    #[inline]
    fn then(mut self, step: Step) -> Self {
        if let Some(free) = self.0.iter_mut().find(|step| step.is_none()) {
            *free = Some(step);
        }
        self
    }

    /// That of the innermost field.
    pub fn name(&self) -> &'static str {
        self.0
            .iter()
            .rev()
            .flatten()
            .find_map(|step| if let Step::Name(name) = step { Some(**name) } else { None })
            .unwrap_or_default()
    }

    pub fn refuse(self, code: Code, fault: impl fmt::Display) -> Refusal {
        match self.0[0] {
            Some(_) => code.at(self, fault),
            None => code.because(format!("the message {fault}")),
        }
    }
}

impl fmt::Display for FieldPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().flatten().enumerate().try_for_each(|(depth, step)| match step {
            Step::Name(name) if depth == 0 => f.write_str(name),
            Step::Name(name) => write!(f, ".{name}"),
            Step::Index(index) => write!(f, "[{index}]"),
        })
    }
}
