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
    pub fn at(self, path: impl ToString, fault: impl std::fmt::Display) -> Refusal {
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
