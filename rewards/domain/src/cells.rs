//! How a page or a report shows the domain's own values.

use kernel_values::{Cell, phrase};

use crate::{Percent, Period, given::Number, policy::Retention};

impl From<Number> for Cell {
    fn from(number: Number) -> Self {
        Self::Decimal(number.into())
    }
}

impl From<Percent> for Cell {
    fn from(percent: Percent) -> Self {
        Self::Decimal(format!("{percent}%"))
    }
}

impl From<Retention> for Cell {
    fn from(retention: Retention) -> Self {
        Self::Phrase(match retention {
            Retention::Percent(percent) => phrase!("percent-of-pool", percent),
            Retention::Amount(amount) => phrase!("amount-a-deal", amount),
        })
    }
}

impl From<Period> for Cell {
    fn from(period: Period) -> Self {
        let first = period.effective_from.day();
        Self::Phrase(match period.last_day() {
            Some(last) => phrase!("closed-period", first, last),
            None => phrase!("open-period", first),
        })
    }
}
