//! What the database refuses, and what `verify` finds when someone gets past that.

use wallet_domain::{Balances, Fact, Key, OperationKind};
use wallet_journal::Chain;

use crate::support::*;

async fn three_facts(app: &App) {
    app.given([commission(1, [100, 200, 700]), commission(2, [10, 20, 70]), payout(3, 500)]).await;
}

#[apply(on_both_stores!)]
async fn the_database_refuses_to_change_the_journal(app: &App) {
    three_facts(app).await;
    let wipe = if app.is_postgres() { "TRUNCATE journal" } else { "REPLACE INTO journal SELECT * FROM journal" };
    for sql in ["UPDATE journal SET kind = 5", "DELETE FROM journal WHERE position = 3", "DELETE FROM journal", wipe] {
        assert!(app.try_sql(sql).await.unwrap_err().to_string().contains("append-only"), "{sql}");
    }
    app.try_sql("INSERT INTO journal SELECT 4, kind, source_id, hash, body FROM journal WHERE position = 1")
        .await
        .unwrap_err();
    app.try_sql("UPDATE balances SET balance = -1 WHERE account_kind = 'AgentCommission'").await.unwrap_err();
}

#[tokio::test]
async fn sqlite_refuses_a_row_that_takes_a_key_or_fills_a_gap() {
    let app = App::on_sqlite();
    three_facts(&app).await;
    app.sql("DROP TRIGGER journal_refuses_delete; DELETE FROM journal WHERE position = 2").await;
    for sql in [
        "REPLACE INTO journal (kind, source_id, hash, body) SELECT kind, source_id, hash, body FROM journal LIMIT 1",
        "REPLACE INTO journal SELECT 1, 5, source_id, hash, body FROM journal WHERE position = 3",
        "INSERT INTO journal SELECT 2, 5, source_id, hash, body FROM journal WHERE position = 3",
    ] {
        assert!(app.try_sql(sql).await.unwrap_err().to_string().contains("append-only"), "{sql}");
    }
}

#[apply(on_both_stores!)]
async fn facts_are_appended_only_where_their_positions_say(app: &App) {
    three_facts(app).await;
    let mut tx = app.db().await.lock().await.unwrap();
    let [second, third] = wallet_journal::records_at(&mut tx, [2, 3]).await.unwrap().try_into().unwrap();
    let fact = Fact { key: Key::new(OperationKind::PayoutDebit, id(4)), ..third.fact };
    let booked = Balances::default().book(fact.into()).unwrap();
    let error = wallet_journal::append(&mut tx, Chain::ending_in(&second), &[booked]).await.unwrap_err().to_string();
    assert!(error.contains(if app.is_postgres() { "duplicate key" } else { "does not end at 3" }), "{error}");
}

#[apply(on_both_stores!)]
async fn verify_names_the_first_broken_position(app: &App) {
    app.skip_audit();
    for (tampering, position) in [
        ("UPDATE journal SET body = (SELECT body FROM journal WHERE position = 1) WHERE position = 2", 2),
        ("UPDATE journal SET hash = (SELECT hash FROM journal WHERE position = 1) WHERE position = 2", 2),
        ("UPDATE journal SET kind = 3 WHERE position = 1", 1),
        ("DELETE FROM journal WHERE position = 2", 2),
        ("DELETE FROM journal WHERE position = 3", 3),
        ("INSERT INTO journal SELECT 4, 5, source_id, hash, body FROM journal WHERE position = 3", 4),
        ("UPDATE ledger SET head_position = 2", 3),
    ] {
        let app = app.another().await;
        three_facts(&app).await;
        app.drop_journal_guards().await;
        app.sql(tampering).await;
        let before = app.balances().await;
        assert_eq!(app.run("verify --json").await.exits(1).json()["brokenPosition"], position, "{tampering}");
        app.run("rebuild").await.exits(1).says(&format!("damaged at position {position}"));
        assert_eq!(app.balances().await, before);
    }
}

#[apply(on_both_stores!)]
async fn verify_finds_an_amount_changed_on_both_sides_of_a_fact(app: &App) {
    three_facts(app).await;
    app.drop_journal_guards().await;
    let mut tx = app.db().await.lock().await.unwrap();
    let mut body = wallet_journal::fact_at(&mut tx, 3).await.unwrap().unwrap().body;
    for (paid, forged) in [(50_000_i64, 40_000_i64), (-50_000, -40_000)] {
        let at = body.windows(8).position(|bytes| bytes == paid.to_le_bytes()).unwrap();
        body[at..at + 8].copy_from_slice(&forged.to_le_bytes());
    }
    tx.execute("UPDATE journal SET body = $1 WHERE position = 3", &kernel_store::values![body.as_slice()])
        .await
        .unwrap();
    tx.commit().await.unwrap();
    app.run("verify").await.exits(1).says("position 3: its hash does not follow");
}

