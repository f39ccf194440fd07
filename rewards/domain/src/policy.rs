//! How an agency divides the pool with its agents.
//!
//! `Draft` → `Active` → `Archived`, or `Draft` → `Archived`.

use kernel_values::phrase;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use uuid::Uuid;

use self::PolicyStatus::{Active, Archived, Draft};
use crate::{
    Change, Kopecks, Meta, Percent, Result,
    given::{self, NAME_CHARS_MAX, Number, invalid},
    incoming::Membership,
    refusal::require_status,
};

const OVERRIDES_MAX: usize = 5_000;

names! {
    PolicyStatus { Draft = "Draft", Active = "Active", Archived = "Archived" }
}

/// What the agency keeps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub enum Retention {
    Percent(Percent),
    Amount(Kopecks),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema)]
pub struct Override {
    #[serde(rename = "agentUserId")]
    pub agent_id: Uuid,
    pub retention: Retention,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, ToSchema)]
pub struct Policy {
    #[serde(flatten)]
    pub meta: Meta,
    #[serde(rename = "agencyCompanyId")]
    pub agency_id: Uuid,
    pub status: PolicyStatus,
    pub name: String,
    pub retention: Retention,
    pub overrides: Vec<Override>,
}

/// Exactly one of the two.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, ToSchema)]
pub struct GivenRetention {
    /// Of the pool, from 0 to 100.
    pub percent: Option<Number>,
    /// A fixed sum, which is cut to the pool.
    pub amount: Option<Number>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct GivenOverride {
    pub agent_user_id: Uuid,
    pub retention: GivenRetention,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct GivenPolicy {
    pub name: String,
    pub retention: GivenRetention,
    pub overrides: Option<Vec<GivenOverride>>,
}

impl Retention {
    /// With no policy, the agency keeps nothing.
    pub fn agents_share(retention: Option<Self>, pool: Kopecks) -> Kopecks {
        let kept = match retention {
            Some(Self::Percent(percent)) => percent.of(pool),
            Some(Self::Amount(amount)) => amount.min(pool),
            None => Kopecks::ZERO,
        };
        Kopecks(pool.0 - kept.0)
    }
}

impl GivenRetention {
    pub fn checked(self, field: &str) -> Result<Retention> {
        match (self.percent, self.amount) {
            (Some(percent), None) => percent.percent(&format!("{field}.percent")).map(Retention::Percent),
            (None, Some(amount)) => amount.kopecks(&format!("{field}.amount")).map(Retention::Amount),
            _ => Err(invalid(field, phrase!("must-have-either-percent-or-amount"))),
        }
    }
}

impl Policy {
    pub fn new(id: Uuid, agency_id: Uuid, given: &GivenPolicy, change: &mut Change) -> Result<Self> {
        Self::draft(change.create(id, None), agency_id, given)
    }

    fn draft(meta: Meta, agency_id: Uuid, given: &GivenPolicy) -> Result<Self> {
        let listed = given.overrides.as_deref().unwrap_or_default();
        if !listed.is_empty() {
            given::list("overrides", &listed.iter().map(|it| it.agent_user_id).collect::<Vec<_>>(), OVERRIDES_MAX)?;
        }
        let checked = |(at, it): (usize, &GivenOverride)| {
            let agent_id = given::guid(&format!("overrides[{at}].agentUserId"), it.agent_user_id)?;
            Ok(Override { agent_id, retention: it.retention.checked(&format!("overrides[{at}].retention"))? })
        };
        let (name, retention) =
            (given::text("name", &given.name, NAME_CHARS_MAX)?, given.retention.checked("retention")?);
        let overrides = listed.iter().enumerate().map(checked).collect::<Result<_>>()?;
        Ok(Self { meta, agency_id, status: Draft, name, retention, overrides })
    }

    pub fn edit(&mut self, given: &GivenPolicy, change: &mut Change) -> Result<()> {
        require_status("policy", self.status, &[Draft], "edited")?;
        *self = Self::draft(self.meta.clone(), self.agency_id, given)?;
        change.record(&mut self.meta, "Edited", None);
        Ok(())
    }

    /// `known` is where the overridden agents work. The agency's `last` active policy is archived.
    pub fn activate(&mut self, last: Option<&mut Self>, known: &[Membership], change: &mut Change) -> Result<()> {
        require_status("policy", self.status, &[Draft], "activated")?;
        if let Some(Membership { agent_id, .. }) = known.iter().find(|it| it.agency_id != Some(self.agency_id)) {
            return Err(invalid("overrides", phrase!("has-who-does-not-work", agent_id)));
        }
        last.map(|last| last.archive(change)).transpose()?;
        self.move_to(Active, change)
    }

    pub fn archive(&mut self, change: &mut Change) -> Result<()> {
        require_status("policy", self.status, &[Draft, Active], "archived")?;
        self.move_to(Archived, change)
    }

    fn move_to(&mut self, status: PolicyStatus, change: &mut Change) -> Result<()> {
        self.status = status;
        change.record(&mut self.meta, status.name(), None);
        Ok(())
    }

    pub fn retention_for(&self, agent_id: Uuid) -> Retention {
        self.overrides.iter().find(|it| it.agent_id == agent_id).map_or(self.retention, |it| it.retention)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::examples::*;

    #[test]
    fn the_agent_has_what_the_agency_does_not_keep() {
        let own = |retention| json!([{"agentUserId": AGENT, "retention": retention}]);
        for (retention, overrides, expected) in [
            (json!({"percent": "40"}), json!([]), 601),
            (json!({"percent": "50"}), json!(null), 500),
            (json!({"amount": "3"}), json!([]), 701),
            (json!({"amount": "10.02"}), json!([]), 0),
            (json!({"percent": "40"}), own(json!({"percent": "0"})), 1_001),
        ] {
            let policy = given(json!({"name": "Ours", "retention": retention, "overrides": overrides}));
            let policy = Policy::new(id(1), AGENCY, &policy, &mut change()).unwrap();
            assert_eq!(Retention::agents_share(Some(policy.retention_for(AGENT)), Kopecks(1_001)), Kopecks(expected));
        }
    }
}
