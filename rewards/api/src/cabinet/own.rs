//! An agent's payouts and figures.

use kernel_pages::{Card, Page, Table, Value, row};
use kernel_store::ReadTx;
use kernel_values::{Words, text, words};
use rewards_domain::{accrual::Accrual, net::HolderKind, statistics::Achievement, term};
use rewards_service::Result;
use rewards_storage::{self as storage, replicas, statistics, summaries};

use super::{
    lists::{self, PAGE_ROWS},
    request::CabinetRequest,
    withheld,
    wording::*,
};

pub const PAYOUTS: Words = words!("my-payouts");
pub const STATISTICS: Words = words!("my-statistics");

pub async fn payouts(r: &CabinetRequest, tx: &mut ReadTx) -> Result<Page> {
    let found =
        summaries::payouts(tx, r.party, None, r.optional("before", text::whole)?, i64::from(PAGE_ROWS) + 1).await?;
    let (found, next) = lists::cut(r, found.into_iter().map(|it| (it.place, it)).collect(), "before");
    let accruals: Vec<Accrual> = storage::some(tx, &Vec::from_iter(found.iter().map(|it| it.item.share_id))).await?;
    let row = |it: &summaries::Payout| {
        let accrual = accruals.iter().find(|own| own.meta.id == it.item.share_id);
        let deal = accrual.map(|own| Value::link(own.parties.deal_id, r.at(format_args!("accruals/{}", own.meta.id))));
        row![
            deal.unwrap_or_default(),
            it.agency_id,
            status_badge(it.status),
            it.paid_at.map(|at| at.day()),
            it.item.withheld,
            it.item.amount
        ]
    };
    let table = Table::new([DEAL, AGENCY, STATUS, words!("paid-on"), WITHHELD, AMOUNT], found.iter().map(row));
    Ok(Page::new(PAYOUTS)
        .card(Card::new("list").table(table).link(next))
        .card(withheld::card(r, tx, HolderKind::Agent).await?))
}

pub async fn statistics(r: &CabinetRequest, tx: &mut ReadTx) -> Result<Page> {
    let (it, fixations) = (statistics::of(tx, r.party).await?, replicas::fixations_of(tx, r.party).await?);
    let (reached, name) = (it.achievements(fixations), words!("achievement"));
    let row = |one| row![term(one), status_badge(if reached.contains(&one) { "Reached" } else { "NotYet" })];
    Ok(Page::new(STATISTICS)
        .tile(words!("accrued"), it.accrued)
        .tile(words!("paid"), it.paid)
        .tile(words!("deals"), it.deals_completed)
        .tile(words!("deals-cancelled"), it.deals_cancelled)
        .tile(words!("clients-fixed"), fixations)
        .card(Card::new("achievements").table(Table::new([name, STATUS], Achievement::ALL.map(row)))))
}
