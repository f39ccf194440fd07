use std::fmt;

use rust_decimal::{Decimal, RoundingStrategy, prelude::ToPrimitive};
use serde::{Serialize, Serializer};

use crate::Kopecks;

/// From 0 to 100, with at most four decimals. The platform's points are one too.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, utoipa::ToSchema)]
#[schema(value_type = String, example = "2.5")]
pub struct Percent(Decimal);

const DECIMALS_MAX: u32 = 4;

impl Percent {
    pub const ZERO: Self = Self(Decimal::ZERO);

    pub fn new(percent: Decimal) -> Option<Self> {
        let percent = percent.normalize();
        ((Decimal::ZERO..=Decimal::ONE_HUNDRED).contains(&percent) && percent.scale() <= DECIMALS_MAX)
            .then_some(Self(percent))
    }

    /// 1% is 10,000 parts per million.
    pub fn from_ppm(parts: i64) -> Option<Self> {
        Self::new(Decimal::new(parts, DECIMALS_MAX))
    }

    pub fn ppm(self) -> i64 {
        (self.0 * Decimal::from(10_i64.pow(DECIMALS_MAX))).to_i64().expect("it is at most a million")
    }

    /// Rounded once, half a kopeck up. The product has at most 26 digits, and so is exact.
    pub fn of(self, sum: Kopecks) -> Kopecks {
        let exact = Decimal::new(sum.0, 2) * self.0;
        let rounded = exact.round_dp_with_strategy(0, RoundingStrategy::MidpointAwayFromZero);
        Kopecks(rounded.to_i64().expect("a part is no larger than the whole"))
    }
}

impl fmt::Display for Percent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl Serialize for Percent {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn half_a_kopeck_goes_up_and_less_goes_down() {
        for (percent, sum, expected) in [
            ("50", 1, 1),
            ("50", 5, 3),
            ("49.9999", 1, 0),
            ("0.0001", 499_999, 0),
            ("0.0001", 500_000, 1),
            ("99.9999", 100_000_000_000_000, 99_999_900_000_000),
            ("100", i64::MAX, i64::MAX),
        ] {
            let percent = Percent::new(percent.parse().unwrap()).unwrap();
            assert_eq!((percent.of(Kopecks(sum)).0, Percent::from_ppm(percent.ppm())), (expected, Some(percent)));
        }
    }
}
