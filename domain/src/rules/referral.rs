//! A partner's referral reward has moved on in its life: Pending, then Approved, then Paid, or else Cancelled.
//!
//! Approval debits `PlatformSettlement` and credits the partner's referral account. Cancelling an approved reward
//! reverses that. Paying it moves nothing here: the payout order does.

use kernel_values::phrase;
use uuid::Uuid;

use super::{Currency, Intent, Money, Transfer};
use crate::{
    Account, Code, Concerns, Decision, Draft, Item, Key, Kopecks, Ledger, Operation, OperationKind, Refusal, Stated,
    Timestamp, Transaction, named_enum,
};

named_enum! {
    pub enum Status {
        Pending = "Pending",
        Approved = "Approved",
        Paid = "Paid",
        Cancelled = "Cancelled",
    }
}

#[derive(Clone, Debug)]
pub struct Referral {
    pub id: Stated<Uuid>,
    pub deal: Option<Uuid>,
    pub partner: Stated<Uuid>,
    pub amount: Stated<Money>,
    pub from: Stated<Status>,
    /// `None` in the event that tells of a new referral.
    pub to: Option<Stated<Status>>,
    pub changed_at: Stated<Timestamp>,
}

#[derive(Clone, Copy, PartialEq)]
enum Step {
    Approve,
    TakeBack,
    Pay,
    Nothing,
}

impl Referral {
    pub(super) fn item(&self, currency: Currency) -> Item {
        let credit = self.credit().ok();
        let (key, operation) = match self.step() {
            Ok(Step::Approve) => (credit, self.approve(currency)),
            Ok(Step::TakeBack) => (credit.map(Key::correction), self.take_back()),
            Ok(Step::Pay) => (None, self.pay(currency)),
            Ok(Step::Nothing) => (None, Ok(Operation::Ignore)),
            Err(refusal) => (None, Err(refusal)),
        };
        Item::new(credit.map(|key| key.source), key, operation, || self.partner.iter().copied().collect())
    }

    /// Whether it may mean that an approved reward is cancelled, however broken it is.
    pub fn may_take_back(&self) -> bool {
        matches!(self.to, Some(Ok(Status::Cancelled) | Err(_))) && self.from != Ok(Status::Pending)
    }

    pub(super) fn concerns(&self) -> Concerns {
        Concerns { referral: self.id.clone().ok(), ..Concerns::default() }
    }

    pub(super) fn intent(&self, made_up: Uuid) -> Intent {
        let (credit, made_up) = (self.credit().ok(), Key::new(OperationKind::ReferralCredit, made_up));
        let (partner, outside) = (self.partner.clone().ok().map(Account::Referral), [Account::PlatformSettlement]);
        if self.may_take_back() && (self.to == Some(Ok(Status::Cancelled)) || self.from.is_ok()) {
            let transfers = vec![Transfer::new(partner, outside, &self.amount)];
            let intent = Intent::new(credit.map(Key::correction), made_up.correction(), self.concerns(), transfers);
            Intent { undoes: credit, ..intent }
        } else {
            Intent::new(credit, made_up, self.concerns(), vec![Transfer::new(outside, partner, &self.amount)])
        }
    }

    fn step(&self) -> Result<Step, Refusal> {
        use Status::{Approved, Cancelled, Paid, Pending};
        let Some(after) = self.to.clone().transpose()? else { return Ok(Step::Nothing) };
        // Only a cancellation needs to know what came before it.
        let before = match &self.from {
            Err(refusal) if refusal.code == Code::Malformed && after != Cancelled => None,
            stated => Some(stated.clone()?),
        };
        match (before, after) {
            (None | Some(Pending), Approved) => Ok(Step::Approve),
            (None | Some(Approved), Paid) => Ok(Step::Pay),
            (Some(Approved), Cancelled) => Ok(Step::TakeBack),
            (None, Pending | Cancelled) | (Some(Pending), Cancelled) => Ok(Step::Nothing),
            (Some(before), _) => Err(Code::UnknownEnum
                .at(&"ToStatus", phrase!("is-which-cannot-follow", after = after.name(), before = before.name()))),
        }
    }

