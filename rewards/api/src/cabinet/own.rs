//! An agent's and a partner's own money.

use kernel_pages::{Card, Chart, Field, Page, Row, Table, Value, row, with};
use kernel_store::ReadTx;
use kernel_values::{Words, phrase, text, words};
use rewards_domain::{
    Dates, Kopecks,
    accrual::AccrualStatus,
    net::{Holder, HolderKind},
    order::PayoutStatus,
    referral::ReferralStatus,
    stage::Stage,
    statistics::{Achievement, Balance},
    term,
};
use rewards_service::{Result, summaries};
use rewards_storage::{
    Filter, deals,
    payouts::{self, Payout},
    replicas, statistics,
};

use super::{
    lists::{self, PAGE_ROWS},
    request::CabinetRequest,
    withheld,
    wording::*,
};

pub const PAYOUTS: Words = words!("my-payouts");
pub const STATISTICS: Words = words!("my-statistics");

pub const REFERRAL_PAYOUTS: Words = words!("referral-payouts");
pub const YOUR_SHARE: Words = words!("your-share");

/// What they are owed comes first. `on_its_way` has the stages before that, each with its status and its sum.
/// `due` is the sum of the unpaid shares whose money has come.
async fn figures(
    r: &CabinetRequest,
    tx: &mut ReadTx,
    (title, kind): (Words, HolderKind),
    on_its_way: &[(Stage, &str, Kopecks)],
    due: Kopecks,
) -> Result<Page> {
    let Balance { owed, in_approved_orders: approved, paid_out } =
        summaries::balance(tx, Holder { kind, id: r.party }).await?;
    let (name, note) = match owed.0 {
        ..0 => (words!("you-owe"), phrase!("your-next-earnings-repay-it")),
        _ if approved > Kopecks::ZERO => (OWED, phrase!("payment-is-approved", approved)),
        0 => (OWED, phrase!("nothing-waits-to-be-paid")),
        _ => (OWED, phrase!("money-is-with-pin-and-waits")),
    };
    let mut page = Page::new(title);
    page.tiles.push([Value::marked(name, "main"), Kopecks(owed.0.abs()).into(), note.into()]);
    let withheld = Kopecks(due.0 - owed.0.max(0));
    if withheld > Kopecks::ZERO {
        let note = phrase!("of-shares-that-are-due", shares = due);
        page.tiles.push([words!("withheld-from-you").into(), withheld.into(), note.into()]);
    }
    for &(stage, status, sum) in on_its_way {
        let name = Value::link(own_badge(stage).cell, with(&r.section(), "status", status));
        page.tiles.push([name, sum.into(), words!("on-its-way").into()]);
    }
    let payouts = r.at(if kind == HolderKind::Agent { "payouts" } else { "referral-payouts" });
    let paid = Value::link(own_badge(Stage::Paid).cell, payouts);
    page.tiles.push([paid, paid_out.into(), words!("in-all").into()]);
    Ok(page)
}

const OWED: Words = words!("owed-to-you");

pub async fn agents_figures(r: &CabinetRequest, tx: &mut ReadTx) -> Result<Page> {
    let shares = summaries::of_agent(tx, r.party, Dates::ANY).await?.shares;
    let on_its_way = [
        (Stage::AwaitsMoney, AccrualStatus::Confirmed.name(), shares.confirmed),
        (Stage::AwaitsConfirmation, AccrualStatus::PendingConfirmation.name(), shares.pending_confirmation),
    ];
    figures(r, tx, (words!("my-deals"), HolderKind::Agent), &on_its_way, shares.money_received).await
}

pub async fn partners_figures(r: &CabinetRequest, tx: &mut ReadTx) -> Result<Page> {
    let sums = summaries::of_referrals(tx, &Filter::by("partner_id", r.party)).await?;
    let on_its_way = [(Stage::AwaitsMoney, ReferralStatus::Pending.name(), sums.pending)];
    figures(r, tx, (words!("my-referrals"), HolderKind::Partner), &on_its_way, sums.approved).await
}

