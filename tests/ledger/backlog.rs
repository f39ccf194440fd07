//! A writer with a backlog remembers balances between batches, and must notice when they stop being true.

use wallet_posting::{Outcome, Writer};

use crate::support::*;

/// Credits the agent with 1,000 rubles, in a batch large enough to be remembered.
async fn post_backlog(writer: &mut Writer, first_id: u128) {
    let batch: Vec<_> = (first_id..first_id + 1_000).map(|id| delivery(&commission(id, [0, 0, 1]))).collect();
    assert_eq!(post_batch(writer, &batch).await.facts.len(), 1_000);
}

async fn pays(writer: &mut Writer, item: u128, rubles: i64) -> bool {
    matches!(post_batch(writer, &[delivery(&payout(item, rubles))]).await.outcomes[..], [Outcome::Posted { .. }])
}

#[apply(on_both_stores!)]
async fn money_that_another_writer_paid_out_is_not_paid_again(app: &App) {
    let mut writer = Writer::new(app.db().await);
    post_backlog(&mut writer, 10_000).await;
    app.given([payout(1, 1_000)]).await;
    assert!(!pays(&mut writer, 2, 1_000).await);
}

#[apply(on_both_stores!)]
async fn a_balance_that_a_rebuild_corrected_stays_corrected(app: &App) {
    app.given([commission(1, [0, 0, 100])]).await;
    app.sql("UPDATE balances SET balance = 0 WHERE account_kind = 'AgentCommission'").await;
    let mut writer = Writer::new(app.db().await);
    post_backlog(&mut writer, 10_000).await;
    app.run("rebuild").await.exits(0);
    assert!(pays(&mut writer, 2, 1_100).await);
}

#[apply(on_both_stores!)]
async fn an_overstated_balance_is_remembered_as_one(app: &App) {
    app.given([commission(1, [0, 0, 100])]).await;
    app.sql("UPDATE balances SET balance = balance * 2 WHERE account_kind = 'AgentCommission'").await;
    let mut writer = Writer::new(app.db().await);
    post_backlog(&mut writer, 10_000).await;
    post_backlog(&mut writer, 20_000).await;
    assert!(!pays(&mut writer, 2, 2_101).await);
    app.run("rebuild").await.exits(0);
}
