//! From findings to rows.

use foldhash::HashMap;
use kernel_store::ReadTx;
use kernel_values::phrase;
use uuid::Uuid;
use wallet_domain::{
    Account, Day, Kopecks,
    bank::{Finding, Flow, Payment, Verdict, has_one_of_its_series},
};
use wallet_posting::{letters::Letter, requests};

use super::{
    cash::CashBook,
    rows::BankRow,
    statement::{Line, WrongTotal},
};
use crate::{Date, Labels, Money, Term, reconcile::cause};

pub const MATCHED: Term = Term("matched");
pub const SET_ASIDE: Term = Term("set-aside");

fn blank(result: Term, Payment { flow, day, amount }: Payment) -> BankRow {
    let (direction, date, amount) = (Term(flow.name()), Some(Date(day)), Money(amount));
    let (wallet_amount, operation, number, id, line, letter_id, note, counterparty, purpose, ids) = Default::default();
    BankRow {
        result,
        direction,
        date,
        amount,
        wallet_amount,
        operation,
        number,
        id,
        line,
        letter_id,
        note,
        counterparty,
        purpose,
        ids,
    }
}

fn of_line(result: Term, line: &Line) -> BankRow {
    let [counterparty, purpose] =
        [&line.counterparty, &line.purpose].map(|text| Some(text.replace('\n', " ")).filter(|text| !text.is_empty()));
    BankRow { line: line.number.try_into().ok(), counterparty, purpose, ..blank(result, line.payment) }
}

/// What a row is about.
pub(super) enum Subject<'s> {
    /// With the ids that it names.
    Line(&'s Line, Box<[Uuid]>, Finding),
    SetAside(&'s Line),
    /// The place of cash that no line accounts for.
    LeftOver(usize, Verdict),
    /// With the day to give it if it names none.
    WrongTotal(&'s WrongTotal, Day),
}

impl Subject<'_> {
    /// Its day and its line in the file. A day's cash comes after its lines.
    pub fn place(&self, book: &CashBook) -> (Day, u64) {
        match self {
            Self::Line(line, ..) | Self::SetAside(line) => (line.payment.day, line.number),
            Self::LeftOver(at, _) => (book.cash[*at].payment.day, u64::MAX),
            Self::WrongTotal(wrong, last_day) => (wrong.day.unwrap_or(*last_day), wrong.line),
        }
    }
}

pub(super) struct Telling {
    pub book: CashBook,
    pub labels: Labels,
    pub letters: HashMap<Uuid, Letter>,
    /// The requests that wait for approval, by the cash that each would move.
    pub requests: HashMap<(Flow, Kopecks), Uuid>,
}

pub(super) async fn requested_cash(tx: &mut ReadTx) -> crate::Result<HashMap<(Flow, Kopecks), Uuid>> {
    let mut found = HashMap::default();
    for request in requests::in_state(tx, requests::RequestState::Pending).await? {
        for it in request.adjustments() {
            let sides = [(it.debit, Flow::In), (it.credit, Flow::Out)];
            let flows = sides.into_iter().filter(|(account, _)| *account == Account::PlatformSettlement);
            found.extend(flows.map(|(_, flow)| ((flow, it.amount.kopecks()), request.id)));
        }
    }
    Ok(found)
}

impl Telling {
    pub fn row(&self, subject: &Subject<'_>) -> BankRow {
        match subject {
            Subject::Line(line, named, finding) => self.line(line, named, finding),
            Subject::SetAside(line) => {
                let note = line.is_transfer.then(|| phrase!("between-own-accounts"));
                BankRow { note, ..of_line(SET_ASIDE, line) }
            }
            Subject::LeftOver(at, verdict) => self.left_over(*at, *verdict),
            Subject::WrongTotal(WrongTotal { line, flow, stated, note, .. }, _) => {
                let payment = Payment { flow: *flow, day: subject.place(&self.book).0, amount: *stated };
                let row = blank(Term("amount-differs"), payment);
                BankRow { line: (*line).try_into().ok(), note: Some(note.clone()), ..row }
            }
        }
    }

    fn line(&self, line: &Line, named: &[Uuid], Finding { verdict, cash }: &Finding) -> BankRow {
        let ids: Vec<_> = cash.iter().map(|at| self.book.items[*at].id).collect();
        let row = |result| BankRow { ids: ids.clone(), ..of_line(Term(result), line) };
        match verdict {
            Verdict::Matched => {
                let matched = self.against(row(MATCHED.0), cash);
                let order = self.book.cash[cash[0]].order.map(|order| self.book.items[order].id);
                let is_named = ids.iter().chain(&order).any(|id| named.contains(id));
                let has_another = matched.number.as_ref().is_some_and(|it| has_one_of_its_series(&line.purpose, it));
                if is_named || !has_another {
                    return matched;
                }
                let note = phrase!("amount-fits-but-purpose-has-another");
                BankRow { result: Term("ambiguous"), note: Some(note), ..matched }
            }
            Verdict::AmountDiffers => self.with_letter(self.against(row("amount-differs"), cash)),
            Verdict::Ambiguous => row("ambiguous"),
            Verdict::Missing => {
                let id = named.iter().copied().find(|id| self.letters.contains_key(id));
                let row = self.with_letter(BankRow { id, number: self.labels.number(id), ..row("missing-in-wallet") });
                let request = self.requests.get(&(line.payment.flow, line.payment.amount));
                let pending = request.map(|id| phrase!("pending-request", id));
                BankRow { note: pending.or(row.note), ..row }
            }
        }
    }

    fn left_over(&self, at: usize, verdict: Verdict) -> BankRow {
        let result = if verdict == Verdict::Ambiguous { "ambiguous" } else { "missing-in-file" };
        let row = BankRow { ids: vec![self.book.items[at].id], ..blank(Term(result), self.book.cash[at].payment) };
        self.with_letter(self.against(row, &[at]))
    }

    fn against(&self, row: BankRow, cash: &[usize]) -> BankRow {
        let (first, order) =
            (&self.book.items[cash[0]], self.book.cash[cash[0]].order.map(|order| self.book.items[order].id));
        let sum = cash.iter().fold(0_i64, |sum, at| sum.saturating_add(self.book.cash[*at].payment.amount.0));
        let number = first.document.clone().or(self.labels.number(Some(first.id))).or(self.labels.number(order));
        BankRow {
            id: Some(first.id),
            wallet_amount: Some(Money(Kopecks(sum))),
            operation: Some(Term(first.operation)),
            number,
            ..row
        }
    }

    fn with_letter(&self, row: BankRow) -> BankRow {
        let letter = row.id.and_then(|id| self.letters.get(&id));
        BankRow { letter_id: letter.map(|letter| letter.id), note: letter.map(cause), ..row }
    }
}
