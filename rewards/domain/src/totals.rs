//! Sums over all deals, kept up with every change, so that a summary does not grow with the history that it covers.

use std::collections::{BTreeMap, btree_map::Entry};

use uuid::Uuid;

use crate::{
    Day, Timestamp,
    accrual::{Accrual, AccrualStatus},
    deal::Deal,
    given::NAME_CHARS_MAX,
    receivable::{Charge, ChargeKind},
};

/// Figures by their keys. A key whose figures are all zero is not there.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tally<K, const N: usize>(pub BTreeMap<K, [i64; N]>);

/// Or what must be added to them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Totals {
    /// How many accruals, with what is left of their pools and of their agents' shares.
    pub pools: Tally<PoolKey, 3>,
    /// How many accruals, and what is owed for them.
    pub receivables: Tally<ReceivableKey, 2>,
    /// What has been charged, and what has come.
    pub charges: Tally<MonthKey, 2>,
    /// How many deals.
    pub property_types: Tally<TypeKey, 1>,
}

/// A month that has not come yet is 0. An accrual of which nothing is left counts as cancelled.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct PoolKey {
    pub agency_id: Uuid,
    pub agent_id: Uuid,
    pub status: AccrualStatus,
    pub completed_month: i64,
    pub received_month: i64,
    pub paid_month: i64,
}

/// The amount is owed at the end of each day from `since_day`, and before `until_day`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ReceivableKey {
    pub until_day: Day,
    pub developer_id: Uuid,
    pub since_day: Day,
    pub confirmed_day: Day,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct MonthKey {
    pub developer_id: Uuid,
    pub month: i64,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct TypeKey {
    pub developer_id: Uuid,
    pub property_type: String,
}

impl<K, const N: usize> Default for Tally<K, N> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<K: Ord, const N: usize> Tally<K, N> {
    fn add(&mut self, key: K, figures: [i64; N]) {
        let mut entry = match self.0.entry(key) {
            Entry::Occupied(entry) => entry,
            Entry::Vacant(entry) => entry.insert_entry([0; N]),
        };
        entry.get_mut().iter_mut().zip(figures).for_each(|(sum, figure)| *sum += figure);
        if *entry.get() == [0; N] {
            entry.remove();
        }
    }

    fn merge(&mut self, other: Self, sign: i64) {
        other.0.into_iter().for_each(|(key, figures)| self.add(key, figures.map(|figure| sign * figure)));
    }
}

impl Totals {
    pub fn of<'d>(deals: impl IntoIterator<Item = &'d Deal>) -> Self {
        let mut totals = Self::default();
        for deal in deals {
            // No rule could name a longer one.
            if let Some(sale) = &deal.sale
                && (1..=NAME_CHARS_MAX).contains(&sale.property.kind.chars().count())
            {
                let key = TypeKey { developer_id: sale.developer_id, property_type: sale.property.kind.clone() };
                totals.property_types.add(key, [1]);
            }
            for accrual in &deal.accruals {
                totals.add_pool(accrual);
                totals.add_charges(accrual, &deal.charges(accrual));
            }
        }
        totals
    }

    /// `sign` is 1 to add the other, and −1 to take it away.
    pub fn merge(&mut self, other: Self, sign: i64) {
        self.pools.merge(other.pools, sign);
        self.receivables.merge(other.receivables, sign);
        self.charges.merge(other.charges, sign);
        self.property_types.merge(other.property_types, sign);
    }

    fn add_pool(&mut self, it: &Accrual) {
        let month = |time: Option<Timestamp>| time.map_or(0, |time| time.day().month_number());
        let key = PoolKey {
            agency_id: it.parties.agency_id,
            agent_id: it.parties.agent_id,
            status: if it.stands() { it.status } else { AccrualStatus::Cancelled },
            completed_month: month(Some(it.parties.completed_at)),
            received_month: month(it.received_at),
            paid_month: month(it.paid_at),
        };
        self.pools.add(key, [1, it.left().pool().0, it.left().agent.0]);
    }

    fn add_charges(&mut self, it: &Accrual, charges: &[Charge]) {
        let Some(confirmed_day) = it.confirmed_at.map(Timestamp::day) else { return };
        let (developer_id, mut owed) = (it.parties.developer_id, 0);
        for (at, Charge { day, kind, amount }) in charges.iter().enumerate() {
            let figures = if *kind == ChargeKind::Received { [0, -amount.0] } else { [amount.0, 0] };
            self.charges.add(MonthKey { developer_id, month: day.month_number() }, figures);
            owed += amount.0;
            let until_day = charges.get(at + 1).map_or(Day::LAST, |next| next.day);
            if owed != 0 && *day < until_day {
                let key = ReceivableKey { until_day, developer_id, since_day: *day, confirmed_day };
                self.receivables.add(key, [1, owed]);
            }
        }
    }
}
