//! Statements in the store: saving a file's, reading them back, and checking what a person decides about their lines.

use foldhash::HashSet;
use kernel_store::ReadTx;
use kernel_values::{Phrase, phrase};
use uuid::Uuid;
use wallet_domain::{
    Day,
    bank::{CashId, Line, Payment, Ruling, Stretch, find_among, gaps, net, uncovered},
};
use wallet_posting::{
    bank::{
        decisions,
        statements::{self, Statement},
    },
    periods,
};

use super::{
    cash::CashBook,
    compare::Terms,
    named,
    rows::BankRow,
    statement::{BankStatement, WrongTotal},
};
use crate::{Error, Period, Result};

/// Lines this many days beyond a period are matched too, so that two months never claim the same money.
const MARGIN_DAYS: u64 = 31;
/// That one comparison holds in memory.
const SAVED_LINES_MAX: usize = 400_000;

async fn lines_of(tx: &mut ReadTx, days: [Day; 2]) -> Result<Vec<Line>> {
    if statements::count(tx, days).await? > SAVED_LINES_MAX {
        return Err(Error::Input(phrase!("too-many-saved-lines", most = SAVED_LINES_MAX)));
    }
    Ok(statements::lines(tx, days).await?)
}

impl BankStatement {
    /// `None` if no statement of the period is saved.
    pub async fn saved(tx: &mut ReadTx, period: Period) -> Result<Option<Self>> {
        let all = statements::stretches(tx).await?;
        let (first, last) = (all.iter().map(|it| it.from).min(), all.iter().map(|it| it.to).max());
        let (Some(from), Some(to)) = (period.days().0.or(first), period.days().1.or(last)) else { return Ok(None) };
        if !all.iter().any(|it| it.overlaps([from, to])) {
            return Ok(None);
        }
        // From the last balance before the period, however long ago.
        let closings = all.iter().filter(|it| it.closing.is_some() && it.to < from).map(|it| it.to);
        let (mut start, end) =
            (from.days_back(MARGIN_DAYS).min(closings.max().unwrap_or(from)), to.days_on(MARGIN_DAYS));
        let mut lines = lines_of(tx, [start, end]).await?;
        // A number may name old money, which an old line has matched already.
        if first.is_some_and(|first| first < start) {
            let named = named::ids(tx, &lines, [start, end]).await?.into_iter().flatten().collect();
            let oldest = CashBook::of_ids(tx, &named).await?.cash.iter().map(|cash| cash.payment.day).min();
            if let Some(day) = oldest.map(|day| day.days_back(MARGIN_DAYS)).filter(|day| *day < start) {
                (start, lines) = (day, lines_of(tx, [day, end]).await?);
            }
        }
        let missing = uncovered(&all, [from, to.min(tx.now().await?.day().days_back(1))]);
        let within = |it: Stretch| {
            let (opening, closing) = (it.opening.filter(|_| it.from >= start), it.closing.filter(|_| it.to <= end));
            Stretch { opening, closing, ..it }
        };
        let near: Vec<_> = all.into_iter().filter(|it| it.overlaps([start, end])).map(within).collect();
        let found = gaps(&near, &lines).into_iter().filter(|gap| (from..=to).contains(&gap.day));
        let wrong_totals = found.map(WrongTotal::from).collect();
        Ok(Some(Self {
            lines,
            days: Some((from, to)),
            wrong_totals,
            uncovered: missing,
            is_saved: true,
            ..Self::default()
        }))
    }

    pub fn none_saved() -> Error {
        Error::NotFound(phrase!("no-statement-is-saved"))
    }

    /// Finds a file's lines among those that are saved, and holds its balances against the saved day before it.
    pub(super) async fn recognize(&mut self, tx: &mut ReadTx) -> Result<()> {
        let Some(days) = self.span().filter(|_| !self.is_saved) else { return Ok(()) };
        let saved = lines_of(tx, days).await?;
        let found = find_among(&self.lines, &saved);
        self.lines.iter_mut().zip(found).for_each(|(line, at)| line.id = at.and_then(|at| saved[at].id));
        // A table that names no period starts with its first payment, which may be some days into it.
        let since = days[0].days_back(if self.days.is_some() { 1 } else { MARGIN_DAYS });
        let mut before = statements::stretches(tx).await?;
        let last = before.iter().map(|it| it.to).filter(|day| (since..days[0]).contains(day)).max();
        before.retain(|it| Some(it.to) == last);
        let all: Vec<_> =
            before.into_iter().map(|it| Stretch { opening: None, ..it }).chain(self.stretches.clone()).collect();
        self.wrong_totals.extend(gaps(&all, &self.lines).into_iter().map(WrongTotal::from));
        Ok(())
    }

    /// `period` is what a person says that it covers. One that disagrees with itself proves nothing.
    pub fn into_saved(self, period: Period) -> Result<Statement, Phrase> {
        let (from, to) = period.days();
        let failed = self.not_carried_out.iter().map(|(line, _)| line.payment.day);
        let days: Vec<_> = self.span().into_iter().flatten().chain(failed).chain(from).chain(to).collect();
        let (from, to) =
            days.iter().min().zip(days.iter().max()).ok_or(phrase!("statement-has-no-payments-and-names"))?;
        let mut wrong =
            self.wrong_totals.into_iter().chain(gaps(&self.stretches, &self.lines).into_iter().map(Into::into));
        if let Some(WrongTotal { line, .. }) = wrong.next() {
            let fault = phrase!("statement-disagrees");
            return Err(line.map_or(fault.clone(), |number| fault.at(phrase!("line", number))));
        }
        let not_carried_out = self.not_carried_out.into_iter().map(|(line, _)| line).collect();
        Ok(Statement { days: [*from, *to], lines: self.lines, not_carried_out, stretches: self.stretches })
    }
}

