use std::{fmt, str::FromStr};

use rust_decimal::Decimal;

use crate::{Phrase, phrase};

/// A signed sum of money: a balance, a total, or a share that may be zero.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Kopecks(pub i64);

/// What one entry moves: above zero and within the platform's limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Amount(i64);

/// Why a text or number is not an amount. It never repeats the value, since it ends up in logs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}", Phrase::from(*self))]
pub enum BadAmount {
    NotANumber,
    Negative,
    Zero,
    Fraction,
    TooLarge,
}

impl From<BadAmount> for Phrase {
    fn from(fault: BadAmount) -> Self {
        match fault {
            BadAmount::NotANumber => phrase!("is-not-number"),
            BadAmount::Negative => phrase!("is-negative"),
            BadAmount::Zero => phrase!("is-zero"),
            BadAmount::Fraction => phrase!("has-fraction-of-kopeck"),
            BadAmount::TooLarge => phrase!("is-above-limit-of-one"),
        }
    }
}

impl Amount {
    pub const MAX: Self = Self(100_000_000_000_000);

    pub fn new(Kopecks(kopecks): Kopecks) -> Result<Self, BadAmount> {
        match kopecks {
            ..0 => Err(BadAmount::Negative),
            0 => Err(BadAmount::Zero),
            _ if kopecks > Self::MAX.0 => Err(BadAmount::TooLarge),
            _ => Ok(Self(kopecks)),
        }
    }

    pub fn kopecks(self) -> Kopecks {
        Kopecks(self.0)
    }
}

impl Kopecks {
    pub const ZERO: Self = Self(0);

    pub fn checked_add(self, other: Self) -> Option<Self> {
        self.0.checked_add(other.0).map(Self)
    }

    pub fn rubles(self) -> Decimal {
        Decimal::new(self.0, 2)
    }

    /// Reads rubles written as a JSON number, from zero to [`Amount::MAX`].
    ///
    /// `Decimal` rounds long digit strings and refuses long runs of zeros, so the digits are read here.
    pub fn parse_rubles(text: &str) -> Result<Self, BadAmount> {
        let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
        let unsigned = text.strip_prefix('-').unwrap_or(text);
        let (mantissa, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, "0"));
        if !(is_digits(whole)
            && is_digits(fraction)
            && is_digits(exponent.strip_prefix(['+', '-']).unwrap_or(exponent)))
        {
            return Err(BadAmount::NotANumber);
        }
        // An exponent too long for an i32 is far out of range whichever way it points.
        let exponent = exponent.parse().unwrap_or(if exponent.starts_with('-') { i32::MIN } else { i32::MAX });

        let mut power_of_ten = i64::from(exponent) + 2 + whole.len() as i64;
        let mut kopecks = 0;
        for digit in whole.bytes().chain(fraction.bytes()).map(|byte| i64::from(byte - b'0')) {
            power_of_ten -= 1;
            match power_of_ten {
                _ if digit == 0 => {}
                _ if text.starts_with('-') => return Err(BadAmount::Negative),
                ..0 => return Err(BadAmount::Fraction),
                15.. => return Err(BadAmount::TooLarge),
                power => kopecks += digit * 10_i64.pow(u32::try_from(power).map_err(|_| BadAmount::TooLarge)?),
            }
        }
        if kopecks > Amount::MAX.0 { Err(BadAmount::TooLarge) } else { Ok(Self(kopecks)) }
    }
}

impl FromStr for Amount {
    type Err = BadAmount;

    fn from_str(rubles: &str) -> Result<Self, BadAmount> {
        Self::new(Kopecks::parse_rubles(rubles)?)
    }
}

/// Rubles with two decimals, such as `-1234.50`.
impl fmt::Display for Kopecks {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.rubles().fmt(f)
    }
}

impl fmt::Display for Amount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.kopecks().fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use super::{BadAmount::*, *};

    #[test]
    fn every_exact_spelling_is_read() {
        let long_zeros = format!("1234.5{}", "0".repeat(100));
        for text in ["1234.5", "1234.5000", "1.2345e3", "12345E-1", "0.0012345e+6", "001234.50", &long_zeros] {
            assert_eq!(Kopecks::parse_rubles(text), Ok(Kopecks(123_450)), "{text}");
        }
        for text in ["0", "-0", "0.000", "0e99999999999999999999"] {
            assert_eq!(Kopecks::parse_rubles(text), Ok(Kopecks::ZERO), "{text}");
        }
        assert_eq!("1e12".parse(), Ok(Amount::MAX));
    }

    #[test]
    fn nothing_is_rounded_or_guessed() {
        for (text, fault) in [
            ("0.001", Fraction),
            ("5.00000000000000000000000000000000001", Fraction),
            ("1e-99999999999999999999", Fraction),
            ("1000000000000.01", TooLarge),
            ("1e99999999999999999999", TooLarge),
            ("-0.01", Negative),
        ] {
            assert_eq!(Kopecks::parse_rubles(text), Err(fault), "{text}");
        }
        for text in ["", "-", ".5", "5.", "+1", "1_000", "1,50", " 1", "1e", "1e+-1", "NaN", "١"] {
            assert_eq!(Kopecks::parse_rubles(text), Err(NotANumber), "{text}");
        }
    }

    #[test]
    fn money_prints_with_two_decimals() {
        let printed = [0, 5, -5, 123_450, i64::MIN].map(|kopecks| Kopecks(kopecks).to_string());
        assert_eq!(printed, ["0.00", "0.05", "-0.05", "1234.50", "-92233720368547758.08"]);
    }
}
