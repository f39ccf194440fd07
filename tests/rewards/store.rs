//! What the database refuses by itself, and what `verify` finds of the rest.

use super::*;

async fn paid_stage(app: &App) -> Stage<'_> {
    let stage = Stage::new(app).await;
    stage.given([bond(), deal(1)]).await;
    stage.api.confirm_and_receive().await;
    stage
        .agency
        .act("agency/accruals", &stage.accrual(1).await, "distribution", json!({"agentAmount": "1000", "reason": "r"}))
        .await;
    stage.api.pay_everyone().await;
    stage.given([deal(2)]).await;
    stage.pin.post("platform/receipts", receipt_of(&[stage.confirm(2).await])).await;
    stage.rewards.audit().await;
    stage
}

#[apply(on_both_stores!)]
async fn the_database_refuses_to_double_or_rewrite_money(app: &App) {
    let stage = paid_stage(app).await;
    let paid = "(SELECT id FROM accruals WHERE status = 'Paid')";
    for (sql, constraint) in [
        (
            "UPDATE accruals SET deal_id = (SELECT deal_id FROM accruals WHERE status = 'Paid')".into(),
            ["one_accrual_per_deal"; 2],
        ),
        (
            format!("UPDATE receipt_items SET accrual_id = {paid} WHERE status = 'Draft'"),
            ["one_receipt_per_accrual", "receipt_items.accrual_id"],
        ),
        (
            format!("UPDATE order_items SET accrual_id = {paid}, referral_id = NULL"),
            ["one_order_per_accrual", "order_items.accrual_id"],
        ),
        ("UPDATE receipts SET amount = 1".into(), ["a registered receipt"; 2]),
        ("DELETE FROM receipt_items".into(), ["a registered receipt"; 2]),
        ("UPDATE adjustments SET reason = 'another'".into(), ["an audit row"; 2]),
        ("DELETE FROM history".into(), ["an audit row"; 2]),
        ("DELETE FROM outbox".into(), ["an event cannot"; 2]),
        ("DELETE FROM referrals".into(), ["nothing is deleted"; 2]),
        ("UPDATE accruals SET agent_amount = amount".into(), ["check constraint", "CHECK constraint"]),
    ] {
        let error = stage.rewards.try_sql(&sql).await.expect_err(&sql).to_string();
        assert!(error.contains(constraint[usize::from(!app.is_postgres())]), "{sql}: {error}");
    }
}

#[apply(on_both_stores!)]
async fn verify_finds_a_kopeck_and_rebuild_mends_the_statistics(app: &App) {
    let stage = paid_stage(app).await;
    for (table, column, fault) in [
        ("accruals", "amount", "its gross does not follow"),
        ("accruals", "fee", "its fee is not its points"),
        ("accruals", "agent_amount", "the agent's share does not follow"),
        ("referrals", "amount", "its amount does not follow"),
        ("orders", "amount", "not the sum of its items"),
        ("order_items", "amount", "an item is not its share"),
        ("rules", "percent_ppm", "its snapshots are not those"),
        ("policies", "version", "not the last in its history"),
        ("agent_statistics", "paid", "run `rewards rebuild`"),
        ("pool_totals", "shares", "run `rewards rebuild`"),
        ("receivable_totals", "amount", "run `rewards rebuild`"),
    ] {
        stage.rewards.try_sql(&format!("UPDATE {table} SET {column} = {column} + 1")).await.unwrap();
        stage.rewards.run("verify").await.exits(1).says(fault);
        stage.rewards.try_sql(&format!("UPDATE {table} SET {column} = {column} - 1")).await.unwrap();
    }
    for (table, column, other) in [("accruals", "agent_id", "agency_id"), ("referrals", "partner_id", "bond_id")] {
        let swap = format!("UPDATE {table} SET {column} = {other}, {other} = {column} WHERE status <> 'Paid'");
        stage.rewards.try_sql(&swap).await.unwrap();
        stage.rewards.run("verify").await.exits(1).says("not those of its events");
        stage.rewards.try_sql(&swap).await.unwrap();
    }
    let before = stage.api.of(AGENT).get("my/performance").await;
    stage.rewards.try_sql("DELETE FROM agent_statistics; DELETE FROM pool_totals").await.unwrap();
    stage.rewards.run("rebuild").await.exits(0).says("of 1 agent.");
    assert_eq!((&before["accrued"], &stage.api.of(AGENT).get("my/performance").await), (&json!("151000.00"), &before));
    stage.rewards.audit().await;
}

#[apply(on_both_stores!)]
async fn a_change_whose_event_cannot_be_stored_is_not_made(app: &App) {
    let stage = Stage::new(app).await;
    stage.given([deal(1)]).await;
    stage.rewards.try_sql("ALTER TABLE outbox RENAME TO away").await.unwrap();
    let before = stage.accrual(1).await;
    assert_eq!(stage.developer.try_act("developer/accruals", &before, "confirm", json!({})).await.0, 503);
    stage.rewards.ingest([cancellation(1)]).await.exits(2);
    stage.rewards.try_sql("ALTER TABLE away RENAME TO outbox").await.unwrap();
    assert_eq!(stage.accrual(1).await, before);
    stage.rewards.audit().await;
}
