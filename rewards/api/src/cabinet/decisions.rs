//! All that waits for a decision of PIN's finance.

use kernel_sheets::Words;
use kernel_store::ReadTx;
use rewards_domain::{
    Kopecks,
    accrual::Accrual,
    compensation::{Compensation, CompensationStatus},
    net::{Difference, LostStep},
    referral::Referral,
};
use rewards_service::{Result, nets};
use rewards_storage::{self as storage, Filter, wallet};

use super::{
    cell::Cell,
    compensations,
    page::{Card, Page, Table},
    request::CabinetRequest,
    wording::*,
};

pub const DECISIONS: Words = Words("To decide", "Ждёт решения");
const HOLDER: Words = Words("Who", "Кто");
const ROLE: Words = Words("As", "В роли");
/// Of each table. Deciding those shows the next.
const ROWS_MAX: usize = 200;

pub async fn list(r: &CabinetRequest, tx: &mut ReadTx) -> Result<Page> {
    let is_open = Filter::all().named("status", Some(CompensationStatus::Open.name()));
    let open: Vec<Compensation> = storage::oldest(tx, &is_open, ROWS_MAX).await?;
    let open =
        Card::titled("open", Words("Open compensations", "Открытые компенсации")).table(compensations::table(r, &open));
    let differences = nets::differences(tx).await?;
    let debts = by_holder(&differences, |it| it.debt);
    let debts = Card::titled("debts", Words("Debts", "Долги")).table(debts).note(Words(
        "Later earnings repay these. A repayment in money, or a write-off, is recorded in the wallet.",
        "Долги удерживаются из следующих начислений. Погашение деньгами и списание проводятся в кошельке.",
    ));
    let surpluses = by_holder(&differences, |it| it.surplus);
    let surpluses =
        Card::titled("surpluses", Words("To pay by hand", "К выплате вручную")).table(surpluses).note(Words(
            "PIN owes them this beyond their shares, so no order pays it. Record the payment in the wallet.",
            "PIN должен им это сверх долей, поэтому в ведомость суммы не попадут. Проведите выплату в кошельке.",
        ));
    let mut page = Page::new(DECISIONS);
    page.cards = vec![lost(r, tx).await?, held(r, tx).await?, open, debts, surpluses];
    page.cards.retain(|card| card.table.as_ref().is_some_and(|table| !table.rows.is_empty()));
    let nothing = Card::new("nothing").wide().note(Words("Nothing waits for a decision.", "Ничего не ждёт решения."));
    let is_empty = page.cards.is_empty();
    Ok(page.card(is_empty.then_some(nothing)))
}

async fn held(r: &CabinetRequest, tx: &mut ReadTx) -> Result<Card> {
    let is_held = Filter::all().held(true);
    let accruals: Vec<Accrual> = storage::oldest(tx, &is_held, ROWS_MAX).await?;
    let referrals: Vec<Referral> = storage::oldest(tx, &is_held, ROWS_MAX).await?;
    let of_accrual = |it: &Accrual| {
        let deal = Cell::link(it.parties.deal_id, r.at(format_args!("accruals/{}", it.meta.id)));
        row![deal, it.hold.map(Cell::named), it.parties.agent_id, Cell::status(it.status), it.left().agent]
    };
    let of_referral = |it: &Referral| {
        let deal = Cell::link(it.basis.deal_id, r.at(format_args!("referrals/{}", it.meta.id)));
        row![deal, it.hold.map(Cell::named), it.basis.partner_id, Cell::status(it.status), it.left()]
    };
    let rows = accruals.iter().map(of_accrual).chain(referrals.iter().map(of_referral));
    let table = Table::new([DEAL, WHY, HOLDER, STATUS, AMOUNT], rows);
    Ok(Card::titled("held", Words("Held shares", "Задержанные доли")).table(table))
}

/// The largest, with the total of all.
fn by_holder(all: &[Difference], amount: fn(&Difference) -> Kopecks) -> Table {
    let mut own: Vec<_> = all.iter().filter(|it| amount(it) > Kopecks::ZERO).collect();
    own.sort_by_key(|it| -amount(it).0);
    let total = row![TOTAL, Cell::default(), Kopecks(own.iter().map(|it| amount(it).0).sum())];
    let rows = own.into_iter().take(ROWS_MAX).map(|it| row![it.holder.id, Cell::named(it.holder.kind), amount(it)]);
    Table::new([HOLDER, ROLE, AMOUNT], rows).total(total)
}

async fn lost(r: &CabinetRequest, tx: &mut ReadTx) -> Result<Card> {
    let steps = wallet::to_enter_again(tx).await?;
    let ids: Vec<_> = steps.iter().take(ROWS_MAX).filter_map(|step| step.share_id).collect();
    let accruals =
        storage::some::<Accrual>(tx, &ids).await?.into_iter().map(|it| (it.meta.id, it.parties.deal_id, "accruals"));
    let referrals =
        storage::some::<Referral>(tx, &ids).await?.into_iter().map(|it| (it.meta.id, it.basis.deal_id, "referrals"));
    let shares: Vec<_> = accruals.chain(referrals).collect();
    let row = |step: &LostStep| {
        let share = shares.iter().find(|(id, ..)| Some(*id) == step.share_id);
        let deal = share.map(|(id, deal_id, section)| Cell::link(*deal_id, r.at(format_args!("{section}/{id}"))));
        row![step.occurred_at.day(), Cell::named(step.key.kind), deal, step.holder.id, step.change]
    };
    let table = Table::new([DAY, Words("What", "Что"), DEAL, HOLDER, AMOUNT], steps.iter().take(ROWS_MAX).map(row));
    Ok(Card::titled("lost", Words("Lost steps", "Потерянные действия")).table(table).note(Words(
        "The wallet has these, and rewards has no record of them. Enter them again, in this order: nothing will move twice.",
        "В кошельке они есть, а здесь записи о них нет. Внесите их заново в этом порядке: дважды ничего не проведётся.",
    )))
}
