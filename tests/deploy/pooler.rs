use super::*;

/// PgBouncer with its defaults, and the address of the app's database behind it.
async fn pooled(app: &App, mode: &str) -> (tokio::process::Child, String) {
    let mut url = url::Url::parse(&app.url).unwrap();
    let (host, direct_port, port) = (url.host_str().unwrap(), url.port().unwrap(), free_port());
    let settings = format!(
        "[databases]\n* = host={host} port={direct_port} user={}\n[pgbouncer]\nlisten_addr = 127.0.0.1\n\
         listen_port = {port}\nunix_socket_dir =\nauth_type = any\npool_mode = {mode}\n",
        url.username()
    );
    app.write(mode, settings);
    let mut pooler = Command::new("/usr/sbin/pgbouncer");
    if app.is_run_by_root() {
        pooler.args(["--user", "nobody"]);
    }
    let pooler = pooler.arg("--quiet").arg(app.path(mode)).kill_on_drop(true).spawn().unwrap();
    eventually("it listens", async || std::net::TcpStream::connect(("127.0.0.1", port)).is_ok()).await;
    url.set_host(Some("127.0.0.1")).unwrap();
    url.set_port(Some(port)).unwrap();
    (pooler, url.into())
}

#[apply(on_kafka!)]
async fn both_services_work_through_pgbouncer_in_session_mode_and_refuse_the_other(app: &App, kafka: &Kafka) {
    let (_pooler, url) = pooled(app, "session").await;
    let (events, totals) = history(100);
    kafka.produce(events).await;
    let _worker = kafka.worker(app, &format!("--store {url}")).await;
    kafka.assert_totals(app, &totals).await;
    app.run(&format!("rebuild --store {url}")).await.exits(0);

    let rewards = Rewards { app, url };
    let market = platform_fixtures::deals::Deals::new(1, 20, 5);
    rewards.serve().await.set_up(market.settings()).await;
    rewards.ingest(market.flat_map(|deal| deal.events)).await.exits(0);
    assert!(app.number("SELECT count(*) FROM rewards.accruals").await > 0);

    let (_pooler, url) = pooled(app, "transaction").await;
    app.run(&format!("verify --store {url}")).await.exits(2).says("set its pooler to session mode");
}
