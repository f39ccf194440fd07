//! Messages that were refused, or that contradict what has been made.

use kernel_sheets::{Lang, Worded, Words};
use kernel_store::ReadTx;
use rewards_domain::{
    Code,
    deal::{Deal, Part},
    incoming::{Incoming, Sale},
};
use rewards_service::{Result, Work, letters};
use rewards_storage::{
    self as storage, deals,
    letters::{Letter, LetterStatus},
};

use super::{
    cell::Cell,
    field::Field,
    lists::{self, PAGE_ROWS},
    page::{Button, Card, Page, Table},
    repricing,
    request::CabinetRequest,
    steps::Outcome,
    wording::*,
};

pub const LETTERS: Words = Words("Dead letters", "Непринятые сообщения");
const CAUSE: Words = Words("Cause", "Причина");
const DETAIL: Words = Words("For the operator", "Для оператора");
const ACCEPT: Words = Words("Accept it", "Принять новые данные");
const DISMISS: Words = Words("Dismiss it", "Отклонить сообщение");

fn detail(letter: &Letter) -> Cell {
    Cell::code(format!("{}: {}", letter.topic, letter.refusal.reason))
}

pub async fn list(r: &CabinetRequest, tx: &mut ReadTx) -> Result<Page> {
    let after = r.optional("after", CabinetRequest::whole)?.unwrap_or(0);
    let found = storage::letters::list(tx, LetterStatus::Open, after, i64::from(PAGE_ROWS) + 1).await?;
    let (found, next) = lists::cut(r, found.into_iter().map(|it| (it.id, it)).collect(), "after");
    let row = |it: &Letter| {
        let number = Cell::link(it.id.to_string(), format!("{}?letter={}", r.to("one"), it.id));
        row![number, it.refused_at, it.deal_id, Cell::named(it.refusal.code), detail(it)]
    };
    let headings = [Words("Number", "Номер"), Words("When", "Когда"), DEAL, CAUSE, DETAIL];
    let card = Card::new("list").table(Table::new(headings, found.iter().map(row))).link(next).note(Words(
        "Open a conflict to decide it. An operator replays the others by their numbers, once the cause is put right.",
        "Откройте противоречие, чтобы принять решение. Остальные сообщения оператор повторяет по номерам, когда причина устранена.",
    ));
    Ok(Page::new(LETTERS).card(card))
}

pub async fn show(r: &CabinetRequest, tx: &mut ReadTx) -> Result<Page> {
    let id = r.needed("letter", CabinetRequest::whole)?;
    let (letter, message) = letters::find(tx, id, LetterStatus::Open).await?;
    let deal = match letter.deal_id {
        Some(id) => deals::find(tx, id).await?,
        None => None,
    };
    let incoming = message.read(r.cabinet.app.service.currency_id).incoming.ok().filter(|_| letter.part.is_none());
    let is_conflict = letter.refusal.code == Code::DealConflict;
    let about = Card::new("about")
        .wide()
        .note(letter.part.map(explained))
        .fact(CAUSE, Cell::named(letter.refusal.code))
        .fact(DEAL, letter.deal_id)
        .fact(DETAIL, detail(&letter));
    let form = |name, title| Card::titled(name, title).field(Field::hidden("letter", id)).field(Field::reason());
    let accept = form("accept", ACCEPT).button(Button::new(ACCEPT, r.to("accept"))).note(Words(
        "What contradicts it is cancelled, and the deal is priced anew.",
        "Противоречащие начисления отменяются, и сделка рассчитывается заново.",
    ));
    let dismiss = form("dismiss", DISMISS).button(Button::danger(DISMISS, r.to("dismiss"))).note(STAYS);
    Ok(Page::new(worded!("Dead letter {}", "Непринятое сообщение {}", id.to_string()))
        .card(about)
        .card(deal.as_ref().filter(|_| is_conflict).map(|deal| versions(deal, incoming.as_ref())))
        .card(deal.as_ref().and_then(|deal| made(r, deal)))
        .card(is_conflict.then_some(accept))
        .card(dismiss))
}

const STAYS: Words = Words(
    "What has been made stays, also if the same message comes again.",
    "Всё остаётся как есть, даже если это же сообщение придёт снова.",
);

