//! A person has deals priced again, by today's settings.

use kernel_values::phrase;
use rewards_domain::{
    Change, Code,
    accrual::Accrual,
    deal::{Deal, Settings},
    given::{self, Because},
    not_found,
    receipt::ITEMS_MAX,
    referral::Referral,
    term,
    terms::{ReferralRate, Scoped, Terms},
};
use rewards_storage::{
    Filter,
    deals::{self, Held},
    settings,
};
use uuid::Uuid;

use crate::{Result, Target, Work, letters, prices::Prices};

/// Of the unpriced deals, or of this developer's. Gives each as it then is, unless none earns anything.
pub async fn unpriced(work: &mut Work<'_>, developer_id: Option<Uuid>, ids: &[Uuid]) -> Result<Vec<Deal>> {
    given::list("dealIds", ids, ITEMS_MAX)?;
    let mut held = deals::hold(work.tx, ids.iter().copied()).await?;
    for deal in held.deals.by_id.values() {
        let is_own = deal.sale.as_ref().is_some_and(|sale| developer_id.is_none_or(|own| own == sale.developer_id));
        is_own.then_some(()).ok_or_else(|| not_found("deal", deal.id))?;
    }
    price(work, &mut held, Deal::price_again).await?;
    let all: Vec<_> = held.deals.by_id.into_values().collect();
    if let Some(Deal { id, unpriced: Some(why), .. }) = all.first()
        && all.iter().all(|deal| deal.unpriced.is_some())
    {
        return Err(Code::InvalidState.because(phrase!("deal-still-earns-no-commission", id, why = term(why))).into());
    }
    Ok(all)
}

/// Gives the accrual that it makes.
pub async fn one_unpriced(work: &mut Work<'_>, developer_id: Option<Uuid>, id: Uuid) -> Result<Uuid> {
    let deal = unpriced(work, developer_id, &[id]).await?.pop().unwrap_or_default();
    Ok(deal.accruals.last().map(|accrual| accrual.meta.id).unwrap_or_default())
}

/// The accruals that they have priced, and all others of their agency and period: some may have come while no terms,
/// or less specific ones, held.
pub async fn by_terms(work: &mut Work<'_>, target: &Target, given: &Because) -> Result<Uuid> {
    let reprice = async |terms: &mut Terms, work: &mut Work<'_>| {
        let in_scope = Filter::all().and_if("agency_id", terms.agency_id).completed_in(terms.period);
        let mut ids = deals::awaiting_money::<Accrual>(work.tx, in_scope).await?;
        ids.extend(deals::awaiting_money::<Accrual>(work.tx, Filter::by("terms_id", target.id)).await?);
        let mut held = deals::hold_known(work.tx, ids).await?;
        let agencies = held.deals.by_id.values().flat_map(|deal| &deal.accruals).map(|it| it.parties.agency_id);
        let all = settings::terms(work.tx, agencies).await?;
        held.deals.by_id.values_mut().for_each(|deal| deal.reprice_accruals(&all, &mut work.change));
        work.save_deals(&mut held).await?;
        Ok(terms.note_repricing(given, &mut work.change)?)
    };
    work.edit(target, reprice).await
}

/// The same for referrals. It also makes those that are missing.
pub async fn by_rate(work: &mut Work<'_>, target: &Target, given: &Because) -> Result<Uuid> {
    let reprice = async |rate: &mut ReferralRate, work: &mut Work<'_>| {
        let in_scope = Filter::all().and_if("developer_id", rate.developer_id).completed_in(rate.period);
        let mut ids = deals::without_referrals(work.tx, &in_scope).await?;
        ids.extend(deals::awaiting_money::<Referral>(work.tx, in_scope.and_if("partner_id", rate.partner_id)).await?);
        ids.extend(deals::awaiting_money::<Referral>(work.tx, Filter::by("rate_id", target.id)).await?);
        let mut held = deals::hold_known(work.tx, ids).await?;
        let partners = held.deals.by_id.values().flat_map(|deal| &deal.referrals).map(|it| it.basis.partner_id);
        let all = settings::rates(work.tx, partners).await?;
        held.deals.by_id.values_mut().for_each(|deal| deal.reprice_referral(&all, &mut work.change));
        make_referrals(work, &mut held).await?;
        Ok(rate.note_repricing(given, &mut work.change)?)
    };
    work.edit(target, reprice).await
}

/// Those that are missing. It saves the deals, and resolves the letters whose cause is gone.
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
