//! Rewards is restored from a backup, and has lost steps that the wallet has posted.

use super::*;

async fn lost_steps(stage: &Stage<'_>) -> Vec<String> {
    let status = stage.rewards.run("status --json").await.json();
    let mut kinds: Vec<_> = status["lostSteps"].as_array().unwrap().iter().map(|step| text(&step["kind"])).collect();
    kinds.sort();
    kinds.dedup();
    kinds
}

/// The wallet has all that was done since the backup.
async fn lose(stage: Stage<'_>) -> Stage<'_> {
    stage.rewards.tell_wallet().await.exits(0);
    let stage = stage.restored().await;
    stage.rewards.compare().await.exits(1);
    stage
}

async fn assert_put_right(stage: &Stage<'_>, rubles: [i64; 4]) {
    stage.assert_balances(rubles).await;
    stage.rewards.hear_wallet().await;
    stage.rewards.run("status").await.exits(0);
    stage.rewards.compare().await.exits(0);
}

#[apply(on_both_stores!)]
async fn every_kind_of_step_is_entered_again_and_moves_nothing(app: &App) {
    let stage = Stage::new(app).await;
    stage.given([bond()]).await;
    let [old, unpaid] = stage.receive([1, 3]).await;
    let order = stage.pay(&old).await;
    stage.rewards.back_up().await;
    let steps = async |stage: &Stage<'_>| {
        let [new] = stage.receive([2]).await;
        stage
            .agency
            .act("agency/accruals", &new, "distribution", json!({"agentAmount": "200000", "reason": "A bonus"}))
            .await;
        let refund = stage.refund(&new, json!({"amount": "30000"})).await;
        stage.pin.act(COMPENSATIONS, &refund, "reverse", json!({"reason": "Too little"})).await;
        stage.refund(&new, json!({"amount": "150000"})).await;
        stage.bounce(&order).await;
        let corrected = json!({"amount": "4000", "reason": "Agreed"});
        stage.pin.act("platform/referral-accruals", &stage.referral(2).await, "adjust", corrected).await;
        let reason = json!({"reason": "Not their client"});
        stage.pin.act("platform/referral-accruals", &stage.referral(2).await, "cancel", reason).await;
        stage.pay(&unpaid).await;
        stage.pay(&old).await
    };
    assert_eq!(steps(&stage).await["amount"], "150000.00");

    let stage = lose(stage).await;
    let facts = app.list("journal").await.len();
    stage.rewards.hear_wallet().await;
    stage.rewards.run("status").await.exits(1).says("Enter them again");
    assert_eq!(lost_steps(&stage).await.len(), rewards_domain::net::EventKind::ALL.len());
    assert_eq!(steps(&stage).await["amount"], "0.00");
    assert_put_right(&stage, [100_000, 225_000, 20_000, 125_000]).await;
    assert_eq!(app.list("journal").await.len(), facts);
}

#[apply(on_both_stores!)]
async fn a_lost_payout_is_withheld_from_its_own_share_whatever_became_of_its_order(app: &App) {
    let stage = Stage::new(app).await;
    let [other, drafted, approved, rejected] = stage.receive([1, 2, 3, 4]).await;
    let mut orders = Vec::new();
    for share in [&drafted, &approved, &rejected] {
        orders.push(stage.agency.post(ORDERS, json!({"accrualIds": [share["id"]]})).await);
    }
    for order in &orders[1..] {
        stage.agency.act(ORDERS, order, "approve", json!({})).await;
    }
    stage.rewards.back_up().await;
    let paid = json!({"paidAt": "2026-07-02T12:00:00+03:00"});
    stage.agency.act(ORDERS, &orders[0], "approve", json!({})).await;
    for order in &orders {
        stage.agency.act(ORDERS, order, "mark-paid", paid.clone()).await;
    }

    let stage = lose(stage).await;
    stage.rewards.hear_wallet().await;
    assert_eq!(stage.pay(&other).await["amount"], "150000.00");
    assert_eq!(stage.agency.act(ORDERS, &orders[0], "approve", json!({})).await["amount"], "0.00");
    for order in &orders[..2] {
        stage.agency.act(ORDERS, order, "mark-paid", paid.clone()).await;
    }
    stage.agency.act(ORDERS, &orders[2], "reject", json!({"reason": "Too old"})).await;
    assert_eq!(lost_steps(&stage).await, ["PayoutDebit"]);
    let entered = stage.pay(&rejected).await;
    assert_put_right(&stage, [0, 400_000, 0, 200_000]).await;

    assert_eq!(stage.bounce(&entered).await["amount"], "150000.00");
    assert_eq!(stage.pay(&rejected).await["amount"], "150000.00");
    assert_put_right(&stage, [0, 400_000, 0, 200_000]).await;
}

