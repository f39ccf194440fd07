use super::*;

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs Chromium"]
async fn messages_and_reasons_stay_text() {
    const MARKUP: &str = "</pre><img src=x><script>document.title = 1</script>";
    let app = App::on_sqlite();
    let broken = (1..=3).map(|number| edited(commission(number, [1, 2, 7]), "RUB", MARKUP));
    app.ingest(broken).await.exits(1);
    let (api, browser) = (Api::start(&app).await, Browser::start(&app).await);
    browser.client.goto(&api.0.base).await.unwrap();
    browser.fill("[name=token]", &format!("{}{ENTER}", token(AGENT, AGENCY))).await;
    browser.press("Dead letters").await;
    browser.fill("[name=reason]", MARKUP).await;
    browser.press("Dismiss").await;
    browser.sees(MARKUP).await;
    browser.click("#confirmation button").await;
    browser.sees("No open dead letters").await;
    for page in ["letters/2", &format!("search?q={}", id(2)), "trial-balance?from=2026-03-01", "actions"] {
        browser.client.goto(&format!("{}/console/{page}", api.0.base)).await.unwrap();
        browser.sees(MARKUP).await;
        let found = browser
            .client
            .execute("return [document.querySelectorAll('img, script').length, document.cookie]", Vec::new());
        assert_eq!(found.await.unwrap(), json!([0, ""]));
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn the_console_has_the_apis_permissions_and_refuses_other_sites() {
    let app = App::on_sqlite();
    app.ingest([commission(1, [1, 2, 7]), payout(2, 99)]).await.exits(1);
    let api = Api::start(&app).await;
    let status = async |method, path: &str, permissions: &[&str], origin: &str| {
        let cookie = api.cookie(&signed(&claims(AGENT, AGENCY, permissions))).await;
        let request =
            http().request(method, format!("{}{path}", api.0.base)).header("cookie", cookie).header("origin", origin);
        let response = request.form(&[("action", "dismiss"), ("reason", "noise")]).send().await.unwrap();
        assert!(response.headers()["content-security-policy"].to_str().unwrap().starts_with("default-src 'none'"));
        response.status().as_u16()
    };
    let (here, export) = (&api.0.base, "export?from=2026-01-01&to=2026-12-31");
    let pages = [
        "",
        "/search",
        "/accounts",
        "/accounts/PlatformRevenue",
        "/facts/1",
        "/trial-balance",
        "/reconcile",
        "/letters",
        "/letters/list",
        "/letters/1",
        "/months",
        "/postings",
        "/acts",
        "/bank",
        "/statements",
        "/approvals",
        "/periods",
        "/directory",
        "/actions",
    ];
    let exports = [format!("/trial-balance/{export}"), format!("/accounts/PlatformRevenue/{export}")];
    for page in pages.into_iter().chain(exports.iter().map(String::as_str)).map(|page| format!("/console{page}")) {
        assert_eq!(api.0.get(&page).await.0, 303, "{page}");

        assert_eq!(status(Method::GET, &page, &["wallet.audit"], here).await, 200, "{page}");
    }
    assert_eq!(api.cookie(&signed(&claims(AGENT, AGENCY, &EVERYTHING[..2]))).await, "");
    let request = format!("approvals/{}", id(1));
    assert_eq!(status(Method::POST, &format!("/console/{request}"), &["wallet.audit"], here).await, 403);
    for elsewhere in ["http://other.example", "null", ""] {
        assert_eq!(status(Method::POST, "/console/letters/handle?letter=1", &EVERYTHING, elsewhere).await, 403);
    }
    assert_eq!(status(Method::POST, "/console/letters/handle?letter=1", &EVERYTHING, here).await, 303);
    assert_eq!(status(Method::GET, "/api/v1/my/wallet", &EVERYTHING, here).await, 401);
    assert_eq!(app.letters().await.len(), 1);
}

#[apply(on_both_stores!)]
async fn signing_out_ends_every_copy_of_the_cookie_on_every_server(app: &App) {
    let (one, another) = (Api::start(app).await, Api::start(app).await);
    let token = token(AGENT, AGENCY);
    let (cookie, elsewhere) = (one.cookie(&token).await, one.cookie(&token).await);
    let status = async |api: &Api, method, path: &str, cookie: &str| {
        let request = http().request(method, format!("{}/console{path}", api.0.base)).header("origin", &api.0.base);
        request.header("cookie", cookie).send().await.unwrap().status()
    };
    assert_eq!(status(&another, Method::GET, "", &cookie).await, 200);
    assert_eq!(status(&one, Method::POST, "/sign-out", &cookie).await, 303);
    assert_eq!(status(&another, Method::GET, "", &cookie).await, 303);
    assert_eq!(status(&another, Method::GET, "", &elsewhere).await, 200);

    let mut tx = app.db().await.begin_read().await.unwrap();
    let stored: Vec<u8> = tx.fetch_one("SELECT tokens FROM sessions", &[]).await.unwrap().get(0).unwrap();
    assert!(!String::from_utf8_lossy(&stored).contains(&token[..20]));
}

#[tokio::test(flavor = "multi_thread")]
async fn strangers_who_never_finish_their_forms_keep_nobody_from_signing_in() {
    let app = App::on_sqlite();
    let api = Api::start(&app).await;
    let head = "POST /console/sign-in HTTP/1.1\r\nHost: x\r\nSec-Fetch-Site: same-origin\r\n\
                Content-Type: application/x-www-form-urlencoded\r\nContent-Length: 100\r\n\r\n";
    let _stalled = futures_util::future::join_all((0..70).map(|_| api.0.sent(head))).await;
    assert!(api.cookie(&token(AGENT, AGENCY)).await.starts_with("wallet_session="));
}
