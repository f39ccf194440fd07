//! What agents and partners see of their own.

use axum::{http::Method, response::Response};
use kernel_http::paging::PageQuery;
use rewards_domain::{
    Timestamp,
    incoming::Membership,
    order::{Item, PayoutStatus},
    statistics::{Achievement, Statistics, Summary},
};
use rewards_storage::{Filter, replicas, statistics, summaries};
use serde::Serialize;
use utoipa::ToSchema;
use uuid::Uuid;

use crate::{
    Permission::{ViewOwnCommission, ViewOwnPayouts, ViewOwnPerformance, ViewOwnReferrals},
    collection::Collection,
    document::Route,
    error::Result,
    routing::{Call, Routes, json},
    selection::{self, Days, Selection, query},
    views::{AccrualView, ReferralView},
};

pub fn add(routes: &mut Routes) {
    Collection { routes, path: "my/accruals", own: |user| Filter::by("agent_id", user), view: AccrualView::for_agent }
        .read::<selection::Accruals>(&[ViewOwnCommission], "List the agent's accruals");
    Collection {
        routes,
        path: "my/referral-accruals",
        own: |user| Filter::by("partner_id", user),
        view: ReferralView::whole,
    }
    .read::<selection::Referrals>(&[ViewOwnReferrals], "List the partner's referrals");

    let route =
        Route::new(Method::GET, "my/payouts", &[ViewOwnPayouts], "List the agent's items of orders that were approved");
    routes.add(route.query::<selection::Payouts>().page::<Payout>(), payouts);
    let route = Route::new(
        Method::GET,
        "my/summary",
        &[ViewOwnCommission],
        "Sum up the agent's shares, by how far they have come",
    );
    routes.add(
        route.query::<Days>().answer::<Summary>("200", "An unconfirmed share is estimated by today's policy"),
        summary,
    );
    let route = Route::new(Method::GET, "my/performance", &[ViewOwnPerformance], "Read the agent's figures for life");
    routes.add(route.answer::<Performance>("200", "Across all agencies"), performance);
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct Payout {
    #[serde(flatten)]
    item: Item,
    payout_order_id: Uuid,
    agency_company_id: Uuid,
    /// The order's, or `Returned`.
    status: PayoutStatus,
    paid_at: Option<Timestamp>,
}

async fn payouts(call: Call) -> Result<Response> {
    let selection::Payouts { status } = query(&call.uri)?;
    let pager = query::<PageQuery>(&call.uri)?.of::<1, i64>(&format!("my/payouts {} {status:?}", call.party))?;
    let before = pager.after.map(|[place]| place);
    let found = summaries::payouts(&mut call.begin_read().await?, call.party, status, before, pager.wanted()).await?;
    let view = |&summaries::Payout { item, order_id, agency_id, status, paid_at, .. }: &_| Payout {
        item,
        payout_order_id: order_id,
        agency_company_id: agency_id,
        status,
        paid_at,
    };
    json(pager.page(found, |it| [it.place], view))
}

async fn summary(call: Call) -> Result<Response> {
    let accruals = query::<Days>(&call.uri)?.narrow(Filter::all())?;
    json(rewards_service::statistics::shares(&mut call.begin_read().await?, call.party, accruals).await?)
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct Performance {
    fixations_approved: i64,
    #[serde(flatten)]
    statistics: Statistics,
    /// Null for an independent agent.
    agency_company_id: Option<Uuid>,
    achievements: Vec<Achievement>,
}

async fn performance(call: Call) -> Result<Response> {
    let mut tx = call.begin_read().await?;
    let (statistics, fixations_approved) =
        (statistics::of(&mut tx, call.party).await?, replicas::fixations_of(&mut tx, call.party).await?);
    let agency_company_id =
        replicas::find::<Membership>(&mut tx, [call.party]).await?.pop().and_then(|it| it.agency_id);
    json(Performance {
        fixations_approved,
        statistics,
        agency_company_id,
        achievements: statistics.achievements(fixations_approved),
    })
}
