use uuid::Uuid;
use wallet_domain::{Amount, BadAmount, Code, Kopecks, Refusal};

use super::Reader;
use crate::json::{Field, Read};

/// `{"Value": 1234.50, "CurrencyId": "…", "CurrencySnapshot": {"Code": "RUB"}}`
#[derive(Clone, Copy)]
pub(super) struct Money<'a> {
    value: Field<'a>,
    currency_id: Field<'a>,
    snapshot: Field<'a>,
}

impl<'a> Money<'a> {
    pub fn read(field: Field<'a>) -> Read<Self> {
        let [value, currency_id, snapshot] = field.fields(&["Value", "CurrencyId", "CurrencySnapshot"])?;
        Ok(Self { value, currency_id, snapshot })
    }

    /// Zero or more.
    pub fn kopecks(&self) -> Read<Kopecks> {
        Kopecks::parse_rubles(&self.value.text_or_json()?).map_err(|fault| self.refuse(fault))
    }

    pub fn amount(&self) -> Read<Amount> {
        Amount::new(self.kopecks()?).map_err(|fault| self.refuse(fault))
    }

    fn refuse(&self, fault: BadAmount) -> Refusal {
        self.value.refuse(if fault == BadAmount::NotANumber { Code::Malformed } else { Code::InvalidAmount }, fault)
    }
}

impl Reader {
    /// Checks that all the money of one operation is rubles under one id, and returns that id.
    pub(super) fn currency<'a>(self, first: &Money<'_>, rest: impl IntoIterator<Item = &'a Money<'a>>) -> Read<Uuid> {
        let id = self.rubles(first)?;
        for money in rest {
            if self.rubles(money)? != id {
                return Err(money.currency_id.refuse(Code::CurrencyMismatch, "differs from the message's other money"));
            }
        }
        Ok(id)
    }

    fn rubles(self, Money { currency_id, snapshot, .. }: &Money<'_>) -> Read<Uuid> {
        let [code] = if snapshot.is_absent() { [*snapshot] } else { snapshot.fields(&["Code"])? };
        if code.is_absent() && self.currency_id.is_none() {
            return Err(code.refuse(Code::CurrencyMismatch, "is missing, and WALLET_CURRENCY_ID is not set"));
        }
        if !code.is_absent() && !code.text()?.eq_ignore_ascii_case("RUB") {
            return Err(code.refuse(Code::CurrencyMismatch, "is not RUB"));
        }
        let id = currency_id.guid()?;
        if self.currency_id.is_some_and(|configured| configured != id) {
            return Err(currency_id.refuse(Code::CurrencyMismatch, "is not WALLET_CURRENCY_ID"));
        }
        Ok(id)
    }
}
