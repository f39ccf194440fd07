//! The wallet keeps rubles, and nothing else.

use kernel_values::{Phrase, Words, phrase, words};
use uuid::Uuid;

use crate::{Amount, Code, FieldPath, Kopecks, Refusal, Stated};

/// A sum as a message states it.
#[derive(Clone, Debug)]
pub struct Money {
    pub at: FieldPath,
    /// Zero or more.
    pub value: Stated<Kopecks>,
    pub currency_id: Stated<Uuid>,
    pub code: Stated<CurrencyCode>,
}

/// What the money's snapshot of its currency says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CurrencyCode {
    NoSnapshot,
    NoCode,
    Rub,
    Other,
}

/// How money is known to be rubles.
#[derive(Clone, Copy, Debug, Default)]
pub struct Currency {
    /// The ruble's id in the platform's catalogue, where the operator has given it.
    pub id: Option<Uuid>,
}

impl Money {
    /// The number, in whatever currency.
    pub(super) fn stated(money: &Stated<Self>) -> Option<Kopecks> {
        money.as_ref().ok()?.value.as_ref().ok().copied()
    }

    /// Above zero.
    pub(super) fn amount(&self) -> Result<Amount, Refusal> {
        Amount::new(self.value.clone()?).map_err(|fault| Code::InvalidAmount.at(self.at.field(&"Value"), fault))
    }
}

impl Currency {
    /// Checks that all the money of one operation is rubles under one id, and returns that id.
    pub(super) fn of<'a>(self, first: &Money, rest: impl IntoIterator<Item = &'a Money>) -> Result<Uuid, Refusal> {
        let id = self.rubles(first)?;
        for money in rest {
            if self.rubles(money)? != id {
                return Err(mismatch(money.at.field(&"CurrencyId"), phrase!("differs-from-messages-other-money")));
            }
        }
        Ok(id)
    }

    fn rubles(self, money: &Money) -> Result<Uuid, Refusal> {
        const UNKNOWN: Words = words!("is-missing-and-wallet-currency");
        let snapshot = || money.at.field(&"CurrencySnapshot");
        match (money.code.clone()?, self.id) {
            (CurrencyCode::NoSnapshot, None) => return Err(mismatch(snapshot(), UNKNOWN.into())),
            (CurrencyCode::NoCode, None) => return Err(mismatch(snapshot().field(&"Code"), UNKNOWN.into())),
            (CurrencyCode::Other, _) => return Err(mismatch(snapshot().field(&"Code"), phrase!("is-not-rub"))),
            (CurrencyCode::Rub, _) | (CurrencyCode::NoSnapshot | CurrencyCode::NoCode, Some(_)) => {}
        }
        let id = money.currency_id.clone()?;
        if self.id.is_some_and(|configured| configured != id) {
            return Err(mismatch(money.at.field(&"CurrencyId"), phrase!("is-not-wallet-currency-id")));
        }
        Ok(id)
    }
}

fn mismatch(at: FieldPath, fault: Phrase) -> Refusal {
    Code::CurrencyMismatch.at(at, fault)
}

#[cfg(test)]
mod tests {
    use super::{CurrencyCode::*, *};
    use crate::rules::examples::{RUB, rubles};

    #[test]
    fn money_is_rubles_by_its_code_or_by_the_configured_id() {
        let another = Uuid::from_u128(0x999);
        for (code, configured, is_rubles) in [
            (Rub, None, true),
            (Rub, Some(RUB), true),
            (Rub, Some(another), false),
            (NoSnapshot, None, false),
            (NoCode, None, false),
            (NoSnapshot, Some(RUB), true),
            (NoCode, Some(RUB), true),
            (Other, Some(RUB), false),
        ] {
            let checked = Currency { id: configured }.of(&Money { code: Ok(code), ..rubles(1) }, []);
            let expected = if is_rubles { Ok(RUB) } else { Err(Code::CurrencyMismatch) };
            assert_eq!(checked.map_err(|refusal| refusal.code), expected, "{code:?}, {configured:?}");
        }
        let mixed = Currency::default().of(&rubles(1), [&Money { currency_id: Ok(another), ..rubles(1) }]);
        assert_eq!(mixed.unwrap_err().code, Code::CurrencyMismatch);
    }
}
