//! Choosing the deals that a developer's payment covers.

use std::collections::BTreeSet;

use kernel_pages::{Button, Field, Page, Row, Value, row};
use kernel_store::ReadTx;
use kernel_values::{phrase, text, words};
use rewards_domain::{
    compensation::Compensation,
    listed::{Line, Owed},
    receipt::{GivenReceipt, ITEMS_MAX, Receipt},
};
use rewards_service::{Result, Work, listed, names, receipts};
use rewards_storage::{self as storage, Filter, deals};
use uuid::Uuid;

use super::{
    lists::{self, PICK},
    picking::{Offer, Share, Sort},
    receipts::{Sums, netted_columns, with_sums},
    request::CabinetRequest,
    steps::Outcome,
    typed,
    wording::*,
};

const NETTED: &str = "netted-";
const BY_LIST: &str = "byList";
/// Of a list's faults, so many are told.
const FAULTS_SHOWN_MAX: usize = 50;

pub async fn show(r: &CabinetRequest, tx: &mut ReadTx) -> Result<Page> {
    let old: Option<Receipt> = r.edited(tx).await?;
    let (it, own) = (old.as_ref(), old.as_ref().map_or(&[][..], |it| &it.accrual_ids));
    let developer_id = it.map_or_else(|| r.needed("developerCompanyId", text::guid), |it| Ok(it.developer_id))?;
    let free = Filter::by("developer_id", developer_id).awaiting_receipt();
    let offer = Offer::read(r, tx, own, free, Share::of_developer).await?;
    let (listed, checks) = own_list(r, tx, &offer.shares).await?;

    // The payment is never filled in from the accruals: it is the bank's figure that they are checked against.
    let amount = Field::rubles("amount", it.map(|it| it.amount)).called(words!("amount-in-bank-statement"));
    let payment = kernel_sheets::sheet::read_amount(&amount.value(r, "draft")).ok();
    let form = lists::draft_form(r, it.map(|it| &it.meta))
        .field(Field::hidden("developerCompanyId", developer_id))
        .field(amount.required())
        .field(Field::day("receivedAt", Some(it.map_or(kernel_values::now(), |it| it.received_at).day())).required())
        .field(Field::text("paymentReference", it.and_then(|it| it.payment_reference.as_ref())));
    let (mut form, ticked) = offer.add_to(form, (r, tx), (AGENT, Sort::Day), &listed).await?;
    let list_fields = [Field::lines("list"), Field::file()].into_iter().chain(Field::of_table());
    form.folded = Some((words!("developers-own-list"), list_fields.collect()));
    form.folded_button = Some(Button::link(words!("tick-by-list"), r.afresh()).sending(BY_LIST, "1"));
    form.checks = checks;

    let (mut sums, mut netted) = (Sums { accruals: ticked.iter().map(|it| it.amount.0).sum(), netted: 0 }, Vec::new());
    for (compensation, is_in_it) in nettable(tx, it, developer_id).await? {
        // "Tick all" is for the deals, and takes nothing back.
        let tick =
            Field::tick(&format!("{NETTED}{}", compensation.meta.id), true, is_in_it).called(compensation.deal_id);
        sums.netted += if tick.is_ticked(r, "draft") { compensation.taken_back.amount.0 } else { 0 };
        netted.push(Row { values: [row![tick], netted_columns(r, &compensation)].concat(), ..Row::default() });
    }
    form.table.iter_mut().for_each(|table| _ = table.rows.splice(..0, netted.drain(..)));
    Ok(with_sums(Page::new(phrase!("payment-from", developer_id)), payment, sums).card(form))
}

/// The lines that were pasted, and those of the file.
fn lines(r: &CabinetRequest) -> kernel_sheets::Result<Vec<Line>> {
    let mut lines = listed::pasted(r.input.fields.get("list").map_or("", String::as_str))?;
    if r.input.file.is_some() || lines.is_empty() {
        let (file, options) = r.table().map_err(kernel_sheets::Error::Input)?;
        lines.extend(listed::read(&file.bytes, &options)?);
    }
    Ok(lines)
}

/// The accruals that the developer's own list names, and what is to be said of it.
async fn own_list(r: &CabinetRequest, tx: &mut ReadTx, shares: &[Share]) -> Result<(BTreeSet<Uuid>, Vec<Value>)> {
    let lines = match r.input.has(BY_LIST).then(|| lines(r)).transpose().map_err(rewards_service::Error::from) {
        Ok(Some(lines)) => lines,
        Ok(None) => return Ok(Default::default()),
        Err(rewards_service::Error::Refused(refusal)) => {
            let fault = Value::marked(phrase!("list-cannot-be-read", fault = refusal.reason), "bad");
            return Ok((BTreeSet::new(), vec![fault]));
        }
        Err(error) => return Err(error),
    };
    let deals = deals::without_shares(tx, shares.iter().map(|it| it.deal_id)).await?;
    let names = names::labels_of(tx, &deals).await?;
    let owed =
        |it: &Share| Owed { id: it.meta.id, deal_id: it.deal_id, amount: it.amount, names: names[&it.deal_id].clone() };
    let (found, faults) = rewards_domain::listed::find(&lines, &Vec::from_iter(shares.iter().map(owed)));
    let told = phrase!("list-was-read", lines = lines.len(), found = found.len(), faults = faults.len());
    let mut checks = vec![Value::marked(told, if faults.is_empty() { "good" } else { "warning" })];
    let count = lines.iter().filter(|line| line.amount.is_none()).count();
    checks.extend((count > 0).then(|| Value::marked(phrase!("lines-with-no-sum", count), "warning")));
    checks.extend(faults.into_iter().take(FAULTS_SHOWN_MAX).map(|fault| Value::marked(fault, "bad")));
    Ok((found, checks))
}

/// The developer's open compensations, each with whether the draft has it.
async fn nettable(tx: &mut ReadTx, draft: Option<&Receipt>, developer_id: Uuid) -> Result<Vec<(Compensation, bool)>> {
    let own = storage::some(tx, draft.map_or(&[], |it| &it.compensation_ids)).await?;
    let free = storage::oldest(tx, &Filter::by("developer_id", developer_id).awaiting_settlement(), ITEMS_MAX).await?;
    Ok(own.into_iter().map(|it| (it, true)).chain(free.into_iter().map(|it| (it, false))).collect())
}

fn given(r: &CabinetRequest, old: Option<&Receipt>) -> Result<GivenReceipt> {
    Ok(GivenReceipt {
        developer_company_id: r.needed("developerCompanyId", text::guid)?,
        amount: r.needed("amount", typed::rubles)?,
        received_at: r.moment("receivedAt", old.map(|it| it.received_at))?,
        payment_reference: r.input.text("paymentReference"),
        accrual_ids: r.ticked(PICK),
        compensation_ids: Some(r.ticked(NETTED)),
    })
}

fn saved() -> Outcome {
    Outcome::done(phrase!("draft-is-saved-no"))
}

pub async fn create(r: &CabinetRequest, work: &mut Work<'_>) -> Result<Outcome> {
    receipts::create(work, r.new_entity()?, &given(r, None)?).await.map(|()| saved())
}

pub async fn save(r: &CabinetRequest, work: &mut Work<'_>) -> Result<Outcome> {
    let given = given(r, Some(&r.read(work.reading()).await?))?;
    receipts::edit(work, &r.target::<Receipt>()?, &given).await.map(|_| saved())
}
