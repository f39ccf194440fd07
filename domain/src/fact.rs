use std::{fmt, sync::Arc};

use kernel_values::{Cell, phrase};
use uuid::Uuid;

use crate::{Day, ID_NAMESPACE, Origin, Purpose, Timestamp, Transaction, named_enum, term};

named_enum! {
    pub enum OperationKind {
        CommissionCredit = "CommissionCredit",
        PayoutDebit = "PayoutDebit",
        ReferralCredit = "ReferralCredit",
        Correction = "Correction",
        Adjustment = "Adjustment",
        Compensation = "Compensation",
        CompensationReversal = "CompensationReversal",
        PayoutReturn = "PayoutReturn",
        DebtIncurred = "DebtIncurred",
        DebtRepaid = "DebtRepaid",
    }
}

impl OperationKind {
    /// The wallet's own move between a holder's account and their debt. It changes no net.
    pub fn is_debt_transfer(self) -> bool {
        matches!(self, Self::DebtIncurred | Self::DebtRepaid)
    }

    /// The kind of the fact, with the same source, that this one gives back.
    pub fn undoes(self) -> Option<Self> {
        let pairs = [(Self::PayoutReturn, Self::PayoutDebit), (Self::CompensationReversal, Self::Compensation)];
        pairs.into_iter().find(|(own, _)| *own == self).map(|(_, original)| original)
    }
}

/// The business key. The journal holds at most one fact for each, for ever.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key {
    pub kind: OperationKind,
    pub source: Uuid,
}

impl Key {
    pub fn new(kind: OperationKind, source: Uuid) -> Self {
        Self { kind, source }
    }

    pub fn fact_id(self) -> Uuid {
        Uuid::new_v5(&ID_NAMESPACE, self.to_string().as_bytes())
    }

    /// The key of the one fact that may undo this one.
    pub fn correction(self) -> Self {
        Self::new(OperationKind::Correction, self.fact_id())
    }
}

impl From<Key> for Cell {
    fn from(Key { kind, source }: Key) -> Self {
        phrase!("key", kind = term(kind), source).into()
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.kind, self.source)
    }
}

/// What a fact is about, besides its accounts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Concerns {
    pub currency: Option<Uuid>,
    pub agency: Option<Uuid>,
    pub agent: Option<Uuid>,
    /// Of a payout and its return: the share that is paid, which may be a referral.
    pub accrual: Option<Uuid>,
    pub referral: Option<Uuid>,
    pub receipt: Option<Uuid>,
    pub payout_order: Option<Uuid>,
    /// The key whose place a manual adjustment takes. On that adjustment's correction, the key that is free again.
    pub settles: Option<Key>,
    /// What the settled letter is filed under, where it has no key of its own.
    pub letter: Option<Uuid>,
    /// The settlement may differ from the letter's message, and is complete with this adjustment.
    pub accepts_difference: bool,
    /// Of a manual adjustment, and of its reversal. `Correction` also marks a compensation or a return of money that
    /// never moved.
    pub purpose: Option<Purpose>,
}

/// A fact that has no place in the journal yet.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Draft {
    pub key: Key,
    pub occurred_at: Timestamp,
    pub transaction: Transaction,
    pub concerns: Concerns,
}

impl Draft {
    /// The key of the fact that it compensates or gives back.
    pub fn source(&self) -> Option<Key> {
        if self.key.kind != OperationKind::Compensation {
            return self.key.kind.undoes().map(|kind| Key::new(kind, self.key.source));
        }
        let commission = self.concerns.accrual.map(|id| Key::new(OperationKind::CommissionCredit, id));
        commission.or(self.concerns.referral.map(|id| Key::new(OperationKind::ReferralCredit, id)))
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fact {
    pub position: i64,
    pub recorded_at: Timestamp,
    pub key: Key,
    pub occurred_at: Timestamp,
    pub transaction: Transaction,
    pub concerns: Concerns,
    pub origin: Arc<Origin>,
    /// The first day that was open, if it occurred in a period that was closed when it was recorded.
    pub booked_on: Option<Day>,
}

impl Fact {
    pub fn new(draft: Draft, origin: Arc<Origin>, position: i64, recorded_at: Timestamp) -> Self {
        let Draft { key, occurred_at, transaction, concerns } = draft;
        Self { position, recorded_at, key, occurred_at, transaction, concerns, origin, booked_on: None }
    }

    pub fn draft(&self) -> Draft {
        Draft {
            key: self.key,
            occurred_at: self.occurred_at,
            transaction: self.transaction.clone(),
            concerns: self.concerns,
        }
    }

    pub fn id(&self) -> Uuid {
        self.key.fact_id()
    }

    /// The operation that reports count it under: the one whose place it takes or gives up, or else its own.
    pub fn counts_as(&self) -> Key {
        self.concerns.settles.unwrap_or(self.key)
    }

    /// The time that puts it into a period.
    pub fn booked_at(&self) -> Timestamp {
        self.booked_on.map_or(self.occurred_at, Day::start)
    }

    /// What reports call it: its kind, but with re-splits and each purpose apart from other adjustments.
    pub fn operation(&self) -> &'static str {
        match (self.key.kind, self.concerns.purpose) {
            (OperationKind::Adjustment, _) if !self.is_manual() => "Resplit",
            (OperationKind::Adjustment, Some(purpose)) => purpose.name(),
            (kind, _) => kind.name(),
        }
    }

    /// Of an adjustment or its reversal: what it is for, or `Resplit`.
    pub fn purpose(&self) -> Option<&'static str> {
        self.concerns.purpose.map(Purpose::name).or(Some(self.operation()).filter(|it| *it != self.key.kind.name()))
    }

    /// A debt transfer has the origin of the fact that causes it, but is the wallet's own.
    pub fn is_manual(&self) -> bool {
        self.origin.envelope().is_none() && !self.key.kind.is_debt_transfer()
    }

    /// The key whose place it takes, with 1, or gives up, with −1.
    pub fn settlement(&self) -> Option<(Key, i64)> {
        self.concerns.settles.map(|key| (key, if self.key.kind == OperationKind::Correction { -1 } else { 1 }))
    }

    /// The commission whose split it changes, also if it does so in a re-split's place.
    pub fn resplit_of(&self) -> Option<Uuid> {
        self.concerns.accrual.filter(|_| self.counts_as().kind == OperationKind::Adjustment)
    }

    /// How many of its entries are on holders' accounts, and so are notified.
    pub fn holder_entries(&self) -> i64 {
        self.transaction.entries().iter().map(|entry| i64::from(entry.account.holder().is_some())).sum()
    }

    pub fn entry_id(fact_id: Uuid, account_id: Uuid) -> Uuid {
        Uuid::new_v5(&fact_id, account_id.as_bytes())
    }
}
