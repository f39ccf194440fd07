//! From findings to rows.

use foldhash::HashMap;
use kernel_store::ReadTx;
use kernel_values::{Cell, phrase};
use uuid::Uuid;
use wallet_domain::{
    Account, Day, Kopecks,
    bank::{Decision, Finding, Flow, Line, Payment, Ruling, Verdict, has_one_of_its_series},
};
use wallet_posting::{letters::Letter, requests};

use super::{
    by_hand::ByHand,
    cash::CashBook,
    rows::BankRow,
    statement::{BankStatement, WrongTotal},
};
use crate::{Date, Labels, Money, Term, reconcile::cause};

const MATCHED: Term = Term("matched");
const SET_ASIDE: Term = Term("set-aside");
const NOT_CARRIED_OUT: Term = Term("not-carried-out");
/// The results that are no difference.
pub const ACCOUNTED_FOR: [Term; 3] = [NOT_CARRIED_OUT, SET_ASIDE, MATCHED];

fn blank(result: Term, Payment { flow, day, amount }: Payment) -> BankRow {
    let (direction, date, amount) = (Term(flow.name()), Some(Date(day)), Money(amount));
    let (wallet_amount, operation, number, id, line, letter_id, note, counterparty, purpose, ids) = Default::default();
    let (line_id, wallet_line_ids, decision_id, request_id) = Default::default();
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
        line_id,
        wallet_line_ids,
        decision_id,
        request_id,
        ids,
    }
}

fn of_line(result: Term, line: &Line) -> BankRow {
    let [counterparty, purpose] =
        [&line.counterparty, &line.purpose].map(|text| Some(text.replace('\n', " ")).filter(|text| !text.is_empty()));
    let line_id = line.id.map(|id| id.to_string());
    BankRow { line: line.number.map(u64::cast_signed), line_id, counterparty, purpose, ..blank(result, line.payment) }
}

/// What a row is about. Each starts with its place among the statement's lines, or among the wallet's cash.
pub(super) enum Subject {
    /// With the ids that it names.
    Line(usize, Box<[Uuid]>, Finding),
    /// These three have the place of their decision.
    SetAside(usize, Option<usize>),
    MatchedByHand(usize, usize),
    /// Cash that a person has matched with other cash.
    CancelledOut(usize, usize),
    /// Cash that no line accounts for.
    LeftOver(usize, Verdict),
    NotCarriedOut(usize),
    WrongTotal(usize),
    Uncovered([Day; 2]),
}

impl Subject {
    pub fn decided(line: usize, decision: usize, by_hand: &ByHand) -> Self {
        let is_match = matches!(by_hand.decisions[decision].ruling, Ruling::Match(..));
        if is_match { Self::MatchedByHand(line, decision) } else { Self::SetAside(line, Some(decision)) }
    }
}

pub(super) struct Telling {
    pub statement: BankStatement,
    /// Of the period. A wrong total that names no day is given this.
    pub last_day: Day,
    pub book: CashBook,
    pub by_hand: ByHand,
    pub labels: Labels,
    pub letters: HashMap<Uuid, Letter>,
    pub requests: Requests,
}

/// Those that wait for approval.
#[derive(Default)]
pub(super) struct Requests {
    by_cash: HashMap<(Flow, Kopecks), Uuid>,
    by_letter: HashMap<i64, Uuid>,
}

impl Requests {
    pub async fn read(tx: &mut ReadTx) -> crate::Result<Self> {
        let mut found = Self::default();
        for request in requests::in_state(tx, requests::RequestState::Pending).await? {
            found.by_letter.extend(request.letters().into_iter().map(|letter| (letter, request.id)));
            for it in request.adjustments() {
                let sides = [(it.debit, Flow::In), (it.credit, Flow::Out)];
                let flows = sides.into_iter().filter(|(account, _)| *account == Account::PlatformSettlement);
                found.by_cash.extend(flows.map(|(_, flow)| ((flow, it.amount.kopecks()), request.id)));
            }
        }
        Ok(found)
    }
}

impl Telling {
    /// Its day and its line in the file. A day's cash comes after its lines.
    pub fn place(&self, subject: &Subject) -> (Day, u64) {
        let of = |line: &Line| (line.payment.day, line.number.unwrap_or_default());
        match *subject {
            Subject::Line(at, ..) | Subject::SetAside(at, _) | Subject::MatchedByHand(at, _) => {
                of(&self.statement.lines[at])
            }
            Subject::NotCarriedOut(at) => of(&self.statement.not_carried_out[at].0),
            Subject::LeftOver(at, _) | Subject::CancelledOut(at, _) => (self.book.cash[at].payment.day, u64::MAX),
            Subject::Uncovered([from, _]) => (from, 0),
            Subject::WrongTotal(at) => (self.statement.wrong_totals[at].day.unwrap_or(self.last_day), u64::MAX),
        }
    }

