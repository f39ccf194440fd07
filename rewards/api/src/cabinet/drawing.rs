//! From a page's description to what its reader gets.

use std::collections::BTreeSet;

use askama::Template;
use axum::response::Response;
use kernel_http::problem::Problem;
use kernel_pages::{Page, Value};
use kernel_store::ReadTx;
use kernel_values::Cell;
use rewards_domain::{
    accrual::Accrual,
    compensation::Compensation,
    order::Order,
    receipt::Receipt,
    referral::Referral,
    rule::Rule,
    terms::{ReferralRate, Terms},
};
use rewards_storage as storage;
use uuid::Uuid;

use super::{
    demo::Banner,
    orders,
    request::{CabinetRequest, Owned},
};
use crate::error::Result;

impl CabinetRequest {
    pub async fn draw(mut self, mut page: Page, tx: &mut ReadTx) -> Result<Response> {
        page.links.retain(|link| self.may_use(&link.address));
        page.cards.retain(|card| card.buttons.first().is_none_or(|first| self.may_use(&first.address)));
        page.cards.iter_mut().for_each(|card| card.links.retain(|link| self.may_use(&link.address)));
        page.values().for_each(|value| _ = value.link.take_if(|address| !self.may_use(address)));

        let mentions = self.mentions(tx).await?;
        self.request.mentions = mentions.iter().map(|(_, link)| link.clone()).collect();
        self.request.names = self.names_of(tx, &page.ids(&self)).await?;
        let called: Vec<_> = mentions.iter().map(|(id, link)| (*id, format!("«{}»", self.show(&link.cell)))).collect();
        self.request.names.extend(called);
        if let Some(demo) = &self.cabinet.demo {
            page.banner = Banner { r: &self, demo }.render().map_err(Problem::internal)?;
        }
        Ok(page.render(&self))
    }

    /// A refusal has the ids of entities. A person knows them by their deals, numbers and names, and wants to open them.
    async fn mentions(&self, tx: &mut ReadTx) -> Result<Vec<(Uuid, Value)>> {
        let refusal = self.notice.iter().filter(|notice| !notice.status.is_success());
        let mut found = Vec::new();
        for id in BTreeSet::from_iter(refusal.flat_map(|notice| Cell::from(&notice.words).ids())) {
            let links = [
                self.link_to(tx, "accruals", id, |it: Accrual| it.parties.deal_id.into()).await?,
                self.link_to(tx, "referrals", id, |it: Referral| it.basis.deal_id.into()).await?,
                self.link_to(tx, "compensations", id, |it: Compensation| it.deal_id.into()).await?,
                self.link_to(tx, "receipts", id, |it: Receipt| it.number.into()).await?,
                self.link_to(tx, "orders", id, |it: Order| orders::called(&it)).await?,
                self.link_to(tx, "rules", id, |it: Rule| it.name.into()).await?,
                self.link_to(tx, "terms", id, |it: Terms| Cell::list([Cell::from(it.points), it.period.into()]))
                    .await?,
                self.link_to(tx, "rates", id, |it: ReferralRate| {
                    Cell::list([Cell::from(it.percent), it.period.into()])
                })
                .await?,
            ];
            found.extend(links.into_iter().flatten().map(|link| (id, link)));
        }
        Ok(found)
    }

    async fn link_to<T: Owned>(
        &self,
        tx: &mut ReadTx,
        section: &str,
        id: Uuid,
        name: fn(T) -> Cell,
    ) -> Result<Option<Value>> {
        let address = self.at(format_args!("{section}/{id}"));
        let found = storage::find(tx, &T::of(self), id).await?.filter(|_| self.may_use(&address));
        Ok(found.map(|it| Value::link(name(it), address)))
    }
}
