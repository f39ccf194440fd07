//! One dead letter: what is wrong, what has been posted from it, and the forms that deal with it.

use axum::{
    extract::Path,
    response::{IntoResponse, Redirect, Response},
};
use kernel_pages::{Button, Card, Field, Page, Value};
use kernel_sheets::{
    report::{Sink, section},
    row,
};
use kernel_store::ReadTx;
use kernel_values::{Cell, Day, Kopecks, Phrase, Words, phrase, words};
use uuid::Uuid;
use wallet_audit::{Money, Time};
use wallet_domain::{
    Account, Code, Fact, Key, OperationKind, Origin,
    letter::State,
    rules::{Transfer, approval::Reversed},
    term,
};
use wallet_journal::facts_by_key;
use wallet_operations::{Adjust, HandleLetters};
use wallet_posting::{
    letters::{self, Letter},
    requests::{self, RequestState},
};

use super::{
    adjustment_form::{self, FormRow, ROWS_MAX, START_ANEW, row_id},
    adjustments, handling,
    letters::remedy,
    report::Work,
    request::ConsoleRequest,
    wording::search_link,
};
use crate::{error::Result, routes::letters as api};

const HOLDERS_SHOWN_MAX: usize = 10;
const SHOWN_MESSAGE_BYTES_MAX: usize = 100_000;

row! {
    Posted("manual", words!("posted-by-hand-from-this-letter")) {
        position: i64 = "position",
        occurred_at: Time = "occurred-moscow",
        debit: Cell = "debit",
        credit: Cell = "credit",
        amount: Money = "amount-rubles",
        actor: String = "by",
        reason: String = "reason",
        note: Option<Phrase> = "note",
        reversed_at: Option<i64> = "reversed-at",
    }
}

/// What people have done about the letter, and what is left.
struct ByHand {
    has_facts: bool,
    has_settlement: bool,
    /// The pending requests that are about it.
    requests: Vec<Uuid>,
    /// The id that its next form takes.
    next_form: Uuid,
    /// Says so if the form that the address names has been posted.
    posted: Option<Value>,
    rows: Vec<FormRow>,
    agency: Option<Uuid>,
    day: Option<Day>,
}

pub async fn show(mut r: ConsoleRequest, Path(id): Path<i64>) -> Result<Response> {
    let (letter, message) = api::find(&r.app, id).await?;
    let copy = letter.clone();
    let write =
        async move |r: &ConsoleRequest, tx: &mut ReadTx, sink: &mut dyn Sink| ByHand::read(r, tx, &copy, sink).await;
    if r.is_download() {
        return r.download(Posted::SECTION.title.into(), write).await;
    }
    let (cards, by_hand) = r.tables(Work::Light, async move |r, tx, tables| write(r, tx, tables).await).await;
    let Some(by_hand) = by_hand else { return r.draw(Page::new(term(letter.refusal().code))).await };
    let (status, has_form) = (&letter.status, letter.status.is_open() && r.may::<Adjust>());
    // So that Back leads to the form that was posted, and not to the next one with the same amounts typed in.
    if has_form && by_hand.posted.is_none() && r.once != Some(by_hand.next_form) {
        return Ok(Redirect::to(&r.here_with("once", by_hand.next_form)).into_response());
    }
    r.learn(letter.holders.iter().copied().take(2 * usize::from(ROWS_MAX)).chain(by_hand.agency).collect()).await?;

    let pending = |id: &Uuid| Value::link(phrase!("letter-has-request", id), format!("/console/approvals/{id}"));
    let page = Page::new(term(letter.refusal().code))
        .about(phrase!("letter-number", id))
        .status(Value::marked(term(status.name()), if status.is_open() { "badge bad" } else { "badge good" }))
        .notice("", status.is_open().then(|| advice(&letter, &by_hand)))
        .cards(cards)
        .cards([about(&letter), message_card(message.value.as_deref())]);
    let page = by_hand.requests.iter().map(pending).map(Some).fold(page, Page::warning);
    let page = match by_hand.posted.clone() {
        Some(posted) => page.warning(Some(posted)).link(has_form.then(|| Button::link(START_ANEW, r.path().into()))),
        None if has_form => page.card(adjusting(&r, &letter, &by_hand)),
        None => page,
    };
    let handling = handling::form(
        &r,
        Card::new("handle").wide(),
        (status.state(), status.can_be_retried()),
        &format!("letter={id}"),
    );
    let page = page
        .card(adjustments::reversal_form(&r, Reversed::Settlement(id)).filter(|_| by_hand.has_settlement))
        .card(Some(handling).filter(|card| !card.buttons.is_empty()));
    r.draw(page).await
}

