//! Every screen, in both languages and at three widths.

use super::*;

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs Chromium"]
async fn every_screen_fits_and_none_is_left_in_english() {
    let c = &Console::start(App::on_sqlite()).await;
    let payment =
        "--debit AgencyCommission:bb343ad3-31b9-43b6-885f-26a39b9f7e63 --credit PlatformSettlement --amount 334235.27";
    let why = format!("--reason 'Вознаграждение за февраль по договору {}' --actor финансист", "Д".repeat(120));
    for command in [
        format!(
            "adjust --id {} {payment} --purpose agency-payment --document ПП-41 --occurred-at 12.03.2026 {why}",
            id(1)
        ),
        format!("reverse {} --occurred-at 13.03.2026 {why}", id(1)),
        format!("dlq dismiss 1 {why}"),
        format!("period close --to 28.02.2026 {why}"),
        format!("bank save {FIXTURES}/demo/bank-statement.txt --actor финансист"),
        format!("bank set-aside --text аренда {why}"),
        format!("approvals require --above 1000 {why}"),
    ] {
        c.app.run(&command).await.exits(0);
    }
    let mut pages: Vec<_> = [
        "",
        "/accounts",
        "/accounts/AgencyCommission:bb343ad3-31b9-43b6-885f-26a39b9f7e63",
        "/facts/77",
        "/search?q=Демо-агент+7",
        "/trial-balance?from=2026-03-01&to=2026-03-31",
        "/postings",
        "/acts",
        "/months",
        "/reconcile",
        "/statements",
        "/letters",
        "/letters/list",
        "/letters/2",
        "/adjustments/new",
        "/approvals",
        "/periods",
        "/directory",
        "/actions",
        "/trial-balance?from=2026-04-01&to=2026-03-01",
        "/trial-balance?knownAt=вчера",
        "/letters?state=x",
        "/facts/x",
    ]
    .map(|page| format!("{}/console{page}", c.api.0.base))
    .into();
    c.go("/bank").await;
    c.fill("[name=file]", &format!("{FIXTURES}/demo/bank-statement.txt")).await;
    c.press("Compare").await;
    c.sees("Differences").await;
    pages.push(c.address().await);
    c.go("/letters/2").await;
    c.submit("adjust", "Итог на копейку больше").await;
    c.sees("Post this?").await;
    pages.push(c.address().await);
    c.confirm().await;
    c.sees("Sent for approval").await;
    pages.push(c.address().await);

    let mut faults = Vec::new();
    for lang in ["en", "ru"] {
        for width in [1280, 768, 390] {
            c.client.set_window_size(width, 1500).await.unwrap();
            for (number, page) in pages.iter().enumerate() {
                c.open(page).await;
                c.screenshot(&format!("{lang}-{width}-{number:02}")).await;
                faults.extend(c.layout_faults().await.iter().map(|fault| format!("{lang} {width} {page}: {fault}")));
                let shown = c.text().await;
                assert!(!shown.contains(" --") && !shown.contains("{$"), "{page}");
                if lang == "ru" {
                    c.assert_russian(page).await;
                }
            }
        }
        c.go("").await;
        c.click(".language button").await;
        c.sees(if lang == "en" { "Обзор" } else { "Overview" }).await;
    }
    assert!(faults.is_empty(), "{faults:#?}");
}
