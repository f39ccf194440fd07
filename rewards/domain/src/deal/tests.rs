use serde_json::json;

use super::*;
use crate::{Kopecks, accrual::AccrualStatus, examples::*, property::Property};

/// Statuses, with `!` for a late cancellation, and then why it is unpriced and what is contradicted.
fn state(deal: &mut Deal) -> String {
    deal.follow_commission();
    let accruals = deal.accruals.iter().map(|it| (it.status.name(), it.deal_cancelled));
    let all = accruals.chain(deal.referrals.iter().map(|it| (it.status.name(), it.deal_cancelled)));
    let statuses = all.map(|(status, is_marked)| format!("{status}{}", if is_marked { "!" } else { "" }));
    let parts = deal.contradictions(&[bond(PARTNER)]).into_iter().map(|it| format!("?{}", it.part));
    statuses.chain(deal.unpriced.map(|why| why.to_string())).chain(parts).collect::<Vec<_>>().join(" ")
}

fn outcome(deal: &mut Deal, done: Result<()>) -> String {
    done.map_or_else(|refusal| refusal.code.to_string(), |()| state(deal))
}

fn add(deal: &mut Deal, developer_id: Uuid, basis: &str, at: &str) -> Result<()> {
    let body = json!({"dealId": DEAL, "agencyCompanyId": AGENCY, "agentUserId": AGENT, "amount": "9", "basisAmount": basis,
                      "completedAt": at, "reason": "Agreed"});
    deal.add_manual((Uuid::new_v4(), false), developer_id, &given(body), &[], &mut change())
}

fn manual(developer_id: Uuid, basis: &str) -> Deal {
    let mut deal = Deal { id: DEAL, ..Deal::default() };
    add(&mut deal, developer_id, basis, NOW).map(|()| deal).unwrap()
}

fn reject_first(deal: &mut Deal) -> Result<()> {
    deal.reject(deal.accruals[0].meta.id, &given(json!({"reason": "Not ours"})), &mut change())
}

fn rejected() -> Deal {
    let mut deal = confirmed();
    reject_first(&mut deal).map(|()| deal).unwrap()
}

fn received() -> Deal {
    let mut deal = confirmed();
    (deal.accruals[0].status, deal.accruals[0].received_at) = (AccrualStatus::MoneyReceived, Some(now()));
    deal
}

fn cancelled(at: &str) -> Deal {
    Deal { cancelled_at: at.parse().ok(), ..Deal::default() }
}

fn sold_for(kopecks: i64) -> Sale {
    Sale { property: Property { final_price: Kopecks(kopecks), ..sale().property }, ..sale() }
}

const EARLIER: &str = "2026-03-16T11:59:59+03:00";

#[test]
fn a_sale_makes_what_is_missing_or_says_why_not() {
    let partial = Sale { investor_id: Uuid::nil(), ..sold_for(1) };
    for (mut deal, sale, expected) in [
        (Deal::default(), sale(), "PendingConfirmation Pending"),
        (confirmed(), sale(), "Confirmed Pending"),
        (rejected(), sale(), "Cancelled Pending AccrualRejected"),
        (Deal { referrals: Vec::new(), ..received() }, sale(), "MoneyReceived Approved"),
        (manual(DEVELOPER, "10000000"), sale(), "PendingConfirmation Pending"),
        (manual(DEVELOPER, "9999999.99"), sale(), "PendingConfirmation Pending ?Commission"),
        (
            manual(DEVELOPER, "10000000"),
            Sale { agent_id: Some(id(9)), ..sale() },
            "PendingConfirmation Pending ?Commission",
        ),
        (manual(id(9), "1"), sale(), "PendingConfirmation PendingConfirmation Pending"),
        (Deal::default(), Sale { agent_id: None, ..sale() }, "Pending"),
        (Deal::default(), Sale { agent_id: Some(PARTNER), ..sale() }, "PendingConfirmation"),
        (Deal::default(), sold_for(10), "PriceTooLow"),
        (Deal::default(), Sale { completed_at: EARLIER.parse().unwrap(), ..sale() }, "NoRule"),
        (cancelled(NOW), sale(), ""),
        (cancelled(EARLIER), sale(), "REWARDS_DEAL_CONFLICT"),
        (confirmed(), sold_for(10), "REWARDS_DEAL_CONFLICT"),
        (Deal { sale: Some(partial.clone()), referrals: Vec::new(), ..confirmed() }, sale(), "Confirmed Pending"),
        (Deal { sale: Some(partial), ..confirmed() }, Sale { agent_id: None, ..sale() }, "REWARDS_DEAL_CONFLICT"),
    ] {
        let done = with_settings(|settings| deal.complete(&sale, settings, &mut change()));
        assert_eq!(outcome(&mut deal, done), expected);
    }
}

