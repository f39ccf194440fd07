//! A batch reads what it names, however large the tables have grown. Counted in rows, not in time.

use platform_fixtures::{Options, Order};
use wallet_posting::Writer;

use crate::support::*;

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs PostgreSQL"]
async fn tables_that_were_analysed_while_empty_are_not_scanned() {
    assert_nothing_is_scanned_after("VACUUM ANALYZE", 0).await;
}

/// As after a long dry run. The planner then takes a table to have no rows, however it grows.
#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs PostgreSQL"]
async fn tables_that_were_analysed_after_a_rollback_are_not_scanned() {
    assert_nothing_is_scanned_after(
        "BEGIN;
         INSERT INTO journal SELECT n, 1, gen_random_uuid(), '', '' FROM generate_series(1, 200) n;
         INSERT INTO balances SELECT gen_random_uuid(), '', NULL, 0, 0, 0, 0 FROM generate_series(1, 200);
         INSERT INTO dead_letters (id, subject, fingerprint, topic, holders, message_hash, origin, made_at, made_after,
                                   code, reason, state, posted_late)
             SELECT n, gen_random_uuid(), gen_random_uuid(), '', '', '', '', 0, 0, '', '', 'open', 0
             FROM generate_series(1, 200) n;
         ROLLBACK; ANALYZE",
        200,
    )
    .await;
}

/// The statistics also count the rows that `sql` has added to the journal and rolled back.
async fn assert_nothing_is_scanned_after(sql: &str, rolled_back: u64) {
    let app = App::on_postgres().await;
    let (events, totals) = simulated(Options { deals: 1_000, order: Order::PayoutsFirst, ..Options::default() });
    let mut writer = Writer::new(app.db().await);
    postgres::execute(&app.url, sql).await.unwrap();
    for batch in events.chunks(50) {
        post_batch(&mut writer, &batch.iter().map(delivery).collect::<Vec<_>>()).await;
    }
    writer.db().store.close().await;

    let statistic = async |what: &str, table: &str| {
        app.number(&format!("SELECT {what} FROM pg_stat_user_tables WHERE relname = '{table}'")).await
    };
    let all_counted = async || statistic("n_tup_ins", "journal").await.cast_unsigned() == totals.facts + rolled_back;
    eventually("the writer's statistics arrive", all_counted).await;
    for table in ["journal", "dead_letters", "balances", "agency_agents"] {
        // Setting the store up takes a few, such as one for each index.
        assert!(statistic("seq_scan", table).await <= 9, "{table} was scanned");
        // Only live rows count: how long dead ones stay in an index depends on the server's other databases.
        let (read, written) =
            (statistic("idx_tup_fetch", table).await, statistic("n_tup_ins + n_tup_upd", table).await);
        assert!(read < 4 * written, "{read} rows of {table} were read by its indexes, for {written} written");
    }
}
