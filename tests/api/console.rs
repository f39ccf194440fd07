use tokio::io::{AsyncBufReadExt, BufReader};

use super::{browser::Browser, *};

const ENTER: &str = "\u{e007}";

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs Chromium"]
async fn finance_goes_through_the_demo() {
    let app = App::on_sqlite();
    let mut demo = app.command("demo --json --serve --listen 127.0.0.1:0").spawn().unwrap();
    let started = BufReader::new(demo.stdout.as_mut().unwrap()).lines().next_line().await.unwrap().unwrap();
    let started: Value = serde_json::from_str(&started).unwrap();
    let browser = Browser::start(&app).await;
    browser.client.goto(&text(&started["console"])).await.unwrap();
    browser.screenshot("sign-in").await;
    browser.press("Enter as finance").await;
    browser.sees("7 840 531.38 ₽").await;
    browser.press("Verify the books").await;
    browser.sees("the hash chain is whole").await;
    browser.screenshot("overview").await;

    browser.fill("[name=q]", &format!("9F4BA5F9-B204-4B30-88DA-2F61D3936102{ENTER}")).await;
    browser.sees("does not cover the debit").await;
    browser.screenshot("search").await;
    browser.press("AgentCommission:9f4ba5f9-b204-4b30-88da-2f61d3936102").await;
    browser.sees("Balance now").await;
    browser
        .client
        .goto(&format!("{}?from=2026-01-01&to=2026-12-31", browser.client.current_url().await.unwrap()))
        .await
        .unwrap();
    browser.press("Download XLSX").await;
    let download =
        app.path("statement-of-AgentCommission-9f4ba5f9-b204-4b30-88da-2f61d3936102_2026-01-01_2026-12-31.xlsx");
    eventually("it is downloaded", async || calamine::open_workbook_auto(&download).is_ok()).await;
    browser.screenshot("statement").await;
    browser.press("75").await;
    browser.sees("demo.jsonl:").await;
    browser.screenshot("fact").await;

    browser.press("Reconcile").await;
    app.write("bank.csv", "Идентификатор;Сумма\nbb375a45-91f4-447e-bd4c-2d7e170a07f9;937 328,26\n");
    browser.fill("[name=file]", app.path("bank.csv").to_str().unwrap()).await;
    browser.press("Compare").await;
    browser.sees("937 328.25").await;
    browser.screenshot("reconcile").await;

    browser.press("Dead letters").await;
    browser.screenshot("letters").await;
    browser.press("The balance does not cover the debit").await;
    browser.press("№ 3").await;
    browser.press("Replay").await;
    browser.sees("still cannot be posted").await;
    browser.screenshot("letter").await;
    browser.fill("#adjust [name=amount1]", "250 000,00").await;
    browser.fill("#adjust [name=reason]", "A zero too many").await;
    browser.press("Post").await;
    browser.sees("546 386.42").await;
    browser.fill("[name=reason]", "Rewards will send it again").await;
    browser.press("Reverse").await;
    browser.sees("796 386.42").await;

    // Finance's link to a letter leads there after signing in, and a commission is settled with all of its shares.
    browser.press("Sign out").await;
    browser.sees("Your platform token").await;
    browser.client.goto(&format!("{}/letters/2", text(&started["console"]))).await.unwrap();
    browser.press("Enter as finance").await;
    browser.sees("The rows post together").await;
    let form = browser.client.current_url().await.unwrap();
    assert!(form.query().unwrap().starts_with("adjustment="));
    for (field, text) in [("amount1", "10 000"), ("amount2", "20 000"), ("amount3", "30 000"), ("reason", "A typo")] {
        browser.fill(&format!("#adjust [name={field}]"), text).await;
    }
    browser.screenshot("commission").await;
    browser.press("Post").await;
    browser.sees("In place of").await;
    browser.fill("[name=q]", &format!("a0f69560-f97e-40c8-99cd-82563bbf83ae{ENTER}")).await;
    for share in ["10 000.00", "20 000.00", "30 000.00"] {
        browser.sees(share).await;
    }

    browser.press("Русский").await;
    browser.press("Ведомость").await;
    browser.sees("Оборотно-сальдовая ведомость").await;
    browser.screenshot("trial-balance").await;
    browser.client.set_window_size(390, 900).await.unwrap();
    for page in ["", "/accounts", "/accounts/PlatformRevenue", "/facts/75", "/letters", "/letters/3", "/trial-balance"]
    {
        browser.client.goto(&format!("{}{page}", text(&started["console"]))).await.unwrap();
        browser.screenshot(&format!("narrow{}", page.replace('/', "-"))).await;
        let cut_off = "return [...document.querySelectorAll('.card, td')]
                           .filter(it => it.getBoundingClientRect().right > innerWidth).length";
        assert_eq!(browser.client.execute(cut_off, Vec::new()).await.unwrap(), 0, "{page}");
    }
    browser.press("Выйти").await;
    browser.sees("Ваш токен платформы").await;
    browser.client.goto(&text(&started["docs"])).await.unwrap();
    browser.sees("agent-balances").await;
    signal(&demo, "TERM");
    assert!(demo.wait().await.unwrap().success());
}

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
    browser.press("Handle the whole group").await;
    browser.fill("[name=reason]", MARKUP).await;
    browser.press("Dismiss all").await;
    browser.sees("No open dead letters").await;
    for page in ["letters/2", &format!("search?q={}", id(2)), "trial-balance?from=2026-03-01"] {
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
        let cookie = format!("wallet_token={}", signed(&claims(AGENT, AGENCY, permissions)));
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
    ];
    let exports = [format!("/trial-balance/{export}"), format!("/accounts/PlatformRevenue/{export}")];
    for page in pages.into_iter().chain(exports.iter().map(String::as_str)).map(|page| format!("/console{page}")) {
        assert_eq!(api.0.get(&page).await.0, 303, "{page}");
        assert_eq!(status(Method::GET, &page, &EVERYTHING[..2], here).await, 403, "{page}");
        assert_eq!(status(Method::GET, &page, &["wallet.audit"], here).await, 200, "{page}");
    }
    for form in ["letters/1", "letters/list", "adjustments", &format!("adjustments/{}/reversal", id(1))] {
        assert_eq!(status(Method::POST, &format!("/console/{form}"), &["wallet.audit"], here).await, 403);
    }
    for elsewhere in ["http://other.example", "null", ""] {
        assert_eq!(status(Method::POST, "/console/letters/1", &EVERYTHING, elsewhere).await, 403);
    }
    assert_eq!(status(Method::POST, "/console/letters/9", &EVERYTHING, here).await, 404);
    assert_eq!(status(Method::GET, "/api/v1/my/wallet", &EVERYTHING, here).await, 401);
    assert_eq!(app.letters().await.len(), 1);
    assert_eq!(status(Method::POST, "/console/letters/1", &EVERYTHING, here).await, 303);
    assert!(app.letters().await.is_empty());
}