    fn credit(&self) -> Result<Key, Refusal> {
        Ok(Key::new(OperationKind::ReferralCredit, self.id.clone()?))
    }

    fn approve(&self, currency: Currency) -> Result<Operation, Refusal> {
        let money = self.amount.as_ref()?;
        if money.value.clone()? == Kopecks::ZERO {
            return Ok(self.credit().map_or(Operation::Ignore, Operation::Zero));
        }
        let (currency, key, occurred_at) = (currency.of(money, [])?, self.credit()?, self.changed_at.clone()?);
        let partner = Account::Referral(self.partner.clone()?);
        Ok(Operation::Post(Draft {
            key,
            occurred_at,
            transaction: Transaction::transfer(Account::PlatformSettlement, partner, money.amount()?)?,
            concerns: Concerns { currency: Some(currency), referral: Some(key.source), ..Concerns::default() },
        }))
    }

    /// What was credited is taken back, whatever partner and amount the message names.
    fn take_back(&self) -> Result<Operation, Refusal> {
        Ok(Operation::Reverse { original: self.credit()?, occurred_at: self.changed_at.clone()? })
    }

    fn pay(&self, currency: Currency) -> Result<Operation, Refusal> {
        let amount = self.amount.clone().and_then(|money| currency.of(&money, []).and(money.value));
        Ok(Operation::ReferralPaid { credit: self.credit()?, amount })
    }
}

/// Rewards can re-price an approved referral with no event. The amount that was paid is the only sign of it.
pub(super) fn decide_paid(ledger: &Ledger, credit: Key, amount: &Stated<Kopecks>) -> Decision {
    match (ledger.money_of(credit), amount) {
        (None, _) => Decision::Ignore,
        (Some(credit), Ok(paid)) if *paid == credit.total() => Decision::Ignore,
        (Some(_), Ok(_)) => {
            Decision::Refuse(Code::ReferralDrift.at(&"Amount", phrase!("differs-from-what-was-credited")))
        }
        (Some(_), Err(refusal)) => Decision::Refuse(refusal.clone()),
    }
}

#[cfg(test)]
mod tests {
    use super::{Status::*, *};
    use crate::rules::examples::*;

    #[test]
    fn what_each_move_of_a_referral_posts() {
        let (unseen, approved) = (&Ledger::default(), &after([referral(50, Some(Pending), Approved)]));
        for (ledger, referral, expected) in [
            (unseen, Referral { to: None, ..referral(50, None, Pending) }, "ignored"),
            (unseen, referral(50, Some(Pending), Approved), "Dr settlement 50, Cr partner 50"),
            (unseen, referral(50, None, Approved), "Dr settlement 50, Cr partner 50"),
            (unseen, referral(0, Some(Pending), Approved), "ignored"),
            (unseen, referral(50, Some(Pending), Cancelled), "ignored"),
            (unseen, referral(50, Some(Approved), Cancelled), "waits: WALLET_SOURCE_NOT_POSTED"),
            (approved, referral(7, Some(Approved), Cancelled), "Dr partner 50, Cr settlement 50"),
            (approved, referral(50, None, Cancelled), "WALLET_MALFORMED_MESSAGE"),
            (approved, referral(50, Some(Paid), Cancelled), "WALLET_UNKNOWN_ENUM"),
            (approved, referral(50, Some(Approved), Paid), "ignored"),
            (approved, referral(51, Some(Approved), Paid), "WALLET_REFERRAL_AMOUNT_DRIFT"),
            (unseen, referral(51, Some(Approved), Paid), "ignored"),
        ] {
            assert_eq!(outcome(ledger, referral), expected);
        }
    }
}
