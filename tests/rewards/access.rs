//! Who may call what, and who sees what.

use super::*;

#[tokio::test]
async fn each_route_takes_just_the_permissions_that_it_names() {
    let app = App::on_sqlite();
    let api = Rewards::beside(&app).serve().await;
    let document: Value = serde_json::from_str(&api.0.get("/openapi.json").await.1).unwrap();
    let (all, mut routes) = (rewards_api::Permission::ALL.map(|it| it.name()), 0);
    for (path, operations) in
        document["paths"].as_object().unwrap().iter().filter(|(path, _)| !path.contains("downloads"))
    {
        for (method, operation) in operations.as_object().unwrap() {
            let path = path.replace("/api/v1/rewards/", "").replace("{id}", &id(1).to_string());
            let status =
                async |user: User| user.send(method.to_uppercase().parse().unwrap(), &path, String::new()).await.0;
            let needs = text(&operation["description"]);
            let (named, others): (Vec<_>, Vec<_>) =
                all.iter().partition(|name| needs.trim_end_matches('.').split(' ').any(|word| word == **name));
            let mut nobody = api.of(PIN);
            nobody.token.pop();
            assert_eq!([status(nobody).await, status(api.with(PIN, &others)).await], [401, 403], "{method} {path}");
            for permission in named {
                assert!(matches!(status(api.with(PIN, &[permission])).await, 200 | 400 | 404), "{method} {path}");
            }
            let is_pins = path.starts_with("platform/") || path.starts_with("internal/");
            assert_eq!(status(api.of(AGENCY)).await == 403, is_pins, "{method} {path}");
            routes += 1;
        }
    }
    assert!(routes > 70, "{routes}");
}

#[apply(on_both_stores!)]
async fn nobody_sees_what_is_anothers(app: &App) {
    let stage = Stage::new(app).await;
    stage.given([bond(), deal(1)]).await;
    stage.api.confirm_and_receive().await;
    let (accrual, stranger) = (stage.accrual(1).await, stage.api.of(id(0xbad)));
    stage
        .agency
        .act("agency/accruals", &accrual, "distribution", json!({"agentAmount": "160000", "reason": "A bonus"}))
        .await;
    assert_refused(
        stranger.try_post("agency/payout-orders", json!({"accrualIds": [accrual["id"]]})).await,
        "404 NOT_FOUND",
    );
    assert_refused(
        stranger.try_act("developer/accruals", &accrual, "reject", json!({"reason": "r"})).await,
        "404 NOT_FOUND",
    );
    stage.agency.pay("agency/payout-orders", &[accrual]).await;

    for (party, collection, hidden) in [
        (DEVELOPER, "developer/rules", &[][..]),
        (DEVELOPER, "developer/accruals", &["\"50000.00", "\"0.5\"", "\"40\"", "160000.00", "90000.00", "bonus"]),
        (AGENCY, "agency/policies", &[]),
        (AGENCY, "agency/accruals", &[]),
        (AGENCY, "agency/payout-orders", &[]),
        (AGENT, "my/accruals", &["\"50000.00", "\"0.5\"", "\"40\"", "90000.00", "policy"]),
        (PARTNER, "my/referral-accruals", &[]),
    ] {
        let own = stage.api.of(party).all(collection).await.remove(0);
        for secret in hidden.iter().chain([&&*INVESTOR.to_string()]) {
            assert!(!own.to_string().contains(secret), "{collection} shows {secret}");
        }
        assert!(stranger.all(collection).await.is_empty());
        assert_refused(stranger.try_get(&format!("{collection}/{}", text(&own["id"]))).await, "404 NOT_FOUND");
    }
    assert!(stranger.all("my/payouts").await.is_empty() && !stage.api.0.log().contains("160000"));
    stage.rewards.audit().await;
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs schemathesis and PostgreSQL"]
async fn no_generated_request_is_a_server_error_or_off_the_schema() {
    let app = App::on_postgres().await;
    let stage = Stage::new(&app).await;
    // So that one token has something in every list.
    let own = |event| {
        [DEVELOPER, AGENCY, AGENT].iter().fold(event, |it, party| edited(it, &party.to_string(), &PIN.to_string()))
    };
    stage
        .pin
        .act("developer/rules", &stage.pin.post("developer/rules", rule("3", 1)).await, "activate", json!({}))
        .await;
    stage.given([bond(), own(deal(1))]).await;
    stage.api.confirm_and_receive().await;
    stage.api.pay_everyone().await;
    stage.given([own(deal(2))]).await;
    schemathesis(&app, &stage.api.0, &stage.pin.token, 4).await;
    stage.rewards.audit().await;
}
