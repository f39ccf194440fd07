//! Dismissing, replaying and reopening letters: one, or a group.

use axum::{extract::Query, http::StatusCode, response::Response, routing::MethodRouter};
use kernel_http::problem::Problem;
use kernel_pages::{Button, Card, Field, Page};
use kernel_sheets::{report::section, sheet::Reading};
use kernel_store::ReadTx;
use kernel_values::{phrase, text, words};
use wallet_domain::{letter::State, term};
use wallet_operations::{ChosenLetters, HandleLetters, Handled, LetterAction};

use super::{
    letter_rows::Listed,
    request::ConsoleRequest,
    steps::{Question, step},
    table::Tables,
    wording::reason,
};
use crate::{app::App, error::Result, routes::letters::LetterQuery};

/// Letters that one press of a group's button takes, oldest first.
const GROUP_LETTERS_MAX: usize = 20_000;

/// Adds what can be done with letters in this state. `which` is the query that picks them.
pub fn form(r: &ConsoleRequest, card: Card, (state, can_be_retried): (State, bool), which: &str) -> Card {
    let address = format!("/console/letters/handle?{which}");
    let buttons = match state {
        _ if !r.may::<HandleLetters>() => return card,
        State::Open => vec![
            Button::danger(words!("dismiss"), &address).sending("action", "dismiss"),
            Button::link(words!("replay"), address).sending("action", "replay"),
        ],
        State::Dismissed => vec![Button::link(words!("reopen-and-retry"), address).sending("action", "reopen")],
        State::Resolved | State::Settled => return card,
    };
    buttons.into_iter().take(if can_be_retried { 2 } else { 1 }).fold(card.field(Field::reason()), Card::button)
}

pub fn routes() -> MethodRouter<App> {
    step(read, question, outcome)
}

async fn read(r: &ConsoleRequest, _: &mut ReadTx) -> Result<(HandleLetters, Reading)> {
    let chosen = match r.optional("letter", text::whole)? {
        Some(id) => ChosenLetters::Named(vec![id]),
        None => {
            let query = Query::<LetterQuery>::try_from_uri(&r.here.parse().unwrap_or_default());
            let filter =
                query.map_err(|refusal| Problem::unreadable(refusal.status(), refusal.body_text()))?.filter()?;
            let last = r.needed("up_to", text::whole)?;
            ChosenLetters::Matching { filter, most: GROUP_LETTERS_MAX, last, waiting_too: false }
        }
    };
    let request = HandleLetters { action: r.needed("action", text::parsed)?, chosen, reason: r.input.text("reason") };
    Ok((request, Reading::default()))
}

fn is_dismissal(r: &ConsoleRequest) -> bool {
    r.value("action") == LetterAction::Dismiss.name()
}

fn question(r: &ConsoleRequest, plan: &Handled) -> Result<Question> {
    if let [(id, state)] = plan.passed_over[..] {
        let overtaken = phrase!("letter-is-overtaken", id, state = term(state));
        return Err(Problem::new(StatusCode::CONFLICT, overtaken).into());
    }
    let count = plan.taken.len();
    let (title, effect, button) = match is_dismissal(r) {
        true => (words!("dismiss-question"), phrase!("dismissal-effect", count), words!("dismiss")),
        false => (words!("read-again-question"), phrase!("replay-effect", count), words!("read-again")),
    };
    let spared = phrase!("letters-spared", count = plan.spared);
    let card = Card::new("about")
        .wide()
        .note(effect)
        .note(reason(r.input.get("reason")))
        .note((plan.spared > 0).then_some(spared));
    let mut tables = Tables::new(r);
    section(&mut tables, &plan.shown.iter().map(Listed::from).collect::<Vec<_>>())?;
    Ok((Page::new(title).card(card).cards(tables.cards()), plan.taken.first().map(|_| button)))
}

fn outcome(r: &ConsoleRequest, Handled { taken, open, .. }: &Handled) -> Response {
    let one = r.input.get("letter");
    let page = one.map_or("/console/letters".into(), |id| format!("/console/letters/{id}"));
    let closed = taken.len() as i64 - open;
    match is_dismissal(r) {
        true => r.tell(&page, phrase!("letters-dismissed", closed)),
        false if one.is_some() && *open > 0 => r.tell(&page, words!("it-was-read-again-and-still")),
        false => r.tell(&page, phrase!("letters-read-again", closed, open)),
    }
}