fn advice(Letter { status, .. }: &Letter, by_hand: &ByHand) -> Words {
    if status.is_posted_late() {
        words!("advice-posted-late")
    } else if status.is_settled_in_part() {
        words!("advice-settled-in-part")
    } else if by_hand.has_facts {
        words!("advice-has-facts")
    } else {
        remedy(status.refusal().code)
    }
}

fn about(letter: &Letter) -> Card {
    let source =
        letter.source_id.map(|id| Value { cell: id.to_string().into(), badge: Some("code"), ..search_link(id) });
    let card = Card::titled("about", words!("what-is-wrong"))
        .fact(words!("cause"), letter.refusal().cause())
        .fact(words!("code"), Value::code(letter.refusal().code))
        .fact(words!("amount"), letter.draft().map(|draft| draft.transaction.total()))
        .fact(words!("source-id"), source.unwrap_or_default());
    let holders = letter.holders.iter().take(HOLDERS_SHOWN_MAX);
    let dismissal = letter
        .status
        .dismissal()
        .map(|it| Phrase::verbatim(&it.by.reason).at(Cell::list([it.at.into(), Cell::person(&it.by.actor)])));
    let dismissed =
        if letter.status.state() == State::Dismissed { words!("dismissed") } else { words!("once-dismissed") };
    holders
        .fold(card, |card, id| card.fact(words!("holder"), search_link(*id)))
        .fact(words!("arrived-moscow"), letter.made_at)
        .fact(words!("came-from"), Value::marked(Phrase::from(&*letter.origin), "code"))
        .fact(dismissed, dismissal)
}

fn message_card(value: Option<&[u8]>) -> Card {
    let card = Card::titled("message", words!("message"));
    let Some(value) = value else { return card.note(words!("it-has-no-value")) };
    let start = String::from_utf8_lossy(&value[..value.len().min(SHOWN_MESSAGE_BYTES_MAX)]);
    let is_cut = value.len() > SHOWN_MESSAGE_BYTES_MAX;
    card.note(Value::marked(&*start, "listing")).note(is_cut.then_some(words!("this-is-only-its-start")))
}

fn adjusting(r: &ConsoleRequest, Letter { id, status, .. }: &Letter, by_hand: &ByHand) -> Card {
    let mut own = vec![Field::hidden("letter", id), Field::day("occurredAt", by_hand.day)];
    if (status.can_be_retried() || status.has_settlement()) && r.may::<HandleLetters>() {
        own.extend([Field::tick("settles", id, true), Field::tick("acceptDifference", "on", false)]);
    }
    let not_rubles = words!("not-shown-to-be-rubles");
    let not_rubles = (status.refusal().code == Code::CurrencyMismatch).then_some(not_rubles);
    adjustment_form::card(r, &by_hand.rows, &[], by_hand.agency, own)
        .note(by_hand.rows[0].amount.map(|_| words!("messages-own-amounts")))
        .note(Value::marked(not_rubles, "notice warning"))
}

