use kernel_values::{FieldFault, FieldPath, Phrase};

use crate::{WORDS, named_enum};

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

    pub fn because(self, reason: impl Into<Phrase>) -> Refusal {
        Refusal { code: self, field: None, reason: reason.into() }
    }

    /// A refusal of one field: `fault` continues a sentence that starts with the field's path.
    pub fn at(self, path: impl Into<FieldPath>, fault: impl Into<Phrase>) -> Refusal {
        let path = path.into();
        Refusal { code: self, field: path.text(), reason: path.at_fault(fault.into()) }
    }
}

/// A business answer, as opposed to a failure. The reason is logged, so it never holds an amount.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{code}: {reason}")]
pub struct Refusal {
    pub code: Code,
    pub field: Option<String>,
    pub reason: Phrase,
}

impl Refusal {
    /// For a person. A reason that a store holds only as English text stands under its code's name.
    pub fn cause(&self) -> Phrase {
        let (code, reason) = (WORDS.term(self.code), self.reason.clone());
        if reason.is_verbatim() { reason.at(code) } else { reason }
    }
}

impl From<FieldFault> for Refusal {
    fn from(FieldFault { path, fault, is_unknown_name }: FieldFault) -> Self {
        let code = if is_unknown_name { Code::UnknownEnum } else { Code::Malformed };
        code.at(path, fault)
    }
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
