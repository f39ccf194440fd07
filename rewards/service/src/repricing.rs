//! A person has deals priced again, by today's settings.

use rewards_domain::{
    Change, Code,
    accrual::Accrual,
    deal::{Deal, Settings},
    given::{self, Because},
    receipt::ITEMS_MAX,
    referral::Referral,
    terms::{ReferralRate, Scoped, Terms},
};
use rewards_storage::{
    Filter,
    deals::{self, Held},
    settings,
};
use uuid::Uuid;

use crate::{Result, Target, Work, letters, prices::Prices};

/// Of the unpriced deals, or of this developer's. Gives each as it then is.
pub async fn unpriced(work: &mut Work<'_>, developer_id: Option<Uuid>, ids: &[Uuid]) -> Result<Vec<Deal>> {
    given::list("dealIds", ids, ITEMS_MAX)?;
    let mut held = deals::hold(work.tx, ids.iter().copied()).await?;
    for deal in held.deals.by_id.values() {
        let is_own = deal.sale.as_ref().is_some_and(|sale| developer_id.is_none_or(|own| own == sale.developer_id));
        Code::NotFound.unless(is_own, format_args!("there is no deal {}", deal.id))?;
    }
    price(work, &mut held, Deal::price_again).await?;
    Ok(held.deals.by_id.into_values().collect())
}

/// Gives the accrual that it makes.
pub async fn one_unpriced(work: &mut Work<'_>, developer_id: Option<Uuid>, id: Uuid) -> Result<Uuid> {
    let deal = unpriced(work, developer_id, &[id]).await?.pop().unwrap_or_default();
    if let Some(why) = deal.unpriced {
        return Err(Code::InvalidState.because(format_args!("the deal {id} still earns no commission: {why}")).into());
    }
    Ok(deal.accruals.last().map(|accrual| accrual.meta.id).unwrap_or_default())
}

/// Withdrawn ones have priced accruals wrongly. Active ones may have come too late for some, which then bear no fee.
pub async fn by_terms(work: &mut Work<'_>, target: &Target, given: &Because) -> Result<Uuid> {
    let reprice = async |terms: &mut Terms, work: &mut Work<'_>| {
        let filter = match terms.is_active() {
            true => Filter::all().without_terms().and_if("agency_id", terms.agency_id).completed_in(terms.period),
            false => Filter::by("terms_id", target.id),
        };
        let ids = deals::with_shares::<Accrual>(work.tx, &filter.without_money()).await?;
        let mut held = deals::hold(work.tx, ids).await?;
        let agencies = held.deals.by_id.values().flat_map(|deal| &deal.accruals).map(|it| it.parties.agency_id);
        let active = settings::terms(work.tx, agencies).await?;
        held.deals.by_id.values_mut().for_each(|deal| deal.reprice_accruals(&active, &mut work.change));
        work.save_deals(&mut held).await?;
        Ok(terms.note_repricing(given, &mut work.change)?)
    };
    work.edit(target, reprice).await
}

/// A withdrawn one has priced referrals wrongly. An active one may have come too late for some, which are then missing.
pub async fn by_rate(work: &mut Work<'_>, target: &Target, given: &Because) -> Result<Uuid> {
    let reprice = async |rate: &mut ReferralRate, work: &mut Work<'_>| {
        if rate.is_active() {
            let filter = Filter::all().and_if("developer_id", rate.developer_id).completed_in(rate.period);
            let ids = deals::without_referrals(work.tx, &filter).await?;
            let mut held = deals::hold(work.tx, ids).await?;
            make_referrals(work, &mut held).await?;
        } else {
            let filter = Filter::by("rate_id", target.id).without_money();
            let ids = deals::with_shares::<Referral>(work.tx, &filter).await?;
            let mut held = deals::hold(work.tx, ids).await?;
            let partners = held.deals.by_id.values().flat_map(|deal| &deal.referrals).map(|it| it.grounds.partner_id);
            let active = settings::rates(work.tx, partners).await?;
            held.deals.by_id.values_mut().for_each(|deal| deal.reprice_referral(&active, &mut work.change));
            work.save_deals(&mut held).await?;
        }
        Ok(rate.note_repricing(given, &mut work.change)?)
    };
    work.edit(target, reprice).await
}

/// Those that are missing. It saves the deals.
pub(crate) async fn make_referrals(work: &mut Work<'_>, held: &mut Held) -> Result<()> {
    let make = |deal: &mut Deal, settings: Settings<'_>, change: &mut Change| {
        deal.make_referral(settings, change);
        Ok(())
    };
    price(work, held, make).await
}

async fn price(
    work: &mut Work<'_>,
    held: &mut Held,
    act: fn(&mut Deal, Settings<'_>, &mut Change) -> rewards_domain::Result<()>,
) -> Result<()> {
    let sales: Vec<_> = held.deals.by_id.values().filter_map(|deal| deal.sale.as_ref()).collect();
    let prices = Prices::read(work.tx, &sales, &[]).await?;
    for deal in held.deals.by_id.values_mut() {
        prices.of_deal(deal, |deal, settings| act(deal, settings, &mut work.change)).transpose()?;
    }
    work.save_deals(held).await?;
    letters::follow_deals(work.tx, &held.deals, &prices, Vec::new(), &work.change.actor).await?;
    Ok(())
}
