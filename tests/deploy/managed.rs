//! PostgreSQL with the settings, versions and standbys that others give it.

use std::time::Duration;

use super::*;

fn database(app: &App) -> &str {
    app.url.rsplit('/').next().unwrap()
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs PostgreSQL 14 and 18"]
async fn version_14_is_refused_and_18_works() {
    for version in ["14", "18"] {
        let mut server = Server::prepare("postgres");
        server.set("WALLET_POSTGRES_VERSION", version.into());
        server.order("start");
        let (app, (events, totals)) = (App::on_server(server.address()).await, history(100));
        if version == "14" {
            app.run("migrate").await.exits(2).says("is PostgreSQL 14; it takes 15 or later");
            continue;
        }
        app.given(events).await;
        app.sql("CREATE VIEW mine AS SELECT * FROM report_entries; CREATE INDEX my_index ON entries (amount)").await;
        app.run("rebuild").await.exits(0);
        app.assert_totals(&totals).await;
        assert!(app.number("SELECT count(*) FROM mine").await > 0);
    }
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs PostgreSQL"]
async fn a_publication_of_all_tables_and_the_servers_timeouts_stop_nothing() {
    let (app, (events, totals)) = (App::on_postgres().await, history(1_000));
    app.sql("CREATE PUBLICATION everything FOR ALL TABLES").await;
    for limit in ["statement_timeout", "idle_session_timeout", "idle_in_transaction_session_timeout"] {
        let sql = format!("ALTER DATABASE {} SET {limit} = '40ms'", database(&app));
        postgres::execute(&postgres::shared_server(), &sql).await.unwrap();
    }
    app.given(events).await;
    let mut slow = app.db().await.store.begin().await.unwrap();
    slow.run("SELECT pg_sleep(0.1); UPDATE publisher SET lease_renewal = 1").await.unwrap();
    slow.commit().await.unwrap();
    app.run("rebuild").await.exits(0);
    app.assert_totals(&totals).await;
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs PostgreSQL"]
async fn writers_find_the_primary_and_readers_may_use_the_standby() {
    let (primary, mut app) = (Server::start("postgres"), App::on_sqlite());
    let standby = primary.standby_on(free_port());
    app.url = format!("postgres://postgres@127.0.0.1:{},127.0.0.1:{}/postgres", standby.port, primary.port);
    app.given([commission(1, [0, 0, 7])]).await;
    let of_standby = format!("--read-store '{}?target_session_attrs=standby'", app.url);
    eventually("the standby has it", async || app.run(&format!("balances {of_standby}")).await.stdout.contains("7.00"))
        .await;
    postgres::execute(&standby.address(), "SELECT pg_wal_replay_pause()").await.unwrap();
    app.given([commission(2, [0, 0, 1])]).await;
    app.run(&format!("verify {of_standby}")).await.exits(0).says("1 fact");
    app.run(&format!("seal --to 31.03.2026 {of_standby}")).await.exits(0).says("recorded=true");

    let server = Service::start(&app, with_tokens(app.command(&format!("serve {of_standby}")))).await;
    let request = http().get(format!("{}/api/v1/my/wallet", server.base)).bearer_auth(token(AGENT, AGENCY));
    assert!(request.send().await.unwrap().text().await.unwrap().contains(r#""7.00""#));
    assert!(app.balances().await.contains("AGENT 8.00"));

    let run = async |query: &str| app.run(&format!("status --store '{}?{query}'", app.url)).await;
    run("keepalives_idle=5").await.exits(0).says("keepalives_idle, which is not supported");
    run("target_session_attrs=main").await.exits(2).says("target_session_attrs: expected one of");
    primary.order("crash");
    run("target_session_attrs=primary").await.exits(2).says("it is not primary");
    run("target_session_attrs=prefer-standby").await.exits(0);
}

#[apply(on_kafka!)]
async fn a_worker_outlasts_a_read_only_spell_and_connections_that_go_silent(app: &App, kafka: &Kafka) {
    let proxy = Proxy::to(&app.url).await;
    let worker = kafka.worker(app, &format!("--store '{}'", proxy.url)).await;
    kafka.produce([commission(1, [0, 0, 1])]).await;
    kafka.until_caught_up(app).await;
    let read_only = async |value: &str| {
        let sql = format!("ALTER DATABASE {} SET default_transaction_read_only = {value}", database(app));
        postgres::execute(&postgres::shared_server(), &sql).await.unwrap();
    };
    read_only("on").await;
    proxy.cut();
    kafka.produce([commission(2, [0, 0, 1])]).await;
    worker.until_not_ready("read-only").await;
    read_only("off").await;
    kafka.until_caught_up(app).await;

    proxy.silence();
    tokio::time::sleep(Duration::from_millis(200)).await;
    kafka.produce([commission(3, [0, 0, 1])]).await;
    kafka.until_caught_up(app).await;
    worker.until_ready().await;
    assert!(app.balances().await.contains("AGENT 3.00"));
}
