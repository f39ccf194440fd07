use super::*;

#[tokio::test(flavor = "multi_thread")]
async fn every_refusal_is_a_problem_the_frameworks_too() {
    let app = App::on_sqlite();
    app.given([commission(1, [1, 2, 7])]).await;
    let (api, token) = (Api::start(&app).await, token(AGENT, AGENCY));
    let export = "/accounts/PlatformRevenue/statement/export";
    for (path, status) in [
        ("/nowhere", 404),
        ("/adjustments", 405),
        ("/facts/first", 400),
        ("/facts/2", 404),
        ("/facts?limit=1001", 400),
        ("/facts?limit=0", 400),
        ("/facts?cursor=%00", 400),
        ("/accounts/AgentCommission", 400),
        ("/trial-balance?from=yesterday", 400),
        (export, 400),
        (&format!("{export}?from=2025-01-01&to=2026-01-02"), 400),
        (&format!("{export}?from=2026-01-01&to=2026-12-31&format=csv"), 200),
    ] {
        assert_eq!(api.get(&format!("{PLATFORM}{path}"), &token).await.0, status, "{path}");
    }
    eventually("the export is logged", async || !api.0.logged("ExportSensitive").is_empty()).await;
    assert_eq!(api.0.logged("ExportSensitive")[0]["actor"], AGENT.to_string());
    assert_eq!(api.post("/adjustments", json!({"reason": "x".repeat(70_000)})).await.0, 413);
    assert_eq!(api.post("/adjustments", json!({"amount": 98765})).await.0, 422);
    assert!(!api.0.log().contains("amount") && !api.0.log().contains(&token));
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs PostgreSQL"]
async fn slow_reports_starve_nobody_and_finish_before_a_shutdown() {
    let app = App::on_postgres().await;
    app.given([commission(1, [1, 2, 7])]).await;
    let (mut api, token) = (Api::start(&app).await, token(AGENT, AGENCY));
    let mut gate = app.db().await.store.begin().await.unwrap();
    gate.run("SET LOCAL idle_in_transaction_session_timeout = 0; LOCK TABLE journal").await.unwrap();
    let report = || tokio::spawn(answer(api.request(Method::GET, &format!("{PLATFORM}/verification"), &token)));
    let held = [report(), report()];
    eventually("both are held", async || app.waiting_for_locks().await == 2).await;
    for turned_away in (0..20).map(|_| report()).collect::<Vec<_>>() {
        api.ok("/api/v1/my/wallet", &token).await;
        assert_eq!(turned_away.await.unwrap().0, 429);
    }
    api.0.signal("TERM");
    eventually("it is stopping", async || !api.0.logged("stopping").is_empty()).await;
    gate.rollback().await.unwrap();
    for report in held {
        assert_eq!(report.await.unwrap().1["ok"], true);
    }
    assert_eq!(api.0.exit_code().await, Some(0));
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs PostgreSQL"]
async fn a_store_that_is_down_is_a_503_until_it_is_back() {
    let server = Server::start("postgres");
    let app = App::on_server(server.address()).await;
    let (api, token) = (Api::start(&app).await, token(AGENT, AGENCY));
    server.order("stop");
    assert_eq!(api.get("/api/v1/my/wallet", &token).await.0, 503);
    api.0.until_not_ready("store").await;
    server.order("start");
    api.0.until_ready().await;
    api.ok("/api/v1/my/wallet", &token).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_request_that_never_ends_is_cut_off() {
    use tokio::io::{AsyncReadExt, AsyncWriteExt};
    let app = App::on_sqlite();
    let api = Api::start(&app).await;
    let mut socket = tokio::net::TcpStream::connect(api.0.base.trim_start_matches("http://")).await.unwrap();
    socket.write_all(b"GET /health/live HTTP/1.1\r\nHost: x\r\n").await.unwrap();
    let closed = tokio::time::timeout(PATIENCE, socket.read_to_end(&mut Vec::new())).await.is_ok();
    assert!(closed);
}

#[tokio::test(flavor = "multi_thread")]
async fn stalled_uploads_take_turns_and_are_cut_off() {
    use tokio::io::{AsyncReadExt, AsyncWriteExt};
    let app = App::on_sqlite();
    let api = Api::start(&app).await;
    let stall = async |_| {
        let mut socket = tokio::net::TcpStream::connect(api.0.base.trim_start_matches("http://")).await.unwrap();
        let head = format!(
            "POST /console/reconcile HTTP/1.1\r\nHost: x\r\nSec-Fetch-Site: same-origin\r\nCookie: wallet_token={}\r\n\
             Content-Type: multipart/form-data; boundary=b\r\nContent-Length: 1000000\r\n\r\n--b\r\n",
            token(AGENT, AGENCY)
        );
        socket.write_all(head.as_bytes()).await.unwrap();
        let mut status = [0; 12];
        socket.read_exact(&mut status).await.unwrap();
        String::from_utf8_lossy(&status[9..]).into_owned()
    };
    let mut statuses = futures_util::future::join_all((0..5).map(stall)).await;
    statuses.sort_unstable();
    assert_eq!(statuses, ["408", "408", "429", "429", "429"]);
}
