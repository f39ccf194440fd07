//! What people have decided about lines, so far as it still holds.

use foldhash::{HashMap, HashSet};
use kernel_store::ReadTx;
use uuid::Uuid;
use wallet_domain::{
    Day,
    bank::{Decision, Line, Ruling, net},
};
use wallet_posting::bank::{decisions, statements};

use super::cash::CashBook;
use crate::Result;

pub(super) struct ByHand {
    pub decisions: Vec<Decision>,
    /// The place of the decision about each line.
    of_lines: HashMap<Uuid, usize>,
    /// Those of the decisions' lines that are still saved.
    saved: HashMap<Uuid, Line>,
}

impl ByHand {
    /// The rules, and the decisions about these lines or about cash of these days.
    pub async fn read(tx: &mut ReadTx, lines: &[Line], [from, to]: [Day; 2]) -> Result<Self> {
        let ids: HashSet<_> = lines.iter().filter_map(|line| line.id).collect();
        let months = from.month_number()..=to.month_number();
        let mut decisions = decisions::standing(tx).await?;
        decisions.retain(|Decision { ruling, .. }| {
            let has_cash = ruling.cash().iter().any(|cash| months.contains(&cash.month));
            has_cash || ruling.text().is_some() || ruling.lines().iter().any(|id| ids.contains(id))
        });
        let saved = statements::by_ids(tx, decisions.iter().flat_map(|it| it.ruling.lines()).copied()).await?;
        Ok(Self { decisions, of_lines: HashMap::default(), saved })
    }

    pub fn cash_ids(&self) -> impl Iterator<Item = Uuid> {
        self.decisions.iter().flat_map(|it| it.ruling.cash()).map(|cash| cash.id)
    }

    /// Drops a match whose sums are no longer equal, or one of whose lines a statement of its day lacks.
    pub fn apply(&mut self, book: &mut CashBook, lines: &[Line], [from, to]: [Day; 2]) {
        let present: HashSet<_> = lines.iter().filter_map(|line| line.id).collect();
        let payment = |id: &Uuid| {
            let payment = self.saved.get(id)?.payment;
            (present.contains(id) || !(from..=to).contains(&payment.day)).then_some(payment)
        };
        self.decisions.retain(|decision| {
            let Ruling::Match(lines, cash) = &decision.ruling else { return true };
            let theirs: Option<Vec<_>> = lines.iter().map(payment).collect();
            let places: Option<Vec<_>> = cash.iter().map(|id| book.place_of(*id)).collect();
            let Some((theirs, places)) = theirs.zip(places) else { return false };
            let holds = net(theirs) == net(places.iter().map(|at| book.cash[*at].payment));
            places.iter().for_each(|at| book.cash[*at].is_decided |= holds);
            holds
        });
        for (at, decision) in self.decisions.iter().enumerate() {
            self.of_lines.extend(decision.ruling.lines().iter().map(|id| (*id, at)));
        }
    }

    /// The place of the decision about it.
    pub fn about(&self, line: &Line) -> Option<usize> {
        self.of_lines.get(&line.id?).copied()
    }
}