#[apply(on_both_stores!)]
async fn verify_names_each_wrong_row_and_rebuild_puts_it_right(app: &App) {
    three_facts(app).await;
    let sound = (app.balances().await, app.list("journal").await);
    for (tampering, found) in [
        ("UPDATE balances SET balance = 27001 WHERE account_kind = 'AgentCommission'", "270.01       270.00"),
        (
            "UPDATE balances SET account_kind = 'ReferralCommission' WHERE account_kind = 'AgentCommission'",
            "account_kind is",
        ),
        ("DELETE FROM balances WHERE account_kind = 'PlatformRevenue'", "PlatformRevenue"),
        (
            "INSERT INTO balances SELECT holder_id, account_kind, holder_id, 5, 5, 0, 0 FROM balances WHERE balance = 22000",
            "0.05",
        ),
        ("UPDATE entries SET amount = amount + 1 WHERE position = 2", "at position 2, amount is"),
        ("UPDATE entries SET balance_after = 1 WHERE position = 3", "at position 3, balance_after is 1"),
        ("DELETE FROM entries WHERE position = 1", "at position 1, the row is missing"),
        (
            "INSERT INTO entries SELECT account_id, 9, amount, 0, 0, NULL FROM entries WHERE position = 3",
            "no fact gives this row",
        ),
        (if app.is_postgres() { "DROP TABLE entries CASCADE" } else { "DROP TABLE entries" }, "the table is missing"),
        ("UPDATE facts SET revenue_after = 1 WHERE position = 1", "table facts: at position 1, revenue_after is 1"),
        (
            "UPDATE facts SET actor = 'someone' WHERE position = 1",
            "table facts: at position 1, actor is someone, should be null",
        ),
        ("DELETE FROM receipts_and_orders WHERE position = 1", "at position 1, the row is missing"),
    ] {
        app.sql(tampering).await;
        app.run("verify").await.exits(1).says(found);
        app.run("rebuild --dry-run").await.exits(0).says(found);
        app.run("verify").await.exits(1);
        app.run("rebuild").await.exits(0);
        assert_eq!((app.balances().await, app.list("journal").await), sound, "{tampering}");
    }
}

#[apply(on_both_stores!)]
async fn an_operators_own_table_is_not_taken_for_a_new_projection(app: &App) {
    three_facts(app).await;
    app.sql(
        "DELETE FROM projections WHERE name = 'receipts_and_orders'; DROP TABLE receipts_and_orders;
         CREATE TABLE receipts_and_orders AS SELECT 1 AS mine",
    )
    .await;
    app.run("migrate").await.exits(2).says("receipts_and_orders cannot be replaced").says("column mine");
    app.sql("ALTER TABLE receipts_and_orders RENAME TO own").await;
    app.run("migrate").await.exits(0);
    assert_eq!(app.number("SELECT count(mine) FROM own").await, 1);
    app.run("verify").await.exits(0);
}

#[apply(on_both_stores!)]
async fn a_wrong_balance_row_stops_nothing_and_pays_nothing(app: &App) {
    three_facts(app).await;
    app.sql("UPDATE balances SET balance = 99900000 WHERE account_kind = 'AgentCommission'").await;
    assert_eq!(app.ingest([commission(4, [0, 0, 30]), payout(5, 1_000)]).await.exits(1).json()["posted"], 1);
    app.run("rebuild").await.exits(0);
    assert!(app.balances().await.contains("AgentCommission:AGENT 300.00"));
}

#[apply(on_both_stores!)]
async fn verify_is_clean_while_a_writer_runs(app: &App) {
    let (events, _) = history(1_500);
    app.run("migrate").await.exits(0);
    let writing = async {
        for part in events.chunks(150) {
            app.given(part.to_vec()).await;
        }
    };
    let verifying = async {
        loop {
            app.audit().await;
        }
    };
    tokio::select! { () = writing => {}, () = verifying => {} }
}

#[tokio::test]
async fn one_statement_on_sqlite_may_change_many_megabytes() {
    let app = App::on_sqlite();
    app.run("migrate").await.exits(0);
    app.sql(
        "CREATE TABLE wide (number INTEGER UNIQUE, filling BLOB);
         WITH RECURSIVE numbers (number) AS (SELECT 1 UNION ALL SELECT number + 1 FROM numbers WHERE number < 5000)
         INSERT INTO wide SELECT number, zeroblob(3000) FROM numbers;
         UPDATE wide SET number = -number",
    )
    .await;
    assert_eq!(app.number("SELECT min(number) FROM wide").await, -5_000);
}
