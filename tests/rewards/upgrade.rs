//! What any released format of rewards stored still opens, whole.

use std::path::Path;

use super::*;

// Deal 1 is paid, deal 2 is split anew, and deal 3 is cancelled after its money.
#[apply(on_both_stores!)]
async fn every_frozen_store_goes_on_with_its_cancelled_deals_held(app: &App) {
    app.skip_audit();
    let name = if app.is_postgres() { "rewards-postgres.sql" } else { "rewards-sqlite.db" };
    let folders = Path::new(FIXTURES).join("stores").read_dir().unwrap();
    let stores: Vec<_> = folders.map(|folder| folder.unwrap().path().join(name)).filter(|it| it.exists()).collect();
    assert!(!stores.is_empty());
    for store in stores {
        let app = app.another().await;
        if app.is_postgres() {
            postgres::execute(&app.url, &std::fs::read_to_string(store).unwrap()).await.unwrap();
        } else {
            app.write("rewards.db", std::fs::read(store).unwrap());
        }
        let rewards = Rewards::beside(&app);
        rewards.run("migrate").await.exits(0);
        let stage = Stage::on(rewards).await;
        stage.assert_balances([310_000, 290_000, 20_000, 150_000]).await;
        assert_eq!(stage.agency.get("agency/summary").await["own"]["held"], "290000.00");
        stage.rewards.hear_wallet().await;
        stage.rewards.run("status").await.exits(0);

        let conflicting = stage.rewards.ingest([edited(deal(2), &AGENT.to_string(), &OTHER_AGENT.to_string())]).await;
        conflicting.exits(1);
        let kept = |number| edited(deal(number), NOON, "2026-06-01T12:00:00+03:00");
        stage.given([1, 2, 3].map(kept)).await;
        stage.rewards.ingest([edited(kept(2), "54.3", "54.4")]).await.exits(1);

        let cancelled = stage.accrual(3).await;
        assert_eq!(ids(&stage.pin.all("platform/accruals?held=true").await), [&cancelled["id"]]);
        stage.refund(&cancelled, json!({})).await;
        stage.bounce(&json!({"id": stage.accrual(1).await["payoutOrderId"]})).await;
        stage.api.pay_everyone().await;
        stage.assert_balances([0, 190_000, 0, 100_000]).await;
    }
}
