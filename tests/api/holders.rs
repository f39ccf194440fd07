use platform_fixtures::events::{Accrual, PayoutOrder};

use super::*;

async fn agent_rows(api: &Api, agency: Uuid) -> Vec<String> {
    let rows = api.all("/api/v1/agency/wallet/agent-balances?limit=1", &token(id(1), agency), async || {}).await;
    let fields = ["agentUserId", "earned", "paid", "balance", "estimated"];
    rows.iter().map(|row| named(&fields.map(|field| text(&row[field])).join(" "))).collect()
}

#[apply(on_both_stores!)]
async fn an_agency_sees_only_its_own_part_of_an_agent_who_has_worked_for_two(app: &App) {
    let earlier = Accrual { agency: OTHER_AGENCY, ..accrual(2, [0, 5, 300]) }.received(RECEIPT, "2026-01-01T00:00:00Z");
    let named_payout = PayoutOrder { agency: Some(AGENCY), ..order(0xf1, &[(4, AGENT, 100)]) }.moved("Paid", NOON);
    let colleague = Accrual { agent: OTHER_AGENT, ..accrual(3, [0, 0, 50]) }.received(RECEIPT, NOON);
    let resplit = accrual(1, [0, 20, 700]).resplit(id(6), shares([0, 10, 710]), NOON);
    let unnamed_payout = order(0xf2, &[(7, OTHER_AGENT, 20)]).moved("Paid", NOON);
    app.given([commission(1, [0, 20, 700]), earlier, colleague, named_payout, resplit, unnamed_payout]).await;
    let api = &Api::start(app).await;
    assert_eq!(
        agent_rows(api, AGENCY).await,
        ["AGENT 710.00 100.00 610.00 false", "OTHER_AGENT 50.00 20.00 30.00 false"]
    );
    assert_eq!(agent_rows(api, OTHER_AGENCY).await, ["AGENT 300.00 0.00 300.00 false"]);

    app.given([payout(5, 350)]).await;
    assert_eq!(agent_rows(api, AGENCY).await[0], "AGENT 710.00 150.00 560.00 true");
    assert_eq!(agent_rows(api, OTHER_AGENCY).await, ["AGENT 300.00 300.00 0.00 true"]);
    assert!(agent_rows(api, id(0xc3)).await.is_empty());

    let own = api.ok(&format!("/api/v1/agency/wallet?tenantId={AGENCY}"), &token(AGENT, OTHER_AGENCY)).await;
    assert_eq!(own["accounts"][0]["balance"], "5.00");
    let entries = api.ok("/api/v1/agency/wallet/entries", &token(AGENT, OTHER_AGENCY)).await.to_string();
    assert!(entries.contains("5.00") && !entries.contains("300.00") && !entries.contains(&AGENT.to_string()));
}

#[apply(on_both_stores!)]
async fn a_user_sees_both_own_accounts_and_nobody_elses(app: &App) {
    app.given([commission(1, [1, 2, 7]), referral(2, 5, "Pending", "Approved"), payout(3, 1)]).await;
    let api = Api::start(app).await;
    let accounts = api.ok("/api/v1/my/wallet", &token(AGENT, AGENCY)).await["accounts"].take();
    assert_eq!(
        [&accounts[0]["balance"], &accounts[1]["balance"], &accounts[2]],
        [&json!("6.00"), &json!("5.00"), &Value::Null]
    );
    // A user's id can be a company's too.
    for stranger in [OTHER_AGENT, AGENCY] {
        assert_eq!(
            api.ok(&format!("/api/v1/my/wallet?sub={AGENT}"), &token(stranger, AGENCY)).await,
            json!({"accounts": []})
        );
    }
    let cursor = text(&api.ok("/api/v1/my/wallet/entries?limit=1", &token(AGENT, AGENCY)).await["nextCursor"]);
    assert_eq!(
        api.get(&format!("/api/v1/my/wallet/entries?cursor={cursor}"), &token(OTHER_AGENT, AGENCY)).await.0,
        400
    );
}

