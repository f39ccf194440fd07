//! One accrual, and what each party can do to it.

use kernel_sheets::Words;
use kernel_store::ReadTx;
use rewards_domain::accrual::{
    Accrual,
    AccrualStatus::{Cancelled, Confirmed, MoneyReceived, PendingConfirmation},
    Confirmation, NewAmount, NewShare,
};
use rewards_domain::{Hold, Kopecks, policy::Retention};
use rewards_service::{Result, Work, accruals};
use rewards_storage::Filter;

use super::{
    arithmetic,
    cell::Cell,
    compensations,
    field::Field,
    history,
    page::{Button, Card, Page},
    request::{CabinetRequest, Owned, Role},
    steps::Outcome,
    wording::*,
};

pub const CONFIRM: Words = Words("Confirm", "Подтвердить");
const REJECT: Words = Words("Reject", "Отклонить");
const SPLIT: Words = Words("Change the split", "Изменить доли");
const RELEASE: Words = Words("Let it stand", "Оставить в силе");
const ADJUST: Words = Words("Correct the gross", "Исправить комиссию");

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

pub fn about(it: &Accrual) -> Card {
    Card::new("about")
        .fact(DEAL, it.parties.deal_id)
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
    let order = open(Words("Its payout order", "Ведомость выплат"), orders, it.order_id);
    let cancelled_late = Words(
        "The deal has been cancelled, and this accrual stands.",
        "Сделка отменена, а это начисление осталось в силе.",
    );
    let mut page = Page::new(worded!("Commission on the deal {}", "Комиссия по сделке {}", it.parties.deal_id))
        .link(open(Words("The one that it replaces", "Заменённое начисление"), "accruals", it.replaces_id))
        .link(open(Words("Its receipt", "Поступление"), "receipts", it.receipt_id))
        .link(order)
        .link(Button::link(
            Words("Add another for this deal", "Добавить ещё по этой сделке"),
            format!("{}/new?copy={}", r.section(), it.meta.id),
        ))
        .warning(it.cancel_reason.map(Cell::named))
        .warning(it.hold.map(held))
        .warning((it.deal_cancelled && it.hold.is_none() && it.left().amount > Kopecks::ZERO).then_some(cancelled_late))
        .card(about(&it).wide())
        .card(arithmetic::of_accrual(r, tx, &it).await?)
        .card(compensations::of_share(r, &it.compensations));
    page.status = Some(Cell::standing(it.status, it.hold, it.left().amount));
    page.stages = vec![
        (Words("The deal is completed", "Сделка завершена"), Some(it.parties.completed_at)),
        (Words("The developer has confirmed", "Застройщик подтвердил"), it.confirmed_at),
        (Words("The money has come", "Деньги поступили"), it.received_at),
        (Words("The agent is paid", "Агенту выплачено"), it.paid_at),
    ];
    page.stages.retain(|(_, time)| time.is_some() || it.status != Cancelled);
    page.cards.extend(actions(r, &it).chain(compensations::accrual_form(r, &it)));
    Ok(page.card(history::of(r, tx, &it.meta, &it.adjustments).await?))
}

fn actions(r: &CabinetRequest, it: &Accrual) -> impl Iterator<Item = Card> {
    let gross = || Field::rubles("amount", Some(it.amount)).called(GROSS).required();
    let confirm = Card::action("confirm", CONFIRM, &it.meta)
        .field(gross())
        .field(
            Field::text("reason", Some(""))
                .called(Words("Reason, if you correct it", "Причина, если сумма исправлена")),
        )
        .button(Button::new(CONFIRM, r.to("confirm")));
    let reject =
        Card::action("reject", REJECT, &it.meta).field(Field::reason()).button(Button::danger(REJECT, r.to("reject")));
    let adjust = Card::action("adjust", ADJUST, &it.meta)
        .field(gross())
        .field(Field::reason())
        .button(Button::new(ADJUST, r.to("adjust")));
    let split = Card::action("split", SPLIT, &it.meta)
        .field(Field::rubles("agentAmount", Some(it.left().agent)).required())
        .field(Field::reason())
        .button(Button::new(SPLIT, r.to("split")));
    let release = Card::action("release", RELEASE, &it.meta)
        .note(Words("The developer pays although the deal is cancelled.", "Застройщик платит, хотя сделка отменена."))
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
    let given = Confirmation { amount: Some(r.needed("amount", CabinetRequest::rubles)?), reason: r.because().reason };
    accruals::confirm(work, &r.target::<Accrual>()?, &given).await?;
    let it: Accrual = r.read(work.reading()).await?;
    let card = about(&it).fact(GROSS, changed(before.amount, it.amount)).fact(REASON, given.reason).note(Words(
        "Your company will then owe this sum to PIN.",
        "После этого ваша компания должна будет перечислить эту сумму PIN.",
    ));
    Ok(Outcome::done(worded!("Confirmed at {}.", "Подтверждено на {}.", it.amount)).after_asking(
        Words("Confirm this accrual?", "Подтвердить начисление?"),
        CONFIRM,
        card,
    ))
}

