use super::*;

const ADJUST: &str = "adjust --id 00000000-0000-4000-8000-00000000ad01 --debit PlatformSettlement \
                      --credit PlatformRevenue --amount 1.00 --reason test --actor finance";

pub async fn assert_denied(deployment: &Deployment, role: &str, statements: &[&str]) {
    for sql in statements {
        let error = postgres::execute(&deployment.url(role), sql).await.expect_err(sql);
        assert_eq!(error.as_database_error().unwrap().code().unwrap(), "42501", "{sql}: {error}");
    }
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs Kafka and PostgreSQL"]
async fn the_worker_does_its_work_and_cannot_alter_the_journal() {
    let (deployment, kafka, (events, totals)) = (Deployment::new().await, Kafka::shared().await, history(100));
    let app = &deployment.app;
    let _worker = kafka.worker(app, &format!("--store '{}'", deployment.url("worker"))).await;
    let (earlier, later) = events.split_at(events.len() / 2);
    kafka.produce(earlier.to_vec()).await;
    deployment.run("migrator", "rebuild").await.exits(0);
    kafka.produce(later.to_vec()).await;
    kafka.assert_totals(app, &totals).await;
    deployment.run("worker", ADJUST).await.exits(0);
    deployment.run("worker", "seal --to 31.03.2026").await.exits(0).says("recorded=true");

    let strays = "SELECT count(*) FROM pg_tables WHERE schemaname IN ('public', 'wallet')
                  AND (schemaname, tableowner) <> ('wallet', 'wallet_migrator')";
    assert_eq!(app.number(strays).await, 0);
    let forbidden = [
        "UPDATE journal SET kind = kind",
        "DELETE FROM journal",
        "TRUNCATE journal",
        "DROP TABLE journal",
        "ALTER TABLE journal DISABLE TRIGGER journal_is_append_only",
        "DROP TRIGGER journal_is_append_only ON journal",
        "DROP FUNCTION refuse_journal_change CASCADE",
        "CREATE TRIGGER mine BEFORE INSERT ON journal EXECUTE FUNCTION refuse_journal_change()",
        "SET session_replication_role = replica",
        "CREATE TABLE mine ()",
        "UPDATE actions SET actor = 'another'",
        "DELETE FROM actions",
    ];
    assert_denied(&deployment, "worker", &forbidden).await;
    deployment.run("worker", "rebuild").await.exits(2).says("permission denied");
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs PostgreSQL"]
async fn the_auditor_reads_everything_and_writes_nothing() {
    let deployment = Deployment::new().await;
    deployment.app.write("events.jsonl", lines_of([commission(1, [1, 2, 7]), payout(2, 900)]));
    deployment.app.write("register.csv", format!("Id,Amount\n{},10\n", id(1)));
    deployment.run("worker", "ingest events.jsonl").await.exits(1);
    deployment.run("migrator", "rebuild").await.exits(0);
    let before = deployment.run("auditor", "journal export").await.exits(0).stdout;

    let about = [format!("statement AgentCommission:{AGENT}"), format!("explain {}", id(1))];
    let reports =
        ["verify", "balances", "journal", "trial-balance", "reconcile register.csv", "dlq list", "dlq show 1"];
    for command in
        reports.into_iter().chain(["export hledger", "rebuild --dry-run"]).chain(about.iter().map(String::as_str))
    {
        deployment.run("auditor", command).await.exits(0);
    }
    deployment.run("auditor", "seal --to 31.03.2026").await.exits(0).says("recorded=false");
    deployment.app.write("events.jsonl", lines_of([commission(3, [1, 2, 7])]));
    for command in ["ingest events.jsonl", ADJUST, "dlq dismiss 1 --reason test", "rebuild"] {
        deployment.run("auditor", command).await.exits(2).says("permission denied");
    }
    let forbidden = ["INSERT INTO journal SELECT * FROM journal", "DELETE FROM balances", "CREATE TABLE mine ()"];
    assert_denied(&deployment, "auditor", &forbidden).await;
    assert_eq!(deployment.run("auditor", "journal export").await.stdout, before);
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs PostgreSQL"]
async fn rewards_works_under_roles_of_its_own() {
    let deployment = Deployment::new().await;
    deployment.shell("for role in migrator worker auditor; do psql $ADMIN -c \"ALTER ROLE rewards_$role PASSWORD 'hunter2'\"; done").await;
    let [migrator, worker, auditor] = ["migrator", "worker", "auditor"]
        .map(|role| Rewards { app: &deployment.app, url: deployment.url(role).replace("//wallet_", "//rewards_") });
    migrator.run("migrate").await.exits(0);
    worker.run("simulate --deals 30 --set-up --out deals.jsonl").await.exits(0);
    auditor.run("ingest deals.jsonl").await.exits(2).says("permission denied");
    worker.run("ingest deals.jsonl").await.exits(0);
    let api = worker.serve().await;
    api.confirm_and_receive().await;
    api.pay_everyone().await;
    worker.audit().await;
    auditor.audit().await;

    assert_denied(&deployment, "migrator", &["SELECT FROM rewards.accruals"]).await;
    for sql in ["SELECT FROM wallet.journal", "DROP TRIGGER rows_are_final ON history", "TRUNCATE outbox"] {
        assert!(
            matches!(
                worker.try_sql(sql).await,
                Err(kernel_store::StoreError::Failed(kernel_store::Failure::Denied, _))
            ),
            "{sql}"
        );
    }
}
