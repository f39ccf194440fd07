use axum::{http::Method, response::Response};
use rewards_domain::{order::OrderKind, policy::Policy, statistics::Summary};
use rewards_service::{accruals, exports, orders, settings::policies, statistics};
use rewards_storage::Filter;
use serde::Serialize;
use utoipa::ToSchema;
use uuid::Uuid;

use crate::{
    Permission::{ManagePayouts, ManagePolicy, ViewAllCommission, ViewPolicy},
    collection::Collection,
    document::Route,
    downloads,
    error::Result,
    routing::{Call, Routes, json},
    selection::{self, Days, Selection, query},
    views::{AccrualView, whole},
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

    let route =
        Route::new(Method::GET, "agency/summary", &[ViewAllCommission], "Sum up the pools, by how far they have come");
    routes.add(route.query::<Days>().answer::<AgencySummary>("200", "The sums"), summary);
}

#[derive(Serialize, ToSchema)]
struct AgencySummary {
    #[serde(flatten)]
    total: Summary,
    agents: Vec<AgentSummary>,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct AgentSummary {
    agent_user_id: Uuid,
    #[serde(flatten)]
    pools: Summary,
}

async fn summary(call: Call) -> Result<Response> {
    let accruals = query::<Days>(&call.uri)?.narrow(own(call.party))?;
    let agents = statistics::pools(&mut call.begin_read().await?, &accruals).await?;
    let total = agents.values().map(|(_, pools)| *pools).sum();
    let agents = agents.into_iter().map(|(agent_user_id, (_, pools))| AgentSummary { agent_user_id, pools }).collect();
    json(AgencySummary { total, agents })
}
