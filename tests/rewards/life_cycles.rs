//! Corrections, cancellations and the money gate, each with what the wallet then holds.

use super::*;

#[apply(on_both_stores!)]
async fn three_corrections_leave_the_fee_alone_and_reach_the_wallet(app: &App) {
    let stage = Stage::new(app).await;
    let Stage { developer, agency, pin, .. } = &stage;
    stage.given([deal(1)]).await;
    let accrual = stage.accrual(1).await;
    assert_refused(
        developer.try_act("developer/accruals", &accrual, "confirm", json!({"amount": "250000"})).await,
        "422 INVALID_VALUE: reason",
    );
    developer.act("developer/accruals", &accrual, "confirm", json!({"amount": "250000", "reason": "A discount"})).await;
    assert_refused(
        pin.try_act("platform/accruals", &accrual, "adjust", json!({"amount": "50000", "reason": "r"})).await,
        "422 INVALID_VALUE: fee",
    );
    let adjusted =
        pin.act("platform/accruals", &accrual, "adjust", json!({"amount": "150000", "reason": "Agreed"})).await;
    assert_eq!(adjusted["distributions"][2], json!({"recipientType": "Agent", "amount": "60000.00"}));
    stage.assert_balances([0; 4]).await;

    stage.api.confirm_and_receive().await;
    stage.assert_balances([60_000, 40_000, 0, 50_000]).await;
    assert_refused(
        pin.try_act("platform/accruals", &accrual, "adjust", json!({"amount": "160000", "reason": "r"})).await,
        "409 INVALID_STATE",
    );
    for share in ["0", "100000", "70000"] {
        agency
            .act(
                "agency/accruals",
                &accrual,
                "distribution",
                json!({"agentAmount": share, "reason": "Second thoughts"}),
            )
            .await;
    }
    stage.assert_balances([70_000, 30_000, 0, 50_000]).await;
    let order = agency.post("agency/payout-orders", json!({"accrualIds": [accrual["id"]]})).await;
    let again = json!({"agentAmount": "1", "reason": "r"});
    assert_refused(
        agency.try_act("agency/accruals", &accrual, "distribution", again).await,
        "409 CONFLICT: payout order",
    );
    agency.act("agency/payout-orders", &order, "cancel", json!({})).await;
    agency.pay("agency/payout-orders", &[accrual]).await;
    stage.assert_balances([0, 30_000, 0, 50_000]).await;

    let (agent, paid) = (stage.api.of(AGENT), stage.accrual(1).await);
    let kinds: Vec<_> = paid["adjustments"].as_array().unwrap().iter().map(|row| text(&row["kind"])).collect();
    assert_eq!(kinds, ["DeveloperGross", "PlatformGross", "Distribution", "Distribution", "Distribution"]);
    let (figures, payouts) = (agent.get("my/performance").await, agent.all("my/payouts").await);
    assert_eq!([&figures["accrued"], &figures["paid"], &payouts[0]["amount"]], ["70000.00"; 3]);
    assert_eq!((payouts.len(), &paid["status"]), (1, &json!("Paid")));
}

#[apply(on_both_stores!)]
async fn a_cancelled_deal_takes_back_only_what_has_not_passed_the_gate(app: &App) {
    let stage = Stage::new(app).await;
    stage.given([bond(), deal(1), deal(2), cancellation(5), deal(5)]).await;
    stage.api.confirm_and_receive().await;
    let held = stage.pin.post("platform/payout-orders", json!({"accrualIds": [stage.referral(2).await["id"]]})).await;
    stage.given([deal(3), deal(4)]).await;
    let draft =
        stage.pin.post("platform/receipts", receipt_of(&[stage.confirm(3).await, stage.confirm(4).await])).await;
    stage.assert_balances([300_000, 200_000, 20_000, 100_000]).await;

    stage.given([1, 2, 3].map(cancellation)).await;
    let accruals = stage.pin.all("platform/accruals").await;
    let states: Vec<_> = accruals.iter().map(|it| format!("{} {}", text(&it["status"]), it["dealCancelled"])).collect();
    assert_eq!(states, ["Confirmed false", "Cancelled false", "MoneyReceived true", "MoneyReceived true"]);
    assert_eq!(stage.pin.read("platform/receipts", &draft).await["accrualIds"], json!([accruals[0]["id"]]));
    assert_refused(
        stage.pin.try_act("platform/receipts", &draft, "register", json!({})).await,
        "422 INVALID_VALUE: sum",
    );
    stage.assert_balances([300_000, 200_000, 10_000, 100_000]).await;
    stage.pin.act("platform/payout-orders", &held, "cancel", json!({})).await;
    stage.assert_balances([300_000, 200_000, 0, 100_000]).await;
}

