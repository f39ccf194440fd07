//! Ticking the shares of a receipt or an order among many: the filter, the order, and what is ticked so far.

use std::collections::{BTreeSet, HashMap, HashSet};

use kernel_pages::{Button, Card, Field, Row, Table, Value, row};
use kernel_store::ReadTx;
use kernel_values::{
    Words, phrase,
    text::{alphabetical, short},
    words,
};
use rewards_domain::{Day, Hold, Kopecks, Meta, accrual::Accrual, receipt::ITEMS_MAX, referral::Referral, term};
use rewards_service::Result;
use rewards_storage::{self as storage, Entity, Filter, search};
use uuid::Uuid;

use super::{
    lists::{self, PICK},
    request::CabinetRequest,
    typed,
    wording::*,
};

/// Of the rows that are not ticked. "Tick all" reaches the rest too, and the page then shows them.
const OTHERS_SHOWN_MAX: usize = 200;

kernel_values::named_enum! {
    pub enum Sort {
        Day = "ByDay",
        Deal = "ByDeal",
        Person = "ByPerson",
        Amount = "ByAmount",
    }
}

/// An accrual's or a referral's part in a receipt or an order.
#[derive(Clone)]
pub struct Share {
    pub meta: Meta,
    pub deal_id: Uuid,
    pub completed_on: Day,
    pub person_id: Uuid,
    pub amount: Kopecks,
    pub hold: Option<Hold>,
    section: &'static str,
}

/// The shares to choose from.
pub struct Offer {
    pub shares: Vec<Share>,
    /// Those that the draft has, and those that pass the filter.
    own: HashSet<Uuid>,
    passing: HashSet<Uuid>,
}

impl Share {
    pub fn of_agent(it: Accrual) -> Self {
        Self { amount: it.left().agent, ..Self::of_developer(it) }
    }

    pub fn of_developer(it: Accrual) -> Self {
        let (deal_id, completed_on, person_id) =
            (it.parties.deal_id, it.parties.completed_at.day(), it.parties.agent_id);
        Self { deal_id, completed_on, person_id, amount: it.amount, hold: it.hold, meta: it.meta, section: "accruals" }
    }

    pub fn of_partner(it: Referral) -> Self {
        let (deal_id, completed_on, person_id) = (it.basis.deal_id, it.basis.completed_at.day(), it.basis.partner_id);
        Self { deal_id, completed_on, person_id, amount: it.left(), hold: it.hold, meta: it.meta, section: "referrals" }
    }

    pub fn deal(&self, r: &CabinetRequest) -> Value {
        let held =
            self.hold.map(|hold| kernel_values::phrase!("deal-id-hold", deal_id = self.deal_id, hold = term(hold)));
        Value::link(
            held.map_or(self.deal_id.into(), Value::from),
            r.at(format_args!("{}/{}", self.section, self.meta.id)),
        )
    }
}

impl Offer {
    /// `own` are in the draft, and `free` are those that it could take.
    pub async fn read<T: Entity>(
        r: &CabinetRequest,
        tx: &mut ReadTx,
        own: &[Uuid],
        free: Filter,
        share: fn(T) -> Share,
    ) -> Result<Self> {
        let (terms, days) = (lists::terms(r)?, lists::days_of_deals(r)?);
        let mut all: Vec<T> = storage::some(tx, own).await?;
        let narrowed = search::shares::<T>(tx, free.clone().dated(days), &terms).await?;
        all.extend(storage::oldest(tx, &narrowed, ITEMS_MAX).await?);
        let passing: HashSet<_> = all[own.len()..].iter().map(|it| it.meta().id).collect();
        // What has been ticked stays, whatever the filter.
        if !terms.is_empty() || days != rewards_domain::Dates::ANY {
            let others: Vec<T> = storage::oldest(tx, &free, ITEMS_MAX).await?;
            all.extend(others.into_iter().filter(|it| !passing.contains(&it.meta().id)));
        }
        Ok(Self { shares: all.into_iter().map(share).collect(), own: own.iter().copied().collect(), passing })
    }

