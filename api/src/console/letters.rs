//! Dead letters by their cause, and in lists.

use axum::{extract::Query, response::Response};
use kernel_pages::{Button, Card, Link, Page, Value, encoded};
use kernel_sheets::report::Sink;
use kernel_store::ReadTx;
use kernel_values::{Words, phrase, words};
use wallet_domain::{Code, letter::State, term};
use wallet_posting::letters::{self, Group, Listing};

use super::{handling, letter_rows::Listed, report::Work, request::ConsoleRequest};
use crate::{
    error::{Error, Result},
    routes::letters::LetterQuery,
};

pub async fn groups(r: ConsoleRequest, Query(query): Query<LetterQuery>) -> Result<Response> {
    let filter = query.filter()?;
    let state = filter.state.unwrap_or(State::Open);
    let groups = r.app.read(async |tx| Ok(letters::summary(tx, filter).await?)).await?;
    let nothing = if state == State::Open { words!("no-open-dead-letters") } else { words!("no-such-letters") };
    let views = State::ALL.map(|it| Link { address: format!("?state={it}"), name: term(it), is_here: it == state });
    let page = Page { views: views.into(), ..Page::new(Listed::SECTION.title) }
        .link(Button::link(words!("all-in-one-list"), format!("/console/letters/list?state={state}")))
        .cards((1..).zip(&groups).map(|(number, group)| card(&r, state, (number, group))))
        .card(groups.is_empty().then(|| Card::new("nothing").wide().note(nothing)));
    r.draw(page).await
}

fn card(r: &ConsoleRequest, state: State, (number, group): (usize, &Group)) -> Card {
    let (topic, code, field) = (group.topic.short_name(), group.code, group.field.as_deref().unwrap_or_default());
    let query = format!("state={state}&topic={topic}&code={code}&field={}", encoded(field));
    let title = phrase!("letter-group", cause = term(code), count = group.letters);
    let card = Card::titled(format!("group-{number}"), Value::link(title, format!("/console/letters/list?{query}")))
        .wide()
        .note((state == State::Open).then(|| remedy(code)))
        .note(phrase!("group-since", topic = term(topic), time = group.oldest, code = code.name(), field));
    if group.waiting == group.letters {
        return card;
    }
    handling::form(r, card, (state, true), &format!("{query}&up_to={}", group.last_id))
}

pub async fn list(r: ConsoleRequest, Query(query): Query<LetterQuery>) -> Result<Response> {
    let filter = query.filter()?;
    let title = filter.code.map_or(Listed::SECTION.title.into(), term);
    let write = async |_: &ConsoleRequest, tx: &mut ReadTx, sink: &mut dyn Sink| {
        sink.begin(Listed::SECTION)?;
        let listing = Listing::new(tx, filter, 0).await?;
        listing.each(tx, usize::MAX, |letter| Ok::<_, Error>(sink.row(&Listed::from(&letter))?)).await
    };
    r.report((Listed::SECTION.title, Work::Light), write, |r, cards, _| r.listing(Page::new(title), cards)).await
}

/// What to do about a code.
pub fn remedy(code: Code) -> Words {
    match code {
        Code::Uncovered | Code::SourceNotPosted => words!("it-posts-by-itself-as-soon"),
        Code::DuplicateConflict | Code::ReferralDrift => words!("rewards-and-wallet-disagree-about"),
        Code::Damaged | Code::NotStored => words!("nothing-was-posted"),
        Code::UnknownEnum
        | Code::SumMismatch
        | Code::CurrencyMismatch
        | Code::InvalidAmount
        | Code::Malformed
        | Code::SettlementDiffers
        | Code::PeriodClosed => words!("nothing-was-posted-ask"),
    }
}
