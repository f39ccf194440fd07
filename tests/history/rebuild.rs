use std::time::Duration;

use crate::support::*;

async fn shadows(app: &App) -> usize {
    let tables = app.db().await.begin_read().await.unwrap().tables().await.unwrap();
    tables.iter().filter(|table| table.ends_with("_shadow")).count()
}

#[apply(on_both_stores!)]
async fn writers_readers_and_verify_go_on_through_rebuilds(app: &App) {
    let (events, totals) = history(2_500);
    let (first, rest) = events.split_at(500);
    app.given(first.to_vec()).await;
    let accounts = app.list("balances").await.len();
    let done = std::cell::Cell::new(false);
    let writing = async {
        for part in rest.chunks(250) {
            app.given(part.to_vec()).await;
        }
        done.set(true);
    };
    let meanwhile = async |command: &str, rows: usize| {
        while !done.get() {
            assert!(app.list(command).await.len() >= rows);
        }
    };
    tokio::join!(writing, meanwhile("rebuild", 1), meanwhile("verify", 1), meanwhile("balances", accounts));
    app.assert_totals(&totals).await;
}

#[apply(on_both_stores!)]
async fn a_rebuild_leaves_letters_offsets_and_the_cursor_alone(app: &App) {
    app.ingest([commission(1, [1, 2, 7]), payout(2, 900)]).await.exits(1);
    app.sql("INSERT INTO offsets VALUES ('t', 0, 9, 1, NULL, NULL, NULL); UPDATE publisher SET position = 1").await;
    // Each export adds an action, so only the tables' rows are compared.
    let rows = async || {
        let lines = app.run("journal export").await.lines();
        lines.into_iter().filter(|line| line.get("row").is_some()).collect::<Vec<_>>()
    };
    let before = rows().await;
    assert!(before.len() >= 3);
    assert_eq!(app.list("rebuild entries").await[0]["projections"], serde_json::json!(["entries"]));
    app.run("rebuild").await.exits(0);
    assert_eq!(rows().await, before);
}

#[apply(on_both_stores!)]
async fn a_second_rebuild_is_refused_and_a_killed_one_is_cleaned_up(app: &App) {
    app.given(history(8_000).0).await;
    let before = app.balances().await;
    // On PostgreSQL this reader holds the rebuild at its swap. On SQLite it is caught in its replay.
    let reader = app.db().await.begin_read().await.unwrap();
    let mut first = app.command("rebuild").spawn().unwrap();
    let db = app.db().await;
    while !db.begin_read().await.unwrap().tables().await.unwrap().contains(&"entries_shadow".into()) {
        assert!(first.try_wait().unwrap().is_none());
    }
    signal(&first, "STOP");
    app.run("rebuild").await.exits(2).says("another rebuild is running");
    first.kill().await.unwrap();
    reader.close().await.unwrap();
    assert!(shadows(app).await > 0);
    assert_eq!(app.balances().await, before);
    app.audit().await;
    app.run("rebuild").await.exits(0);
    assert_eq!(shadows(app).await, 0);
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs PostgreSQL"]
async fn a_long_reader_delays_the_swap_and_nobody_else() {
    let app = &App::on_postgres().await;
    app.given([commission(1, [1, 2, 7])]).await;
    let mut reader = app.db().await.begin_read().await.unwrap();
    let mut rebuild = app.command("rebuild").stderr(std::fs::File::create(app.path("log")).unwrap()).spawn().unwrap();
    let attempts = || std::fs::read_to_string(app.path("log")).unwrap().matches("a long reader").count();
    eventually("it tries to swap", async || attempts() > 0).await;
    let others = async {
        app.given([commission(2, [1, 2, 7])]).await;
        app.audit().await;
    };
    tokio::time::timeout(Duration::from_secs(60), others).await.unwrap();
    assert!(reader.exists("SELECT 1 FROM entries", &[]).await.unwrap());
    // Someone who reads only a shadow table delays it as well.
    let mut curious = app.db().await.store.begin_read().await.unwrap();
    assert!(curious.exists("SELECT 1 FROM entries_shadow", &[]).await.unwrap());
    reader.close().await.unwrap();
    let so_far = attempts();
    eventually("it tries twice more", async || attempts() > so_far + 1).await;
    curious.close().await.unwrap();
    assert!(rebuild.wait().await.unwrap().success());
    assert!(app.balances().await.contains("AGENT 14.00"));
    app.audit().await;
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs PostgreSQL"]
async fn autovacuum_gives_way_to_the_swap() {
    let server = Server::start("postgres");
    let app = &App::on_server(server.address()).await;
    app.given(history(2_000).0).await;
    app.sql("ALTER TABLE entries SET (autovacuum_vacuum_cost_delay = 100, autovacuum_vacuum_cost_limit = 1)").await;
    for sql in ["ALTER SYSTEM SET autovacuum_naptime = 1", "SELECT pg_reload_conf()"] {
        postgres::execute(&server.address(), sql).await.unwrap();
    }
    let crawling = "SELECT count(*) FROM pg_stat_progress_vacuum WHERE relid = to_regclass('entries')";
    eventually("autovacuum starts", async || app.number(crawling).await == 1).await;
    assert!(!app.run("rebuild").await.exits(0).stderr.contains("a long reader"));
    let log = std::fs::read_to_string(server.folder().join("postgres/server.log")).unwrap();
    assert!(log.contains("canceling autovacuum task"));
    app.audit().await;
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs PostgreSQL"]
async fn a_rebuild_that_lost_its_lock_swaps_nothing() {
    let app = &App::on_postgres().await;
    app.given([commission(1, [1, 2, 7])]).await;
    let reader = app.db().await.begin_read().await.unwrap();
    let rebuild = app.command("rebuild").spawn().unwrap();
    eventually("it has begun", async || shadows(app).await > 0).await;
    let cut = "SELECT count(pg_terminate_backend(pid, 10000)) FROM pg_stat_activity
               WHERE datname = current_database() AND query LIKE 'SELECT 1 WHERE pg_try_advisory_lock%'";
    assert_eq!(app.number(cut).await, 1);
    reader.close().await.unwrap();
    Run::from(rebuild.wait_with_output().await.unwrap()).exits(2);
    assert!(shadows(app).await > 0, "they may be another rebuild's by now");
    app.audit().await;
}
