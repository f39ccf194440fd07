//! Choosing the shares of a payout order.

use std::collections::{BTreeMap, BTreeSet};

use kernel_pages::{Page, Value};
use kernel_store::ReadTx;
use kernel_values::{phrase, words};
use rewards_domain::{
    Kopecks,
    accrual::Accrual,
    order::{GivenItems, Order, OrderKind},
    referral::Referral,
};
use rewards_service::{Result, Work, orders};
use rewards_storage::{Filter, nets};
use uuid::Uuid;

use super::{
    lists,
    orders::{NEW, kind},
    picking::{Offer, Share, Sort},
    request::{CabinetRequest, Owned},
    steps::Outcome,
    wording::*,
};

pub async fn show(r: &CabinetRequest, tx: &mut ReadTx) -> Result<Page> {
    let old: Option<Order> = r.edited(tx).await?;
    let own: Vec<_> = old.iter().flat_map(|it| &it.items).map(|item| item.share_id).collect();
    let offer = match kind(r) {
        OrderKind::AgencyCommission => {
            Offer::read(r, tx, &own, Accrual::of(r).payable_accruals(true), Share::of_agent).await?
        }
        OrderKind::ReferralReward => {
            Offer::read(r, tx, &own, Filter::all().payable_referrals(true), Share::of_partner).await?
        }
    };
    let form = lists::draft_form(r, old.as_ref().map(|it| &it.meta)).note(words!("these-are-shares-whose-money"));
    let (mut card, ticked) = offer.add_to(form, (r, tx), (RECIPIENT, Sort::Person), &BTreeSet::new()).await?;
    card.checks = withholding(tx, kind(r), &ticked).await?;
    Ok(Page::new(if old.is_some() { words!("edit-order") } else { NEW }).card(card))
}

/// What the order would withhold from each who has a debt, and what is then left to pay.
async fn withholding(tx: &mut ReadTx, kind: OrderKind, ticked: &[Share]) -> Result<Vec<Value>> {
    let shares: Vec<_> = ticked.iter().map(|it| (kind.holder(it.person_id), it.meta.id, it.amount)).collect();
    let nets = nets::of(tx, Vec::from_iter(shares.iter().map(|(holder, ..)| *holder))).await?;
    let mut of_people = BTreeMap::<_, i64>::new();
    for (it, withheld) in ticked.iter().zip(nets.withheld(&shares)).filter(|(_, withheld)| withheld.0 > 0) {
        *of_people.entry(it.person_id).or_default() += withheld.0;
    }
    let amount = Kopecks(ticked.iter().map(|it| it.amount.0).sum::<i64>() - of_people.values().sum::<i64>());
    let left = (!of_people.is_empty()).then(|| phrase!("bank-is-to-pay", amount));
    let each = of_people.into_iter().map(|(person, sum)| phrase!("will-be-withheld", person, withheld = Kopecks(sum)));
    Ok(each.chain(left).map(|said| Value::marked(said, "warning")).collect())
}

async fn given(r: &CabinetRequest, work: &mut Work<'_>) -> Result<GivenItems> {
    let accrual_ids = match kind(r) {
        OrderKind::AgencyCommission => lists::picked::<Accrual>(r, work.reading()).await?,
        OrderKind::ReferralReward => lists::picked::<Referral>(r, work.reading()).await?,
    };
    Ok(GivenItems { accrual_ids })
}

async fn saved(r: &CabinetRequest, work: &mut Work<'_>, id: Uuid) -> Result<Outcome> {
    let it: Order = r.own::<Order>(id).read(work.reading()).await?;
    Ok(Outcome::done(phrase!("draft-is-saved-for", amount = it.amount)))
}

pub async fn create(r: &CabinetRequest, work: &mut Work<'_>) -> Result<Outcome> {
    let (new, given) = (r.new_entity()?, given(r, work).await?);
    orders::create(work, new, kind(r), &given).await?;
    saved(r, work, new.id).await
}

pub async fn save(r: &CabinetRequest, work: &mut Work<'_>) -> Result<Outcome> {
    let given = given(r, work).await?;
    let id = orders::replace_items(work, &r.target::<Order>()?, &given).await?;
    saved(r, work, id).await
}