    fn is_ticked(&self, r: &CabinetRequest, it: &Share) -> bool {
        let id = it.meta.id;
        let was_ticked = match r.value("form") {
            "draft" => r.input.has(&format!("{PICK}{id}")),
            _ => self.own.contains(&id) && it.hold.is_none() && it.amount > Kopecks::ZERO,
        };
        match r.input.get("ticks") {
            Some(which) => which == "all" && (was_ticked || self.passing.contains(&id) || self.own.contains(&id)),
            None => was_ticked,
        }
    }

    /// Adds the filter and the table to a draft's form. Gives what is ticked, which includes all that is `listed`.
    pub async fn add_to(
        mut self,
        form: Card,
        (r, tx): (&CabinetRequest, &mut ReadTx),
        (person, usual): (Words, Sort),
        listed: &BTreeSet<Uuid>,
    ) -> Result<(Card, Vec<Share>)> {
        let sort = r.optional("sort", typed::choice)?.unwrap_or(usual);
        self.sort(r, tx, sort).await?;
        let all: Vec<_> =
            self.shares.iter().map(|it| (it, self.is_ticked(r, it) || listed.contains(&it.meta.id))).collect();
        let (count, sum) = ticked(&all);
        let (mut others, mut rows) = (0, Vec::new());
        for group in all
            .chunk_by(|(one, _), (other, _)| usual != Sort::Person || sort != usual || one.person_id == other.person_id)
        {
            let before = rows.len();
            for &(it, is_ticked) in group {
                let is_kept = is_ticked || self.own.contains(&it.meta.id);
                let passes = self.passing.contains(&it.meta.id);
                others += usize::from(!is_kept && passes);
                if is_kept || passes && others <= OTHERS_SHOWN_MAX {
                    let values = row![
                        lists::pick(&it.meta, it.deal_id, is_ticked).set(is_ticked),
                        it.deal(r),
                        it.completed_on,
                        it.person_id,
                        it.amount
                    ];
                    rows.push(Row { values, ..Row::default() });
                }
            }
            if (usual, sort) == (Sort::Person, Sort::Person) && rows.len() > before {
                let (count, sum) = ticked(group);
                let label = phrase!("ticked-of-person", person = group[0].0.person_id, count, all = group.len());
                rows.push(Row {
                    values: row![Value::default(), label, Value::default(), Value::default(), sum],
                    remarks: Vec::new(),
                    is_total: true,
                });
            }
        }
        let caption = phrase!("ticked-in-all", count, all = all.len(), sum).into();
        let table = Table { headings: vec![TICK, DEAL, COMPLETED, person, AMOUNT], rows, caption, sorted_by: None };
        let hidden = others.saturating_sub(OTHERS_SHOWN_MAX);
        let mut form = form
            .note((hidden > 0).then(|| phrase!("more-fit-the-filter", hidden)))
            .fields([
                Field::line_break(),
                Field::empty("find"),
                Field::day("from", None),
                Field::day("to", None),
                one_of("sort", Some(usual), Sort::ALL),
            ])
            .table(table)
            .with_ticks(r);
        // Enter presses the first button, and so saves nothing.
        form.buttons.insert(0, Button::link(words!("show-and-add-up"), r.afresh()));
        let chosen = all.into_iter().filter(|(_, is_ticked)| *is_ticked).map(|(it, _)| it.clone());
        Ok((Card { counts_ticks: true, ..form }, chosen.collect()))
    }

    async fn sort(&mut self, r: &CabinetRequest, tx: &mut ReadTx, sort: Sort) -> Result<()> {
        let named = |it: &Share| match sort {
            Sort::Deal => Some(it.deal_id),
            Sort::Person => Some(it.person_id),
            Sort::Day | Sort::Amount => None,
        };
        let names: HashMap<_, _> = r.names_of(tx, &Vec::from_iter(self.shares.iter().filter_map(named))).await?;
        self.shares.sort_by_cached_key(|it| {
            let name = named(it).map(|id| (alphabetical(&names.get(&id).cloned().unwrap_or_else(|| short(id))), id));
            (name, (sort == Sort::Amount).then_some(it.amount), it.completed_on)
        });
        Ok(())
    }
}

/// How many, and their sum.
fn ticked(shares: &[(&Share, bool)]) -> (usize, Kopecks) {
    let amounts: Vec<_> = shares.iter().filter(|(_, is_ticked)| *is_ticked).map(|(it, _)| it.amount.0).collect();
    (amounts.len(), Kopecks(amounts.iter().sum()))
}
