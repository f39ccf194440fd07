//! All that waits for a decision of PIN's finance.

use kernel_pages::{Card, Page, Table, Value, row};
use kernel_store::ReadTx;
use kernel_values::{Words, words};
use rewards_domain::{
    Kopecks,
    accrual::Accrual,
    compensation::{Compensation, CompensationStatus},
    net::{Difference, LostStep},
    referral::Referral,
    term,
};
use rewards_service::{Result, nets};
use rewards_storage::{self as storage, Filter, wallet};

use super::{compensations, request::CabinetRequest, wording::*};

pub const DECISIONS: Words = words!("to-decide");
const HOLDER: Words = words!("who");
const ROLE: Words = words!("as");
/// Of each table. Deciding those shows the next.
const ROWS_MAX: usize = 200;

pub async fn list(r: &CabinetRequest, tx: &mut ReadTx) -> Result<Page> {
    let is_open = Filter::all().named("status", Some(CompensationStatus::Open.name()));
    let open: Vec<Compensation> = storage::oldest(tx, &is_open, ROWS_MAX).await?;
    let open = Card::titled("open", words!("open-compensations")).table(compensations::table(r, &open));
    let differences = nets::differences(tx).await?;
    let debts = by_holder(&differences, |it| it.debt);
    let debts = Card::titled("debts", words!("debts")).table(debts).note(words!("later-earnings-repay-these"));
    let surpluses = by_holder(&differences, |it| it.surplus);
    let surpluses =
        Card::titled("surpluses", words!("to-pay-by-hand")).table(surpluses).note(words!("pin-owes-them-this-beyond"));
    let mut page = Page::new(DECISIONS);
    page.cards = vec![lost(r, tx).await?, held(r, tx).await?, open, debts, surpluses];
    page.cards.retain(|card| card.table.as_ref().is_some_and(|table| !table.rows.is_empty()));
    let nothing = Card::new("nothing").wide().note(words!("nothing-waits-for-decision"));
    let is_empty = page.cards.is_empty();
    Ok(page.card(is_empty.then_some(nothing)))
}

async fn held(r: &CabinetRequest, tx: &mut ReadTx) -> Result<Card> {
    let is_held = Filter::all().held(true);
    let accruals: Vec<Accrual> = storage::oldest(tx, &is_held, ROWS_MAX).await?;
    let referrals: Vec<Referral> = storage::oldest(tx, &is_held, ROWS_MAX).await?;
    let of_accrual = |it: &Accrual| {
        let deal = Value::link(it.parties.deal_id, r.at(format_args!("accruals/{}", it.meta.id)));
        row![deal, it.hold.map(term), it.parties.agent_id, status_badge(it.status), it.left().agent]
    };
    let of_referral = |it: &Referral| {
        let deal = Value::link(it.basis.deal_id, r.at(format_args!("referrals/{}", it.meta.id)));
        row![deal, it.hold.map(term), it.basis.partner_id, status_badge(it.status), it.left()]
    };
    let rows = accruals.iter().map(of_accrual).chain(referrals.iter().map(of_referral));
    let table = Table::new([DEAL, WHY, HOLDER, STATUS, AMOUNT], rows).summed(TOTAL);
    Ok(Card::titled("held", words!("held-shares")).table(table))
}

/// The largest, with the total of all.
fn by_holder(all: &[Difference], amount: fn(&Difference) -> Kopecks) -> Table {
    let mut own: Vec<_> = all.iter().filter(|it| amount(it) > Kopecks::ZERO).collect();
    own.sort_by_key(|it| -amount(it).0);
    let total = row![TOTAL, Value::default(), Kopecks(own.iter().map(|it| amount(it).0).sum())];
    let rows = own.into_iter().take(ROWS_MAX).map(|it| row![it.holder.id, term(it.holder.kind), amount(it)]);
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
        let deal = share.map(|(id, deal_id, section)| Value::link(*deal_id, r.at(format_args!("{section}/{id}"))));
        row![step.occurred_at.day(), term(step.key.kind), deal.unwrap_or_default(), step.holder.id, step.change]
    };
    let table = Table::new([DAY, words!("what"), DEAL, HOLDER, AMOUNT], steps.iter().take(ROWS_MAX).map(row));
    Ok(Card::titled("lost", words!("lost-steps")).table(table).note(words!("wallet-has-these-and-rewards")))
}
