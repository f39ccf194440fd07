use axum::{http::Method, response::Response};
use rewards_domain::{
    DatedBy, Kopecks,
    order::OrderKind,
    policy::Policy,
    statistics::{AgentSums, Summary},
};
use rewards_service::{
    accruals, exports, orders,
    settings::policies,
    summaries::{self, Own},
};
use rewards_storage::Filter;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use uuid::Uuid;

use crate::{
    Permission::{ManagePayouts, ManagePolicy, ViewAllCommission, ViewPolicy},
    collection::Collection,
    document::Route,
    downloads,
    error::Result,
    routing::{Call, Routes, json},
    selection::{self, Period, query},
    views::{AccrualView, month, whole},
};

fn own(agency_id: Uuid) -> Filter {
    Filter::by("agency_id", agency_id)
}

pub fn add(routes: &mut Routes) {
    Collection::<Policy, _> { routes, path: "agency/policies", own, view: whole }
        .read::<selection::Policies>(&[ViewPolicy, ManagePolicy], "List the policies")
        .create(&[ManagePolicy], "Draft a policy", policies::create)
        .edit(&[ManagePolicy], policies::edit)
        .step("activate", &[ManagePolicy], "Let it divide pools, in place of the last one", policies::activate)
        .step("archive", &[ManagePolicy], "Stop it for good", policies::archive);

    Collection { routes, path: "agency/accruals", own, view: AccrualView::whole }
        .read::<selection::Accruals>(&[ViewAllCommission], "List the agency's accruals")
        .action("distribution", &[ManagePolicy], "Change the agent's share", accruals::distribute);

    let kind = OrderKind::AgencyCommission;
    let own = |company| Filter::by("company_id", company).named("kind", Some(OrderKind::AgencyCommission.name()));
    super::payout_orders(Collection { routes, path: "agency/payout-orders", own, view: whole }.create(
        &[ManagePayouts],
        "Draft an order to pay agents their shares",
        async move |work, new, given| orders::create(work, new, kind, given).await,
    ));

    Collection {
        routes,
        path: "agency/exports",
        own: |company| Filter::exports(company, false),
        view: downloads::view,
    }
    .read::<selection::Exports>(&[ViewAllCommission], "List the exports")
    .create(&[ViewAllCommission], "Ask for a report", async |work, new, given| {
        exports::create(work, new, false, given).await
    });

    let route = Route::new(
        Method::GET,
        "agency/summary",
        &[ViewAllCommission],
        "Sum up the pools and the shares, by how far they have come",
    );
    routes.add(route.query::<Period>().answer::<AgencySummary>("200", "The sums"), summary);
    let route = Route::new(Method::GET, "agency/months", &[ViewAllCommission], "Sum up the confirmed shares, by month");
    routes.add(route.query::<MonthsBy>().answer::<AgencyMonths>("200", "Oldest first"), months);
}

#[derive(Serialize, ToSchema)]
struct AgencySummary {
    #[serde(flatten)]
    total: PoolSums,
    own: Own,
    agents: Vec<AgentSummary>,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct AgentSummary {
    agent_user_id: Uuid,
    #[serde(flatten)]
    sums: PoolSums,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct PoolSums {
    #[serde(flatten)]
    pools: Summary,
    accruals: i64,
    /// The agents' part of those pools. Until it is confirmed, it is an estimate by today's policy.
    agents_shares: Summary,
    /// The rest of them, whatever their status.
    agencys_share: Kopecks,
}

impl From<&AgentSums> for PoolSums {
    fn from(it: &AgentSums) -> Self {
        Self { pools: it.pools, accruals: it.accruals, agents_shares: it.shares, agencys_share: it.agencys_share() }
    }
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct MonthsBy {
    /// Which of an accrual's days gives its month. By default, its deal's.
    #[param(inline)]
    by: Option<DatedBy>,
}

#[derive(Serialize, ToSchema)]
struct AgencyMonths {
    items: Vec<AgencyMonth>,
}

#[derive(Serialize, ToSchema)]
struct AgencyMonth {
    #[schema(example = "2026-03")]
    month: String,
    own: Kopecks,
    agents: Kopecks,
}

async fn summary(call: Call) -> Result<Response> {
    let (dates, mut tx) = (query::<Period>(&call.uri)?.dates()?, call.begin_read().await?);
    let agents = summaries::by_agent(&mut tx, &own(call.party), dates).await?;
    let total = agents.values().sum();
    let own = summaries::of_agency(&mut tx, call.party, &total, dates).await?;
    let agents = agents.iter().map(|(id, sums)| AgentSummary { agent_user_id: *id, sums: sums.into() }).collect();
    json(AgencySummary { total: (&total).into(), own, agents })
}

async fn months(call: Call) -> Result<Response> {
    let by = query::<MonthsBy>(&call.uri)?.by.unwrap_or(DatedBy::Completed);
    let found = rewards_storage::summaries::months_of_agency(&mut call.begin_read().await?, call.party, by).await?;
    let items = found.into_iter().map(|(number, [own, agents])| AgencyMonth { month: month(number), own, agents });
    json(AgencyMonths { items: items.collect() })
}
