//! Referrals, for their partners and for PIN.

use kernel_pages::{Button, Card, Field, Page, Table, Value, row};
use kernel_store::ReadTx;
use kernel_values::{Words, phrase, text, words};
use rewards_domain::{
    CancelReason, Kopecks,
    accrual::NewAmount,
    doubts,
    referral::{
        Cancellation, Referral,
        ReferralStatus::{self, Approved, Paid, Pending},
    },
    stage::Stage,
    term,
};
use rewards_service::{Result, Work, referrals, summaries};
use rewards_storage::{self as storage, Filter, directory, payouts, search};

use super::{
    arithmetic, compensations, history, lists, own,
    request::{CabinetRequest, Owned, Role},
    steps::Outcome,
    typed,
    wording::*,
};

const APPROVE: Words = words!("referrals-approve");
const ADJUST: Words = words!("correct-amount");
const CANCEL: Words = words!("cancel-referral");

impl Owned for Referral {
    fn of(r: &CabinetRequest) -> Filter {
        Filter::all().and_if("partner_id", (r.role != Role::Platform).then_some(r.party))
    }
}

fn selected(r: &CabinetRequest) -> Result<Filter> {
    Ok(Referral::of(r).and_if("partner_id", r.optional("partnerUserId", text::guid)?).dated(lists::days_of_deals(r)?))
}

pub async fn list(r: &CabinetRequest, tx: &mut ReadTx) -> Result<Page> {
    if r.role == Role::Person {
        let stages = [Stage::AwaitsMoney, Stage::Due, Stage::Paid, Stage::Cancelled];
        let filter =
            lists::filter(r, vec![lists::by_text(r), own::by_stage(r, ReferralStatus::ALL.into_iter().zip(stages))]);
        return Ok(own::partners_figures(r, tx).await?.card(filter).card(card(r, tx).await?));
    }
    let sums = summaries::of_referrals(tx, &selected(r)?).await?;
    let page = Page::new(words!("referral-rewards"));
    let page = page.tile(term(Pending), sums.pending).tile(term(Approved), sums.approved).tile(term(Paid), sums.paid);
    let partner = lists::by_party(r, "partnerUserId", directory::partners(tx).await?);
    let fields = vec![lists::by_text(r), lists::by_status(r, ReferralStatus::ALL), partner];
    Ok(page.card(lists::filter(r, fields)).card(card(r, tx).await?))
}

pub async fn card(r: &CabinetRequest, tx: &mut ReadTx) -> Result<Card> {
    let filter = selected(r)?.named("status", r.optional("status", typed::choice)?.map(ReferralStatus::name));
    let filter = search::shares::<Referral>(tx, filter, &lists::terms(r)?).await?;
    let (found, next) = lists::page::<Referral>(r, tx, &filter).await?;
    let is_platform = r.role == Role::Platform;
    let row = |it @ Referral { meta, basis, .. }: &Referral| {
        let party = if is_platform { basis.partner_id } else { basis.developer_id };
        let deal = Value::link(basis.deal_id, r.of(meta.id));
        row![
            deal,
            basis.completed_at.day(),
            stage_badge(r, it.stage(), it.status),
            party,
            it.stands().then(|| it.left())
        ]
    };
    let headings = [DEAL, COMPLETED, STATUS, if is_platform { PARTNER } else { DEVELOPER }, AMOUNT];
    let table = Table::new(headings, found.iter().map(row)).summed(lists::total(r, &next));
    Ok(Card::new("list").table(table).link(next))
}

fn about(r: &CabinetRequest, it: &Referral) -> Card {
    Card::new("about")
        .fact(DEAL, deal_link(r, it.basis.deal_id))
        .fact(COMPLETED, it.basis.completed_at.day())
        .fact(DEVELOPER, it.basis.developer_id)
        .fact(PARTNER, it.basis.partner_id)
}

