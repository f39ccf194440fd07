//! An акт сверки with a developer: what it has been charged, and what it has paid.

use kernel_sheets::act::{Act, PLATFORM_NAME, Party, ROWS_MAX, Row};
use kernel_store::ReadTx;
use kernel_values::{Lang, Phrase, phrase};
use rewards_domain::{
    Code, Day, Kopecks,
    compensation::{CompensationStatus, Method},
    deal::Deal,
    receipt::ReceiptStatus,
    receivable::{Charge, ChargeKind},
};
use rewards_storage::{deals, directory, receipts, receivables};
use uuid::Uuid;

use crate::{Result, names};

const DEALS_AT_ONCE: usize = 2_000;

pub(crate) async fn read(tx: &mut ReadTx, [platform_id, developer_id]: [Uuid; 2], days: (Day, Day)) -> Result<Act> {
    let row = |day, document: Phrase, change| Row { day, document: document.shown(Lang::Ru), change };
    let too_long = || phrase!("period-has-more-than-rows", most = ROWS_MAX);
    let mut rows = Vec::new();
    for ids in receivables::deals(tx, developer_id, days).await?.chunks(DEALS_AT_ONCE) {
        let names = names::of(tx, ids, Some(&[developer_id]), Lang::Ru.into()).await?;
        for deal in deals::some(tx, ids.iter().copied()).await?.by_id.values() {
            let name = names.get(&deal.id).cloned().unwrap_or_else(|| deal.id.to_string());
            let of_period =
                changes(deal, developer_id, &name).into_iter().filter(|(day, ..)| (days.0..=days.1).contains(day));
            rows.extend(of_period.map(|(day, document, change)| row(day, document, change)));
        }
        Code::InvalidValue.unless(rows.len() <= ROWS_MAX, too_long())?;
    }
    for it in
        receipts::of_days(tx, developer_id, days).await?.iter().filter(|it| it.status == ReceiptStatus::Registered)
    {
        let number =
            Vec::from_iter([Some(&*it.number), it.payment_reference.as_deref()].into_iter().flatten()).join(", ");
        rows.push(row(it.received_at.day(), phrase!("act-receipt", number), it.amount));
    }
    rows.sort_by_key(|row| row.day);
    let owed = receivables::balance(tx, days.0.days_back(1), developer_id).await?;
    let mut labels = directory::labels(tx, [platform_id, developer_id]).await?;
    let [platform, holder] = [(platform_id, Some(PLATFORM_NAME)), (developer_id, None)].map(|(id, usual)| {
        let label = labels.remove(&id).unwrap_or_default();
        let [name, inn] = [label.name, label.inn].map(|text| Some(text).filter(|text| !text.is_empty()));
        Party::new(id, name.or(usual.map(String::from)), inn)
    });
    Ok(Act { days, platform, holder, opening: Kopecks(-owed.0), rows })
}

/// What the developer owes more is a debit, below zero. Its payments are told by their receipts.
fn changes(it: &Deal, developer_id: Uuid, deal: &str) -> Vec<(Day, Phrase, Kopecks)> {
    let mut changes = Vec::new();
    for accrual in it.accruals.iter().filter(|accrual| accrual.parties.developer_id == developer_id) {
        for Charge { day, kind, amount } in it.charges(accrual) {
            let document = match kind {
                ChargeKind::Confirmed => phrase!("act-confirmed", deal),
                ChargeKind::Corrected => phrase!("act-corrected", deal),
                ChargeKind::Cancelled => phrase!("act-cancelled", deal),
                ChargeKind::Received => continue,
            };
            changes.push((day, document, Kopecks(-amount.0)));
        }
        for taken in accrual.compensations.iter().filter(|it| it.status == CompensationStatus::Settled) {
            let Some(day) = taken.settlement.as_ref().map(|it| it.settled_at.day()) else { continue };
            let amount = taken.taken_back.amount;
            changes.push((day, phrase!("act-taken-back", deal), amount));
            let money = match taken.method() {
                Some(Method::Refund) => phrase!("act-refund", deal),
                Some(Method::Void) => phrase!("act-void", deal),
                Some(Method::Offset) | None => continue,
            };
            changes.push((day, money, Kopecks(-amount.0)));
        }
    }
    changes
}
