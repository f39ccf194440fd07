//! Every address, by who uses it, with the permissions that open it. They are those of the API's routes.

use kernel_sheets::Words;

use super::{
    accrual, accruals, compensations, decisions, exports, letters, orders, own, payout_returns, policies, receipts,
    referrals, routing::Screens, rule_form, rules, terms, unpriced,
};
use crate::{Permission::*, access::AnyOf};

pub fn add(screens: &mut Screens) {
    [developer, agency, platform, person].into_iter().for_each(|add| add(screens));
}

fn developer(screens: &mut Screens) {
    screens
        .section("developer/accruals", Words("Accruals", "Начисления"), &[ConfirmAccruals, ManageAccruals])
        .list(accruals::list)
        .page("{id}", accrual::show)
        .for_those_who(&[ConfirmAccruals])
        .asks("confirm", accruals::confirm)
        .asks("{id}/confirm", accrual::confirm)
        .asks("{id}/reject", accrual::reject)
        .for_those_who(&[ManageAccruals])
        .page("new", accruals::form)
        .asks("create", accruals::create);
    screens
        .section("developer/rules", Words("Rules", "Правила"), &[ViewRules, ManageRules])
        .list(rules::list)
        .page("{id}", rules::show)
        .for_those_who(&[ManageRules])
        .page("new", rule_form::show)
        .page("{id}/edit", rule_form::show)
        .does("create", rule_form::create)
        .does("{id}/save", rule_form::save)
        .asks("{id}/activate", rules::activate)
        .asks("{id}/deactivate", rules::deactivate)
        .asks("{id}/archive", rules::archive)
        .asks("{id}/end", rules::end);
    screens
        .section("developer/unpriced", unpriced::UNPRICED, &[ManageAccruals, ManageRules])
        .list(unpriced::list)
        .asks("price", unpriced::price);
}

fn agency(screens: &mut Screens) {
    screens.section("agency/summary", Words("Summary", "Сводка"), &[ViewAllCommission]).list(accruals::by_agent);
    screens
        .section("agency/accruals", Words("Commission", "Комиссии"), &[ViewAllCommission])
        .list(accruals::list)
        .page("{id}", accrual::show)
        .for_those_who(&[ManagePolicy])
        .asks("{id}/split", accrual::split);
    payout_orders(screens, "agency/orders");
    screens
        .section("agency/policies", Words("Policy", "Политика"), &[ViewPolicy, ManagePolicy])
        .list(policies::list)
        .page("{id}", policies::show)
        .for_those_who(&[ManagePolicy])
        .page("new", policies::form)
        .page("{id}/edit", policies::form)
        .does("create", policies::create)
        .does("{id}/save", policies::save)
        .asks("{id}/activate", policies::activate)
        .asks("{id}/archive", policies::archive);
    reports(screens, "agency/reports", &[ViewAllCommission]);
}