pub async fn show(r: &CabinetRequest, tx: &mut ReadTx) -> Result<Page> {
    let it: Referral = r.read(tx).await?;
    let (price, percent) = (it.basis.basis_amount, it.basis.percent);
    let mut rows = vec![
        row![words!("price"), term("FinalPrice"), price],
        row![words!("reward"), phrase!("referrals-of-price", percent), percent.of(price)],
    ];
    rows.extend(it.adjustments.iter().map(|row| row![term(row.kind), &*row.reason, row.after]));
    if let Some(item) = payouts::approved_item(tx, it.meta.id).await?.filter(|item| item.withheld > Kopecks::ZERO) {
        rows.push(row![WITHHELD, words!("towards-partners-debt"), item.withheld]);
        rows.push(row![words!("referrals-payment"), words!("rest"), item.amount]);
    }
    let is_free = matches!(it.status, Pending | Approved) && it.order_id.is_none() && it.left() > Kopecks::ZERO;
    let approve = action_card("approve", APPROVE, &it.meta)
        .note(words!("deal-had-no-agent-so-no-receipt"))
        .field(Field::reason())
        .button(Button::new(APPROVE, r.to("approve")));
    let adjust = action_card("adjust", ADJUST, &it.meta)
        .field(Field::rubles("amount", Some(it.amount)).required())
        .field(Field::reason())
        .button(Button::new(ADJUST, r.to("adjust")));
    let cancel = action_card("cancel", CANCEL, &it.meta)
        .field(one_of("cancelReason", Some(CancelReason::Manual), [CancelReason::Manual, CancelReason::BondRevoked]))
        .field(Field::reason())
        .button(Button::danger(CANCEL, r.to("cancel")));
    let of_its_deal: Vec<Referral> = storage::all(tx, &Referral::of(r).and("deal_id", it.basis.deal_id)).await?;
    let successor = of_its_deal.iter().find(|other| other.replaces_id == Some(it.meta.id));
    let why_cancelled = match successor {
        Some(it) => Some(Value::link(phrase!("was-corrected", amount = it.amount), r.of(it.meta.id))),
        None => it.cancel_reason.map(|why| term(why).into()),
    };
    let mut page = Page::new(words!("referral-on-a-deal"));
    page.status = Some(stage_badge(r, it.stage(), it.status));
    let approved_at = it.story.iter().find(|step| step.action == Approved.name()).map(|step| step.at);
    page.stages = vec![
        (words!("deal-is-completed"), Some(it.basis.completed_at)),
        (words!("referral-is-due"), approved_at),
        (words!("partner-is-paid"), it.paid_at),
    ];
    page.stages.retain(|(_, time)| time.is_some() || it.stands());
    Ok(page
        .link(successor.map(|it| Button::new(SUCCESSOR, r.of(it.meta.id))))
        .warning(it.hold.map(held))
        .link(it.replaces_id.map(|id| Button::link(words!("one-that-it-corrects"), r.of(id))))
        .link(it.order_id.map(|id| Button::link(words!("its-payout-order"), r.at(format_args!("orders/{id}")))))
        .warning(why_cancelled)
        .warning(
            (it.deal_cancelled && it.cancel_reason.is_none() && it.hold.is_none())
                .then_some(term(CancelReason::DealCancelled)),
        )
        .card(about(r, &it).wide())
        .card(arithmetic::card(rows))
        .card(compensations::of_share(r, &it.compensations))
        .card(compensations::referral_form(r, &it))
        .card((it.status == Pending && !it.basis.has_agent).then_some(approve))
        .card(is_free.then_some(adjust))
        .card(is_free.then_some(cancel))
        .card(history::card(history::of_referral(&it))))
}

pub async fn approve(r: &CabinetRequest, work: &mut Work<'_>) -> Result<Outcome> {
    referrals::approve(work, &r.target::<Referral>()?, &r.because()).await?;
    let it: Referral = r.read(work.reading()).await?;
    let credited = words!("sum-goes-to-partners-balance");
    let card = about(r, &it).fact(AMOUNT, it.amount).fact(REASON, r.because().reason).note(credited);
    Ok(Outcome::done(phrase!("approved-for", amount = it.amount))
        .after_asking(words!("approve-this-referral-question"), APPROVE, card)
        .warning(doubts::of_referral(it.amount, it.basis.basis_amount)))
}

pub async fn adjust(r: &CabinetRequest, work: &mut Work<'_>) -> Result<Outcome> {
    let before: Referral = r.read(work.reading()).await?;
    let given = NewAmount { amount: r.needed("amount", typed::rubles)?, reason: r.because().reason };
    let id = referrals::adjust(work, &r.target::<Referral>()?, &given).await?;
    let it: Referral = r.own::<Referral>(id).read(work.reading()).await?;
    require_change("amount", before.amount, it.amount)?;
    let replaced = words!("it-is-on-partners-balance");
    let card = about(r, &it).fact(AMOUNT, changed(before.amount, it.amount)).fact(REASON, given.reason);
    let mut outcome = Outcome::done(phrase!("referral-is-now", amount = it.amount));
    outcome.then = Some(id);
    Ok(outcome
        .after_asking(
            words!("correct-this-referral-question"),
            ADJUST,
            card.note((before.status == Approved).then_some(replaced)),
        )
        .warning(doubts::of_referral(it.amount, it.basis.basis_amount)))
}

pub async fn cancel(r: &CabinetRequest, work: &mut Work<'_>) -> Result<Outcome> {
    let given = Cancellation { reason: r.because().reason, cancel_reason: r.optional("cancelReason", typed::choice)? };
    let it: Referral = r.read(work.reading()).await?;
    referrals::cancel(work, &r.target::<Referral>()?, &given).await?;
    let debited = words!("sum-leaves-partners-balance");
    let card = about(r, &it)
        .fact(AMOUNT, it.amount)
        .fact(REASON, given.reason)
        .note((it.status == Approved).then_some(debited))
        .note(FOR_GOOD);
    Ok(Outcome::done(phrase!("cancelled-will-not-be-paid", amount = it.amount)).after_asking(
        words!("cancel-this-referral-question"),
        CANCEL,
        card,
    ))
}