/// A choice of statuses, each called as its usual stage is.
pub fn by_stage<S: AsRef<str>>(r: &CabinetRequest, all: impl Iterator<Item = (S, Stage)>) -> Field {
    let choices = all.map(|(status, stage)| (status.as_ref().into(), own_badge(stage).cell));
    Field::choice("status", r.input.get("status"), choices).or(lists::ANY)
}

pub async fn payouts(r: &CabinetRequest, tx: &mut ReadTx) -> Result<Page> {
    let is_agent = r.section() == r.at("payouts");
    let (title, kind, section) = if is_agent {
        (PAYOUTS, HolderKind::Agent, "accruals")
    } else {
        (REFERRAL_PAYOUTS, HolderKind::Partner, "referrals")
    };
    let holder = Holder { kind, id: r.party };
    let found = payouts::list(tx, holder, None, r.optional("before", text::whole)?, i64::from(PAGE_ROWS) + 1).await?;
    let (found, next) = lists::cut(r, found.into_iter().map(|it| (it.place, it)).collect(), "before");
    let mut deals = deals::of_shares(tx, found.iter().map(|it| it.item.share_id)).await?;
    let mut table = Table::new([DEAL, words!("paid-by"), STATUS, words!("paid-on"), WITHHELD, AMOUNT], []);
    for Payout { item, company_id, status, paid_at, .. } in &found {
        let address = r.at(format_args!("{section}/{}", item.share_id));
        let deal = deals.holding(item.share_id).map(|deal| Value::link(deal.id, address));
        let stage = if is_agent {
            deals.accrual(item.share_id, |_| true)?.stage()
        } else {
            deals.referral(item.share_id)?.stage()
        };
        let has_failed = matches!(status, PayoutStatus::Rejected | PayoutStatus::Returned);
        let since = if stage == Stage::Due { words!("still-owed").into() } else { own_badge(stage).cell };
        let payer = if is_agent { Value::from(company_id) } else { "PIN".into() };
        table.rows.push(Row {
            values: row![
                deal.unwrap_or_default(),
                payer,
                own_badge(status),
                paid_at.map(|at| at.day()),
                item.withheld,
                item.amount
            ],
            remarks: Vec::from_iter(has_failed.then(|| (words!("now"), since.into()))),
            is_total: false,
        });
    }
    let table = table.summed_where(lists::total_paid(r, &next), found.iter().map(|it| it.status == PayoutStatus::Paid));
    let months = summaries::months(tx, holder).await?;
    let legend = [words!("earned-on-deals"), words!("paid")];
    let chart = (!months.is_empty()).then(|| chart_card(Chart::new(legend, months.into_iter(), |_| None)));
    Ok(Page::new(title)
        .card(chart)
        .card(Card::new("list").table(table).link(next))
        .card(withheld::card(r, tx, kind).await?))
}

pub async fn statistics(r: &CabinetRequest, tx: &mut ReadTx) -> Result<Page> {
    let (it, fixations) = (statistics::of(tx, r.party).await?, replicas::fixations_of(tx, r.party).await?);
    let (reached, name) = (it.achievements(fixations), words!("achievement"));
    let row = |one| row![term(one), status_badge(if reached.contains(&one) { "Reached" } else { "NotYet" })];
    let mut page = Page::new(STATISTICS).tile(words!("accrued"), it.accrued).tile(words!("paid"), it.paid);
    page.tiles.iter_mut().for_each(|[.., note]| *note = words!("less-what-was-taken-back").into());
    Ok(page
        .tile(words!("deals"), it.deals_completed)
        .tile(words!("deals-cancelled"), it.deals_cancelled)
        .tile(words!("clients-fixed"), fixations)
        .card(Card::new("achievements").table(Table::new([name, STATUS], Achievement::ALL.map(row)))))
}
