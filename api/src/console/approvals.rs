//! Requests that wait for a second person, and the amount above which they are needed.

use std::collections::BTreeSet;

use axum::{extract::Path, response::Response, routing::MethodRouter};
use kernel_pages::{Button, Card, Field, Page, Table, Value};
use kernel_sheets::{
    report::{Sink, section},
    row,
    sheet::{Reading, read_amount},
};
use kernel_store::ReadTx;
use kernel_values::{Cell, Kopecks, Phrase, Timestamp, Words, phrase, words};
use uuid::Uuid;
use wallet_audit::{Term, Time};
use wallet_domain::{
    Attribution,
    rules::{
        adjustment::Adjustment,
        approval::{Threshold, is_same_person},
    },
    term,
};
use wallet_operations::{Decide, Decided, SetThreshold, Withdraw};
use wallet_posting::{
    Answer, letters,
    requests::{self, Request, RequestState},
    step::Mode,
};

use super::{
    adjustments::{self, SEND_FOR_APPROVAL, with_plan},
    report::Work,
    request::ConsoleRequest,
    steps::step,
    table::PAGE_ROWS,
    wording::{letter_link, search_link},
};
use crate::{app::App, error::Result};

const ASKS_TO: Words = words!("asks-to");
/// Of a request's letters, and of its documents.
const LISTED_MAX: usize = 20;

row! {
    Listed("request", words!("requests")) {
        request_id: Uuid = "request",
        at: Time = "asked-moscow",
        actor: String = "by",
        words: Phrase = "asks-to",
        reason: String = "reason",
        state: Term = "state",
        approver: Option<String> = "decided-by",
    }
}

impl From<&Request> for Listed {
    fn from(request: &Request) -> Self {
        let Attribution { actor, reason } = request.by.clone();
        let (words, state) = (request.instruction.words(Cell::Money), Term(request.state().name()));
        let approver = request.decision.as_ref().map(|decision| decision.actor.clone());
        Self { request_id: request.id, at: Time(request.at), actor, words, reason, state, approver }
    }
}

fn in_words(Threshold(above): Threshold) -> Phrase {
    match above {
        Some(above) => phrase!("threshold-is", above),
        None => phrase!("no-threshold"),
    }
}

pub async fn list(r: ConsoleRequest) -> Result<Response> {
    let write = async |_: &ConsoleRequest, tx: &mut ReadTx, sink: &mut dyn Sink| {
        let mut all = Vec::new();
        for state in RequestState::ALL {
            all.extend(requests::in_state(tx, state).await?);
        }
        all.sort_by_key(|request| (request.decision.is_some(), -request.number));
        section(sink, &all.iter().map(Listed::from).collect::<Vec<_>>())?;
        Ok(in_words(requests::threshold(tx).await?))
    };
    let page = |r: &ConsoleRequest, cards, threshold: Option<Phrase>| {
        let form = Card::new("threshold")
            .wide()
            .fields([Field::rubles("above", None), Field::reason()])
            .button(Button::link(words!("change-threshold-button"), "/console/approvals/threshold".into()));
        r.listing(Page::new(words!("approvals")).about(threshold), cards).card(r.may::<SetThreshold>().then_some(form))
    };
    r.report((Listed::SECTION.title, Work::Light), write, page).await
}

pub async fn show(r: ConsoleRequest, Path(id): Path<Uuid>) -> Result<Response> {
    let reader = r.app.reader;
    let (request, plan) = r.app.write(async move |writer| Ok(writer.preview(id, reader).await?)).await?;
    let pending = request.clone();
    let differences = r.app.read(async move |tx| differences(tx, &pending).await).await?;
    let badge = if request.state() == RequestState::Approved { "badge good" } else { "badge" };
    let refusal = plan.as_ref().err().map(|denial| phrase!("request-is-refused", reason = &denial.reason));
    let page = Page::new(words!("request-for-approval"))
        .status(Value::marked(term(request.state()), badge))
        .notice("bad", refusal);
    let page = differences.into_iter().map(Some).fold(page, Page::warning);
    let page = with_plan(&r, page, about(&request), plan.as_ref().unwrap_or(&Answer::default()))?;

    let page =
        page.card(if plan.as_ref().is_ok_and(|it| !it.adjusted.is_empty()) { None } else { asked_for(&request) });
    let form = Card { waits_for_a_click: true, ..Card::new("decide") }
        .wide()
        .field(Field::empty("reason").called(words!("comment-if-any")));
    let button = |name, decision| Button::danger(name, r.path()).sending("decision", decision);
    let approve = Button::new(words!("approve"), r.path()).sending("decision", "approve");
    let waits = Some(words!("another-must-decide"));
    let page = match is_same_person(r.user(), &request.by.actor) {
        _ if request.decision.is_some() => page,
        true => page.notice("", waits).card(form.button(button(words!("withdraw"), "withdraw"))),
        false if r.may::<Decide>() => {
            page.card(form.button(plan.is_ok().then_some(approve)).button(button(words!("decline"), "decline")))
        }
        false => page.notice("", waits),
    };
    r.draw(page).await
}

