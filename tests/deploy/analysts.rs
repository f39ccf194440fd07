//! The `report_` views, and what people build on them or on a projection.

use kernel_store::{Access, Store};

use super::*;

async fn rows(app: &App, columns: &str, from: &str) -> String {
    let columns: Vec<_> = columns.split(", ").map(|it| format!("coalesce(CAST({it} AS text), '-')")).collect();
    let mut tx = Store::connect(&app.url, Access::Read).await.unwrap().begin_read().await.unwrap();
    let sql = format!("SELECT {} FROM {from}", columns.join(" || ' ' || "));
    named(&tx.fetch(&sql, &[], |row| row.get::<String>(0)).await.unwrap().join("\n"))
}

#[apply(on_both_stores!)]
async fn the_views_show_exact_money_and_survive_a_rebuild_with_what_is_built_on_them(app: &App) {
    app.given([commission(1, [1, 2, 7]), payout(2, 3)]).await;
    let fee = "--debit PlatformRevenue --credit PlatformSettlement --amount 0.05 --purpose bank-fee";
    app.run(&format!("adjust --id {} {fee} --reason Tariff --actor finance", id(9))).await.exits(0);
    app.sql(
        "CREATE VIEW mine AS SELECT * FROM report_entries; CREATE VIEW raw AS SELECT balance FROM balances;
             CREATE INDEX my_index ON entries (amount)",
    )
    .await;
    app.run("rebuild").await.exits(0);
    app.sql("DROP VIEW report_balances; ALTER TABLE balances ADD COLUMN remark text").await;
    app.run("rebuild").await.exits(2).says("column remark");
    app.sql("ALTER TABLE balances DROP COLUMN remark").await;
    app.run("migrate").await.exits(0);

    let described =
        rows(app, "position, kind, agency_id, purpose, actor, reason", "report_facts ORDER BY position").await;
    assert_eq!(
        described,
        "1 CommissionCredit AGENCY - - -\n2 PayoutDebit - - - -\n3 Adjustment - bank-fee finance Tariff"
    );
    let own = format!("mine WHERE holder_id = '{AGENT}' ORDER BY position");
    let (money, expected) = match app.is_postgres() {
        true => (
            "amount, balance, occurred_at AT TIME ZONE 'UTC'",
            ["7.00 7.00 2026-03-16 09:00:00", "-3.00 4.00 2026-03-16 09:00:00"],
        ),
        false => (
            "amount_kopecks, balance_kopecks, occurred_at",
            ["700 700 2026-03-16T09:00:00.000000Z", "-300 400 2026-03-16T09:00:00.000000Z"],
        ),
    };
    assert_eq!(rows(app, money, &own).await, expected.join("\n"));
    let ids = format!("AgentCommission {RECEIPT} -\nAgentCommission - {}", id(0xf002));
    assert_eq!(rows(app, "account_kind, receipt_id, payout_order_id", &own).await, ids);
    assert_eq!(app.number("SELECT count(*) FROM report_balances, raw").await, 16);
    let in_kopecks = if app.is_postgres() { "CAST(balance * 100 AS bigint)" } else { "balance_kopecks" };
    assert_eq!(
        rows(
            app,
            &format!("position, account_kind, direction, {in_kopecks}"),
            "mine WHERE holder_id IS NULL ORDER BY 1"
        )
        .await,
        "1 PlatformRevenue Credit 100\n1 PlatformSettlement Debit -1000\n2 PlatformSettlement Credit -700\n\
         3 PlatformRevenue Debit 95\n3 PlatformSettlement Credit -695"
    );
    app.sql("DROP INDEX my_index").await;
}

#[apply(on_both_stores!)]
async fn an_upgrade_of_their_tables_defines_the_views_anew(app: &App) {
    app.given([commission(1, [1, 2, 7])]).await;
    app.sql(
        "DROP VIEW report_entries; CREATE VIEW report_entries AS SELECT position FROM entries;
         UPDATE projections SET version = version - 1 WHERE name IN ('entries', 'facts')",
    )
    .await;
    app.run("migrate").await.exits(0);
    assert_eq!(app.number("SELECT count(account_kind) FROM report_entries").await, 4);
}

#[apply(on_both_stores!)]
async fn a_foreign_key_to_a_projection_is_named_before_a_rebuild(app: &App) {
    app.given([commission(1, [1, 2, 7])]).await;
    app.sql("CREATE TABLE remarks (position bigint REFERENCES facts (position))").await;
    app.run("rebuild").await.exits(2).says("the table facts cannot be replaced").says("remarks");
    app.sql("DROP TABLE remarks").await;
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs PostgreSQL"]
async fn a_publication_is_carried_over_and_what_cannot_be_is_named_first() {
    let app = App::on_postgres().await;
    app.given([commission(1, [1, 2, 7])]).await;
    app.sql("CREATE PUBLICATION changes FOR TABLE balances; CREATE MATERIALIZED VIEW copy AS SELECT * FROM entries")
        .await;
    app.run("rebuild").await.exits(2).says("hangs on it: materialized view copy");
    app.sql("DROP MATERIALIZED VIEW copy; CREATE MATERIALIZED VIEW copy AS SELECT * FROM report_entries").await;
    app.sql("ALTER TABLE balances ADD CONSTRAINT mine CHECK (balance < 1000), ENABLE ROW LEVEL SECURITY").await;
    app.run("rebuild").await.exits(2).says("constraint mine").says("row security");
    app.sql(
        "ALTER TABLE balances DROP CONSTRAINT mine, DISABLE ROW LEVEL SECURITY; COMMENT ON COLUMN balances.balance IS 'Kopecks';
         CREATE TRIGGER idle BEFORE UPDATE ON balances FOR EACH ROW EXECUTE FUNCTION suppress_redundant_updates_trigger();
         ALTER TABLE balances DISABLE TRIGGER idle",
    )
    .await;
    app.run("rebuild").await.exits(0);
    app.run("rebuild").await.exits(0);
    let kept = "SELECT count(*) FROM pg_trigger, pg_description WHERE tgname = 'idle' AND tgenabled = 'D' AND description = 'Kopecks'";
    assert_eq!(app.number(kept).await, 1);
    assert_eq!(app.number("SELECT count(*) FROM pg_publication_tables WHERE tablename = 'balances'").await, 1);
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs PostgreSQL"]
async fn the_analyst_reads_the_views_and_nothing_else() {
    let deployment = Deployment::new().await;
    deployment.shell("psql $ADMIN -c 'CREATE SCHEMA own AUTHORIZATION wallet_analyst'").await;
    let analyst = deployment.url("analyst");
    postgres::execute(&analyst, "CREATE VIEW own.mine AS SELECT * FROM report_entries").await.unwrap();
    deployment.run("migrator", "rebuild").await.exits(0);
    postgres::execute(&analyst, "SELECT FROM own.mine, report_facts, report_balances").await.unwrap();
    let forbidden =
        ["SELECT FROM journal", "SELECT FROM balances", "SELECT FROM dead_letters", "DELETE FROM report_balances"];
    roles::assert_denied(&deployment, "analyst", &forbidden).await;
}
