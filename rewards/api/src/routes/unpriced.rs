//! Deals that have an agent, and no standing commission.

use axum::{http::Method, response::Response};
use kernel_http::paging::PageQuery;
use rewards_domain::{
    Kopecks, Timestamp,
    accrual::{Accrual, Parties},
    deal::{Deal, Unpriced},
};
use rewards_service::repricing;
use rewards_storage::{Filter, deals};
use serde::Serialize;
use utoipa::ToSchema;
use uuid::Uuid;

use crate::{
    Permission::{AdjustAccruals, ManageAccruals, ManageRules},
    access::AnyOf,
    document::Route,
    error::Result,
    routing::{Call, Routes, json},
    selection::{Days, Selection, query},
    views::AccrualView,
};

#[derive(Clone, Copy, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct UnpricedDeal {
    #[serde(flatten)]
    parties: Parties,
    base_price: Kopecks,
    final_price: Kopecks,
    reason: Unpriced,
}

impl UnpricedDeal {
    fn of(deal: &Deal) -> Option<Self> {
        let sale = deal.sale.as_ref()?;
        let (base_price, final_price) = (sale.property.base_price, sale.property.final_price);
        Some(Self { parties: sale.parties(deal.id)?, base_price, final_price, reason: deal.unpriced? })
    }
}

pub fn add(routes: &mut Routes) {
    let sections: [(_, AnyOf, bool); 2] = [
        ("developer/unpriced-deals", &[ManageAccruals, ManageRules], true),
        ("platform/unpriced-deals", &[ManageAccruals, AdjustAccruals], false),
    ];
    for (path, any_of, is_developers) in sections {
        let route = Route::new(Method::GET, path, any_of, "List the deals that have no commission, latest first");
        routes.add(route.query::<Days>().page::<UnpricedDeal>(), async move |call| list(call, is_developers).await);
        let route = Route::new(Method::POST, format!("{path}/{{id}}/price"), any_of, "Price a deal by today's rules");
        let route = route.answer::<AccrualView>("200", "Its new accrual");
        routes.add(route, async move |call| price(call, is_developers).await);
    }
}

async fn list(call: Call, is_developers: bool) -> Result<Response> {
    let days: Days = query(&call.uri)?;
    let pager = query::<PageQuery>(&call.uri)?.of::<2, Uuid>(&format!("unpriced {} {days:?}", call.party))?;
    let place = |it: &UnpricedDeal| {
        [Uuid::from_u64_pair(0, it.parties.completed_at.micros().cast_unsigned()), it.parties.deal_id]
    };
    let before =
        pager.after.and_then(|[time, id]| Timestamp::from_micros(time.as_u64_pair().1.cast_signed()).zip(Some(id)));
    let filter = days.narrow(Filter::all().and_if("developer_id", is_developers.then_some(call.party)))?;
    let found = deals::unpriced(&mut call.begin_read().await?, &filter, before, pager.wanted()).await?;
    json(pager.page(found.iter().filter_map(UnpricedDeal::of).collect(), place, |it| *it))
}

async fn price(call: Call, is_developers: bool) -> Result<Response> {
    let developer_id = is_developers.then_some(call.party);

    let accrual: Accrual = call
        .app
        .service
        .change(&call.by, async |work| repricing::one_unpriced(work, developer_id, call.id).await)
        .await?;
    let view = if is_developers { AccrualView::for_developer } else { AccrualView::whole };
    json(view(&accrual, &call))
}