    pub fn row(&self, subject: &Subject) -> BankRow {
        let lines = &self.statement.lines;
        match *subject {
            Subject::Line(at, ref named, ref finding) => self.line(&lines[at], named, finding),
            Subject::SetAside(at, Some(decision)) => self.decided(of_line(SET_ASIDE, &lines[at]), decision),
            Subject::SetAside(at, None) => {
                let note = lines[at].is_transfer.then(|| phrase!("between-own-accounts"));
                BankRow { note, ..of_line(SET_ASIDE, &lines[at]) }
            }
            Subject::MatchedByHand(at, decision) => self.decided(of_line(MATCHED, &lines[at]), decision),
            Subject::CancelledOut(at, decision) => {
                self.decided(self.against(blank(MATCHED, self.book.cash[at].payment), &[at]), decision)
            }
            Subject::LeftOver(at, verdict) => self.left_over(at, verdict),
            Subject::NotCarriedOut(at) => {
                let (line, status) = &self.statement.not_carried_out[at];
                BankRow { note: Some(phrase!("its-status-is", status)), ..of_line(NOT_CARRIED_OUT, line) }
            }
            Subject::Uncovered([from, to]) => {
                let note = phrase!("days-are-not-covered", from, to);
                BankRow {
                    note: Some(note),
                    ..blank(Term("missing-in-file"), Payment { flow: Flow::In, day: from, amount: Kopecks::ZERO })
                }
            }
            Subject::WrongTotal(at) => {
                let WrongTotal { line, flow, stated, note, .. } = &self.statement.wrong_totals[at];
                let row =
                    blank(Term("amount-differs"), Payment { flow: *flow, day: self.place(subject).0, amount: *stated });
                BankRow { line: line.map(u64::cast_signed), note: Some(note.clone()), ..row }
            }
        }
    }

    fn decided(&self, row: BankRow, decision: usize) -> BankRow {
        let Decision { id, ruling, by, .. } = &self.by_hand.decisions[decision];
        let note = phrase!("decided-by-hand", actor = Cell::person(&by.actor), reason = &by.reason);
        let ids = ruling.cash().iter().take(10).map(|cash| cash.id).collect();
        BankRow { decision_id: Some(*id), note: Some(note), ids, ..row }
    }

    fn line(&self, line: &Line, named: &[Uuid], Finding { verdict, cash }: &Finding) -> BankRow {
        let ids: Vec<_> = cash.iter().map(|at| self.book.items[*at].id).collect();
        let row = |result| BankRow { ids: ids.clone(), ..of_line(Term(result), line) };
        match verdict {
            Verdict::Matched => {
                let matched = self.against(row(MATCHED.0), cash);
                let order = self.book.cash[cash[0]].order.map(|order| self.book.items[order].id);
                let is_named = ids.iter().chain(&order).any(|id| named.contains(id));
                let has_another = || matched.number.as_ref().is_some_and(|it| has_one_of_its_series(&line.purpose, it));
                if is_named || !has_another() {
                    return matched;
                }
                let note = phrase!("amount-fits-but-purpose-has-another");
                BankRow { result: Term("ambiguous"), note: Some(note), ..matched }
            }
            Verdict::AmountDiffers => self.with_letter(self.against(row("amount-differs"), cash)),
            Verdict::OtherParty => {
                let note = phrase!("other-inn");
                BankRow { note: Some(note), ..self.against(row("ambiguous"), cash) }
            }
            Verdict::Ambiguous => row("ambiguous"),
            Verdict::Missing => {
                let id = named.iter().copied().find(|id| self.letters.contains_key(id));
                let row = self.with_letter(BankRow { id, number: self.labels.number(id), ..row("missing-in-wallet") });
                with_request(row, self.requests.by_cash.get(&(line.payment.flow, line.payment.amount)))
            }
        }
    }

    fn left_over(&self, at: usize, verdict: Verdict) -> BankRow {
        let result = if verdict == Verdict::Ambiguous { "ambiguous" } else { "missing-in-file" };
        let line_id = self.statement.is_saved.then(|| self.book.id_of(at).to_string());
        let row =
            BankRow { ids: vec![self.book.items[at].id], line_id, ..blank(Term(result), self.book.cash[at].payment) };
        self.with_letter(self.against(row, &[at]))
    }

    fn against(&self, row: BankRow, cash: &[usize]) -> BankRow {
        let (first, order) =
            (&self.book.items[cash[0]], self.book.cash[cash[0]].order.map(|order| self.book.items[order].id));
        let sum = cash.iter().fold(0_i64, |sum, at| sum.saturating_add(self.book.cash[*at].payment.amount.0));
        let number = first.document.clone().or(self.labels.number(Some(first.id))).or(self.labels.number(order));
        BankRow {
            id: Some(first.id),
            wallet_line_ids: cash
                .iter()
                .filter(|_| self.statement.is_saved)
                .map(|at| self.book.id_of(*at).to_string())
                .collect(),
            wallet_amount: Some(Money(Kopecks(sum))),
            operation: Some(Term(first.operation)),
            number,
            ..row
        }
    }

    fn with_letter(&self, row: BankRow) -> BankRow {
        let letter = row.id.and_then(|id| self.letters.get(&id));
        let request = letter.and_then(|letter| self.requests.by_letter.get(&letter.id));
        with_request(BankRow { letter_id: letter.map(|letter| letter.id), note: letter.map(cause), ..row }, request)
    }
}

fn with_request(row: BankRow, request: Option<&Uuid>) -> BankRow {
    let Some(id) = row.request_id.or(request.copied()) else { return row };
    BankRow { note: Some(phrase!("pending-request", id)), request_id: Some(id), ..row }
}