impl ByHand {
    /// Also writes what has been posted.
    async fn read(r: &ConsoleRequest, tx: &mut ReadTx, letter: &Letter, sink: &mut dyn Sink) -> Result<Self> {
        let progress = letters::progress_of(tx, letter).await?;
        let mut facts = progress.adjustments;
        let next_form = add_posted_from(tx, (letter.subject, letter.id), &mut facts).await?;
        let reversals = facts_by_key(tx, &facts.iter().map(|fact| fact.key.correction()).collect::<Vec<_>>()).await?;
        let reversed_at =
            |fact: &Fact| reversals.iter().find(|it| it.key == fact.key.correction()).map(|it| it.position);
        section(sink, &facts.iter().filter_map(|fact| posted(fact, reversed_at(fact))).collect::<Vec<_>>())?;

        let standing: Vec<_> = facts.iter().filter(|fact| reversed_at(fact).is_none()).collect();
        // What a conflict needs is the difference, and no message says what that is.
        let remaining = if letter.refusal().code.is_disagreement() { &[][..] } else { &progress.remaining };
        let pending = requests::in_state(tx, RequestState::Pending).await?;
        let closed = wallet_posting::periods::closed(tx).await?;
        Ok(Self {
            has_facts: !standing.is_empty(),
            has_settlement: standing.iter().any(|fact| fact.concerns.settles.is_some()),
            requests: pending.iter().filter(|it| it.letters().contains(&letter.id)).map(|it| it.id).collect(),
            next_form,
            posted: adjustment_form::posted(tx, r.once.unwrap_or_default()).await?,
            rows: rows_left(remaining, &standing),
            agency: progress.intents[0].concerns.agency,
            day: letter.occurred_at.map(|time| closed.or_first_open(time).day()),
        })
    }
}

/// What the message has left, less what was posted from its page without taking its place.
fn rows_left(remaining: &[Transfer], standing: &[&Fact]) -> Vec<FormRow> {
    let only = |side: &[Account]| if let [account] = side { Some(*account) } else { None };
    let row = |it: &Transfer| FormRow { debit: only(&it.debit), credit: only(&it.credit), amount: it.amount };
    let mut rows: Vec<_> = remaining.iter().map(row).collect();
    for fact in standing.iter().filter(|fact| fact.concerns.settles.is_none()) {
        let [debit, credit] = fact.transaction.entries() else { continue };
        let fits = |row: &&mut FormRow| {
            row.amount != Some(Kopecks::ZERO)
                && row.debit.is_none_or(|it| it == debit.account)
                && row.credit.is_none_or(|it| it == credit.account)
        };
        if let Some(FormRow { amount, .. }) = rows.iter_mut().find(fits) {
            *amount = amount.map(|left| Kopecks((left.0 - debit.amount.kopecks().0).max(0)));
        }
    }
    rows.retain(|row| row.amount != Some(Kopecks::ZERO));
    rows.resize_with(rows.len().clamp(1, ROWS_MAX.into()), FormRow::default);
    rows
}

/// A letter's forms take their ids in turn. So what they posted can be found again even if it settles nothing, and two
/// people with the same form open cannot both post. Returns the first id that is free.
async fn add_posted_from(tx: &mut ReadTx, (subject, letter): (Uuid, i64), facts: &mut Vec<Fact>) -> Result<Uuid> {
    let mut id = Uuid::new_v5(&subject, format!("the forms of letter {letter}").as_bytes());
    loop {
        let keys: Vec<_> = (0..ROWS_MAX).map(|row| Key::new(OperationKind::Adjustment, row_id(id, row))).collect();
        let posted = facts_by_key(tx, &keys).await?;
        if posted.is_empty() {
            facts.sort_unstable_by_key(|fact| fact.position);
            facts.dedup_by_key(|fact| fact.position);
            return Ok(id);
        }
        facts.extend(posted);
        id = Uuid::new_v5(&id, b"next");
    }
}

fn posted(fact: &Fact, reversed_at: Option<i64>) -> Option<Posted> {
    let (Origin::Manual { actor, reason, .. }, [debit, credit]) =
        (Origin::clone(&fact.origin), fact.transaction.entries())
    else {
        return None;
    };
    let [debit, credit] = [debit, credit].map(|entry| entry.account.into());
    let note = fact.concerns.settles.is_none().then(|| phrase!("not-in-letters-place"));
    Some(Posted {
        position: fact.position,
        occurred_at: Time(fact.occurred_at),
        debit,
        credit,
        amount: Money(fact.transaction.total()),
        actor,
        reason,
        note,
        reversed_at,
    })
}
