//! What a developer owes PIN: each accrual, from its confirmation until its money comes.

use serde::Serialize;
use utoipa::ToSchema;
use uuid::Uuid;

use crate::{
    AdjustmentKind, Day, Kopecks,
    accrual::{Accrual, AccrualStatus},
    compensation::CompensationStatus,
    deal::Deal,
};

/// The last day of each band but the last, counted from the confirmation.
pub const BAND_DAYS: [u64; 3] = [30, 60, 90];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ChargeKind {
    Confirmed,
    Corrected,
    Cancelled,
    Received,
}

/// A change of what is owed for one accrual. Above zero, the debt grows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Charge {
    pub day: Day,
    pub kind: ChargeKind,
    pub amount: Kopecks,
}

/// What one developer owes at the end of a day, and by how many days ago it was confirmed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Receivable {
    #[serde(rename = "developerCompanyId")]
    pub developer_id: Uuid,
    pub accruals: i64,
    pub amount: Kopecks,
    pub up_to_30_days: Kopecks,
    pub up_to_60_days: Kopecks,
    pub up_to_90_days: Kopecks,
    pub over_90_days: Kopecks,
}

impl Receivable {
    /// The amount, and then its bands.
    pub fn figures(&self) -> [Kopecks; 5] {
        [self.amount, self.up_to_30_days, self.up_to_60_days, self.up_to_90_days, self.over_90_days]
    }
}

impl Deal {
    /// Of one of its accruals, by their days. A compensation is none: it is settled on the day on which it counts.
    pub fn charges(&self, it: &Accrual) -> Vec<Charge> {
        let Some(confirmed_at) = it.confirmed_at else { return Vec::new() };
        let since = match self.compensations().find(|taken| taken.successor_id() == Some(it.meta.id)) {
            Some(taken) if taken.status == CompensationStatus::Reversed => return Vec::new(),
            Some(taken) => taken.settlement.as_ref().map_or(confirmed_at, |it| it.settled_at),
            // One that was priced again keeps the confirmation of the accrual that it replaces.
            None => confirmed_at.max(it.meta.created_at),
        };
        let charge = |at: crate::Timestamp, kind, amount| Charge { day: at.day(), kind, amount: Kopecks(amount) };
        let after_confirmation =
            it.adjustments.iter().filter(|row| row.kind == AdjustmentKind::PlatformGross && row.agent_id.is_some());
        let corrections: Vec<_> =
            after_confirmation.map(|row| charge(row.at, ChargeKind::Corrected, row.after.0 - row.before.0)).collect();
        let first = it.amount.0 - corrections.iter().map(|it| it.amount.0).sum::<i64>();
        let mut charges = [vec![charge(since, ChargeKind::Confirmed, first)], corrections].concat();
        if it.status == AccrualStatus::Cancelled {
            charges.push(charge(it.meta.updated_at, ChargeKind::Cancelled, -it.amount.0));
        }
        charges.extend(it.received_at.map(|at| charge(at, ChargeKind::Received, -it.amount.0)));
        charges.sort_by_key(|it| it.day);
        charges
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use crate::{Change, Result, examples::*, totals::Totals};

    use super::*;

    fn on(day: &str) -> Change {
        Change { at: day.parse::<Day>().unwrap().start(), ..change() }
    }

    fn receive(deal: &mut Deal, day: &str) -> Result<()> {
        deal.accruals[0].receive(id(1), ("RC".into(), None), on(day).at, &mut on("2026-06-01"));
        Ok(())
    }

    #[test]
    fn an_accrual_is_owed_from_its_confirmation_until_it_ends() {
        type Act = fn(&mut Deal) -> Result<()>;
        let cases: [(Act, &str); 6] = [
            (|_| Ok(()), "2026-03-16 9999-12-31 300000.00"),
            (|deal| receive(deal, "2026-04-01"), "2026-03-16 2026-04-01 300000.00"),
            (|deal| receive(deal, "2026-03-16"), ""),
            (|deal| receive(deal, "2026-03-01"), "2026-03-01 2026-03-16 -300000.00"),
            (|deal| deal.cancel(now(), &mut on("2026-05-01")), "2026-03-16 2026-05-01 300000.00"),
            (
                |deal| {
                    deal.accruals[0].adjust(&given(json!({"amount": "250000", "reason": "r"})), &mut on("2026-04-01"))
                },
                "2026-03-16 2026-04-01 300000.00, 2026-04-01 9999-12-31 250000.00",
            ),
        ];
        for (act, expected) in cases {
            let mut deal = confirmed();
            act(&mut deal).unwrap();
            let spans = Totals::of([&deal]).receivables.0.into_iter();
            let spans = spans.map(|(key, [_, owed])| format!("{} {} {}", key.since_day, key.until_day, Kopecks(owed)));
            assert_eq!(Vec::from_iter(spans).join(", "), expected);
        }
    }
}
