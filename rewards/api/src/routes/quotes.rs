//! What a property would earn. These change nothing.

use axum::{http::Method, response::Response};
use rewards_domain::{Kopecks, pricing::AppliedRule, property::GivenProperty};
use rewards_service::quotes::{self, Quote};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use uuid::Uuid;

use crate::{
    Permission::{ManageRules, ViewPropertyCommission, ViewRules},
    body::{self, Nothing},
    document::Route,
    error::Result,
    routing::{Call, Routes, json},
};

const NO_RULE: &str = "All is null if no rule fits";

pub fn add(routes: &mut Routes) {
    let route = Route::new(
        Method::POST,
        "developer/rules/test",
        &[ViewRules, ManageRules],
        "Try the active rules on a property",
    );
    routes.add(route.body::<Nothing, GivenProperty>().answer::<Gross>("200", NO_RULE), test);
    let route =
        Route::new(Method::POST, "internal/commission", &[ViewPropertyCommission], "Work out a property's commission");
    routes.add(route.body::<Seller, GivenProperty>().answer::<Commission>("200", NO_RULE), commission);
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct Gross {
    rule_id: Option<Uuid>,
    gross: Option<Kopecks>,
}

impl Gross {
    fn of(quote: &Quote) -> Self {
        let (rule, gross) = quote.as_ref().map(|(pricing, gross)| (pricing.rule.as_ref(), *gross)).unzip();
        Self { rule_id: rule.flatten().map(|rule| rule.id), gross }
    }
}

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct Seller {
    developer_company_id: Uuid,
    /// Without it, the default terms hold.
    agency_company_id: Option<Uuid>,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct Commission {
    #[serde(flatten)]
    gross: Gross,
    rule: Option<AppliedRule>,
    platform_fee: Option<Kopecks>,
    pool: Option<Kopecks>,
}

async fn test(call: Call) -> Result<Response> {
    let (Nothing {}, property) = body::read(&call.body)?;
    json(Gross::of(&quotes::gross(&mut call.begin_read().await?, call.party, &property).await?))
}

async fn commission(call: Call) -> Result<Response> {
    let (Seller { developer_company_id, agency_company_id }, property) = body::read(&call.body)?;
    let quote =
        quotes::with_fee(&mut call.begin_read().await?, developer_company_id, agency_company_id, &property).await?;
    let (platform_fee, pool) = quote.as_ref().map(|(it, gross)| (it.fee, Kopecks(gross.0 - it.fee.0))).unzip();
    let rule = quote.as_ref().and_then(|(it, _)| it.rule.clone());
    json(Commission { gross: Gross::of(&quote), rule, platform_fee, pool })
}
