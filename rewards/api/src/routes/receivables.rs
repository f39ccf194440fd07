//! What developers owe PIN.

use axum::{http::Method, response::Response};
use kernel_http::paging::PageQuery;
use rewards_domain::{given::Date, receivable::Receivable};
use rewards_storage::receivables;
use serde::Deserialize;
use utoipa::IntoParams;
use uuid::Uuid;

use crate::{
    access::{AnyOf, Permission::*},
    document::Route,
    error::Result,
    routing::{Call, Routes, json},
    selection::query,
    views::MonthsView,
};

#[derive(Deserialize, IntoParams)]
#[serde(rename_all = "camelCase")]
#[into_params(parameter_in = Query)]
struct AsOf {
    /// The day in Moscow at whose end it was owed. By default, today.
    #[param(inline)]
    as_of: Option<Date>,
}

pub fn add(routes: &mut Routes) {
    let sections: [(_, AnyOf, bool); 2] = [
        ("developer", &[ConfirmAccruals, ManageAccruals], true),
        ("platform", &[AdjustAccruals, ManageReceipts], false),
    ];
    for (role, any_of, is_developers) in sections {
        let route = Route::new(
            Method::GET,
            format!("{role}/receivables"),
            any_of,
            "List what is confirmed and not paid, by developer and by age",
        );
        routes.add(route.query::<AsOf>().page::<Receivable>(), async move |call| list(call, is_developers).await);
        let route = Route::new(
            Method::GET,
            format!("{role}/months"),
            any_of,
            "Sum up what was confirmed and what came, by month",
        );
        routes.add(route.answer::<MonthsView>("200", "Oldest first"), async move |call: Call| {
            let found = receivables::months(&mut call.begin_read().await?, is_developers.then_some(call.party)).await?;
            json(MonthsView::from(found))
        });
    }
}

async fn list(call: Call, is_developers: bool) -> Result<Response> {
    let as_of = query::<AsOf>(&call.uri)?.as_of;
    let pager = query::<PageQuery>(&call.uri)?.of::<1, Uuid>(&format!("receivables {} {as_of:?}", call.party))?;
    let day = as_of.map_or_else(|| kernel_values::now().day(), |it| it.0);
    let mut found = receivables::on(&mut call.begin_read().await?, day, is_developers.then_some(call.party)).await?;
    found.retain(|it| pager.after.is_none_or(|[after]| it.developer_id > after));
    json(pager.page(found, |it| [it.developer_id], |it| *it))
}