#[apply(on_both_stores!)]
async fn an_approved_referral_is_corrected_by_a_successor(app: &App) {
    let stage = Stage::new(app).await;
    stage.given([bond(), deal(1), edited(deal(2), &format!("\"{AGENT}\""), "null")]).await;
    let (referrals, because) = ("platform/referral-accruals", json!({"reason": "The developer has paid"}));
    let (first, second) = (stage.referral(1).await, stage.referral(2).await);
    assert_refused(
        stage.pin.try_act(referrals, &first, "approve", because.clone()).await,
        "409 INVALID_STATE: has an agent",
    );
    stage.pin.act(referrals, &second, "approve", because).await;
    let successor = stage.pin.act(referrals, &second, "adjust", json!({"amount": "7000", "reason": "Agreed"})).await;
    assert_eq!([&successor["replacesId"], &successor["status"]], [&second["id"], &json!("Approved")]);
    stage.assert_balances([0, 0, 7_000, 0]).await;
    stage.pin.pay("platform/payout-orders", &[successor]).await;
    stage.assert_balances([0; 4]).await;
}

#[apply(on_both_stores!)]
async fn summaries_estimate_by_todays_policy_and_select_by_moscow_days(app: &App) {
    let stage = Stage::new(app).await;
    stage.given([deal(1), edited(deal(2), NOON, "2026-03-31T21:00:00Z")]).await;
    stage.confirm(1).await;
    let policy = stage.agency.post("agency/policies", json!({"name": "Fixed", "retention": {"amount": "10000"}})).await;
    stage.agency.act("agency/policies", &policy, "activate", json!({})).await;
    for (user, path, pending, confirmed) in [
        (AGENT, "my/summary", "240000.00", "150000.00"),
        (AGENT, "my/summary?to=2026-03-31", "0.00", "150000.00"),
        (AGENCY, "agency/summary?from=2026-04-01", "250000.00", "0.00"),
    ] {
        let summary = stage.api.of(user).get(path).await;
        assert_eq!([&summary["pendingConfirmation"], &summary["confirmed"]], [pending, confirmed], "{path}");
    }
    assert_eq!(stage.agency.all("agency/policies?status=Archived").await.len(), 1);
    stage.rewards.audit().await;
}

#[apply(on_both_stores!)]
async fn the_catalogue_is_told_of_rules_and_of_what_a_flat_would_earn(app: &App) {
    let stage = Stage::new(app).await;
    let mut large = rule("4.1234", 2);
    large["conditions"] = json!({"areaFrom": "80", "layoutIds": [id(7)]});
    let large = stage.developer.post("developer/rules", large).await;
    assert_refused(
        stage.developer.try_act("developer/rules", &large, "activate", json!({})).await,
        "422 INVALID_VALUE: layoutIds",
    );
    stage
        .given([event(
            "pin.chessboard.layout-upserted.v1",
            id(7),
            &json!({"LayoutId": id(7), "DeveloperCompanyId": DEVELOPER}),
        )])
        .await;
    stage.developer.act("developer/rules", &large, "activate", json!({})).await;
    for (area, expected) in
        [("80", ["412340.04", "50000.01", "362340.03"]), ("79.99", ["300000.03", "50000.01", "250000.02"])]
    {
        let flat = json!({"developerCompanyId": DEVELOPER, "propertyType": "Apartment", "layoutId": id(7), "areaTotalM2": area,
                          "basePrice": "1", "finalPrice": "10000001"});
        let quote = stage.pin.post("internal/commission", flat).await;
        assert_eq!([&quote["gross"], &quote["platformFee"], &quote["pool"]], expected);
    }
    let events = stage.rewards.list("events --after 2").await;
    assert_eq!(
        events.iter().map(|it| text(&it["key"])).collect::<Vec<_>>(),
        [DEVELOPER.to_string(), text(&large["id"])]
    );
    assert_eq!(events[0]["payload"]["Rules"].as_array().unwrap().len(), 2);
    stage.rewards.audit().await;
}

#[apply(on_both_stores!)]
async fn an_orders_number_and_the_banks_reach_the_wallet(app: &App) {
    let stage = Stage::new(app).await;
    stage.given([deal(1), deal(2)]).await;
    stage.api.confirm_and_receive().await;
    let mut numbers = Vec::new();
    for number in [1, 2] {
        let order = stage.agency.pay("agency/payout-orders", &[stage.accrual(number).await]).await;
        assert_eq!(order["paymentReference"], "ПП 77");
        numbers.push(text(&order["number"]));
    }
    let year = kernel_values::now().day().month_number() / 12;
    assert_eq!(numbers, [1, 2].map(|place| format!("PO-{year}-{place}")));
    stage.rewards.audit().await;
    assert_eq!(app.list("directory list").await.iter().filter(|it| numbers.contains(&text(&it["number"]))).count(), 2);
    assert_eq!(app.number("SELECT count(*) FROM cash_particulars WHERE reference = 'ПП 77'").await, 2);
    assert_eq!(app.number("SELECT count(payer_id) FROM cash_particulars").await, 1);
}
