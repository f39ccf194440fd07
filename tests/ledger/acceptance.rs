//! The platform's acceptance criteria.

use std::collections::BTreeMap;

use crate::support::*;

#[apply(on_both_stores!)]
async fn ac1_three_rows_give_one_fact_with_a_debit_and_three_credits(app: &App) {
    app.given([commission(1, [100, 200, 700])]).await;
    assert_shows!(app.facts().await, @"
    1 CommissionCredit
      Debit PlatformSettlement 1000.00
      Credit PlatformRevenue 100.00
      Credit AgencyCommission:AGENCY 200.00
      Credit AgentCommission:AGENT 700.00
    ");
}

#[apply(on_both_stores!)]
async fn ac2_two_racing_first_credits_open_one_account(app: &App) {
    let gate = app.db().await.lock().await.unwrap();
    tokio::join!(app.given([commission(1, [0, 0, 10])]), app.given([commission(2, [0, 0, 20])]), async {
        app.until_queued(2).await;
        gate.rollback().await.unwrap();
    });
    assert_shows!(app.balances().await, @"
    AgentCommission:AGENT 30.00
    PlatformSettlement -30.00
    ");
}

#[apply(on_both_stores!)]
async fn ac3_a_redelivery_changes_nothing(app: &App) {
    let (events, _) = history(60);
    let everything = async || [app.list("journal").await, app.list("balances").await, app.list("notifications").await];
    app.given(events.clone()).await;
    let before = everything().await;
    assert_eq!(app.ingest(events).await.exits(0).json()["posted"], 0);
    assert_eq!(everything().await, before);
}

#[apply(on_both_stores!)]
async fn ac4_every_balance_equals_credits_less_debits(app: &App) {
    app.given(history(200).0).await;
    let kopecks = |money| text(money).replace('.', "").parse::<i64>().unwrap();
    let (facts, balances) = (app.list("journal").await, app.list("balances").await);
    let mut sums = BTreeMap::new();
    for entry in facts.iter().flat_map(|fact| fact["entries"].as_array().unwrap()) {
        let sum = sums.entry(text(&entry["accountId"])).or_insert(0);
        *sum += kopecks(&entry["amount"]) * if entry["direction"] == "Credit" { 1 } else { -1 };
        assert_eq!(*sum, kopecks(&entry["balanceAfter"]));
    }
    assert!(sums.len() > 10);
    assert_eq!(sums, balances.iter().map(|row| (text(&row["accountId"]), kopecks(&row["balance"]))).collect());
}

#[apply(on_both_stores!)]
async fn ac5_a_referral_is_credited_apart_from_the_same_users_commission(app: &App) {
    app.given([commission(1, [0, 0, 700]), referral(2, 50, "Pending", "Approved")]).await;
    assert_shows!(app.balances().await, @"
    AgentCommission:AGENT 700.00
    ReferralCommission:AGENT 50.00
    PlatformSettlement -750.00
    ");
}

#[apply(on_both_stores!)]
async fn ac6_a_zero_row_makes_no_entry_and_no_account(app: &App) {
    app.given([commission(1, [100, 900, 0])]).await;
    assert_shows!(app.facts().await + &app.balances().await, @"
    1 CommissionCredit
      Debit PlatformSettlement 1000.00
      Credit PlatformRevenue 100.00
      Credit AgencyCommission:AGENCY 900.00
    AgencyCommission:AGENCY 900.00
    PlatformRevenue 100.00
    PlatformSettlement -1000.00
    ");
}

#[apply(on_both_stores!)]
async fn ac7_a_foreign_currency_is_dead_lettered(app: &App) {
    app.given([commission(1, [100, 200, 700])]).await;
    let before = app.balances().await;
    app.ingest([edited(commission(2, [100, 200, 700]), "RUB", "USD")]).await.exits(1);
    assert_eq!(app.letters().await, ["1 WALLET_CURRENCY_MISMATCH"]);
    assert_eq!(app.balances().await, before);
}