fn platform(screens: &mut Screens) {
    screens
        .section("platform/receipts", Words("Receipts", "Поступления"), &[ManageReceipts])
        .list(receipts::list)
        .page("{id}", receipts::show)
        .page("new", receipts::form)
        .page("{id}/edit", receipts::form)
        .does("create", receipts::create)
        .does("{id}/save", receipts::save)
        .asks("{id}/register", receipts::register)
        .asks("{id}/cancel", receipts::cancel)
        .page("{id}/never-came", compensations::never_came_form)
        .asks("{id}/void", compensations::void_receipt);
    screens
        .section("platform/decisions", decisions::DECISIONS, &[AdjustAccruals, ManageReceipts])
        .list(decisions::list);
    screens
        .section("platform/accruals", Words("Accruals", "Начисления"), &[AdjustAccruals, ManageReceipts])
        .list(accruals::list)
        .page("{id}", accrual::show)
        .for_those_who(&[AdjustAccruals])
        .asks("{id}/adjust", accrual::adjust)
        .asks("{id}/release", accrual::release);
    screens
        .section("platform/compensations", compensations::COMPENSATIONS, &[AdjustAccruals, ManageReceipts])
        .list(compensations::list)
        .page("{id}", compensations::show)
        .asks("create", compensations::create)
        .asks("{id}/refund", compensations::refund)
        .asks("{id}/void", compensations::void)
        .asks("{id}/cancel", compensations::cancel)
        .asks("{id}/reverse", compensations::reverse);
    screens
        .section("platform/referrals", Words("Referrals", "Реферальные"), &[ManageAccruals, ManagePayouts])
        .list(referrals::list)
        .page("{id}", referrals::show)
        .for_those_who(&[ManageAccruals])
        .asks("{id}/cancel", referrals::cancel)
        .for_those_who(&[ManageReceipts])
        .asks("{id}/approve", referrals::approve)
        .for_those_who(&[AdjustAccruals, ManageRates])
        .asks("{id}/adjust", referrals::adjust);
    returns(payout_orders(screens, "platform/orders"));
    returns(
        screens
            .section("platform/agency-orders", orders::OF_AGENCIES, &[ManagePayouts, ApprovePayouts])
            .list(orders::list)
            .page("{id}", orders::show),
    );
    screens
        .section("platform/terms", terms::TERMS, &[ViewTerms, ManageTerms])
        .list(terms::list_terms)
        .page("{id}", terms::show_terms)
        .for_those_who(&[ManageTerms])
        .page("new", terms::terms_form)
        .asks("create", terms::create_terms)
        .asks("{id}/end", terms::end_terms)
        .asks("{id}/withdraw", terms::withdraw_terms)
        .asks("{id}/reprice", terms::reprice_terms);
    screens
        .section("platform/rates", terms::RATES, &[ManageRates])
        .list(terms::list_rates)
        .page("{id}", terms::show_rate)
        .page("new", terms::rate_form)
        .asks("create", terms::create_rate)
        .asks("{id}/end", terms::end_rate)
        .asks("{id}/withdraw", terms::withdraw_rate)
        .asks("{id}/reprice", terms::reprice_rate);
    screens
        .section("platform/unpriced", unpriced::UNPRICED, &[ManageAccruals, AdjustAccruals])
        .list(unpriced::list)
        .asks("price", unpriced::price);
    screens
        .section("platform/letters", letters::LETTERS, &[ManageAccruals, AdjustAccruals])
        .list(letters::list)
        .page("one", letters::show)
        .for_those_who(&[AdjustAccruals])
        .asks("accept", letters::accept)
        .asks("dismiss", letters::dismiss);
    reports(screens, "platform/reports", &[ManageAccruals]);
}

fn person(screens: &mut Screens) {
    screens
        .section("my/accruals", Words("My deals", "Мои сделки"), &[ViewOwnCommission])
        .list(accruals::list)
        .page("{id}", accrual::show);
    screens.section("my/payouts", own::PAYOUTS, &[ViewOwnPayouts]).list(own::payouts);
    screens.section("my/statistics", own::STATISTICS, &[ViewOwnPerformance]).list(own::statistics);
    screens
        .section("my/referrals", Words("My referrals", "Мои реферальные"), &[ViewOwnReferrals])
        .list(referrals::list)
        .page("{id}", referrals::show);
}

fn payout_orders<'s>(screens: &'s mut Screens, path: &'static str) -> &'s mut Screens {
    screens
        .section(path, orders::ORDERS, &[ManagePayouts, ApprovePayouts])
        .list(orders::list)
        .page("{id}", orders::show)
        .for_those_who(&[ManagePayouts])
        .page("new", orders::form)
        .page("{id}/edit", orders::form)
        .does("create", orders::create)
        .does("{id}/save", orders::save)
        .asks("{id}/cancel", orders::cancel)
        .asks("{id}/pay", orders::pay)
        .for_those_who(&[ApprovePayouts])
        .asks("{id}/approve", orders::approve)
        .asks("{id}/reject", orders::reject)
}

/// Of the section's orders.
fn returns(screens: &mut Screens) {
    screens
        .for_those_who(&[ApprovePayouts])
        .page("{id}/came-back", payout_returns::form)
        .asks("{id}/return", payout_returns::record);
}

fn reports(screens: &mut Screens, path: &'static str, any_of: AnyOf) {
    screens
        .section(path, exports::REPORTS, any_of)
        .list(exports::list)
        .page("{id}", exports::show)
        .does("create", exports::create)
        .answers("{id}/file", exports::download);
}