/// A payment that a person has picked, with the purpose of a bank's line. The wallet's have none.
pub type Picked = (Payment, Option<String>);

/// Each text is the id of a saved line, or of something in the wallet. `is_match` unless the lines are to be set aside.
pub async fn ruling(tx: &mut ReadTx, texts: &[String], is_match: bool) -> Result<(Ruling, Vec<Picked>)> {
    let unknown = |text: &str| Error::NotFound(phrase!("no-such-line", text = format!("{text:.80}")));
    let id_in =
        |text: &String| text.split(':').next().and_then(|id| Uuid::try_parse(id).ok()).ok_or_else(|| unknown(text));
    let ids = texts.iter().map(id_in).collect::<Result<Vec<_>>>()?;
    let mut saved = statements::by_ids(tx, ids.iter().copied()).await?;
    let named: HashSet<_> = ids.iter().copied().filter(|id| !saved.contains_key(id)).collect();
    let book = CashBook::of_ids(tx, &named).await?;
    let (mut lines, mut places, mut picked) = (Vec::new(), Vec::new(), Vec::new());
    for (text, id) in texts.iter().zip(ids) {
        let meant = |at: &usize| !text.contains(':') || text.parse() == Ok(book.id_of(*at));
        match (saved.remove(&id), &Vec::from_iter(book.places_of(id).filter(meant))[..]) {
            (Some(line), _) => {
                lines.push(id);
                picked.push((line.payment, Some(line.purpose)));
            }
            (None, _) if !named.contains(&id) => {}
            (None, []) => return Err(unknown(text)),
            (None, [only]) => places.push(*only),
            (None, several) => {
                let ids = several.iter().map(|at| book.id_of(*at).to_string()).collect::<Vec<_>>().join(", ");
                return Err(Error::Input(phrase!("several-payments", id, ids)));
            }
        }
    }
    places.sort_unstable();
    places.dedup();
    if lines.is_empty() && places.is_empty() {
        return Err(Error::Input(phrase!("no-line-is-chosen")));
    }
    if !is_match {
        let fault = phrase!("only-banks-lines-are-set-aside");
        return if places.is_empty() { Ok((Ruling::SetAside(lines), picked)) } else { Err(Error::Input(fault)) };
    }
    require_each_once(tx, &book, &places).await?;
    let closed = periods::closed(tx).await?.0;
    if let Some(to) = closed.filter(|to| lines.is_empty() || picked.iter().any(|(payment, _)| payment.day > *to)) {
        require_unclaimed(tx, &book, (&lines, &places), to).await?;
    }
    let ours = places.iter().map(|at| book.cash[*at].payment);
    if net(picked.iter().map(|it| it.0)) != net(ours.clone()) {
        return Err(Error::Input(phrase!("sums-differ")));
    }
    picked.extend(ours.map(|payment| (payment, None)));
    Ok((Ruling::Match(lines, places.iter().map(|at| book.id_of(*at)).collect()), picked))
}

/// An order has the money of its items, so no two matches may have one each.
async fn require_each_once(tx: &mut ReadTx, book: &CashBook, places: &[usize]) -> Result<()> {
    let orders: HashSet<_> = places.iter().filter_map(|at| book.cash[*at].order).collect();
    if places.iter().any(|at| orders.contains(at)) {
        return Err(Error::Input(phrase!("order-and-its-item")));
    }
    let overlaps = |id: &CashId| {
        book.place_of(*id).is_some_and(|at| {
            orders.contains(&at) || book.cash[at].order.is_some_and(|it| places.binary_search(&it).is_ok())
        })
    };
    let rival = decisions::standing(tx).await?.into_iter().find(|it| it.ruling.cash().iter().any(overlaps));
    rival.map_or(Ok(()), |rival| Err(Error::Input(decisions::already_decided(rival.id))))
}

/// A match by hand frees the line that had the money before. In a closed period nobody would see that.
async fn require_unclaimed(
    tx: &mut ReadTx,
    book: &CashBook,
    (lines, places): (&[Uuid], &[usize]),
    to: Day,
) -> Result<()> {
    let first = places.iter().map(|at| book.cash[*at].payment.day.days_back(MARGIN_DAYS)).min();
    let Some(from) = first.filter(|from| *from <= to) else { return Ok(()) };
    let period = Period::new(Some(from), Some(to))?;
    let Some(statement) = BankStatement::saved(tx, period).await? else { return Ok(()) };
    let whole = |at: usize| book.cash[at].order.unwrap_or(at);
    let overlaps = |at: usize| places.iter().any(|own| *own == at || whole(*own) == at || whole(at) == *own);
    let is_picked = |id: &Uuid| book.places_of(*id).any(overlaps);
    let is_anothers =
        |row: &BankRow| row.line_id.iter().filter_map(|id| id.parse().ok()).any(|id| !lines.contains(&id));
    let found = statement.compare(tx, &Terms::of(period)).await?;
    let rival = found.rows().find(|row| is_anothers(row) && row.ids.iter().any(is_picked));
    rival.map_or(Ok(()), |row| Err(Error::Input(phrase!("matched-in-closed-period", day = row.date))))
}
