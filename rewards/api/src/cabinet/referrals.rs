//! Referrals, for their partners and for PIN.

use kernel_pages::{Button, Card, Field, Page, Table, Value, row};
use kernel_store::ReadTx;
use kernel_values::{Words, phrase, text, words};
use rewards_domain::{
    CancelReason, Kopecks,
    accrual::NewAmount,
    net::HolderKind,
    referral::{
        Cancellation, Referral,
        ReferralStatus::{self, Approved, Paid, Pending},
    },
    term,
};
use rewards_service::{Result, Work, referrals};
use rewards_storage::{Filter, directory, summaries};

use super::{
    arithmetic, compensations, history, lists,
    request::{CabinetRequest, Owned, Role},
    steps::Outcome,
    typed, withheld,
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

pub async fn list(r: &CabinetRequest, tx: &mut ReadTx) -> Result<Page> {
    let selected = lists::in_days(r, Referral::of(r).and_if("partner_id", r.optional("partnerUserId", text::guid)?))?;
    let status = r.optional("status", typed::choice)?.map(ReferralStatus::name);
    let (found, next) = lists::page::<Referral>(r, tx, &selected.clone().named("status", status)).await?;
    let sums = summaries::of_referrals(tx, &selected).await?;
    let sum = |status| Kopecks(sums.iter().filter(|sum| sum.status == status).map(|sum| sum.amount.0).sum());
    let page = Page::new(words!("referral-rewards"));
    let page = [Pending, Approved, Paid].into_iter().fold(page, |page, status| page.tile(term(status), sum(status)));
    let (mut fields, is_platform) = (vec![lists::by_status(r, ReferralStatus::ALL)], r.role == Role::Platform);
    if is_platform {
        fields.push(lists::by_party(r, "partnerUserId", directory::partners(tx).await?));
    }
    let row = |it @ Referral { meta, basis, .. }: &Referral| {
        let party = if is_platform { basis.partner_id } else { basis.developer_id };
        row![
            Value::link(basis.deal_id, r.of(meta.id)),
            basis.completed_at.day(),
            standing_badge(it.status, it.hold, it.left()),
            party,
            it.left()
        ]
    };
    let table = Table::new(
        [DEAL, COMPLETED, STATUS, if is_platform { PARTNER } else { DEVELOPER }, AMOUNT],
        found.iter().map(row),
    );
    let withheld = if is_platform { None } else { withheld::card(r, tx, HolderKind::Partner).await? };
    Ok(page.card(lists::filter(r, fields)).card(Card::new("list").table(table).link(next)).card(withheld))
}

fn about(it: &Referral) -> Card {
    Card::new("about")
        .fact(DEAL, it.basis.deal_id)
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
    if let Some(item) = summaries::approved_item(tx, it.meta.id).await?.filter(|item| item.withheld > Kopecks::ZERO) {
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
    let mut page = Page::new(phrase!("referral-on-deal", deal_id = it.basis.deal_id));
    page.status = Some(standing_badge(it.status, it.hold, it.left()));
    Ok(page
        .warning(it.hold.map(held))
        .link(it.replaces_id.map(|id| Button::link(words!("one-that-it-corrects"), r.of(id))))
        .link(it.order_id.map(|id| Button::link(words!("its-payout-order"), r.at(format_args!("orders/{id}")))))
        .warning(it.cancel_reason.map(term))
        .warning(
            (it.deal_cancelled && it.cancel_reason.is_none() && it.hold.is_none())
                .then_some(term(CancelReason::DealCancelled)),
        )
        .card(about(&it).wide())
        .card(arithmetic::card(rows))
        .card(compensations::of_share(r, &it.compensations))
        .card(compensations::referral_form(r, &it))
        .card((it.status == Pending && !it.basis.has_agent).then_some(approve))
        .card(is_free.then_some(adjust))
        .card(is_free.then_some(cancel))
        .card(history::of(r, tx, &it.meta, &it.adjustments).await?))
}

pub async fn approve(r: &CabinetRequest, work: &mut Work<'_>) -> Result<Outcome> {
    referrals::approve(work, &r.target::<Referral>()?, &r.because()).await?;
    let it: Referral = r.read(work.reading()).await?;
    let credited = words!("sum-goes-to-partners-balance");
    let card = about(&it).fact(AMOUNT, it.amount).fact(REASON, r.because().reason).note(credited);
    Ok(Outcome::done(phrase!("approved-for", amount = it.amount)).after_asking(
        words!("approve-this-referral-question"),
        APPROVE,
        card,
    ))
}

pub async fn adjust(r: &CabinetRequest, work: &mut Work<'_>) -> Result<Outcome> {
    let before: Referral = r.read(work.reading()).await?;
    let given = NewAmount { amount: r.needed("amount", typed::rubles)?, reason: r.because().reason };
    let id = referrals::adjust(work, &r.target::<Referral>()?, &given).await?;
    let it: Referral = r.own::<Referral>(id).read(work.reading()).await?;
    require_change("amount", before.amount, it.amount)?;
    let replaced = words!("it-is-on-partners-balance");
    let card = about(&it).fact(AMOUNT, changed(before.amount, it.amount)).fact(REASON, given.reason);
    let mut outcome = Outcome::done(phrase!("referral-is-now", amount = it.amount));
    outcome.then = Some(id);
    Ok(outcome.after_asking(
        words!("correct-this-referral-question"),
        ADJUST,
        card.note((before.status == Approved).then_some(replaced)),
    ))
}

pub async fn cancel(r: &CabinetRequest, work: &mut Work<'_>) -> Result<Outcome> {
    let given = Cancellation { reason: r.because().reason, cancel_reason: r.optional("cancelReason", typed::choice)? };
    let it: Referral = r.read(work.reading()).await?;
    referrals::cancel(work, &r.target::<Referral>()?, &given).await?;
    let debited = words!("sum-leaves-partners-balance");
    let card = about(&it)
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
