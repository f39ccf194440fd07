//! What a holder owes PIN, and why. It is for their own eyes only.

use kernel_pages::{Card, Table, Value, row};
use kernel_store::ReadTx;
use kernel_values::{Words, phrase, words};
use rewards_domain::{
    Kopecks,
    compensation::{Compensation, CompensationStatus},
    net::{Holder, HolderKind},
    term,
};
use rewards_service::Result;
use rewards_storage::{self as storage, Filter, nets, wallet};

use super::{lists::PAGE_ROWS, request::CabinetRequest, wording::*};

/// The latest compensations and entries by hand, if there are any.
pub async fn card(r: &CabinetRequest, tx: &mut ReadTx, kind: HolderKind) -> Result<Option<Card>> {
    let holder = Holder { kind, id: r.party };
    let settled = Filter::compensations_of(holder).named("status", Some(CompensationStatus::Settled.name()));
    let (compensations, _) = storage::list::<Compensation>(tx, &settled, None, PAGE_ROWS.into()).await?;
    let of_compensation = |(_, it): (i64, Compensation)| {
        let [_, (_, agencys), (_, agents)] = it.taken_back.rows();
        let (section, part) = match kind {
            HolderKind::Agent => ("accruals", agents),
            HolderKind::Agency => ("accruals", agencys),
            HolderKind::Partner => ("referrals", it.taken_back.amount),
        };
        let what = phrase!("taken-back-on-deal", deal_id = it.deal_id);
        let at = it.settlement.map_or(it.meta.created_at, |it| it.settled_at);
        (
            at,
            row![
                at.day(),
                Value::link(what, r.at(format_args!("{section}/{}", it.share_id))),
                it.reason,
                Kopecks(-part.0)
            ],
        )
    };
    let mut rows: Vec<_> = compensations.into_iter().map(of_compensation).collect();
    for entry in wallet::by_hand(tx, holder, PAGE_ROWS.into()).await? {
        let purpose = entry.purpose.as_deref().map(term);
        rows.push((entry.occurred_at, row![entry.occurred_at.day(), BY_HAND, purpose, entry.change]));
    }
    if rows.is_empty() {
        return Ok(None);
    }
    rows.sort_by_key(|(at, _)| std::cmp::Reverse(*at));
    let debt =
        nets::committed(tx, holder).await?.difference(holder).map(|it| it.debt).filter(|debt| *debt > Kopecks::ZERO);
    let owed = debt.map(|debt| phrase!("you-owe-pin", debt));
    let table = Table::new([DAY, words!("what"), REASON, AMOUNT], rows.into_iter().map(|(_, row)| row));
    let title = words!("taken-back-and-entered-by-hand");
    Ok(Some(Card::titled("withheld", title).note(owed).table(table)))
}

const BY_HAND: Words = words!("entered-by-pins-finance");
