use kernel_values::phrase;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{
    Day, Result, Timestamp,
    given::{Time, require},
};

/// It holds its start, and not its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Period {
    pub effective_from: Timestamp,
    pub effective_to: Option<Timestamp>,
}

#[derive(Clone, Copy, Debug, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct NewEnd {
    /// Null opens the period again. So that this is never done by an omission, the field must be there.
    #[serde(deserialize_with = "Option::deserialize")]
    #[schema(required)]
    pub effective_to: Option<Time>,
}

impl Period {
    pub(crate) fn new(Time(effective_from): Time, end: Option<Time>) -> Result<Self> {
        let effective_to = end.map(|end| end.0);
        require(
            effective_to.is_none_or(|end| end > effective_from),
            "effectiveTo",
            phrase!("must-be-after-effectivefrom"),
        )?;
        Ok(Self { effective_from, effective_to })
    }

    pub(crate) fn ending(self, end: NewEnd) -> Result<Self> {
        Self::new(Time(self.effective_from), end.effective_to)
    }

    /// The last one on which it holds at some time.
    pub fn last_day(self) -> Option<Day> {
        Some(Timestamp::from_micros(self.effective_to?.micros() - 1)?.day())
    }

    pub fn holds(self, time: Timestamp) -> bool {
        self.effective_from <= time && self.effective_to.is_none_or(|end| time < end)
    }

    pub(crate) fn overlaps(self, other: Self) -> bool {
        self.holds(other.effective_from) || other.holds(self.effective_from)
    }
}
