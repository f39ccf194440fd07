use platform_fixtures::{Options, Order};

use super::*;

#[apply(on_both_stores!)]
async fn pages_add_up_to_what_the_command_line_prints(app: &App) {
    app.ingest(simulated(Options { deals: 80, agents: 6, poison: 10, order: Order::Shuffled, ..Options::default() }).0)
        .await
        .exits(1);
    let (api, token) = (Api::start(app).await, token(AGENT, AGENCY));
    let all = async |path: &str| api.all(&format!("{PLATFORM}{path}limit=7"), &token, async || {}).await;
    assert_eq!(all("/facts?after=3&").await, app.list("journal --after 3").await);
    assert_eq!(all("/dead-letters?").await, app.list("dlq list").await);
    let mut accounts = app.list("balances").await;
    accounts.sort_by_key(|account| text(&account["accountId"]));
    assert_eq!(all("/accounts?").await, accounts);

    let rows = async |report: &str, kind: &str| {
        let mut rows = app.list(&format!("{report} --from 2026-03-01 --to 2026-05-31")).await;
        rows.retain_mut(|row| row.as_object_mut().unwrap().remove("row").unwrap() == kind);
        rows
    };
    let spring = "from=2026-03-01&to=31.05.2026";
    assert_eq!(
        api.ok(&format!("{PLATFORM}/trial-balance?{spring}"), &token).await["accounts"],
        json!(rows("trial-balance", "account").await)
    );
    let statement = rows("statement PlatformSettlement", "entry").await;
    let mut number = 0;
    let arrive_late = async || {
        number += 1;
        app.given([commission(number, [0, 0, 1])]).await;
    };
    let path = format!("{PLATFORM}/accounts/PlatformSettlement/statement?{spring}&limit=7");
    assert!(statement.len() > 20);
    assert_eq!(api.all(&path, &token, arrive_late).await, statement);
}

#[apply(on_both_stores!)]
async fn adjustments_and_letters_are_handled_in_the_tokens_name(app: &App) {
    app.ingest([commission(1, [0, 0, 100]), payout(2, 700), payout(3, 800)]).await.exits(1);
    let api = Api::start(app).await;
    let adjustment = |amount: &str| {
        json!({"id": id(9), "debit": format!("AgentCommission:{AGENT}"), "credit": "PlatformSettlement",
               "amount": amount, "reason": "agreed", "settles": 1, "acceptDifference": true})
    };
    let code = |(status, body): (u16, Value)| format!("{status} {}", text(&body["code"]));
    assert_eq!(code(api.post("/adjustments", adjustment("700.00")).await), "422 WALLET_BALANCE_NEGATIVE_FORBIDDEN");
    assert_eq!(api.post("/adjustments", adjustment("0.001")).await.0, 400);
    let only_adjusts = signed(&claims(AGENT, AGENCY, &["wallet.adjust"]));
    assert_eq!(
        answer(api.request(Method::POST, &format!("{PLATFORM}/adjustments"), &only_adjusts).json(&adjustment("70")))
            .await
            .0,
        403
    );
    assert_eq!(
        [api.post("/adjustments", adjustment("70")).await.0, api.post("/adjustments", adjustment("70.00")).await.0],
        [201, 200]
    );
    assert_eq!(code(api.post("/adjustments", adjustment("71")).await), "409 WALLET_DUPLICATE_CONFLICT");
    assert_eq!(app.list("journal --kind Adjustment").await[0]["origin"]["actor"], id(0xf1).to_string());
    assert_eq!(api.post("/dead-letters/1/dismiss", json!({"reason": "too late"})).await.0, 409);
    let (reversal, reason) = (format!("/adjustments/{}/reversal", id(9)), json!({"reason": "mistake"}));
    assert_eq!(
        answer(api.request(Method::POST, &format!("{PLATFORM}{reversal}"), &only_adjusts).json(&reason)).await.0,
        403
    );
    assert_eq!(api.post(&reversal, reason).await.0, 201);

    assert_eq!(api.post("/dead-letters/2/dismiss", json!({"reason": " "})).await.0, 400);
    assert_eq!(
        api.post("/dead-letters/2/dismiss", json!({"reason": "paid"})).await.1["dismissedBy"],
        id(0xf1).to_string()
    );
    assert_eq!(api.post("/dead-letters/2/reopen", Value::Null).await.1["state"], "open");
    assert_eq!(api.post("/dead-letters/1/replay", Value::Null).await.1["waiting"], true);
    assert_eq!(api.post("/dead-letters/3/replay", Value::Null).await.0, 404);
}

#[apply(on_both_stores!)]
async fn a_batch_settles_a_commission_whole_and_for_its_agency(app: &App) {
    app.ingest([edited(commission(1, [10, 20, 70]), "100.00", "100.01")]).await.exits(1);
    let (api, token) = (Api::start(app).await, token(AGENT, AGENCY));
    let share = |number, credit: &str, amount| {
        json!({"id": id(number), "debit": "PlatformSettlement", "credit": credit, "amount": amount,
               "reason": "a typo", "settles": 1})
    };
    let (platform, agent) = (share(7, "PlatformRevenue", "10"), share(8, &format!("AgentCommission:{AGENT}"), "70"));
    let (status, problem) =
        api.post("/adjustments/batch", json!([platform, share(9, "PlatformSettlement", "20")])).await;
    assert_eq!(
        (status, text(&problem["detail"])),
        (422, "adjustment 2: it debits and credits the same account".into())
    );
    assert!(app.list("journal").await.is_empty());
    let agency = share(9, &format!("AgencyCommission:{AGENCY}"), "20");
    assert_eq!(api.post("/adjustments/batch", json!([platform, agency, agent])).await.0, 200);
    assert!(app.letters().await.is_empty());
    assert_eq!(api.ok("/api/v1/agency/wallet/agent-balances", &token).await["items"][0]["earned"], "70.00");

    let entry = text(&app.list("notifications").await[0]["EntryId"]);
    assert_eq!(app.list(&format!("explain {entry}")).await[0]["position"], 2);
}

#[apply(on_both_stores!)]
async fn the_api_answers_throughout_rebuilds(app: &App) {
    app.given(history(1_000).0.into_iter().chain([commission(1, [0, 0, 7])])).await;
    let (api, token) = (Api::start(app).await, token(AGENT, AGENCY));
    let asking = async {
        loop {
            assert_eq!(api.ok("/api/v1/my/wallet/entries", &token).await["items"][0]["balanceAfter"], "7.00");
        }
    };
    let rebuilding = async {
        for _ in 0..3 {
            app.run("rebuild").await.exits(0);
        }
    };
    tokio::select! { () = asking => {}, () = rebuilding => {} }
}
