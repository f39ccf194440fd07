use super::*;

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs Kafka and PostgreSQL"]
async fn a_dump_taken_under_load_restores_and_the_workers_read_the_rest_again() {
    let (deployment, kafka, (events, totals)) = (Deployment::new().await, Kafka::shared().await, history(600));
    let (app, as_worker) = (&deployment.app, format!("--store '{}'", deployment.url("worker")));
    let parts: Vec<_> = events.chunks(events.len().div_ceil(3)).map(<[_]>::to_vec).collect();
    let mut worker = kafka.worker(app, &as_worker).await;
    kafka.produce(parts[0].clone()).await;
    kafka.until_caught_up(app).await;
    let dump = format!("pg_dump --format custom --schema wallet --file wallet.dump '{}'", deployment.url("auditor"));
    tokio::join!(kafka.produce(parts[1].clone()), deployment.shell(&dump));
    kafka.produce(parts[2].clone()).await;
    kafka.assert_totals(app, &totals).await;
    worker.stop().await;

    deployment.shell("psql $ADMIN -c 'DROP SCHEMA wallet CASCADE'").await;
    deployment.shell("pg_restore --single-transaction --dbname $ADMIN wallet.dump").await;
    let restored = deployment.run("auditor", "verify --json").await.exits(0).json()["position"].as_u64().unwrap();
    assert!((1..totals.facts).contains(&restored));
    postgres::execute(&deployment.url("migrator"), "DELETE FROM journal").await.unwrap_err();
    roles::assert_denied(&deployment, "worker", &["DELETE FROM journal", "TRUNCATE journal"]).await;

    let _worker = kafka.worker(app, &as_worker).await;
    kafka.until_caught_up(app).await;
    app.assert_totals(&totals).await;
    let told: std::collections::HashSet<_> = kafka.notifications().iter().map(|it| text(&it["EntryId"])).collect();
    assert_eq!(told.len() as u64, totals.holder_entries);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_copy_of_a_sqlite_store_in_use_is_whole() {
    let (app, copy, (events, totals)) = (App::on_sqlite(), App::on_sqlite(), history(100));
    let _in_use = app.db().await;
    app.given(events).await;
    let source = rusqlite::Connection::open(app.path("wallet.db")).unwrap();
    source.execute("VACUUM INTO $1", [copy.path("wallet.db").to_str()]).unwrap();
    copy.assert_totals(&totals).await;
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs PostgreSQL"]
async fn the_auditor_of_rewards_dumps_it_and_the_restored_store_goes_on() {
    let deployment = Deployment::new().await;
    let as_role = |role| Rewards { app: &deployment.app, url: deployment.url(role).replace("wallet_", "rewards_") };
    let [migrator, worker, auditor] = ["migrator", "worker", "auditor"].map(as_role);
    deployment.shell("for role in migrator worker auditor; do psql $ADMIN -c \"ALTER ROLE rewards_$role PASSWORD 'hunter2'\"; done").await;
    migrator.run("migrate").await.exits(0);
    let mut market = platform_fixtures::deals::Deals::new(1, 40, 5);
    let api = worker.serve().await;
    api.set_up(market.settings()).await;
    worker.ingest(market.by_ref().take(20).flat_map(|deal| deal.events)).await.exits(0);
    api.confirm_and_receive().await;
    let before = worker.balances().await;
    drop(api);

    deployment.shell(&format!("pg_dump --format custom --schema rewards --file rewards.dump '{}'", auditor.url)).await;
    deployment.shell("psql $ADMIN -c 'DROP SCHEMA rewards CASCADE'").await;
    deployment.shell("pg_restore --single-transaction --dbname $ADMIN rewards.dump").await;
    assert_eq!(worker.balances().await, before);
    worker.ingest(market.by_ref().flat_map(|deal| deal.events)).await.exits(0);
    worker.serve().await.confirm_and_receive().await;
    assert_eq!(worker.balances().await, balances_of(&market));
    auditor.run("verify").await.exits(0);
}