#[apply(on_both_stores!)]
async fn a_share_that_is_paid_again_before_rewards_has_heard_becomes_a_debt(app: &App) {
    let stage = Stage::new(app).await;
    let [twice, next] = stage.receive([1, 2]).await;
    stage.rewards.back_up().await;
    stage.pay(&twice).await;
    let stage = lose(stage).await;
    assert_eq!(stage.pay(&twice).await["amount"], "150000.00");
    stage.rewards.hear_wallet().await;
    assert_eq!(stage.pay(&next).await["withheld"], "150000.00");
    assert_put_right(&stage, [0, 200_000, 0, 100_000]).await;
}

#[apply(on_both_stores!)]
async fn a_lost_compensation_counts_and_is_entered_again_only_as_it_was(app: &App) {
    let stage = Stage::new(app).await;
    let [accrual] = stage.receive([1]).await;
    stage.rewards.back_up().await;
    stage.refund(&accrual, json!({"amount": "60000"})).await;
    let stage = lose(stage).await;
    stage.rewards.hear_wallet().await;
    assert_eq!(stage.pay(&accrual).await["amount"], "120000.00");
    let guess = stage.compensate(&accrual, json!({"amount": "50000"})).await;
    let refused = stage.pin.try_act(COMPENSATIONS, &guess, "refund", json!({"paidAt": LATER})).await;
    assert_refused(refused, "409 CONFLICT: with other amounts");
    stage.pin.act(COMPENSATIONS, &guess, "cancel", json!({})).await;
    stage.refund(&accrual, json!({"amount": "60000"})).await;
    assert_put_right(&stage, [0, 80_000, 0, 40_000]).await;
}

#[apply(on_kafka!)]
async fn a_worker_that_cannot_hear_the_wallet_stays_ready_and_says_so(app: &App, kafka: &Kafka) {
    let (stage, ()) = tokio::join!(Stage::new(app), Rewards::create_topics(kafka));
    let [accrual] = stage.receive([1]).await;
    kafka.delete(NOTIFICATIONS).await;
    let worker = stage.rewards.worker(kafka).await;
    worker.until_ready().await;
    eventually("it says so", async || worker.metric("rewards_wallet_topic_unread").await == 1).await;

    kafka.create(NOTIFICATIONS, PARTITIONS).await;
    app.run("migrate").await.exits(0);
    let _wallet = kafka.worker(app, "").await;
    eventually("the commission is posted", async || app.list("journal").await.len() == 1).await;
    let write_off = "--credit PlatformRevenue --amount 1000 --purpose write-off --reason fine";
    app.run(&format!("adjust --id {} --debit AgentCommission:{AGENT} {write_off}", id(0xad))).await.exits(0);
    app.given([commission(0x99, [1, 2, 3])]).await;
    eventually("it hears", async || worker.metric("rewards_lost_steps").await == 2).await;
    assert_eq!(worker.metric("rewards_wallet_topic_unread").await, 0);
    assert_eq!(stage.pay(&accrual).await["amount"], "149000.00");
}

#[apply(on_both_stores!)]
async fn a_lost_split_that_took_a_whole_share_is_entered_again(app: &App) {
    let stage = Stage::new(app).await;
    stage.given([deal(1)]).await;
    stage.api.confirm_and_receive().await;
    stage.rewards.back_up().await;
    let split = async |stage: &Stage<'_>| {
        let body = json!({"agentAmount": "0", "reason": "The agency's own deal"});
        stage.agency.act("agency/accruals", &stage.accrual(1).await, "distribution", body).await;
    };
    split(&stage).await;
    let stage = lose(stage).await;
    stage.rewards.hear_wallet().await;
    split(&stage).await;
    assert_put_right(&stage, [0, 250_000, 0, 50_000]).await;
}