/// For each letter that it settles with other money than the message's.
async fn differences(tx: &mut ReadTx, request: &Request) -> Result<Vec<Phrase>> {
    let differing = || request.adjustments().iter().filter(|it| it.accepts_difference && request.decision.is_none());
    let ids: BTreeSet<_> = differing().filter_map(|it| it.settles).take(LISTED_MAX).collect();
    let mut found = Vec::new();
    for letter in letters::by_ids(tx, &Vec::from_iter(ids)).await? {
        let remaining = letters::progress_of(tx, &letter).await?.remaining;
        let due = remaining.iter().try_fold(Kopecks::ZERO, |sum, it| sum.checked_add(it.amount?));
        let own = differing().filter(|it| it.settles == Some(letter.id));
        let posted = Kopecks(own.map(|it| it.amount.kopecks().0).fold(0, i64::saturating_add));
        found.extend(due.map(|due| phrase!("request-differs", id = letter.id, due, posted)));
    }
    Ok(found)
}

/// As its author wrote it, for a request that would post nothing now.
fn asked_for(request: &Request) -> Option<Card> {
    let row = |it: &Adjustment| {
        let id = Some(search_link(it.id)).filter(|_| request.state() == RequestState::Approved);
        kernel_pages::row![
            it.occurred_at.map(Timestamp::day),
            it.debit,
            it.credit,
            it.amount.kopecks(),
            id.unwrap_or_default()
        ]
    };
    let headings = [words!("day"), words!("debit"), words!("credit"), words!("amount"), words!("posted-as")];
    let rows = request.adjustments().iter().take(PAGE_ROWS).map(row);
    request.adjustments().first().map(|_| Card::titled("asked", ASKS_TO).table(Table::new(headings, rows)))
}

fn about(request: &Request) -> Card {
    let signed = |actor: &str, at: Timestamp| Cell::list([Cell::person(actor), at.into()]);
    let documents: BTreeSet<_> = request.adjustments().iter().filter_map(|it| it.document.as_deref()).collect();
    let card = Card::new("about")
        .fact(ASKS_TO, request.instruction.words(Cell::Money))
        .fact(words!("by"), signed(&request.by.actor, request.at))
        .fact(words!("reason"), &request.by.reason)
        .fact(words!("document"), Cell::list(documents.into_iter().take(LISTED_MAX)))
        .fact(words!("decided-by"), request.decision.as_ref().map(|it| signed(&it.actor, it.at)))
        .fact(
            words!("their-comment"),
            request.decision.as_ref().map(|it| &it.reason).filter(|it| *it != request.state().name()),
        );
    request
        .letters()
        .into_iter()
        .take(LISTED_MAX)
        .fold(card, |card, id| card.fact(words!("dead-letter"), letter_link(id)))
}

pub async fn decide(r: ConsoleRequest, Path(id): Path<Uuid>) -> Result<Response> {
    let (person, reason, approves) = (r.person.clone(), r.input.text("reason"), r.value("decision") == "approve");
    let Decided { request, .. } = match r.value("decision") {
        "withdraw" => r.app.take(person, Withdraw { id, reason }, Mode::AT_ONCE).await?,
        _ => r.app.take(person, Decide { id, approves, reason }, Mode::AT_ONCE).await?,
    };
    let decider = request.decision.as_ref().map_or("", |decision| &decision.actor);
    Ok(match request.state() {
        _ if decider != r.user() => r.regret(r.path(), phrase!("already-decided", actor = Cell::person(decider))),
        RequestState::Approved => r.tell(r.path(), words!("approved-and-carried-out")),
        RequestState::Withdrawn => r.tell(r.path(), words!("withdrawn-nothing-was-done")),
        RequestState::Declined | RequestState::Pending => r.tell(r.path(), words!("declined-nothing-was-done")),
    })
}

pub fn setting_the_threshold() -> MethodRouter<App> {
    fn threshold(r: &ConsoleRequest) -> Result<Threshold> {
        Ok(Threshold(r.optional("above", read_amount)?))
    }
    let read = async |r: &ConsoleRequest, _: &mut ReadTx| {
        Ok((SetThreshold { threshold: threshold(r)?, reason: r.value("reason").into() }, Reading::default()))
    };
    let question = |r: &ConsoleRequest, answer: &Answer| {
        let (rule, button) = match answer.needs_approval {
            true => (words!("loosening-rule-takes-second-person"), SEND_FOR_APPROVAL),
            false => (words!("loosening-it-again-will-take"), words!("set-it")),
        };
        let card = Card::new("about").wide().fact(words!("from-then-on"), in_words(threshold(r)?)).note(rule);
        Ok((Page::new(words!("change-threshold-question")).card(card), Some(button)))
    };
    let outcome = |r: &ConsoleRequest, answer: &Answer| match answer.needs_approval {
        true => adjustments::outcome(r, answer),
        false => r.tell("/console/approvals", words!("threshold-is-set")),
    };
    step(read, question, outcome)
}
