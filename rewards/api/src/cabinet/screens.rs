//! Every address, by who uses it. The permissions that open it are those of its route in the API.

use kernel_values::words;

use super::{
    accrual, accruals, agency, compensations, deal, decisions, exports, letters, manual, names, order_form, orders,
    own, payout_returns, policies, receipt_form, receipts, receivables, referrals, routing::Screens, rule_form, rules,
    terms, unpriced,
};
use crate::access::Permission::*;

pub fn add(screens: &mut Screens) {
    [developer, agency, platform, person].into_iter().for_each(|add| add(screens));
}

fn developer(screens: &mut Screens) {
    screens
        .section("developer/accruals", words!("accruals"), "developer/accruals")
        .list(accruals::list)
        .page("{id}", accrual::show)
        .asks("confirm", accruals::confirm)
        .asks("{id}/confirm", accrual::confirm)
        .asks("{id}/reject", accrual::reject)
        .page("new", manual::form)
        .asks("create", manual::create);
    screens
        .section("developer/receivables", receivables::RECEIVABLES, "developer/receivables")
        .list(receivables::show)
        .answers("act", receivables::act);
    screens.unlisted("developer/deals", &[ConfirmAccruals, ManageAccruals, ManageRules]).page("{id}", deal::show);
    screens
        .section("developer/rules", words!("rules"), "developer/rules")
        .list(rules::list)
        .page("{id}", rules::show)
        .page("new", rule_form::show)
        .page("{id}/edit", rule_form::show)
        .does("create", rule_form::create)
        .does("{id}/save", rule_form::save)
        .asks("{id}/activate", rules::activate)
        .asks("{id}/deactivate", rules::deactivate)
        .asks("{id}/archive", rules::archive)
        .asks("{id}/end", rules::end)
        .asks("{id}/replace", rule_form::replace)
        .like("POST developer/rules/{id}/replace")
        .page("{id}/replacing", rule_form::replacing);
    screens
        .section("developer/unpriced", unpriced::UNPRICED, "developer/unpriced-deals")
        .list(unpriced::list)
        .asks("price", unpriced::price);
}

fn agency(screens: &mut Screens) {
    screens.section("agency/summary", words!("summary"), "agency/summary").list(agency::summary);
    screens.unlisted("agency/deals", &[ViewAllCommission]).page("{id}", deal::show);
    screens
        .section("agency/accruals", words!("commission"), "agency/accruals")
        .list(accruals::list)
        .page("{id}", accrual::show)
        .like("POST agency/accruals/{id}/distribution")
        .asks("{id}/split", accrual::split);
    payout_orders(screens, "agency/orders", "agency/payout-orders");
    screens
        .section("agency/policies", words!("policy"), "agency/policies")
        .list(policies::list)
        .page("{id}", policies::show)
        .page("new", policies::form)
        .page("{id}/edit", policies::form)
        .does("create", policies::create)
        .does("{id}/save", policies::save)
        .asks("{id}/activate", policies::activate)
        .asks("{id}/archive", policies::archive);
    reports(screens, "agency/reports", "agency/exports");
}

