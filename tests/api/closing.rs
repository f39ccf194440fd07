//! The month's close over HTTP.

use super::*;

#[apply(on_both_stores!)]
async fn a_month_is_tied_to_the_bank_closed_and_reopened(app: &App) {
    app.ingest([commission(1, [10, 20, 70]), payout(2, 999)]).await.exits(1);
    let (api, finance) = (Api::start(app).await, token(id(0xf1), AGENCY));
    let payment = |number, day| {
        json!({"id": id(number), "debit": format!("AgencyCommission:{AGENCY}"), "credit": "PlatformSettlement",
               "amount": "5.00", "reason": "March", "purpose": "agency-payment", "document": "ПП-7", "occurredAt": day})
    };
    assert_eq!(api.post("/adjustments", payment(0xd1, "2026-03-20")).await.0, 201);
    let fact = api.ok(&format!("{PLATFORM}/facts/2"), &finance).await;
    assert_eq!([&fact["kind"], &fact["purpose"]], ["Adjustment", "agency-payment"]);
    let postings = api.ok(&format!("{PLATFORM}/postings?from=2026-03-01&to=2026-03-31"), &finance).await;
    assert_eq!(postings["total"], "105.00");

    let statement = "Date,Amount,Purpose\n2026-03-16,100,a receipt\n2026-03-31,-5,пп-7\n2026-03-31,-9,rent\n";
    let compare = async |query: &str| {
        answer(api.request(Method::POST, &format!("{PLATFORM}/bank-reconciliation{query}"), &finance).body(statement))
            .await
            .1
    };
    assert_eq!([&compare("").await["differences"], &compare("?setAside=tax|rent").await["differences"]], [1, 0]);

    let mut close = json!({"to": "2026-03-31", "reason": "done", "seal": true});
    assert_eq!(api.post("/periods/close", close.clone()).await.1["code"], "WALLET_OPEN_LETTERS");
    close["acceptOpenLetters"] = true.into();
    app.write("march.seal", api.post("/periods/close", close).await.1["seal"].to_string());
    app.run("verify --seal march.seal").await.exits(0);
    assert_eq!(api.post("/adjustments", payment(0xd2, "2026-03-21")).await.1["code"], "WALLET_PERIOD_CLOSED");
    let reopening = json!({"reason": "one more", "to": "2026-03-31"});
    assert_eq!(
        [api.post("/periods/reopen", reopening.clone()).await.0, api.post("/periods/reopen", reopening).await.0],
        [200, 409]
    );
    assert_eq!(api.ok(&format!("{PLATFORM}/periods"), &finance).await["items"][0]["reopenedBy"], id(0xf1).to_string());
    let act = format!("{PLATFORM}/accounts/AgencyCommission:{AGENCY}/act?from=2026-03-01&to=2026-03-31");
    assert!(api.request(Method::GET, &act, &finance).send().await.unwrap().bytes().await.unwrap().starts_with(b"PK"));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_holder_is_told_no_name_but_their_own() {
    let app = App::on_sqlite();
    app.given([commission(1, [10, 20, 70])]).await;
    let api = Api::start(&app).await;
    let names = json!([{"id": AGENT, "name": "Agent Name"}, {"id": AGENCY, "name": "Agency Name"}]);
    assert_eq!(api.post("/directory", names).await.1["added"], 2);
    let told = async |paths: &[&str]| {
        let mut all = String::new();
        for path in paths {
            all += &api.ok(&format!("/api/v1/{path}"), &token(AGENT, AGENCY)).await.to_string();
        }
        ["Agent Name", "Agency Name"].map(|name| all.contains(name))
    };
    assert_eq!(told(&["my/wallet", "my/wallet/entries"]).await, [true, false]);
    assert_eq!(told(&["agency/wallet", "agency/wallet/entries", "agency/wallet/agent-balances"]).await, [false, true]);
    assert_eq!(told(&["platform/wallet/directory?q=agent"]).await, [true, false]);
    assert_eq!(api.post(&format!("/directory/{AGENT}/erase"), json!({})).await.1["erased"], 1);
    assert_eq!(told(&["platform/wallet/accounts"]).await, [false, true]);
    assert!(!api.0.log().contains(" Name"));
}
