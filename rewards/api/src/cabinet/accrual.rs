//! One accrual, and what each party can do to it.

use kernel_pages::{Button, Card, Field, Page};
use kernel_store::ReadTx;
use kernel_values::{Phrase, Words, phrase, words};
use rewards_domain::{
    Hold, Kopecks,
    accrual::{
        Accrual,
        AccrualStatus::{Cancelled, Confirmed, MoneyReceived, PendingConfirmation},
        Confirmation, NewAmount, NewShare,
    },
    doubts,
    policy::Retention,
    stage::Stage,
    term,
};
use rewards_service::{Result, Work, accruals};
use rewards_storage::{self as storage, Filter, deals};

use super::{
    arithmetic, compensations, history,
    request::{CabinetRequest, Owned, Role},
    steps::Outcome,
    typed,
    wording::*,
};

pub const CONFIRM: Words = words!("confirm");
const REJECT: Words = words!("reject");
const SPLIT: Words = words!("change-split");
const RELEASE: Words = words!("let-it-stand");
const ADJUST: Words = words!("correct-gross");

impl Owned for Accrual {
    fn of(r: &CabinetRequest) -> Filter {
        match r.role {
            Role::Developer => Filter::by("developer_id", r.party),
            Role::Agency => Filter::by("agency_id", r.party),
            Role::Person => Filter::by("agent_id", r.party),
            Role::Platform => Filter::all(),
        }
    }
}

pub fn about(r: &CabinetRequest, it: &Accrual) -> Card {
    Card::new("about")
        .fact(DEAL, deal_link(r, it.parties.deal_id))
        .fact(DEVELOPER, it.parties.developer_id)
        .fact(AGENCY, it.parties.agency_id)
        .fact(AGENT, it.parties.agent_id)
}

pub async fn show(r: &CabinetRequest, tx: &mut ReadTx) -> Result<Page> {
    let it: Accrual = r.read(tx).await?;
    let open = |name, section, id: Option<_>| {
        id.map(|id: uuid::Uuid| Button::link(name, r.at(format_args!("{section}/{id}"))))
    };
    let orders = if r.role == Role::Platform { "agency-orders" } else { "orders" };
    let order = open(words!("its-payout-order"), orders, it.order_id);
    let of_its_deal: Vec<Accrual> = storage::all(tx, &Accrual::of(r).and("deal_id", it.parties.deal_id)).await?;
    let successor_id =
        of_its_deal.iter().find(|other| other.replaces_id == Some(it.meta.id)).map(|other| other.meta.id);
    let cancelled_late = words!("deal-has-been-cancelled-and-this-accrual");
    let mut page = Page::new(words!("commission-on-a-deal"))
        .link(open(SUCCESSOR, "accruals", successor_id).map(|link| Button { class: "primary", ..link }))
        .link(open(words!("one-that-it-replaces"), "accruals", it.replaces_id))
        .link(open(words!("its-receipt"), "receipts", it.receipt_id))
        .link(order)
        .link(Button::link(words!("add-another-for-this-deal"), format!("{}/new?copy={}", r.section(), it.meta.id)))
        .warning(it.cancel_reason.map(term))
        .warning(it.hold.map(held))
        .warning((it.deal_cancelled && it.hold.is_none() && it.left().amount > Kopecks::ZERO).then_some(cancelled_late))
        .card(about(r, &it).wide())
        .card(arithmetic::of_accrual(r, tx, &it).await?)
        .card(compensations::of_share(r, &it.compensations));
    page.status = Some(stage_badge(r, it.stage(), it.status));
    page.stages = vec![
        (words!("deal-is-completed"), Some(it.parties.completed_at)),
        (words!("developer-has-confirmed"), it.confirmed_at),
        (DEVELOPER_HAS_PAID, it.received_at),
        (words!("agent-is-paid"), it.paid_at),
    ];
    let is_paid_out = it.stands() && it.stage() != Stage::NoShare;
    page.stages.truncate(if is_paid_out || it.paid_at.is_some() { 4 } else { 3 });
    page.stages.retain(|(_, time)| time.is_some() || it.status != Cancelled);
    page.cards.extend(actions(r, &it).chain(compensations::accrual_form(r, &it)));
    Ok(page.card(history::card(history::of_accrual(r, &it))))
}

fn actions(r: &CabinetRequest, it: &Accrual) -> impl Iterator<Item = Card> {
    let gross = || Field::rubles("amount", Some(it.amount)).called(GROSS).required();
    let confirm = action_card("confirm", CONFIRM, &it.meta)
        .field(gross())
        .field(Field::text("reason", Some("")).called(words!("reason-if-you-correct-it")))
        .button(Button::new(CONFIRM, r.to("confirm")));
    let reject =
        action_card("reject", REJECT, &it.meta).field(Field::reason()).button(Button::danger(REJECT, r.to("reject")));
    let adjust = action_card("adjust", ADJUST, &it.meta)
        .field(gross())
        .field(Field::reason())
        .button(Button::new(ADJUST, r.to("adjust")));
    let split = action_card("split", SPLIT, &it.meta)
        .field(Field::rubles("agentAmount", Some(it.left().agent)).required())
        .field(Field::reason().called(words!("reason-for-agent")))
        .button(Button::new(SPLIT, r.to("split")));
    let release = action_card("release", RELEASE, &it.meta)
        .note(words!("developer-pays-although-deal-is-cancelled"))
        .field(Field::reason())
        .button(Button::new(RELEASE, r.to("release")));
    let awaits_money = matches!(it.status, PendingConfirmation | Confirmed);
    let can_split = matches!(it.status, Confirmed | MoneyReceived)
        && it.order_id.is_none()
        && it.hold != Some(Hold::OpenCompensation)
        && it.left().amount > Kopecks::ZERO;
    let all = [
        (it.status == PendingConfirmation, confirm),
        (awaits_money, reject),
        (awaits_money, adjust),
        (can_split, split),
        (it.hold == Some(Hold::DealCancelled), release),
    ];
    all.into_iter().filter_map(|(is_offered, card)| is_offered.then_some(card))
}

