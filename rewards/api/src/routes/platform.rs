use rewards_domain::{
    order::OrderKind,
    receipt::Receipt,
    terms::{ReferralRate, Terms},
};
use rewards_service::{accruals, exports, orders, receipts, referrals, repricing, settings::scoped};
use rewards_storage::Filter;

use crate::{
    Permission::{AdjustAccruals, ManageAccruals, ManagePayouts, ManageRates, ManageReceipts, ManageTerms, ViewTerms},
    collection::Collection,
    downloads,
    routing::Routes,
    selection,
    views::{AccrualView, ReferralView, whole},
};

pub fn add(routes: &mut Routes) {
    let own = |_| Filter::all();
    Collection::<Terms, _> { routes, path: "platform/terms", own, view: whole }
        .read::<selection::AllTerms>(&[ViewTerms, ManageTerms], "List the platform's terms")
        .create(&[ManageTerms], "Set the points for a period", scoped::create_terms)
        .action("end", &[ManageTerms], "Move the end of the period", scoped::end_terms)
        .action("withdraw", &[ManageTerms], "Take them back, and free their period", scoped::withdraw::<Terms>)
        .action(
            "reprice",
            &[ManageTerms],
            "Price their period's accruals again, unless the money has come",
            repricing::by_terms,
        );

    Collection::<ReferralRate, _> { routes, path: "platform/referral-rates", own, view: whole }
        .read::<selection::Rates>(&[ManageRates], "List the referral rates")
        .create(&[ManageRates], "Set a rate for a period", scoped::create_rate)
        .action("end", &[ManageRates], "Move the end of the period", scoped::end_rate)
        .action("withdraw", &[ManageRates], "Take it back, and free its period", scoped::withdraw::<ReferralRate>)
        .action(
            "reprice",
            &[ManageRates],
            "Price its period's referrals again, unless the money has come",
            repricing::by_rate,
        );

    Collection::<Receipt, _> { routes, path: "platform/receipts", own, view: whole }
        .read::<selection::Receipts>(&[ManageReceipts], "List the receipts")
        .create(&[ManageReceipts], "Draft a receipt of a developer's payment", receipts::create)
        .edit(&[ManageReceipts], receipts::edit)
        .step(
            "register",
            &[ManageReceipts],
            "Record that the money has come. Only a compensation corrects this",
            receipts::register,
        )
        .step("cancel", &[ManageReceipts], "Cancel a draft", receipts::cancel);

    Collection { routes, path: "platform/accruals", own, view: AccrualView::whole }
        .read::<selection::Accruals>(&[AdjustAccruals, ManageReceipts], "List all accruals")
        .action("adjust", &[AdjustAccruals], "Correct the gross", accruals::adjust)
        .action("release", &[AdjustAccruals], "Let a cancelled deal's commission stand", accruals::release);

    Collection { routes, path: "platform/referral-accruals", own, view: ReferralView::whole }
        .read::<selection::Referrals>(&[ManageAccruals, ManagePayouts], "List all referrals")
        .action("cancel", &[ManageAccruals], "Cancel it", referrals::cancel)
        .action("approve", &[ManageReceipts], "Approve that of a deal with no agent", referrals::approve)
        .action(
            "adjust",
            &[AdjustAccruals, ManageRates],
            "Correct its amount. An approved one gets a successor",
            referrals::adjust,
        );

    let kind = OrderKind::ReferralReward;
    let own = |company| Filter::by("company_id", company).named("kind", Some(OrderKind::ReferralReward.name()));
    super::payout_orders(Collection { routes, path: "platform/payout-orders", own, view: whole }.create(
        &[ManagePayouts],
        "Draft an order to pay partners their referrals",
        async move |work, new, given| orders::create(work, new, kind, given).await,
    ));

    Collection {
        routes,
        path: "platform/exports",
        own: |company| Filter::exports(company, true),
        view: downloads::view,
    }
    .read::<selection::Exports>(&[ManageAccruals], "List the exports")
    .create(&[ManageAccruals], "Ask for a report", async |work, new, given| {
        exports::create(work, new, true, given).await
    });
}
