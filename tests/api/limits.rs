use std::time::Duration;

use kernel_http::{problem::Problem, server::apart};
use tokio::io::AsyncReadExt;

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
    for turned_away in (0..4).map(|_| report()).collect::<Vec<_>>() {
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
async fn a_client_that_stops_sending_or_reading_is_cut_off() {
    const ASKED: usize = 30;
    let app = App::on_sqlite();
    let api = Api::start(&app).await;
    let mut deaf = api.0.sent(&"GET /docs/swagger-ui-bundle.js HTTP/1.1\r\nHost: x\r\n\r\n".repeat(ASKED)).await;
    let mut silent = api.0.sent("GET /health/live HTTP/1.1\r\nHost: x\r\n").await;
    assert!(tokio::time::timeout(PATIENCE, silent.read_to_end(&mut Vec::new())).await.is_ok());

    let mut answers = Vec::new();
    tokio::time::timeout(PATIENCE, deaf.read_to_end(&mut answers)).await.unwrap().ok();
    assert!((1..ASKED).contains(&String::from_utf8_lossy(&answers).matches("HTTP/1.1 200").count()));
}

#[tokio::test(flavor = "multi_thread")]
async fn stalled_uploads_take_turns_and_are_cut_off() {
    let app = App::on_sqlite();
    let api = Api::start(&app).await;
    let head = format!(
        "POST /console/reconcile HTTP/1.1\r\nHost: x\r\nSec-Fetch-Site: same-origin\r\nCookie: {}\r\n\
         Content-Type: multipart/form-data; boundary=b\r\nContent-Length: 1000000\r\n\r\n--b\r\n",
        api.cookie(&token(AGENT, AGENCY)).await
    );
    let stall = async |_| {
        let mut status = [0; 12];
        api.0.sent(&head).await.read_exact(&mut status).await.unwrap();
        String::from_utf8_lossy(&status[9..]).into_owned()
    };
    let mut statuses = futures_util::future::join_all((0..5).map(stall)).await;
    statuses.sort_unstable();
    assert_eq!(statuses, ["408", "408", "429", "429", "429"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn idle_connections_give_way_when_the_descriptors_run_out() {
    let app = App::on_sqlite();
    let server = Service::start(&app, with_tokens(app.command_under("exec prlimit --nofile=100", "serve"))).await;
    let mut idle = Vec::new();
    for start in ["", "GET / HT"].repeat(75) {
        idle.push(server.sent(start).await);
    }
    // Well before a silent connection is closed in any case.
    let probe = tokio::time::timeout(Duration::from_secs(20), server.get("/health/live")).await;
    assert_eq!(probe.unwrap().0, 200);
    eventually("it is logged", async || server.logged("connections-full").len() == 1).await;
}

#[apply(on_both_stores!)]
async fn work_that_runs_out_of_time_is_called_undone_only_if_it_is(app: &App) {
    for (commits, status, rows) in [(false, 503, 0), (true, 504, 1)] {
        let store = app.db().await.store;
        let stalled = apart::<(), Problem>(Duration::from_secs(2), async move || {
            let mut tx = store.begin().await?;
            tx.run("INSERT INTO sessions (key_hash, owner, tokens, renewed_at) SELECT head_hash, '', head_hash, 0 FROM ledger").await?;
            if commits {
                tx.commit().await?;
            }
            std::future::pending().await
        });
        assert_eq!(stalled.await.unwrap_err().status, status);
        assert_eq!(app.number("SELECT count(*) FROM sessions").await, rows);
    }
}
