//! PIN's own settings: the points that it keeps of a commission, and what it pays for a referral.
//!
//! Each holds for a scope and a period. Periods of one scope do not overlap. Only the end of one changes, or it is
//! withdrawn, and then holds for no time at all.

use kernel_values::phrase;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use uuid::Uuid;

use crate::{
    Change, Code, Meta, NewEnd, Percent, Period, Result, Timestamp,
    given::{self, Because, Number, Time, optional_guid, require},
    refusal::require_status,
};

names! {
    SettingStatus { Active = "Active", Withdrawn = "Withdrawn" }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, ToSchema)]
pub struct Terms {
    #[serde(flatten)]
    pub meta: Meta,
    pub status: SettingStatus,
    #[serde(rename = "agencyCompanyId")]
    pub agency_id: Option<Uuid>,
    pub points: Percent,
    #[serde(flatten)]
    pub period: Period,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, ToSchema)]
pub struct ReferralRate {
    #[serde(flatten)]
    pub meta: Meta,
    pub status: SettingStatus,
    #[serde(rename = "partnerUserId")]
    pub partner_id: Option<Uuid>,
    #[serde(rename = "developerCompanyId")]
    pub developer_id: Option<Uuid>,
    pub percent: Percent,
    #[serde(flatten)]
    pub period: Period,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct GivenTerms {
    /// Without it, these are the default terms.
    pub agency_company_id: Option<Uuid>,
    /// From 0.25 to 1.50, of the price that the rule goes by.
    pub points: Number,
    pub effective_from: Time,
    pub effective_to: Option<Time>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct GivenRate {
    pub partner_user_id: Option<Uuid>,
    pub developer_company_id: Option<Uuid>,
    /// Of the final price. From 0, which earns nothing, to 100.
    pub percent: Number,
    pub effective_from: Time,
    pub effective_to: Option<Time>,
}

pub trait Scoped: Sized {
    /// `None` stands for anyone. Of two scopes that both fit, the greater is the more specific.
    fn scope(&self) -> [Option<Uuid>; 2];
    fn parts(&self) -> (&Meta, Period);
    fn status(&self) -> SettingStatus;
    fn parts_mut(&mut self) -> (&mut Meta, &mut Period, &mut SettingStatus);

    fn is_active(&self) -> bool {
        self.status() == SettingStatus::Active
    }

    fn require_no_overlap(&self, all: &[Self]) -> Result<()> {
        let (meta, period) = self.parts();
        let is_rival = |other: &&Self| self.is_active() && other.is_active() && other.scope() == self.scope();
        let mut rivals = all.iter().filter(is_rival).map(Self::parts);
        let Some((rival, _)) = rivals.find(|(other, its)| other.id != meta.id && its.overlaps(period)) else {
            return Ok(());
        };
        Err(Code::Conflict.because(phrase!("its-period-overlaps-that-of", id = rival.id)))
    }

    fn end(&mut self, end: NewEnd, all: &[Self], change: &mut Change) -> Result<()> {
        let (meta, period, status) = self.parts_mut();
        require_status("setting", *status, &[SettingStatus::Active], "given another end")?;
        *period = period.ending(end)?;
        change.record(meta, "Ended", None);
        self.require_no_overlap(all)
    }

    /// What it has priced stays as it is.
    fn withdraw(&mut self, given: &Because, change: &mut Change) -> Result<()> {
        let (meta, _, status) = self.parts_mut();
        require_status("setting", *status, &[SettingStatus::Active], "withdrawn")?;
        change.record(meta, SettingStatus::Withdrawn.name(), Some(given::reason(given.reason.as_deref())?));
        *status = SettingStatus::Withdrawn;
        Ok(())
    }

    /// The reason stays here, and off the accruals: it may name points, and developers read their history.
    fn note_repricing(&mut self, given: &Because, change: &mut Change) -> Result<()> {
        let reason = given::reason(given.reason.as_deref())?;
        let fault = phrase!("there-is-nothing-to-price");
        Code::InvalidState.unless(!change.events.is_empty(), fault)?;
        change.record(self.parts_mut().0, "DealsRepriced", Some(reason));
        Ok(())
    }

    fn most_specific(all: &[Self], parties: [Option<Uuid>; 2], at: Timestamp) -> Option<&Self> {
        let fits = |it: &&Self| it.scope().into_iter().zip(parties).all(|(own, party)| own.is_none() || own == party);
        all.iter().filter(fits).filter(|it| it.is_active() && it.parts().1.holds(at)).max_by_key(|it| it.scope())
    }
}

macro_rules! scoped {
    ($($name:ident, $scope:expr;)+) => {$(
        impl Scoped for $name {
            fn scope(&self) -> [Option<Uuid>; 2] {
                $scope(self)
            }

            fn parts(&self) -> (&Meta, Period) {
                (&self.meta, self.period)
            }

            fn status(&self) -> SettingStatus {
                self.status
            }

            fn parts_mut(&mut self) -> (&mut Meta, &mut Period, &mut SettingStatus) {
                (&mut self.meta, &mut self.period, &mut self.status)
            }
        }
    )+};
}

scoped! {
    Terms, |it: &Terms| [it.agency_id, None];
    ReferralRate, |it: &ReferralRate| [it.partner_id, it.developer_id];
}

impl Terms {
    pub fn new(id: Uuid, given: &GivenTerms, all: &[Self], change: &mut Change) -> Result<Self> {
        let points = given.points.percent("points").ok().filter(|points| (2_500..=15_000).contains(&points.ppm()));
        require(points.is_some(), "points", phrase!("must-be-from-0-25"))?;
        let terms = Self {
            meta: change.create(id, None),
            status: SettingStatus::Active,
            agency_id: optional_guid("agencyCompanyId", given.agency_company_id)?,
            points: points.unwrap_or_default(),
            period: Period::new(given.effective_from, given.effective_to)?,
        };
        terms.require_no_overlap(all).map(|()| terms)
    }
}

impl ReferralRate {
    pub fn new(id: Uuid, given: &GivenRate, all: &[Self], change: &mut Change) -> Result<Self> {
        let rate = Self {
            meta: change.create(id, None),
            status: SettingStatus::Active,
            partner_id: optional_guid("partnerUserId", given.partner_user_id)?,
            developer_id: optional_guid("developerCompanyId", given.developer_company_id)?,
            percent: given.percent.percent("percent")?,
            period: Period::new(given.effective_from, given.effective_to)?,
        };
        rate.require_no_overlap(all).map(|()| rate)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::examples::*;

    #[test]
    fn the_partner_counts_for_more_than_the_developer() {
        let (partner, developer, other) = (Some(PARTNER), Some(DEVELOPER), Some(id(9)));
        let rates = [
            rate("4", None, None),
            rate("1", partner, developer),
            rate("3", None, developer),
            rate("2", partner, None),
        ];
        for (parties, expected) in
            [([partner, developer], "1"), ([partner, other], "2"), ([other, developer], "3"), ([other, other], "4")]
        {
            assert_eq!(ReferralRate::most_specific(&rates, parties, now()).unwrap().percent.to_string(), expected);
        }
    }
}