#[apply(on_both_stores!)]
async fn pages_of_entries_stay_right_while_facts_arrive(app: &App) {
    app.given((1..=4).flat_map(|number| [commission(number, [0, 0, 10]), referral(number, 1, "Pending", "Approved")]))
        .await;
    let between_own = format!("--debit AgentCommission:{AGENT} --credit ReferralCommission:{AGENT} --amount 3");
    app.run(&format!("adjust --id {} {between_own} --reason moved --actor finance", id(9))).await.exits(0);
    let (api, token) = (Api::start(app).await, token(AGENT, AGENCY));
    let mut number = 100;
    let arrive = async || {
        number += 1;
        app.given([commission(number, [0, 0, 1])]).await;
    };
    let entries = api.all("/api/v1/my/wallet/entries?limit=1", &token, arrive).await;
    let balances: Vec<_> = entries.iter().map(|entry| text(&entry["balanceAfter"]).replace(".00", "")).collect();
    assert_eq!(balances.join(" "), "7 37 4 40 3 30 2 20 1 10");
}

#[apply(on_both_stores!)]
async fn a_holder_picks_entries_by_day_and_kind_and_downloads_a_statement(app: &App) {
    let february = accrual(1, [0, 0, 100]).received(RECEIPT, "2026-02-28T23:59:59+03:00");
    app.given([february, commission(2, [1, 2, 7]), referral(3, 5, "Pending", "Approved"), payout(4, 30)]).await;
    let own = format!("--debit AgentCommission:{AGENT} --credit PlatformRevenue --amount 1 --purpose write-off");
    app.run(&format!("adjust --id {} {own} --occurred-at 01.04.2026 --reason Private --actor finance", id(9)))
        .await
        .exits(0);
    let (api, token) = (Api::start(app).await, &token(AGENT, AGENCY));
    let march = "from=2026-03-01&to=31.03.2026";
    for (path, query, amounts, totals) in [
        ("my", march, "30 5 7", "100 12 30 82"),
        ("my", &format!("{march}&accountKind=AgentCommission"), "30 7", "100 7 30 77"),
        ("my", "kind=CommissionCredit", "7 100", "0 107 0 81"),
        ("agency", "to=2026-02-28", "", "0 0 0 0"),
        ("agency", march, "2", "0 2 0 2"),
    ] {
        let path = format!("/api/v1/{path}/wallet/entries?limit=1&{query}");
        let (items, page) = (api.all(&path, token, async || {}).await, api.ok(&path, token).await);
        let rubles =
            |values: Vec<&Value>| values.into_iter().map(text).collect::<Vec<_>>().join(" ").replace(".00", "");
        assert_eq!(rubles(items.iter().map(|item| &item["amount"]).collect()), amounts);
        assert_eq!(rubles(["opening", "credits", "debits", "closing"].map(|it| &page["totals"][it]).into()), totals);
    }
    let items = api.ok("/api/v1/my/wallet/entries", token).await["items"].take();
    let about = [&items[0]["purpose"], &items[1]["payoutOrderId"], &items[3]["receiptId"], &items[3]["agencyId"]];
    assert_eq!(json!(about), json!(["write-off", id(0xf004), RECEIPT, AGENCY]));
    for query in [
        "entries?from=March",
        "entries?from=2026-04-01&to=2026-03-01",
        "entries?accountKind=PlatformRevenue",
        &format!("statement?{march}"),
    ] {
        assert_eq!(api.get(&format!("/api/v1/my/wallet/{query}"), token).await.0, 400, "{query}");
    }
    let path = "/api/v1/my/wallet/statement?from=2026-03-01&to=2026-04-30&accountKind=AgentCommission&format=csv";
    let file = api.request(Method::GET, path, token).send().await.unwrap().text().await.unwrap();
    assert!(file.contains("100.00") && file.contains("76.00") && !file.contains("Private"), "{file}");
}

#[tokio::test(flavor = "multi_thread")]
async fn only_the_named_origins_may_call_and_only_the_api() {
    let app = App::on_sqlite();
    app.run("serve --cors-origin https://pin.example/app").await.exits(2).says("no path or wildcard");
    let api = Api(Service::start(&app, with_tokens(app.command("serve --cors-origin https://PIN.example/"))).await);
    for (method, path, origin, is_allowed) in [
        (Method::OPTIONS, "/api/v1/my/wallet", "https://pin.example", true),
        (Method::GET, "/api/v1/my/wallet", "https://pin.example", true),
        (Method::GET, "/api/v1/my/wallet", "https://other.example", false),
        (Method::GET, "/console", "https://pin.example", false),
    ] {
        let response = api.request(method, path, "none").header("origin", origin).send().await.unwrap();
        assert_eq!(response.headers().get("access-control-allow-origin").is_some_and(|it| it == origin), is_allowed);
    }
}