pub async fn confirm(r: &CabinetRequest, work: &mut Work<'_>) -> Result<Outcome> {
    let before: Accrual = r.read(work.reading()).await?;
    let given = Confirmation { amount: Some(r.needed("amount", typed::rubles)?), reason: r.because().reason };
    accruals::confirm(work, &r.target::<Accrual>()?, &given).await?;
    let it: Accrual = r.read(work.reading()).await?;
    let card = about(r, &it)
        .fact(GROSS, changed(before.amount, it.amount))
        .fact(REASON, given.reason)
        .note(words!("your-company-will-then-owe"));
    Ok(Outcome::done(phrase!("confirmed-at", amount = it.amount))
        .after_asking(words!("confirm-this-accrual-question"), CONFIRM, card)
        .warning(doubt(work.reading(), &it).await?))
}

pub async fn reject(r: &CabinetRequest, work: &mut Work<'_>) -> Result<Outcome> {
    accruals::reject(work, &r.target::<Accrual>()?, &r.because()).await?;
    let it: Accrual = r.read(work.reading()).await?;
    let card = about(r, &it).fact(GROSS, it.amount).fact(REASON, r.because().reason).note(FOR_GOOD);
    Ok(Outcome::done(phrase!("rejected-will-not-be-paid", amount = it.amount)).after_asking(
        words!("reject-this-accrual-question"),
        REJECT,
        card,
    ))
}

pub async fn adjust(r: &CabinetRequest, work: &mut Work<'_>) -> Result<Outcome> {
    let before: Accrual = r.read(work.reading()).await?;
    let given = NewAmount { amount: r.needed("amount", typed::rubles)?, reason: r.because().reason };
    accruals::adjust(work, &r.target::<Accrual>()?, &given).await?;
    let it: Accrual = r.read(work.reading()).await?;
    require_change("amount", before.amount, it.amount)?;
    let was_split =
        before.agent_amount.is_some_and(|share| share != Retention::agents_share(before.retention, before.pool()));
    let in_receipt = words!("it-is-in-draft-receipt");
    let card = shares(about(r, &it).fact(GROSS, changed(before.amount, it.amount)), &before, &it)
        .note(it.receipt_id.map(|_| in_receipt));
    Ok(Outcome::done(phrase!("gross-is-now", amount = it.amount))
        .after_asking(words!("correct-this-gross-question"), ADJUST, card.fact(REASON, given.reason))
        .warning(was_split.then(|| phrase!("agency-has-changed-this-split")))
        .warning(doubt(work.reading(), &it).await?))
}

pub async fn split(r: &CabinetRequest, work: &mut Work<'_>) -> Result<Outcome> {
    let before: Accrual = r.read(work.reading()).await?;
    let given = NewShare { agent_amount: r.needed("agentAmount", typed::rubles)?, reason: r.because().reason };
    accruals::distribute(work, &r.target::<Accrual>()?, &given).await?;
    let it: Accrual = r.read(work.reading()).await?;
    require_change("agentAmount", before.agent_amount, it.agent_amount)?;
    let moves = words!("money-has-come-so-difference");
    let card = shares(about(r, &it).fact(POOL, it.left().pool()), &before, &it)
        .fact(REASON, given.reason)
        .note(it.has_money().then_some(moves));
    Ok(Outcome::done(phrase!("agents-share-is-now", agent = it.left().agent)).after_asking(
        words!("change-this-split-question"),
        SPLIT,
        card,
    ))
}

pub async fn release(r: &CabinetRequest, work: &mut Work<'_>) -> Result<Outcome> {
    accruals::release(work, &r.target::<Accrual>()?, &r.because()).await?;
    let it: Accrual = r.read(work.reading()).await?;
    let card = shares(about(r, &it).fact(GROSS, it.left().amount), &it, &it).fact(REASON, r.because().reason);
    let said = phrase!("commission-of-stands", amount = it.left().amount);
    Ok(Outcome::done(said).after_asking(words!("let-this-commission-stand-question"), RELEASE, card))
}

/// One that is added beside another bears no price of its own, and is held against its deal's.
pub async fn doubt(tx: &mut ReadTx, it: &Accrual) -> Result<Option<Phrase>> {
    let deal = deals::without_shares(tx, [it.parties.deal_id]).await?.pop().unwrap_or_default();
    let price = deal.sale_of(it.parties.developer_id).map_or(it.pricing.basis_amount, |sale| sale.property.final_price);
    Ok(doubts::of_commission(it.amount, price))
}

fn shares(card: Card, before: &Accrual, after: &Accrual) -> Card {
    let rows = before.left().rows().into_iter().zip(after.left().rows()).zip([FEE, AGENCYS_SHARE, AGENTS_SHARE]);
    let rows = rows.filter(|_| after.agent_amount.is_some());
    rows.fold(card, |card, (((_, before), (_, after)), name)| card.fact(name, changed(before, after)))
}
