//! Who may move money by hand.

use super::*;

fn bonus(number: u128, amount: &str) -> Value {
    json!({"id": id(number), "debit": "PlatformSettlement", "credit": format!("AgentCommission:{AGENT}"),
           "amount": amount, "reason": "a bonus"})
}

async fn post_as(api: &Api, user: Uuid, permissions: &[&str], path: &str, body: Option<Value>) -> (u16, Value) {
    let request = api.request(Method::POST, &format!("{PLATFORM}{path}"), &signed(&claims(user, AGENCY, permissions)));
    answer(body.iter().fold(request, RequestBuilder::json)).await
}

#[apply(on_both_stores!)]
async fn nobody_credits_themselves_not_even_by_a_reversal(app: &App) {
    let api = Api::start(app).await;
    assert_eq!(post_as(&api, AGENT, &EVERYTHING, "/adjustments", Some(bonus(1, "5.00"))).await.0, 403);
    let (status, trial) = api.post("/adjustments?dryRun=true", bonus(1, "5.00")).await;
    assert_eq!((status, &trial["posted"], &trial["warnings"][0]["code"]), (200, &json!(false), &json!("new-account")));
    for path in ["/adjustments?dry_run=true", "/dead-letters/1/dismiss?dryRun=true"] {
        assert_eq!(api.post(path, bonus(1, "5.00")).await.0, 400);
    }
    assert_eq!(api.post("/adjustments", bonus(1, "5.00")).await.0, 201);

    let mut fine = bonus(2, "5.00");
    (fine["debit"], fine["credit"]) = (fine["credit"].clone(), fine["debit"].clone());
    assert_eq!(post_as(&api, AGENT, &EVERYTHING, "/adjustments", Some(fine)).await.0, 201);
    let reversal = format!("/adjustments/{}/reversal", id(2));
    assert_eq!(post_as(&api, AGENT, &EVERYTHING, &reversal, Some(json!({"reason": "no"}))).await.0, 403);
    eventually("it is logged", async || api.0.logged("answered").len() == 7).await;
    assert_eq!(api.0.logged("answered")[0]["user"], AGENT.to_string());
}

#[apply(on_both_stores!)]
async fn a_large_adjustment_is_a_request_that_another_user_decides(app: &App) {
    app.run("approvals require --above 100").await.exits(0);
    let api = Api::start(app).await;
    let (status, request) = api.post("/adjustments/batch", json!([bonus(1, "60.00"), bonus(2, "60.00")])).await;
    assert_eq!(
        (status, &request["state"], &request["adjustments"][1]["posted"]),
        (202, &json!("pending"), &json!(false))
    );
    let path = format!("/approvals/{}", text(&request["id"]));
    let decide =
        async |user, action: &str| post_as(&api, user, &["wallet.approve"], &format!("{path}/{action}"), None).await;
    let auditor = signed(&claims(OTHER_AGENT, AGENCY, &["wallet.audit"]));
    assert_eq!(api.ok(&format!("{PLATFORM}{path}"), &auditor).await["adjustments"][0]["amount"], "60.00");
    assert_eq!([decide(id(0xf1), "approve").await.0, decide(AGENT, "approve").await.0], [403, 403]);
    assert!(app.facts().await.is_empty());

    let both = tokio::join!(decide(id(0xf2), "approve"), decide(id(0xf3), "approve"));
    assert_eq!([both.0.0, both.1.0, decide(id(0xf2), "decline").await.0], [200, 200, 409]);
    assert!(app.balances().await.contains("AGENT 120.00"));
    assert_eq!(api.post(&format!("/approvals/{}/approve", id(7)), json!({})).await.0, 404);
    let actions = api.all(&format!("{PLATFORM}/actions?limit=2"), &auditor, async || {}).await;
    assert_eq!(
        actions.iter().map(|it| text(&it["action"])).collect::<Vec<_>>(),
        ["require-approvals", "request", "approval"]
    );
}

#[apply(on_both_stores!)]
async fn reversing_a_settlement_needs_the_permission_for_letters(app: &App) {
    app.ingest([edited(commission(1, [0, 0, 5]), "RUB", "USD")]).await.exits(1);
    let (api, mut share) = (Api::start(app).await, bonus(2, "6.00"));
    share["settles"] = 1.into();
    assert_eq!(api.post("/adjustments", share.clone()).await.1["code"], "WALLET_SETTLEMENT_DIFFERS");
    share["acceptDifference"] = true.into();
    assert_eq!(api.post("/adjustments", share).await.0, 201);
    let (whole, body) = ("/dead-letters/1/settlement/reversal", json!({"reason": "mistyped"}));
    for path in [whole, &format!("/adjustments/{}/reversal", id(2))] {
        assert_eq!(post_as(&api, id(0xf1), &["wallet.adjust"], path, Some(body.clone())).await.0, 403);
    }
    assert_eq!(api.post(whole, body).await.1[0]["posted"], true);
    assert_eq!(app.letters().await.len(), 1);
}
