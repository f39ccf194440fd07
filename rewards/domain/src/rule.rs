//! What a developer pays for selling a property.
//!
//! `Draft` → `Active` ⇄ `Inactive`, and any of them → `Archived`.

use kernel_values::phrase;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use uuid::Uuid;

use self::RuleStatus::{Active, Archived, Draft, Inactive};
use crate::{
    Change, Code, Event, Kopecks, Meta, NewEnd, Percent, Period, Result, Timestamp,
    given::{self, NAME_CHARS_MAX, Number, Time, invalid},
    incoming::{Layout, LayoutKind},
    property::{Conditions, Property},
    refusal::require_status,
};

/// All of a developer's active rules go into one message, which Kafka must take.
const ACTIVE_RULES_MAX: usize = 500;
const ACTIVE_BYTES_MAX: usize = 400_000;

names! {
    RuleStatus { Draft = "Draft", Active = "Active", Inactive = "Inactive", Archived = "Archived" }
    Basis { BasePrice = "BasePrice", FinalPrice = "FinalPrice" }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Rule {
    #[serde(flatten)]
    pub meta: Meta,
    #[serde(rename = "developerCompanyId")]
    pub developer_id: Uuid,
    pub status: RuleStatus,
    pub name: String,
    pub basis: Basis,
    pub percent: Percent,
    pub priority: i64,
    #[serde(flatten)]
    pub period: Period,
    pub conditions: Conditions,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct GivenRule {
    pub name: String,
    pub basis: Basis,
    /// Above 0, to 100.
    pub percent: Number,
    /// Of the rules that fit a deal, the highest wins.
    pub priority: i32,
    pub effective_from: Time,
    pub effective_to: Option<Time>,
    pub conditions: Option<Conditions>,
}

impl Rule {
    pub fn new(id: Uuid, developer_id: Uuid, given: &GivenRule, change: &mut Change) -> Result<Self> {
        Self::draft(change.create(id, None), developer_id, given)
    }

    fn draft(meta: Meta, developer_id: Uuid, given: &GivenRule) -> Result<Self> {
        let conditions = given.conditions.clone().unwrap_or_default();
        conditions.check()?;
        Ok(Self {
            meta,
            developer_id,
            status: Draft,
            name: given::text("name", &given.name, NAME_CHARS_MAX)?,
            basis: given.basis,
            percent: given.percent.percent_above_zero("percent")?,
            priority: given.priority.into(),
            period: Period::new(given.effective_from, given.effective_to)?,
            conditions,
        })
    }

    pub fn edit(&mut self, given: &GivenRule, change: &mut Change) -> Result<()> {
        require_status("rule", self.status, &[Draft], "edited")?;
        *self = Self::draft(self.meta.clone(), self.developer_id, given)?;
        change.record(&mut self.meta, "Edited", None);
        Ok(())
    }

    /// `others` are the developer's other active rules, here and below.
    pub fn activate(&mut self, others: &[Self], known: &[Layout], change: &mut Change) -> Result<()> {
        require_status("rule", self.status, &[Draft, Inactive], "activated")?;
        self.require_own_priority(others)?;
        let is_its_own = |&(kind, id): &(_, _)| known.contains(&Layout { kind, id, developer_id: self.developer_id });
        if let Some((kind, id)) = self.layouts().find(|named| !is_its_own(named)) {
            let field = if kind == LayoutKind::Layout { "conditions.layoutIds" } else { "conditions.layoutGroupIds" };
            return Err(invalid(field, phrase!("has-which-is-not-known", id)));
        }
        let bytes: usize = others.iter().chain([&*self]).map(|rule| rule.conditions.bytes()).sum();
        let limits = phrase!("too-many-rules", rules = ACTIVE_RULES_MAX, bytes = ACTIVE_BYTES_MAX);
        Code::InvalidValue.unless(others.len() < ACTIVE_RULES_MAX && bytes <= ACTIVE_BYTES_MAX, limits)?;
        self.move_to(Active, others, change)
    }

    pub fn deactivate(&mut self, others: &[Self], change: &mut Change) -> Result<()> {
        require_status("rule", self.status, &[Active], "deactivated")?;
        self.move_to(Inactive, others, change)
    }

    pub fn archive(&mut self, others: &[Self], change: &mut Change) -> Result<()> {
        require_status("rule", self.status, &[Draft, Active, Inactive], "archived")?;
        self.move_to(Archived, others, change)
    }

    pub fn end(&mut self, end: NewEnd, others: &[Self], change: &mut Change) -> Result<()> {
        require_status("rule", self.status, &[Draft, Active, Inactive], "given another end")?;
        self.period = self.period.ending(end)?;
        if self.status == Active {
            self.require_own_priority(others)?;
        }
        self.publish("Ended", others, change)
    }

    /// Gives its successor, active, and ends where that starts. It still prices the earlier deals that come late.
    pub fn replace(
        &mut self,
        (id, given): (Uuid, &GivenRule),
        others: &[Self],
        known: &[Layout],
        change: &mut Change,
    ) -> Result<Self> {
        require_status("rule", self.status, &[Active], "replaced")?;
        let mut successor = Self::new(id, self.developer_id, given, change)?;
        let start = successor.period.effective_from;
        let fault = phrase!("must-be-after-start-of-rule");
        given::require(start > self.period.effective_from, "effectiveFrom", fault)?;
        if self.period.holds(start) {
            self.end(NewEnd { effective_to: Some(Time(start)) }, others, change)?;
        }
        successor.activate(&[others, std::slice::from_ref(self)].concat(), known, change)?;
        Ok(successor)
    }

    /// No two active rules have one priority at one time.
    fn require_own_priority(&self, others: &[Self]) -> Result<()> {
        let is_rival = |other: &&Self| other.priority == self.priority && other.period.overlaps(self.period);
        let Some(rival) = others.iter().find(is_rival) else { return Ok(()) };
        Err(Code::Conflict.of_field("priority", phrase!("is-taken-by-active-rule", id = rival.meta.id)))
    }

    fn move_to(&mut self, status: RuleStatus, others: &[Self], change: &mut Change) -> Result<()> {
        self.status = status;
        self.publish(status.name(), others, change)
    }

    fn publish(&mut self, action: &str, others: &[Self], change: &mut Change) -> Result<()> {
        change.record(&mut self.meta, action, None);
        let mut rules: Vec<_> = others.iter().chain([&*self]).filter(|rule| rule.status == Active).cloned().collect();
        rules.sort_by_key(|rule| -rule.priority);
        change.publish(Event::ActiveRules { developer_id: self.developer_id, rules, at: self.meta.updated_at });
        change.publish(Event::RuleChanged(self.clone()));
        Ok(())
    }

    pub fn layouts(&self) -> impl Iterator<Item = (LayoutKind, Uuid)> {
        let Conditions { layout_ids, layout_group_ids, .. } = &self.conditions;
        let lists = [(LayoutKind::Layout, layout_ids), (LayoutKind::LayoutGroup, layout_group_ids)];
        lists.into_iter().flat_map(|(kind, ids)| ids.iter().flatten().map(move |id| (kind, *id)))
    }

    pub(crate) fn fits(&self, property: &Property, at: Timestamp) -> bool {
        self.status == Active && self.period.holds(at) && self.conditions.admit(property)
    }

    pub(crate) fn price_of(&self, property: &Property) -> Kopecks {
        if self.basis == Basis::BasePrice { property.base_price } else { property.final_price }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::examples::*;

    #[test]
    fn only_the_listed_moves_are_made() {
        for (status, expected) in [
            (Draft, "Active - Archived Draft Draft"),
            (Active, "- Inactive Archived Active -"),
            (Inactive, "Active - Archived Inactive -"),
            (Archived, "- - - - -"),
        ] {
            let moves: [Move<Rule>; 5] = [
                |it, change| it.activate(&[], &[], change),
                |it, change| it.deactivate(&[], change),
                |it, change| it.archive(&[], change),
                |it, change| it.end(NewEnd { effective_to: None }, &[], change),
                |it, change| it.edit(&given_rule("4", 1), change),
            ];
            assert_eq!(outcomes(&Rule { status, ..rule("3", 1) }, &moves, |it| it.status), expected);
        }
    }
}