fn explained(part: Part) -> Words {
    match part {
        Part::Commission => Words(
            "The deal’s manual accruals have another agent or day than the deal, or bear less than its price.",
            "У ручных начислений другой агент или дата, чем у сделки, или они покрывают не всю её цену.",
        ),
        Part::Referral => Words(
            "By the investor’s bonds as they are now, the referral is not this partner’s.",
            "По нынешним привязкам инвестора реферальное начисление не причитается этому партнёру.",
        ),
    }
}

type SaleField = (Words, fn(&Sale) -> Cell);

/// What is known, beside what the message says.
fn versions(deal: &Deal, incoming: Option<&Incoming>) -> Card {
    let fields: [SaleField; 12] = [
        (DEVELOPER, |it| it.developer_id.into()),
        (AGENCY, |it| it.agency_id.into()),
        (AGENT, |it| it.agent_id.into()),
        (Words("Investor", "Инвестор"), |it| (!it.is_partial()).then_some(it.investor_id).into()),
        (COMPLETED, |it| it.completed_at.into()),
        (Words("Base price", "Базовая цена"), |it| it.property.base_price.into()),
        (Words("Final price", "Итоговая цена"), |it| it.property.final_price.into()),
        (Words("Type", "Тип"), |it| it.property.kind.as_str().into()),
        (Words("Layout", "Планировка"), |it| it.property.layout_id.into()),
        (Words("Group of layouts", "Группа планировок"), |it| it.property.layout_group_id.into()),
        (Words("Rooms", "Комнат"), |it| it.property.rooms.into()),
        (Words("Area, m²", "Площадь, м²"), |it| it.property.area.to_string().into()),
    ];
    let told = incoming.and_then(Incoming::sale);
    let row = |(name, of): SaleField| {
        let [known, told] = [deal.sale.as_ref(), told].map(|sale| sale.map(|sale| worded!("{}", "{}", of(sale))));
        let is_new = |told: &Worded| known.as_ref().is_none_or(|known| known.say(Lang::En) != told.say(Lang::En));
        let told = told.filter(is_new);
        row![name, known, told]
    };
    let rows = fields.into_iter().map(row);
    let cancelled_at = if let Some(Incoming::DealCancelled { at, .. }) = incoming { Some(*at) } else { None };
    let cancelled = row![Words("Cancelled", "Отменена"), deal.cancelled_at, cancelled_at];
    let rows = rows.chain(deal.cancelled_at.or(cancelled_at).map(|_| cancelled));
    let headings = [
        Words("What", "Что"),
        Words("Known", "Известно"),
        Words("In the message, if different", "В сообщении, если иначе"),
    ];
    Card::titled("versions", DEAL).table(Table::new(headings, rows))
}

fn made(r: &CabinetRequest, deal: &Deal) -> Option<Card> {
    let link = |kind, section, id| Cell::link(kind, r.at(format_args!("{section}/{id}")));
    let accruals = deal.accruals.iter().map(|it| {
        row![link(COMMISSION, "accruals", it.meta.id), it.parties.agent_id, Cell::status(it.status), it.amount]
    });
    let referrals = deal.referrals.iter().map(|it| {
        row![link(REFERRAL, "referrals", it.meta.id), it.basis.partner_id, Cell::status(it.status), it.amount]
    });
    let table = Table::new([Words("What", "Что"), WHOSE, STATUS, AMOUNT], accruals.chain(referrals));
    (!table.rows.is_empty()).then(|| Card::titled("made", Words("What has been made", "Что начислено")).table(table))
}

pub async fn accept(r: &CabinetRequest, work: &mut Work<'_>) -> Result<Outcome> {
    letters::accept(work, r.needed("letter", CabinetRequest::whole)?, &r.because()).await?;
    let question = Words("Accept this letter?", "Принять новые данные?");
    Ok(Outcome::done(worded!("It is accepted.", "Принято.")).after_asking(question, ACCEPT, repricing::changes(work)))
}

pub async fn dismiss(r: &CabinetRequest, work: &mut Work<'_>) -> Result<Outcome> {
    letters::dismiss(work, &[r.needed("letter", CabinetRequest::whole)?], &r.because()).await?;
    let question = Words("Dismiss this letter?", "Отклонить сообщение?");
    let card = Card::new("about").note(STAYS);
    Ok(Outcome::done(worded!("It is dismissed.", "Сообщение отклонено.")).after_asking(question, DISMISS, card))
}