fn platform(screens: &mut Screens) {
    screens
        .section("platform/receipts", words!("receipts"), "platform/receipts")
        .list(receipts::list)
        .page("{id}", receipts::show)
        .page("new", receipt_form::show)
        .page("{id}/edit", receipt_form::show)
        .does("create", receipt_form::create)
        .does("{id}/save", receipt_form::save)
        .asks("{id}/register", receipts::register)
        .asks("{id}/cancel", receipts::cancel)
        .like("POST platform/receipts/{id}/register")
        .page("{id}/never-came", compensations::never_came_form)
        .asks("{id}/void", compensations::void_receipt);
    screens
        .section("platform/receivables", receivables::RECEIVABLES, "platform/receivables")
        .list(receivables::show)
        .answers("file", receivables::file)
        .answers("act", receivables::act);
    screens
        .unlisted("platform/deals", &[AdjustAccruals, ManageReceipts, ManageAccruals, ManagePayouts])
        .page("{id}", deal::show);
    screens.section("platform/decisions", decisions::DECISIONS, "platform/debts").list(decisions::list);
    screens
        .section("platform/accruals", words!("accruals"), "platform/accruals")
        .list(accruals::list)
        .page("{id}", accrual::show)
        .asks("{id}/adjust", accrual::adjust)
        .asks("{id}/release", accrual::release);
    screens
        .section("platform/compensations", compensations::COMPENSATIONS, "platform/compensations")
        .list(compensations::list)
        .page("{id}", compensations::show)
        .asks("create", compensations::create)
        .asks("{id}/refund", compensations::refund)
        .asks("{id}/void", compensations::void)
        .asks("{id}/cancel", compensations::cancel)
        .asks("{id}/reverse", compensations::reverse);
    screens
        .section("platform/referrals", words!("referrals"), "platform/referral-accruals")
        .list(referrals::list)
        .page("{id}", referrals::show)
        .asks("{id}/cancel", referrals::cancel)
        .asks("{id}/approve", referrals::approve)
        .asks("{id}/adjust", referrals::adjust);
    returns(payout_orders(screens, "platform/orders", "platform/payout-orders"));
    returns(
        screens
            .section("platform/agency-orders", orders::OF_AGENCIES, "platform/agency-payout-orders")
            .list(orders::list)
            .page("{id}", orders::show)
            .answers("{id}/file", orders::register),
    );
    screens
        .section("platform/terms", terms::TERMS, "platform/terms")
        .list(terms::list_terms)
        .page("{id}", terms::show_terms)
        .page("new", terms::terms_form)
        .asks("create", terms::create_terms)
        .asks("{id}/end", terms::end_terms)
        .asks("{id}/withdraw", terms::withdraw_terms)
        .asks("{id}/reprice", terms::reprice_terms);
    screens
        .section("platform/rates", terms::RATES, "platform/referral-rates")
        .list(terms::list_rates)
        .page("{id}", terms::show_rate)
        .page("new", terms::rate_form)
        .asks("create", terms::create_rate)
        .asks("{id}/end", terms::end_rate)
        .asks("{id}/withdraw", terms::withdraw_rate)
        .asks("{id}/reprice", terms::reprice_rate);
    screens
        .section("platform/unpriced", unpriced::UNPRICED, "platform/unpriced-deals")
        .list(unpriced::list)
        .asks("price", unpriced::price);
    screens
        .section("platform/letters", letters::LETTERS, "")
        .for_those_who(&[ManageAccruals, AdjustAccruals])
        .list(letters::list)
        .page("one", letters::show)
        .for_those_who(&[AdjustAccruals])
        .asks("accept", letters::accept)
        .asks("dismiss", letters::dismiss)
        .posts("replay", letters::replay)
        .posts("reopen", letters::replay);
    screens
        .section("platform/names", names::NAMES, "")
        .for_those_who(&[AdjustAccruals, ManageReceipts])
        .list(names::list)
        .page("{id}", names::form)
        .does("{id}/save", names::save)
        .asks("import", names::import);
    reports(screens, "platform/reports", "platform/exports");
}

fn person(screens: &mut Screens) {
    screens.section("my/accruals", words!("my-deals"), "my/accruals").list(accruals::list).page("{id}", accrual::show);
    screens.section("my/payouts", own::PAYOUTS, "my/payouts").list(own::payouts);
    screens.section("my/statistics", own::STATISTICS, "my/performance").list(own::statistics);
    screens
        .section("my/referrals", words!("my-referrals"), "my/referral-accruals")
        .list(referrals::list)
        .page("{id}", referrals::show);
    screens.section("my/referral-payouts", own::REFERRAL_PAYOUTS, "my/referral-payouts").list(own::payouts);
    screens.unlisted("my/deals", &[ViewOwnCommission, ViewOwnReferrals]).page("{id}", deal::show);
}

fn payout_orders<'s>(screens: &'s mut Screens, path: &'static str, collection: &'static str) -> &'s mut Screens {
    screens
        .section(path, orders::ORDERS, collection)
        .list(orders::list)
        .page("{id}", orders::show)
        .answers("{id}/file", orders::register)
        .page("new", order_form::show)
        .does("create", order_form::create)
        .asks("{id}/cancel", orders::cancel)
        .asks("{id}/approve", orders::approve)
        .asks("{id}/reject", orders::reject)
        .like(&format!("POST {collection}/{{id}}/items"))
        .page("{id}/edit", order_form::show)
        .does("{id}/save", order_form::save)
        .like(&format!("POST {collection}/{{id}}/mark-paid"))
        .asks("{id}/pay", orders::pay)
}

/// Of the section's orders.
fn returns(screens: &mut Screens) {
    screens
        .like("POST platform/payout-returns")
        .page("{id}/came-back", payout_returns::form)
        .asks("{id}/return", payout_returns::record);
}

fn reports(screens: &mut Screens, path: &'static str, collection: &'static str) {
    screens
        .section(path, exports::REPORTS, collection)
        .list(exports::list)
        .page("{id}", exports::show)
        .does("create", exports::create)
        .answers("{id}/file", exports::download);
}
