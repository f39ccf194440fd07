//! Messages that were refused, or that contradict what has been made.

use axum::response::Response;
use kernel_pages::{Button, Card, Field, Link, Page, Table, Value, row, with};
use kernel_store::ReadTx;
use kernel_values::{Words, phrase, text, words};
use rewards_domain::{
    Code,
    deal::{Deal, Part},
    given,
    incoming::{Incoming, Sale},
    not_found, term,
};
use rewards_service::{Result, Work, letters};
use rewards_storage::{
    self as storage, deals,
    letters::{Letter, LetterStatus},
};

use super::{
    lists::{self, PAGE_ROWS},
    repricing,
    request::CabinetRequest,
    steps::Outcome,
    typed,
    wording::*,
};

pub const LETTERS: Words = words!("dead-letters");
const MESSAGE_CHARS_MAX: usize = 20_000;
const CAUSE: Words = words!("cause");
const DETAIL: Words = words!("for-operator");
const ACCEPT: Words = words!("accept-it");
const DISMISS: Words = words!("dismiss-it");

fn detail(letter: &Letter) -> Value {
    Value::code(format!("{}: {}", letter.topic, letter.refusal.reason))
}

pub async fn list(r: &CabinetRequest, tx: &mut ReadTx) -> Result<Page> {
    let status = r.optional("status", typed::choice)?.unwrap_or(LetterStatus::Open);
    let after = r.optional("after", text::whole)?.unwrap_or(0);
    let found = storage::letters::list(tx, status, after, i64::from(PAGE_ROWS) + 1).await?;
    let (found, next) = lists::cut(r, found.into_iter().map(|it| (it.id, it)).collect(), "after");
    let row = |it: &Letter| {
        let number = Value::link(it.id.to_string(), format!("{}?letter={}", r.to("one"), it.id));
        row![number, it.refused_at, it.deal_id, term(it.refusal.code), detail(it)]
    };
    let headings = [words!("number"), words!("when"), DEAL, CAUSE, DETAIL];
    let card = Card::new("list")
        .table(Table::new(headings, found.iter().map(row)))
        .link(next)
        .note((status == LetterStatus::Open).then_some(words!("how-to-handle-letters")));
    let ids = Vec::from_iter(found.iter().map(|it| it.id.to_string())).join(",");
    let replay = Button::new(words!("replay-these"), r.to("replay"));
    let can_replay = status == LetterStatus::Open && !found.is_empty() && r.may_use(&replay.address);
    let mut page = Page::new(LETTERS).card(if can_replay {
        card.field(Field::hidden("letters", ids)).button(replay)
    } else {
        card
    });
    let view = |it: LetterStatus| {
        let name = if it == LetterStatus::Open { words!("open-letters").into() } else { term(it) };
        Link { address: with(&r.section(), "status", it), name, is_here: it == status }
    };
    page.views = LetterStatus::ALL.map(view).into();
    Ok(page)
}

pub async fn show(r: &CabinetRequest, tx: &mut ReadTx) -> Result<Page> {
    let id = r.needed("letter", text::whole)?;
    let (letter, message) = storage::letters::find(tx, id).await?.ok_or_else(|| not_found("letter", id))?;
    let text = String::from_utf8_lossy(message.value.as_deref().unwrap_or_default());
    let text = Value::marked(format!("{text:.MESSAGE_CHARS_MAX$}"), "listing");
    let is_open = letter.status == LetterStatus::Open;
    let deal = match letter.deal_id {
        Some(id) => deals::find(tx, id).await?,
        None => None,
    };
    let incoming = message.read(r.cabinet.app.service.currency_id).incoming.ok().filter(|_| letter.part.is_none());
    let is_conflict = letter.refusal.code == Code::DealConflict;
    let about = Card::new("about")
        .wide()
        .note(letter.part.map(explained))
        .fact(CAUSE, term(letter.refusal.code))
        .fact(DEAL, letter.deal_id)
        .fact(DETAIL, detail(&letter));
    let form = |name, title| Card::titled(name, title).field(Field::hidden("letter", id)).field(Field::reason());
    let accept = form("accept", ACCEPT)
        .button(Button::new(ACCEPT, r.to("accept")))
        .note(words!("what-contradicts-it-is-cancelled"));
    let dismiss = form("dismiss", DISMISS).button(Button::danger(DISMISS, r.to("dismiss"))).note(STAYS);
    let again = match letter.status {
        LetterStatus::Open => Some((words!("replay-it"), "replay")),
        LetterStatus::Dismissed => Some((words!("reopen-it"), "reopen")),
        LetterStatus::Resolved => None,
    };
    let again = again.map(|(name, action)| {
        let card = Card::titled(action, name).note(words!("message-is-read-again"));
        card.field(Field::hidden("letters", id)).button(Button::new(name, r.to(action)))
    });
    Ok(Page::new(phrase!("dead-letter", id = id.to_string()))
        .status(status_badge(letter.status))
        .card(about)
        .card(deal.as_ref().filter(|_| is_conflict).map(|deal| versions(deal, incoming.as_ref())))
        .card(deal.as_ref().and_then(|deal| made(r, deal)))
        .card((is_open && is_conflict).then_some(accept))
        .card(again.filter(|_| !is_open || !is_conflict))
        .card(is_open.then_some(dismiss))
        .card(Card::titled("message", words!("the-message")).wide().note(text)))
}

