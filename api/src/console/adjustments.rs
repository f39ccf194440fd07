//! Moving money by hand, and reversing that: what would be posted, and what was.

use axum::{response::Response, routing::MethodRouter};
use kernel_pages::{Button, Card, Field, Page};
use kernel_sheets::{
    report::{Sink, TOTAL, section},
    row,
    sheet::Reading,
};
use kernel_store::ReadTx;
use kernel_values::{Cell, Kopecks, Phrase, Words, phrase, text, words};
use wallet_audit::{Money, Term};
use wallet_domain::{Direction, OperationKind, rules::approval::Reversed, term};
use wallet_operations::{HandleLetters, Reverse};
use wallet_posting::{Adjusted, Answer};

use super::{
    adjustment_form,
    request::ConsoleRequest,
    steps::{Question, step},
    table::Tables,
    wording::{day_in_words, reason},
};
use crate::{app::App, error::Result};

/// A file may have a warning for every row.
const WARNINGS_MAX: usize = 50;

row! {
    Planned("planned", words!("adjustments")) {
        day: Phrase = "day",
        debit: Cell = "debit",
        credit: Cell = "credit",
        amount: Money = "amount-rubles",
        purpose: Option<Term> = "purpose",
        position: Option<i64> = "posted-before",
    }
}

row! {
    PlannedTotal("total", TOTAL) {
        amount: Money = "amount-rubles",
    }
}

impl From<&Adjusted> for Planned {
    fn from(Adjusted { draft, position, is_new, .. }: &Adjusted) -> Self {
        let side =
            |direction| draft.transaction.entries().iter().find(|it| it.direction == direction).map(|it| it.account);
        Self {
            day: day_in_words(draft.occurred_at.day()),
            debit: side(Direction::Debit).into(),
            credit: side(Direction::Credit).into(),
            amount: Money(draft.transaction.total()),
            purpose: draft.concerns.purpose.map(|purpose| Term(purpose.name())),
            position: (!is_new).then_some(*position),
        }
    }
}

/// Adds the plan as it will post to a page: its warnings, its effects on the card, and its rows.
pub fn with_plan(r: &ConsoleRequest, page: Page, card: Card, answer: &Answer) -> Result<Page> {
    // What was reversed before is no part of a reversal now.
    let is_shown = |it: &&Adjusted| it.is_new || it.draft.key.kind != OperationKind::Correction;
    let rows: Vec<_> = answer.adjusted.iter().filter(is_shown).map(Planned::from).collect();
    let mut tables = Tables::new(r);
    section(&mut tables, &rows)?;
    if answer.new_facts().nth(1).is_some() {
        let amounts = answer.new_facts().map(|draft| draft.transaction.total().0);
        tables.row(&PlannedTotal { amount: Money(Kopecks(amounts.fold(0, i64::saturating_add))) })?;
    }
    let mut warnings: Vec<_> = answer.adjusted.iter().flat_map(|it| &it.warnings).map(|it| it.words.clone()).collect();
    warnings.dedup();
    let more = warnings.get(WARNINGS_MAX).map(|_| phrase!("more-warnings", count = warnings.len() - WARNINGS_MAX));
    let page = warnings.into_iter().take(WARNINGS_MAX).chain(more).map(Some).fold(page, Page::warning);

    let settled = answer
        .settled
        .iter()
        .filter(|_| answer.new_facts().next().is_some())
        .map(|letter| phrase!("letter-will-be", id = letter.id, state = term(letter.status.name())));
    let differs = answer.new_facts().any(|draft| draft.concerns.accepts_difference);
    let woken = phrase!("operations-woken", count = answer.woken);
    let card = settled
        .fold(card.wide(), Card::note)
        .note(differs.then_some(words!("meant-to-differ")))
        .note((answer.woken > 0).then_some(woken));
    Ok(page.card(card).cards(tables.cards()))
}

fn question(
    r: &ConsoleRequest,
    (title, button): (Words, Words),
    note: Option<Phrase>,
    answer: &Answer,
) -> Result<Question> {
    if answer.new_facts().next().is_none() {
        let page = Page::new(words!("this-has-been-posted-already"));
        return Ok((with_plan(r, page, Card::new("about"), answer)?, None));
    }
    let card = Card::new("about")
        .note(note)
        .note(reason(r.input.get("reason")))
        .note(r.input.get("document").map(|document| phrase!("document-is", document)))
        .note(answer.needs_approval.then_some(words!("this-amount-takes-second-person")));
    Ok((
        with_plan(r, Page::new(title), card, answer)?,
        Some(if answer.needs_approval { SEND_FOR_APPROVAL } else { button }),
    ))
}

pub const SEND_FOR_APPROVAL: Words = words!("send-for-approval");

pub fn posting() -> MethodRouter<App> {
    let question = |r: &ConsoleRequest, answer: &Answer| {
        let stays_open = phrase!("not-in-letters-place");
        let note = (r.input.has("letter") && !r.input.has("settles")).then_some(stays_open);
        question(r, (words!("post-this-question"), words!("post")), note, answer)
    };
    step(adjustment_form::read, question, outcome)
}

/// An adjustment that settles a letter is reversed with the rest of its settlement.
pub fn reversal_form(r: &ConsoleRequest, what: Reversed) -> Option<Card> {
    let (target, may) = match what {
        Reversed::Adjustment(id) => (Field::hidden("adjustment", id), true),
        Reversed::Settlement(id) => (Field::hidden("letter", id), r.may::<HandleLetters>()),
    };
    let day = Field::day("occurredAt", None).called(words!("day-if-not-its-own"));
    let card = Card::new("reverse").wide().fields([target, Field::reason(), day]);
    (may && r.may::<Reverse>()).then(|| card.button(Button::danger(words!("reverse"), "/console/adjustments/reversal")))
}

pub fn reversing() -> MethodRouter<App> {
    let read = async |r: &ConsoleRequest, _: &mut ReadTx| {
        let what = match r.optional("letter", text::whole)? {
            Some(id) => Reversed::Settlement(id),
            None => Reversed::Adjustment(r.needed("adjustment", text::guid)?),
        };
        Ok((Reverse { what, reason: r.value("reason").into(), occurred_at: r.time("occurredAt")? }, Reading::default()))
    };
    let question = |r: &ConsoleRequest, answer: &Answer| {
        let whole = r.input.get("letter").map(|id| phrase!("undoes-settlement", id));
        question(r, (words!("reverse-this-question"), words!("reverse")), whole, answer)
    };
    step(read, question, outcome)
}

pub fn outcome(r: &ConsoleRequest, answer: &Answer) -> Response {
    if let Some(request) = &answer.request {
        let page = format!("/console/approvals/{}", request.id);
        return r.tell(&page, words!("sent-for-approval"));
    }
    let fact = answer
        .adjusted
        .iter()
        .rfind(|it| it.is_new)
        .map_or("/console".into(), |last| format!("/console/facts/{}", last.position));
    let page = r.input.get("letter").map_or(fact, |id| format!("/console/letters/{id}"));
    r.tell(&page, phrase!("facts-posted", count = answer.new_facts().count()))
}
