//! The dead letters whose money a report lacks.

use foldhash::{HashMap, HashSet};
use kernel_store::ReadTx;
use uuid::Uuid;
use wallet_domain::{Closed, Fact, Key, Kopecks, letter::State, rules::Event};
use wallet_journal::{self as journal, Scan};
use wallet_posting::letters::{Letter, Listing, message_of};
use wallet_projections::spans_of_ids;

use super::UnpostedLetter;
use crate::{Money, Period, Result, Term, Time};

/// What manual adjustments have posted in letters' places, whenever they occurred.
#[derive(Default)]
struct Settled {
    by_key: HashMap<Key, i64>,
    /// For letters that have no key, by what they are filed under.
    by_subject: HashMap<Uuid, i64>,
}

impl Settled {
    /// By the facts up to the position `known`.
    async fn read(tx: &mut ReadTx, letters: &[Letter], known: i64) -> Result<Self> {
        let ids = letters.iter().map(|letter| letter.key().map_or(letter.subject, |key| key.source));
        let mut scan = Scan::over(spans_of_ids(tx, Vec::from_iter(ids)).await?);
        let mut settled = Self::default();
        while let Some(page) = scan.next_page(tx).await? {
            page.iter().filter(|it| it.fact.position <= known).for_each(|it| settled.add(&it.fact));
        }
        Ok(settled)
    }

    fn add(&mut self, fact: &Fact) {
        let Some((key, sign)) = fact.settlement() else { return };
        let change = sign * fact.transaction.total().0;
        *self.by_key.entry(key).or_default() += change;
        fact.concerns.letter.into_iter().for_each(|subject| *self.by_subject.entry(subject).or_default() += change);
    }

    fn of(&self, letter: &Letter) -> i64 {
        letter.key().map_or(self.by_subject.get(&letter.subject), |key| self.by_key.get(&key)).copied().unwrap_or(0)
    }
}

/// An open letter also belongs where its money would be booked: one of a closed period to the first open day, and one
/// with no readable date to every period that is still open.
fn belongs(letter: &Letter, period: Period, closed: Closed) -> bool {
    let first_open = closed.0.map(|day| day.end());
    let may_be_booked_here = match letter.occurred_at {
        Some(time) => closed.booking_day(time).is_some_and(|day| period.contains(day.start())),
        None => first_open.is_none_or(|time| period.ends_after(time)),
    };
    period.contains(letter.occurred_at.unwrap_or(letter.made_at)) || letter.status.is_open() && may_be_booked_here
}

pub(super) async fn unposted(
    tx: &mut ReadTx,
    (period, closed): (Period, Closed),
    known: i64,
) -> Result<Vec<UnpostedLetter>> {
    let is_of_the_past = known < journal::stated_head(tx).await?.position;
    let (mut found, mut last_read) = (Vec::new(), None::<([u8; 32], Option<Event>)>);
    for state in State::ALL {
        let is_unposted_today = matches!(state, State::Open | State::Dismissed);
        if !is_unposted_today && !is_of_the_past {
            continue;
        }
        let mut listing = Listing::of_times(tx, state, period.micros()).await?;
        while let Some(mut page) = listing.next_page(tx).await? {
            page.retain(|letter| letter.made_after <= known && belongs(letter, period, closed));
            let settled = Settled::read(tx, &page, known).await?;
            if !is_unposted_today {
                let posted =
                    journal::facts_by_key(tx, &page.iter().filter_map(Letter::key).collect::<Vec<_>>()).await?;
                let posted: HashSet<_> =
                    posted.iter().filter(|fact| fact.position <= known).map(|fact| fact.key).collect();
                page.retain(|letter| letter.key().is_some_and(|key| !posted.contains(&key)) && settled.of(letter) == 0);
            }
            for letter in &page {
                // The items of one order follow each other, and its message is read once.
                if letter.draft().is_none() && last_read.as_ref().is_none_or(|(hash, _)| *hash != letter.message_hash) {
                    last_read = Some((letter.message_hash, wallet_events::decode(&message_of(tx, letter).await?).ok()));
                }
                let stated = || last_read.as_ref()?.1.as_ref()?.stated_amount(letter.item);
                let amount = letter.draft().map(|draft| draft.transaction.total()).or_else(stated);
                let by_hand = if letter.status.is_settled_in_part() { settled.of(letter) } else { 0 };
                found.push(row(letter, amount.map(|amount| Kopecks((amount.0 - by_hand).max(0)))));
            }
        }
    }
    Ok(found)
}

fn row(letter: &Letter, amount: Option<Kopecks>) -> UnpostedLetter {
    let dismissal = letter.status.dismissal().filter(|_| letter.status.state() == State::Dismissed);
    let (dismissed_by, dismissed_for) = dismissal.cloned().map(|it| (it.by.actor, it.by.reason)).unzip();
    UnpostedLetter {
        id: letter.id,
        state: Term(letter.status.name()),
        code: Term(letter.refusal().code.name()),
        source_id: letter.source_id,
        occurred_at: letter.occurred_at.map(Time),
        amount: amount.map(Money),
        dismissed_by,
        dismissed_for,
    }
}