const STAYS: Words = words!("what-has-been-made-stays");

fn explained(part: Part) -> Words {
    match part {
        Part::Commission => words!("deals-manual-accruals-have-another"),
        Part::Referral => words!("by-investors-bonds-as-they"),
    }
}

type SaleField = (Words, fn(&Sale) -> Value);

/// What is known, beside what the message says.
fn versions(deal: &Deal, incoming: Option<&Incoming>) -> Card {
    let fields: [SaleField; 12] = [
        (DEVELOPER, |it| it.developer_id.into()),
        (AGENCY, |it| it.agency_id.into()),
        (AGENT, |it| it.agent_id.into()),
        (words!("investor"), |it| (!it.is_partial()).then_some(it.investor_id).into()),
        (COMPLETED, |it| it.completed_at.into()),
        (words!("base-price"), |it| it.property.base_price.into()),
        (words!("final-price"), |it| it.property.final_price.into()),
        (words!("type"), |it| it.property.kind.as_str().into()),
        (words!("layout"), |it| it.property.layout_id.into()),
        (words!("group-of-layouts"), |it| it.property.layout_group_id.into()),
        (words!("rooms"), |it| it.property.rooms.into()),
        (words!("area-m"), |it| it.property.area.to_string().into()),
    ];
    let told = incoming.and_then(Incoming::sale);
    let row = |(name, of): SaleField| {
        let [known, told] = [deal.sale.as_ref(), told].map(|sale| sale.map(of).unwrap_or_default());
        let told = if told.cell == known.cell { Value::default() } else { told };
        row![name, known, told]
    };
    let rows = fields.into_iter().map(row);
    let cancelled_at = if let Some(Incoming::DealCancelled { at, .. }) = incoming { Some(*at) } else { None };
    let cancelled = row![words!("cancelled"), deal.cancelled_at, cancelled_at];
    let rows = rows.chain(deal.cancelled_at.or(cancelled_at).map(|_| cancelled));
    let headings = [words!("what"), words!("known"), words!("in-message-if-different")];
    Card::titled("versions", DEAL).table(Table::new(headings, rows))
}

fn made(r: &CabinetRequest, deal: &Deal) -> Option<Card> {
    let link = |kind, section, id| Value::link(kind, r.at(format_args!("{section}/{id}")));
    let accruals = deal.accruals.iter().map(|it| {
        row![link(COMMISSION, "accruals", it.meta.id), it.parties.agent_id, status_badge(it.status), it.amount]
    });
    let referrals = deal.referrals.iter().map(|it| {
        row![link(REFERRAL, "referrals", it.meta.id), it.basis.partner_id, status_badge(it.status), it.amount]
    });
    let table = Table::new([words!("what"), WHOSE, STATUS, AMOUNT], accruals.chain(referrals));
    (!table.rows.is_empty()).then(|| Card::titled("made", words!("what-has-been-made")).table(table))
}

pub async fn accept(r: &CabinetRequest, work: &mut Work<'_>) -> Result<Outcome> {
    letters::accept(work, r.needed("letter", text::whole)?, &r.because()).await?;
    let question = words!("accept-this-letter-question");
    Ok(Outcome::done(phrase!("it-is-accepted")).after_asking(question, ACCEPT, repricing::changes(work)))
}

pub async fn dismiss(r: &CabinetRequest, work: &mut Work<'_>) -> Result<Outcome> {
    letters::dismiss(work, &[r.needed("letter", text::whole)?], &r.because()).await?;
    let question = words!("dismiss-this-letter-question");
    let card = Card::new("about").note(STAYS);
    Ok(Outcome::done(phrase!("it-is-dismissed")).after_asking(question, DISMISS, card))
}

/// Doing it twice does no more than doing it once, so it asks nothing first.
pub async fn replay(r: CabinetRequest) -> crate::error::Result<Response> {
    let status = if r.path().ends_with("/reopen") { LetterStatus::Dismissed } else { LetterStatus::Open };
    let ids: Vec<i64> = r.needed("letters", typed::several(text::whole))?;
    given::list("letters", &ids, PAGE_ROWS.into())?;
    let after = r.cabinet.app.service.replay((&ids, status), None, r.user()).await?;
    let refused = after.iter().filter(|letter| letter.status != LetterStatus::Resolved).count();
    let said = phrase!("letters-replayed", passed = after.len() - refused, refused);
    Ok(if refused == 0 { r.tell(&r.section(), said) } else { r.regret(&r.section(), said) })
}