#[test]
fn an_accepted_sale_replaces_what_the_old_one_made() {
    let other_agent = Sale { agent_id: Some(id(0xa2)), ..sale() };
    let mut topped_up = confirmed();
    add(&mut topped_up, DEVELOPER, "0", NOW).unwrap();
    for (mut deal, sale, expected) in [
        (confirmed(), sale(), "Confirmed Pending"),
        (confirmed(), sold_for(900_000_000), "Cancelled PendingConfirmation Cancelled Pending"),
        (rejected(), sold_for(900_000_000), "Cancelled PendingConfirmation Cancelled Pending"),
        (confirmed(), sold_for(0), "Cancelled Cancelled PriceTooLow"),
        (
            topped_up.clone(),
            sold_for(900_000_000),
            "Cancelled PendingConfirmation PendingConfirmation Cancelled Pending",
        ),
        (topped_up, other_agent.clone(), "Cancelled Cancelled PendingConfirmation Pending"),
        (confirmed(), other_agent, "Cancelled PendingConfirmation Pending"),
        (confirmed(), Sale { agent_id: None, ..sale() }, "Cancelled Cancelled Pending"),
        (cancelled(EARLIER), sale(), "PendingConfirmation Pending"),
        (Deal { sale: Some(sold_for(1)), ..cancelled(NOW) }, sale(), ""),
        (received(), sold_for(900_000_000), "REWARDS_INVALID_STATE"),
    ] {
        let done = with_settings(|settings| deal.accept(&sale, settings, &mut change()));
        assert_eq!(outcome(&mut deal, done), expected);
    }
}

#[test]
fn a_referral_stays_with_its_partner_until_it_is_made_anew() {
    let closed = crate::incoming::Bond { closed_at: Some(now()), ..bond(PARTNER) };
    for (bonds, partners) in [
        (vec![bond(PARTNER), bond(id(1))], vec![PARTNER]),
        (vec![bond(PARTNER), bond(id(0xb2))], vec![id(0xb2)]),
        (vec![closed], vec![]),
    ] {
        let (mut deal, change) = (confirmed(), &mut change());
        with_settings(|settings| deal.make_referral(Settings { bonds: &bonds, ..settings }, change));
        assert_eq!((deal.referrals.len(), deal.contradictions(&bonds).is_empty()), (1, partners == [PARTNER]));
        with_settings(|settings| deal.remake(Part::Referral, Settings { bonds: &bonds, ..settings }, change)).unwrap();
        let standing = deal.referrals.iter().filter(|it| it.stands()).map(|it| it.basis.partner_id);
        assert_eq!((Vec::from_iter(standing), deal.accruals.len()), (partners, 1));
    }
}

#[test]
fn no_manual_accrual_takes_the_fee_away() {
    let mut misdated = Deal::default();
    add(&mut misdated, DEVELOPER, "10000000", EARLIER).unwrap();
    misdated.sale = Some(sale());
    for (mut deal, basis, at, expected) in [
        (confirmed(), "0", NOW, "Confirmed PendingConfirmation Pending"),
        (confirmed(), "0", EARLIER, "REWARDS_INVALID_VALUE"),
        (rejected(), "10000000", NOW, "Cancelled PendingConfirmation Pending"),
        (rejected(), "9999999.99", NOW, "REWARDS_INVALID_VALUE"),
        (misdated, "0", NOW, "REWARDS_INVALID_VALUE"),
        (Deal::default(), "0", NOW, "REWARDS_INVALID_VALUE"),
        (manual(DEVELOPER, "1"), "0", EARLIER, "PendingConfirmation PendingConfirmation"),
        (manual(DEVELOPER, "1"), "1", NOW, "REWARDS_CONFLICT"),
    ] {
        let done = add(&mut deal, DEVELOPER, basis, at);
        assert_eq!(outcome(&mut deal, done), expected);
    }
    for (basis, expected) in [("9999999.99", "REWARDS_CONFLICT"), ("10000000", "Cancelled PendingConfirmation Pending")]
    {
        let mut deal = confirmed();
        let done = add(&mut deal, DEVELOPER, basis, NOW).and_then(|()| reject_first(&mut deal));
        assert_eq!(outcome(&mut deal, done), expected);
    }
}

#[test]
fn what_a_withdrawn_setting_priced_is_priced_again_until_its_money_comes() {
    let mut paid_for = received();
    paid_for.release_referrals(&mut change());
    for (mut deal, terms, rates, expected) in [
        (confirmed(), vec![terms("1", None)], vec![rate("0.2", None, None)], "100000.00 120000.00 20000.00"),
        (confirmed(), vec![], vec![rate("0", None, None)], "50000.00 150000.00"),
        (confirmed(), vec![], vec![], "50000.00 150000.00 10000.00"),
        (paid_for, vec![terms("1", None)], vec![rate("0.2", None, None)], "50000.00 150000.00 10000.00"),
    ] {
        deal.reprice_accruals(&terms, &mut change());
        deal.reprice_referral(&rates, &mut change());
        let shares = deal.standing(DEVELOPER).flat_map(|it| [it.left().fee, it.left().agent]);
        let amounts = shares.chain(deal.referrals.iter().filter(|it| it.stands()).map(|it| it.amount));
        assert_eq!(amounts.map(|it| it.to_string()).collect::<Vec<_>>().join(" "), expected);
    }
}

#[test]
fn a_cancellation_cancels_what_it_can_and_marks_the_rest() {
    let mut paid = received();
    (paid.accruals[0].status, paid.referrals[0].order_id) = (AccrualStatus::Paid, Some(id(1)));
    for (mut deal, at, expected) in [
        (confirmed(), NOW, "Cancelled Cancelled"),
        (confirmed(), EARLIER, "REWARDS_DEAL_CONFLICT"),
        (received(), NOW, "MoneyReceived! Cancelled"),
        (paid, NOW, "Paid! Approved!"),
    ] {
        let change = &mut change();
        deal.release_referrals(change);
        let done = deal.cancel(at.parse().unwrap(), change);
        assert_eq!((outcome(&mut deal, done), change.notices.len()), (expected.into(), expected.matches('!').count()));
    }
}
