//! Money that goes back. Only PIN sees the bank, so only PIN records it.

use axum::{http::Method, response::Response};
use kernel_http::paging::PageQuery;
use rewards_domain::{
    net::Difference,
    order::{Order, OrderKind},
    payout_return::PayoutReturn,
};
use rewards_service::{compensations, nets, orders};
use rewards_storage::Filter;
use uuid::Uuid;

use crate::{
    Permission::{AdjustAccruals, ApprovePayouts, ManagePayouts, ManageReceipts},
    access::AnyOf,
    collection::Collection,
    document::Route,
    error::Result,
    routing::{Call, Routes, json},
    selection::{self, query},
    views::{CompensationView, whole},
};

const FINANCE: AnyOf = &[AdjustAccruals, ManageReceipts];

pub fn add(routes: &mut Routes) {
    let own = |_| Filter::all();
    Collection { routes, path: "platform/compensations", own, view: CompensationView::whole }
        .read::<selection::Compensations>(FINANCE, "List the compensations")
        .create(FINANCE, "Take back a received commission, or a paid referral", compensations::create)
        .action("refund", FINANCE, "Record that PIN has paid it back", compensations::refund)
        .step("void", FINANCE, "Record that the money never came", compensations::void)
        .step("cancel", FINANCE, "Cancel an open one", compensations::cancel)
        .action("reverse", FINANCE, "Undo one that was settled by mistake", compensations::reverse);

    Collection::<PayoutReturn, _> { routes, path: "platform/payout-returns", own, view: whole }
        .read::<selection::Returns>(&[ApprovePayouts], "List the returned payouts")
        .create(&[ApprovePayouts], "Record that a payment came back, or was never made", orders::record_return);

    let own = |_| Filter::all().named("kind", Some(OrderKind::AgencyCommission.name()));
    Collection::<Order, _> { routes, path: "platform/agency-payout-orders", own, view: whole }
        .read::<selection::AgencyOrders>(&[ApprovePayouts, ManagePayouts], "List all agencies' payout orders");

    let route = Route::new(Method::GET, "platform/debts", FINANCE, "List the holders with a debt or a surplus");
    routes.add(route.page::<Difference>(), debts);
}

async fn debts(call: Call) -> Result<Response> {
    let pager = query::<PageQuery>(&call.uri)?.of::<2, Uuid>("platform/debts")?;
    let place = |it: &Difference| [Uuid::from_u128(it.holder.kind as u128), it.holder.id];
    let mut found = nets::differences(&mut call.begin_read().await?).await?;
    found.retain(|it| pager.after.is_none_or(|after| place(it) > after));
    json(pager.page(found, place, |it| *it))
}
