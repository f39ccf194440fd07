//! What a holder owes PIN, and why. It is for their own eyes only.

use kernel_sheets::Words;
use kernel_store::ReadTx;
use rewards_domain::{
    Kopecks,
    compensation::{Compensation, CompensationStatus},
    net::{Holder, HolderKind},
};
use rewards_service::Result;
use rewards_storage::{self as storage, Filter, nets, wallet};

use super::{
    cell::Cell,
    lists::PAGE_ROWS,
    page::{Card, Table},
    request::CabinetRequest,
    wording::*,
};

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
        let what = worded!("Taken back on the deal {}", "Возврат по сделке {}", it.deal_id);
        let at = it.settlement.map_or(it.meta.created_at, |it| it.settled_at);
        (
            at,
            row![
                at.day(),
                Cell::link(what, r.at(format_args!("{section}/{}", it.share_id))),
                it.reason,
                Kopecks(-part.0)
            ],
        )
    };
    let mut rows: Vec<_> = compensations.into_iter().map(of_compensation).collect();
    for entry in wallet::by_hand(tx, holder, PAGE_ROWS.into()).await? {
        let purpose = entry.purpose.as_deref().and_then(name);
        rows.push((entry.occurred_at, row![entry.occurred_at.day(), BY_HAND, purpose, entry.change]));
    }
    if rows.is_empty() {
        return Ok(None);
    }
    rows.sort_by_key(|(at, _)| std::cmp::Reverse(*at));
    let debt = nets::of(tx, [holder]).await?.difference(holder).map(|it| it.debt).filter(|debt| *debt > Kopecks::ZERO);
    let owed = debt.map(|debt| {
        worded!(
            "You owe PIN {}. It is withheld from your next earnings.",
            "Ваш долг перед PIN: {}. Он удерживается из следующих начислений.",
            debt
        )
    });
    let table = Table::new([DAY, Words("What", "Что"), REASON, AMOUNT], rows.into_iter().map(|(_, row)| row));
    let title = Words("Taken back, and entered by hand", "Возвраты и ручные операции");
    Ok(Some(Card::titled("withheld", title).note(owed).table(table)))
}

const BY_HAND: Words = Words("Entered by PIN’s finance", "Проведено финансистом PIN");
