//! What agents and partners see of their own.

use axum::{http::Method, response::Response};
use kernel_http::paging::PageQuery;
use rewards_domain::{
    Timestamp,
    incoming::Membership,
    net::{Holder, HolderKind},
    order::{Item, PayoutStatus},
    statistics::{Achievement, Balance, Statistics, Summary},
};
use rewards_service::summaries::{self, ReferralSums};
use rewards_storage::{Filter, payouts, replicas, statistics};
use serde::Serialize;
use utoipa::ToSchema;
use uuid::Uuid;

use crate::{
    Permission::{ViewOwnCommission, ViewOwnPayouts, ViewOwnPerformance, ViewOwnReferrals},
    access::AnyOf,
    collection::Collection,
    document::Route,
    error::Result,
    routing::{Call, Routes, json},
    selection::{self, Days, Period, Selection, query},
    views::{AccrualView, MonthsView, ReferralView},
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

    let sections: [(_, AnyOf, AnyOf, _); 2] = [
        ("my/", &[ViewOwnPayouts], &[ViewOwnCommission], HolderKind::Agent),
        ("my/referral-", &[ViewOwnReferrals], &[ViewOwnReferrals], HolderKind::Partner),
    ];
    for (start, of_payouts, of_months, kind) in sections {
        let route = Route::new(
            Method::GET,
            format!("{start}payouts"),
            of_payouts,
            "List the own items of orders that were approved",
        );
        routes.add(route.query::<selection::Payouts>().page::<Payout>(), async move |call| payouts(call, kind).await);
        let route =
            Route::new(Method::GET, format!("{start}months"), of_months, "Sum up what was earned and paid, by month");
        routes.add(route.answer::<MonthsView>("200", "Earnings go by their deals' months"), async move |call: Call| {
            let holder = Holder { kind, id: call.party };
            json(MonthsView::from(summaries::months(&mut call.begin_read().await?, holder).await?))
        });
    }
    let route = Route::new(
        Method::GET,
        "my/summary",
        &[ViewOwnCommission],
        "Tell what the agent is owed, and sum up their shares",
    );
    let answer = "An unconfirmed share is estimated by today's policy. The period narrows only the sums by status";
    routes.add(route.query::<Period>().answer::<OwnSummary>("200", answer), summary);
    let route = Route::new(
        Method::GET,
        "my/referral-summary",
        &[ViewOwnReferrals],
        "Tell what the partner is owed, and sum up their referrals",
    );
    routes.add(
        route.query::<Days>().answer::<ReferralSummary>("200", "The period narrows only the sums by status"),
        referral_summary,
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
    /// Null for a partner, whom PIN pays.
    agency_company_id: Option<Uuid>,
    /// The order's, or `Returned`.
    status: PayoutStatus,
    paid_at: Option<Timestamp>,
}

async fn payouts(call: Call, kind: HolderKind) -> Result<Response> {
    let (selection::Payouts { status }, holder) = (query(&call.uri)?, Holder { kind, id: call.party });
    let pager =
        query::<PageQuery>(&call.uri)?.of::<1, i64>(&format!("{} {} {status:?}", call.uri.path(), call.party))?;
    let before = pager.after.map(|[place]| place);
    let found = payouts::list(&mut call.begin_read().await?, holder, status, before, pager.wanted()).await?;
    let view = |&payouts::Payout { item, order_id, company_id, status, paid_at, .. }: &_| Payout {
        item,
        payout_order_id: order_id,
        agency_company_id: (kind == HolderKind::Agent).then_some(company_id),
        status,
        paid_at,
    };
    json(pager.page(found, |it| [it.place], view))
}

#[derive(Serialize, ToSchema)]
struct OwnSummary {
    #[serde(flatten)]
    balance: Balance,
    #[serde(flatten)]
    shares: Summary,
}

#[derive(Serialize, ToSchema)]
struct ReferralSummary {
    #[serde(flatten)]
    balance: Balance,
    #[serde(flatten)]
    referrals: ReferralSums,
}

async fn summary(call: Call) -> Result<Response> {
    let (dates, mut tx) = (query::<Period>(&call.uri)?.dates()?, call.begin_read().await?);
    let balance = summaries::balance(&mut tx, Holder { kind: HolderKind::Agent, id: call.party }).await?;
    json(OwnSummary { balance, shares: summaries::of_agent(&mut tx, call.party, dates).await?.shares })
}

async fn referral_summary(call: Call) -> Result<Response> {
    let own = query::<Days>(&call.uri)?.narrow(Filter::by("partner_id", call.party))?;
    let mut tx = call.begin_read().await?;
    let balance = summaries::balance(&mut tx, Holder { kind: HolderKind::Partner, id: call.party }).await?;
    json(ReferralSummary { balance, referrals: summaries::of_referrals(&mut tx, &own).await? })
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
