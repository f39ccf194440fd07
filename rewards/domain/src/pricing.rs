//! From a property's price to its commission.
//!
//! The gross is the rule's percent of the price, and the fee is the platform's points of the same price. The pool is
//! what is left for the agency and its agent.

use kernel_values::phrase;
use serde::Serialize;
use utoipa::ToSchema;
use uuid::Uuid;

use crate::{
    Code, Kopecks, Meta, Percent, Result, Timestamp,
    property::Property,
    rule::{Basis, Rule},
    terms::{Scoped, Terms},
};

/// A rule as it was when it priced a deal.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, ToSchema)]
pub struct AppliedRule {
    pub id: Uuid,
    pub name: String,
    pub basis: Basis,
    pub percent: Percent,
    pub priority: i64,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pricing {
    /// `None` for a manual accrual.
    pub rule: Option<AppliedRule>,
    /// The price that the percent and the points are of.
    pub basis_amount: Kopecks,
    /// `None` if no terms held, and the points are zero.
    pub terms_id: Option<Uuid>,
    pub points: Percent,
    pub fee: Kopecks,
}

impl Pricing {
    pub(crate) fn by_hand(basis_amount: Kopecks, terms: &[Terms], agency_id: Option<Uuid>, at: Timestamp) -> Self {
        let terms = Terms::most_specific(terms, [agency_id, None], at);
        let points = terms.map_or(Percent::ZERO, |terms| terms.points);
        Self {
            rule: None,
            basis_amount,
            terms_id: terms.map(|terms| terms.meta.id),
            points,
            fee: points.of(basis_amount),
        }
    }

    /// With the gross. `rules` are one developer's; `None` if none of them fits.
    pub fn of(
        property: &Property,
        rules: &[Rule],
        terms: &[Terms],
        agency_id: Option<Uuid>,
        at: Timestamp,
    ) -> Result<Option<(Self, Kopecks)>> {
        let Some(rule) = rules.iter().filter(|rule| rule.fits(property, at)).max_by_key(|rule| rule.priority) else {
            return Ok(None);
        };
        let Rule { meta: Meta { id, .. }, basis, percent, priority, .. } = *rule;
        let pricing = Self::by_hand(rule.price_of(property), terms, agency_id, at);
        let reason = phrase!("platforms-points-are-not-below", id);
        Code::RetentionExceedsRule.unless(pricing.points < percent, reason)?;
        let (gross, rule) =
            (percent.of(pricing.basis_amount), AppliedRule { id, name: rule.name.clone(), basis, percent, priority });
        Ok(Some((Self { rule: Some(rule), ..pricing }, gross)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::examples::*;

    #[test]
    fn the_highest_rule_and_the_most_specific_terms_price_a_deal() {
        let of_base = Rule { basis: Basis::BasePrice, ..rule("2", 2) };
        for (rules, terms, expected) in [
            (vec![], vec![terms("0.5", None)], Ok(None)),
            (vec![rule("3", 1)], vec![], Ok(Some(["300000.00", "0.00"]))),
            (
                vec![rule("3", 1)],
                vec![terms("0.5", None), terms("1", Some(id(9)))],
                Ok(Some(["300000.00", "50000.00"])),
            ),
            (
                vec![of_base, rule("3", 1)],
                vec![terms("1", Some(AGENCY)), terms("0.5", None)],
                Ok(Some(["240000.00", "120000.00"])),
            ),
            (vec![rule("1", 1)], vec![terms("1", None)], Err(Code::RetentionExceedsRule)),
        ] {
            let priced =
                Pricing::of(&sale().property, &rules, &terms, Some(AGENCY), now()).map_err(|refusal| refusal.code);
            let sums = priced.map(|it| it.map(|(pricing, gross)| [gross.to_string(), pricing.fee.to_string()]));
            assert_eq!(sums, expected.map(|it| it.map(|sums| sums.map(String::from))));
        }
    }
}