pub async fn reject(r: &CabinetRequest, work: &mut Work<'_>) -> Result<Outcome> {
    accruals::reject(work, &r.target::<Accrual>()?, &r.because()).await?;
    let it: Accrual = r.read(work.reading()).await?;
    let card = about(&it).fact(GROSS, it.amount).fact(REASON, r.because().reason).note(FOR_GOOD);
    Ok(Outcome::done(worded!("Rejected: {} will not be paid.", "Отклонено: {} выплачено не будет.", it.amount))
        .after_asking(Words("Reject this accrual?", "Отклонить начисление?"), REJECT, card))
}

pub async fn adjust(r: &CabinetRequest, work: &mut Work<'_>) -> Result<Outcome> {
    let before: Accrual = r.read(work.reading()).await?;
    let given = NewAmount { amount: r.needed("amount", CabinetRequest::rubles)?, reason: r.because().reason };
    accruals::adjust(work, &r.target::<Accrual>()?, &given).await?;
    let it: Accrual = r.read(work.reading()).await?;
    require_change("amount", before.amount, it.amount)?;
    let was_split =
        before.agent_amount.is_some_and(|share| share != Retention::agents_share(before.retention, before.pool()));
    let in_receipt = Words(
        "It is in a draft receipt, whose sum will then differ.",
        "Оно входит в черновик поступления, и его сумма перестанет сходиться.",
    );
    let card = shares(about(&it).fact(GROSS, changed(before.amount, it.amount)), &before, &it)
        .note(it.receipt_id.map(|_| in_receipt));
    Ok(Outcome::done(worded!("The gross is now {}.", "Теперь комиссия равна {}.", it.amount))
        .after_asking(Words("Correct this gross?", "Исправить комиссию?"), ADJUST, card.fact(REASON, given.reason))
        .warning(was_split.then(|| {
            worded!(
                "The agency has changed this split by hand. It will be made anew, by the policy.",
                "Агентство меняло доли вручную. Они будут рассчитаны заново, по политике."
            )
        })))
}

pub async fn split(r: &CabinetRequest, work: &mut Work<'_>) -> Result<Outcome> {
    let before: Accrual = r.read(work.reading()).await?;
    let given = NewShare { agent_amount: r.needed("agentAmount", CabinetRequest::rubles)?, reason: r.because().reason };
    accruals::distribute(work, &r.target::<Accrual>()?, &given).await?;
    let it: Accrual = r.read(work.reading()).await?;
    require_change("agentAmount", before.agent_amount, it.agent_amount)?;
    let moves = Words(
        "The money has come, so the difference moves between the two balances.",
        "Деньги уже поступили, поэтому разница перейдёт с одного баланса на другой.",
    );
    let card = shares(about(&it).fact(POOL, it.left().pool()), &before, &it)
        .fact(REASON, given.reason)
        .note(it.has_money().then_some(moves));
    Ok(Outcome::done(worded!("The agent’s share is now {}.", "Теперь доля агента равна {}.", it.left().agent))
        .after_asking(Words("Change this split?", "Изменить доли?"), SPLIT, card))
}

pub async fn release(r: &CabinetRequest, work: &mut Work<'_>) -> Result<Outcome> {
    accruals::release(work, &r.target::<Accrual>()?, &r.because()).await?;
    let it: Accrual = r.read(work.reading()).await?;
    let card = shares(about(&it).fact(GROSS, it.left().amount), &it, &it).fact(REASON, r.because().reason);
    let said = worded!("The commission of {} stands.", "Комиссия на {} остаётся в силе.", it.left().amount);
    Ok(Outcome::done(said).after_asking(
        Words("Let this commission stand?", "Оставить комиссию в силе?"),
        RELEASE,
        card,
    ))
}

fn shares(card: Card, before: &Accrual, after: &Accrual) -> Card {
    let rows = before.left().rows().into_iter().zip(after.left().rows()).zip([FEE, AGENCYS_SHARE, AGENTS_SHARE]);
    let rows = rows.filter(|_| after.agent_amount.is_some());
    rows.fold(card, |card, (((_, before), (_, after)), name)| card.fact(name, changed(before, after)))
}
