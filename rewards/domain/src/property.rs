//! A property that is sold, and the conditions that a rule may put on it.

use kernel_values::phrase;
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use uuid::Uuid;

use crate::{
    Kopecks, Result,
    given::{self, NAME_CHARS_MAX, Number, Time, require},
};

const LIST_ITEMS_MAX: usize = 1_000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Property {
    pub kind: String,
    pub layout_id: Option<Uuid>,
    pub layout_group_id: Option<Uuid>,
    pub rooms: Option<i64>,
    pub area: Decimal,
    pub base_price: Kopecks,
    pub final_price: Kopecks,
}

#[derive(Clone, Debug, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct GivenProperty {
    pub property_type: String,
    pub layout_id: Option<Uuid>,
    pub layout_group_id: Option<Uuid>,
    pub rooms: Option<i64>,
    pub area_total_m2: Number,
    pub base_price: Number,
    pub final_price: Number,
    /// When it would be sold. By default, now.
    pub at: Option<Time>,
}

/// A list means "one of", and the area's ends are included. A deal that lacks a value fails a condition on it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Conditions {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub property_types: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub layout_ids: Option<Vec<Uuid>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub layout_group_ids: Option<Vec<Uuid>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rooms: Option<Vec<i64>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub area_from: Option<Number>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub area_to: Option<Number>,
}

impl GivenProperty {
    pub fn checked(&self) -> Result<Property> {
        let Self { layout_id, layout_group_id, rooms, area_total_m2: Number(area), .. } = *self;
        require(rooms.is_none_or(|rooms| rooms >= 0), "rooms", phrase!("is-negative"))?;
        require(area >= Decimal::ZERO, "areaTotalM2", phrase!("is-negative"))?;
        let kind = given::text("propertyType", &self.property_type, NAME_CHARS_MAX)?;
        let (base_price, final_price) =
            (self.base_price.kopecks("basePrice")?, self.final_price.kopecks("finalPrice")?);
        Ok(Property { kind, layout_id, layout_group_id, rooms, area, base_price, final_price })
    }
}

impl Conditions {
    pub(crate) fn check(&self) -> Result<()> {
        fn list<T: Ord + std::fmt::Display>(field: &str, items: &Option<Vec<T>>) -> Result<()> {
            items.iter().try_for_each(|items| given::list(field, items, LIST_ITEMS_MAX))
        }
        for kind in self.property_types.iter().flatten() {
            given::text("conditions.propertyTypes", kind, NAME_CHARS_MAX)?;
        }
        list("conditions.propertyTypes", &self.property_types)?;
        list("conditions.layoutIds", &self.layout_ids)?;
        list("conditions.layoutGroupIds", &self.layout_group_ids)?;
        list("conditions.rooms", &self.rooms)?;
        require(self.rooms.iter().flatten().all(|rooms| *rooms >= 0), "conditions.rooms", phrase!("is-negative"))?;
        let least = self.area_from.unwrap_or(Number(Decimal::ZERO));
        require(least.0 >= Decimal::ZERO, "conditions.areaFrom", phrase!("is-negative"))?;
        require(self.area_to.is_none_or(|most| most.0 >= Decimal::ZERO), "conditions.areaTo", phrase!("is-negative"))?;
        require(self.area_to.is_none_or(|most| most >= least), "conditions.areaTo", phrase!("is-below-areafrom"))
    }

    pub(crate) fn admit(&self, property: &Property) -> bool {
        fn is_among<T: PartialEq>(wanted: &Option<Vec<T>>, value: Option<T>) -> bool {
            wanted.as_ref().is_none_or(|wanted| value.is_some_and(|value| wanted.contains(&value)))
        }
        let is_its_kind = |kind: &String| kind.trim().to_lowercase() == property.kind.to_lowercase();
        self.property_types.as_ref().is_none_or(|kinds| kinds.iter().any(is_its_kind))
            && is_among(&self.layout_ids, property.layout_id)
            && is_among(&self.layout_group_ids, property.layout_group_id)
            && is_among(&self.rooms, property.rooms)
            && self.area_from.is_none_or(|least| property.area >= least.0)
            && self.area_to.is_none_or(|most| property.area <= most.0)
    }

    /// About how long they are as JSON.
    pub(crate) fn bytes(&self) -> usize {
        fn count<T>(list: &Option<Vec<T>>) -> usize {
            list.as_ref().map_or(0, Vec::len)
        }
        let names: usize = self.property_types.iter().flatten().map(|name| name.len() + 3).sum();
        names + 39 * (count(&self.layout_ids) + count(&self.layout_group_ids)) + 20 * count(&self.rooms)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::examples::*;

    #[test]
    fn every_condition_must_hold() {
        let flat = Property { layout_id: Some(id(7)), ..sale().property };
        for (conditions, expected) in [
            (json!({}), true),
            (json!({"propertyTypes": ["Parking", "КВАРТИРА"], "layoutIds": [id(7)], "rooms": [0, 2]}), true),
            (json!({"propertyTypes": ["Parking"]}), false),
            (json!({"layoutGroupIds": [id(7)]}), false),
            (json!({"areaFrom": "54.50", "areaTo": "54.5"}), true),
            (json!({"rooms": [2], "areaTo": "54.49"}), false),
        ] {
            assert_eq!(given::<Conditions>(conditions.clone()).admit(&flat), expected, "{conditions}");
        }
    }
}
