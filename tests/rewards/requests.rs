//! Requests that are repeated, stale, mistyped or too large.

use reqwest::Method;

use super::*;

#[apply(on_both_stores!)]
async fn a_repeat_does_nothing_and_a_stale_change_is_refused(app: &App) {
    let stage = Stage::new(app).await;
    let (developer, mut body) = (&stage.developer, rule("4", 1));
    body["id"] = json!(id(1));
    assert_eq!(developer.try_post("developer/rules", body.clone()).await.0, 201);
    body["percent"] = json!("4.00");
    let (status, draft) = developer.try_post("developer/rules", body.clone()).await;
    assert_eq!((status, &draft["version"]), (200, &json!(1)));
    assert_refused(stage.api.of(id(0xdf)).try_post("developer/rules", body.clone()).await, "409 CONFLICT");
    body["percent"] = json!("5");
    assert_refused(developer.try_post("developer/rules", body).await, "409 CONFLICT");

    assert_refused(developer.try_act("developer/rules", &draft, "activate", json!({})).await, "409 CONFLICT: priority");
    developer.act("developer/rules", &draft, "archive", json!({"expectedVersion": 1})).await;
    assert_refused(
        developer.try_act("developer/rules", &draft, "archive", json!({"expectedVersion": 1})).await,
        "409 VERSION_CONFLICT",
    );
    assert_refused(developer.try_act("developer/rules", &draft, "archive", json!({})).await, "409 INVALID_STATE");
    stage.rewards.audit().await;
}

#[tokio::test]
async fn bad_input_names_its_field_and_changes_nothing() {
    let app = App::on_sqlite();
    let stage = Stage::new(&app).await;
    for (field, value, expected) in [
        ("percent", json!(3.5), "400 BAD_REQUEST: percent"),
        ("percent", json!("3,5"), "400 BAD_REQUEST: percent: is not a number"),
        ("percent", json!("3.00001"), "422 INVALID_VALUE: percent"),
        ("name", json!("a\0"), "422 INVALID_VALUE: name"),
        ("effectiveTo", json!("2027-01-01"), "400 BAD_REQUEST: effectiveTo"),
        ("effectivTo", json!(NOON), "400 BAD_REQUEST: effectivTo is not a field"),
        ("conditions", json!({"room": [2]}), "400 BAD_REQUEST: conditions.room is not a field"),
        ("conditions", json!({"rooms": []}), "422 INVALID_VALUE: conditions.rooms is empty"),
        ("name", json!("a".repeat(2 << 20)), "413 PAYLOAD_TOO_LARGE"),
    ] {
        let mut body = rule("3", 2);
        body[field] = value;
        assert_refused(stage.developer.try_post("developer/rules", body).await, expected);
    }
    for body in ["[]", "{} {}", r#"{"name": "a", "name": "b"}"#] {
        assert_refused(stage.developer.send(Method::POST, "developer/rules", body.into()).await, "400 BAD_REQUEST");
    }
    for query in ["staus=Draft", "status=Paid", "limit=0", "cursor=1"] {
        assert_refused(stage.developer.try_get(&format!("developer/rules?{query}")).await, "400 BAD_REQUEST");
    }
    let mut large = rule("3", 2);
    large["conditions"] = json!({"propertyTypes": [format!("Apartment{}", " ".repeat(500_000))]});
    let large = stage.pin.post("developer/rules", large).await;
    assert_refused(
        stage.pin.try_act("developer/rules", &large, "activate", json!({})).await,
        "422 INVALID_VALUE: bytes",
    );
    let too_many = json!({"accrualIds": (1..=10_001).map(id).collect::<Vec<_>>()});
    assert_refused(stage.agency.try_post("agency/payout-orders", too_many).await, "422 INVALID_VALUE: more than 10000");
    assert_eq!(stage.developer.all("developer/rules").await.len(), 1);
}

#[apply(on_both_stores!)]
async fn receipts_are_numbered_by_moscow_year_with_no_gaps(app: &App) {
    let stage = Stage::new(app).await;
    stage.given([1, 2, 3].map(deal)).await;
    let mut numbers = Vec::new();
    for (deal, at, reference) in
        [(1, "2025-12-31T21:00:00Z", "1"), (2, NOON, "1"), (2, NOON, "2"), (3, "2025-12-31T20:59:59Z", "3")]
    {
        stage.developer.try_act("developer/accruals", &stage.accrual(deal).await, "confirm", json!({})).await;
        let mut body = receipt_of(&[stage.accrual(deal).await]);
        (body["receivedAt"], body["paymentReference"]) = (json!(at), json!(reference));
        let (status, answer) = stage.pin.try_post("platform/receipts", body).await;
        numbers.push(answer["number"].as_str().map_or(status.to_string(), Into::into));
    }
    assert_eq!(numbers, ["RC-2026-1", "409", "RC-2026-2", "RC-2025-1"]);
    let pages = stage.pin.all("platform/receipts?limit=1").await;
    assert_eq!(pages.iter().map(|it| text(&it["paymentReference"])).collect::<Vec<_>>(), ["3", "2", "1"]);
    stage.rewards.audit().await;
}
