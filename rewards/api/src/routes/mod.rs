//! Every route, by who calls it.

mod agency;
mod developer;
mod own;
mod platform;
mod quotes;
mod receivables;
mod returns;
mod unpriced;

use std::sync::Arc;

use axum::Router;
use rewards_domain::order::Order;
use rewards_service::orders;

use crate::{
    Permission::{ApprovePayouts, ManagePayouts},
    access::Permissions,
    app::App,
    collection::Collection,
    downloads,
    routing::Routes,
    selection,
};

pub fn router() -> (Router<Arc<App>>, Permissions) {
    let mut routes = Routes::new();
    for add in [
        developer::add,
        agency::add,
        own::add,
        platform::add,
        receivables::add,
        returns::add,
        unpriced::add,
        quotes::add,
        downloads::add,
    ] {
        add(&mut routes);
    }
    routes.finish()
}

/// An agency's orders and PIN's differ only in what they are made of.
fn payout_orders(collection: &mut Collection<'_, Order, Order>) {
    collection
        .read::<selection::Orders>(&[ManagePayouts, ApprovePayouts], "List the payout orders")
        .action("items", &[ManagePayouts], "Replace a draft's items", orders::replace_items)
        .step("cancel", &[ManagePayouts], "Cancel a draft", orders::cancel)
        .step("approve", &[ApprovePayouts], "Approve a draft for payment", orders::approve)
        .action("reject", &[ApprovePayouts], "Record that it will not be paid", orders::reject)
        .action("mark-paid", &[ManagePayouts], "Record that it has been paid", orders::mark_paid);
}
