//! Operations that arrive before what they need.

use crate::support::*;

#[apply(on_both_stores!)]
async fn a_payout_ahead_of_its_credit_posts_straight_after_it(app: &App) {
    app.ingest([payout(2, 700)]).await.exits(1);
    assert_eq!(app.letters().await, ["1 WALLET_BALANCE_NEGATIVE_FORBIDDEN"]);
    assert_eq!(app.ingest([commission(1, [0, 0, 700])]).await.exits(0).json()["posted"], 2);
    assert_eq!(app.letter(1).await["state"], "resolved");
}

#[apply(on_both_stores!)]
async fn a_credit_wakes_the_oldest_letters_that_fit(app: &App) {
    app.ingest([payout(11, 900), payout(12, 300), payout(13, 300), payout(14, 100), commission(1, [0, 0, 400])])
        .await
        .exits(1);
    let open: Vec<_> = app.list("dlq list").await.iter().map(|letter| text(&letter["sourceId"])).collect();
    assert_eq!(open, [id(11).to_string(), id(13).to_string()]);
}

#[apply(on_both_stores!)]
async fn a_refused_item_does_not_hold_back_the_rest_of_its_order(app: &App) {
    let paid = order(9, &[(11, OTHER_AGENT, 5), (12, AGENT, 0), (13, AGENT, 70)]).moved("Paid", NOON);
    app.ingest([commission(1, [0, 0, 100]), paid]).await.exits(1);
    assert_eq!(app.letters().await, ["1 WALLET_BALANCE_NEGATIVE_FORBIDDEN", "2 WALLET_INVALID_AMOUNT"]);
    assert!(app.balances().await.contains("AGENT 30.00"));
    assert_eq!(app.number("SELECT count(*) FROM refused_messages").await, 1);
}

#[apply(on_both_stores!)]
async fn a_cancellation_waits_for_its_credit_and_mirrors_it(app: &App) {
    app.ingest([referral(1, 999, "Approved", "Cancelled")]).await.exits(1);
    assert_eq!(app.letters().await, ["1 WALLET_SOURCE_NOT_POSTED"]);
    app.given([referral(1, 50, "Pending", "Approved")]).await;
    assert_shows!(app.facts().await, @"
    1 ReferralCredit
      Debit PlatformSettlement 50.00
      Credit ReferralCommission:AGENT 50.00
    2 Correction
      Debit ReferralCommission:AGENT 50.00
      Credit PlatformSettlement 50.00
    ");
}

#[apply(on_both_stores!)]
async fn a_letters_code_follows_what_it_waits_for(app: &App) {
    let resplit = accrual(1, [10, 20, 70]).resplit(id(2), shares([10, 50, 40]), NOON);
    app.ingest([payout(3, 70), resplit]).await.exits(1);
    assert_eq!(app.letters().await[1], "2 WALLET_SOURCE_NOT_POSTED");
    app.given([commission(1, [10, 20, 70])]).await;
    assert_eq!(app.letters().await, ["2 WALLET_BALANCE_NEGATIVE_FORBIDDEN"]);
    app.given([commission(4, [0, 0, 30])]).await;
    assert_shows!(app.balances().await, @"
    AgentCommission:AGENT 0.00
    AgencyCommission:AGENCY 50.00
    PlatformRevenue 10.00
    PlatformSettlement -60.00
    ");
}

#[apply(on_both_stores!)]
async fn a_letter_that_only_a_rebuild_covers_posts_at_the_next_ingest(app: &App) {
    app.given([commission(1, [0, 0, 100])]).await;
    app.sql("UPDATE balances SET balance = 0 WHERE account_kind = 'AgentCommission'").await;
    app.ingest([payout(2, 100)]).await.exits(1);
    app.run("rebuild").await.exits(0);
    assert_eq!(app.ingest([]).await.exits(0).json()["posted"], 1);
}
