//! From a page's description to what its reader gets.

use askama::Template;
use axum::response::Response;
use kernel_http::problem::Problem;
use kernel_pages::Page;
use kernel_store::ReadTx;
use kernel_values::{Cell, text::short};
use rewards_domain::{accrual::Accrual, compensation::Compensation, receipt::Receipt, referral::Referral, rule::Rule};
use rewards_storage::{self as storage, directory};
use uuid::Uuid;

use super::{demo::Banner, request::CabinetRequest};
use crate::error::Result;

impl CabinetRequest {
    pub async fn draw(mut self, mut page: Page, tx: &mut ReadTx) -> Result<Response> {
        page.links.retain(|link| self.may_use(&link.address));
        page.cards.retain(|card| card.buttons.first().is_none_or(|first| self.may_use(&first.address)));
        page.cards.iter_mut().for_each(|card| card.links.retain(|link| self.may_use(&link.address)));
        page.values().for_each(|value| _ = value.link.take_if(|address| !self.may_use(address)));

        self.request.names = directory::names(tx, page.ids(&self)).await?;
        if let Some(notice) = &self.notice {
            let named = entities_named(tx, &Cell::from(&notice.words).ids()).await?;
            self.request.names.extend(named);
        }
        if let Some(demo) = &self.cabinet.demo {
            page.banner = Banner { r: &self, demo }.render().map_err(Problem::internal)?;
        }
        Ok(page.render(&self))
    }
}

/// A refusal has their ids, and a person knows them by their deals, numbers and names.
async fn entities_named(tx: &mut ReadTx, ids: &[Uuid]) -> Result<Vec<(Uuid, String)>> {
    let accruals = storage::some::<Accrual>(tx, ids).await?.into_iter().map(|it| (it.meta.id, it.parties.deal_id));
    let referrals = storage::some::<Referral>(tx, ids).await?.into_iter().map(|it| (it.meta.id, it.basis.deal_id));
    let compensations = storage::some::<Compensation>(tx, ids).await?.into_iter().map(|it| (it.meta.id, it.deal_id));
    let deals: Vec<_> = accruals.chain(referrals).chain(compensations).collect();
    let named = directory::names(tx, deals.iter().map(|(_, deal)| *deal)).await?;
    let by_deals = deals.into_iter().map(|(id, deal)| (id, named.get(&deal).cloned().unwrap_or(short(deal))));
    let receipts = storage::some::<Receipt>(tx, ids).await?.into_iter().map(|it| (it.meta.id, it.number));
    let rules = storage::some::<Rule>(tx, ids).await?.into_iter().map(|it| (it.meta.id, format!("«{}»", it.name)));
    Ok(by_deals.chain(receipts).chain(rules).collect())
}
