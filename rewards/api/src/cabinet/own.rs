//! An agent's payouts and figures.

use kernel_sheets::Words;
use kernel_store::ReadTx;
use rewards_domain::{accrual::Accrual, net::HolderKind, statistics::Achievement};
use rewards_service::Result;
use rewards_storage::{self as storage, replicas, statistics, summaries};

use super::{
    cell::Cell,
    lists::{self, PAGE_ROWS},
    page::{Card, Page, Table},
    request::CabinetRequest,
    withheld,
    wording::*,
};

pub const PAYOUTS: Words = Words("My payouts", "Мои выплаты");
pub const STATISTICS: Words = Words("My statistics", "Моя статистика");

pub async fn payouts(r: &CabinetRequest, tx: &mut ReadTx) -> Result<Page> {
    let found =
        summaries::payouts(tx, r.party, None, r.optional("before", CabinetRequest::whole)?, i64::from(PAGE_ROWS) + 1)
            .await?;
    let (found, next) = lists::cut(r, found.into_iter().map(|it| (it.place, it)).collect(), "before");
    let accruals: Vec<Accrual> = storage::some(tx, &Vec::from_iter(found.iter().map(|it| it.item.share_id))).await?;
    let row = |it: &summaries::Payout| {
        let accrual = accruals.iter().find(|own| own.meta.id == it.item.share_id);
        let deal = accrual.map(|own| Cell::link(own.parties.deal_id, r.at(format_args!("accruals/{}", own.meta.id))));
        row![
            deal,
            it.agency_id,
            Cell::status(it.status),
            it.paid_at.map(|at| at.day()),
            it.item.withheld,
            it.item.amount
        ]
    };
    let table =
        Table::new([DEAL, AGENCY, STATUS, Words("Paid on", "Дата выплаты"), WITHHELD, AMOUNT], found.iter().map(row));
    Ok(Page::new(PAYOUTS)
        .card(Card::new("list").table(table).link(next))
        .card(withheld::card(r, tx, HolderKind::Agent).await?))
}

pub async fn statistics(r: &CabinetRequest, tx: &mut ReadTx) -> Result<Page> {
    let (it, fixations) = (statistics::of(tx, r.party).await?, replicas::fixations_of(tx, r.party).await?);
    let (reached, name) = (it.achievements(fixations), Words("Achievement", "Достижение"));
    let row = |one| row![Cell::named(one), Cell::status(if reached.contains(&one) { "Reached" } else { "NotYet" })];
    Ok(Page::new(STATISTICS)
        .tile(Words("Accrued", "Начислено"), it.accrued)
        .tile(Words("Paid", "Выплачено"), it.paid)
        .tile(Words("Deals", "Сделок"), it.deals_completed)
        .tile(Words("Deals cancelled", "Отменённых сделок"), it.deals_cancelled)
        .tile(Words("Clients fixed", "Закреплено клиентов"), fixations)
        .card(Card::new("achievements").table(Table::new([name, STATUS], Achievement::ALL.map(row)))))
}
