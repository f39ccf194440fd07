//! Compensations, debts and returned payouts, through the API and into the wallet.

use super::*;

fn because() -> Value {
    json!({"reason": "A mistake"})
}

fn figures(order: &Value) -> [String; 2] {
    ["amount", "withheld"].map(|field| text(&order[field]))
}

async fn assert_bank_agrees(app: &App, payments: &[(&str, i64)]) {
    let rows: String = payments.iter().map(|(day, rubles)| format!("{day}.07.2026;{rubles};a payment\n")).collect();
    app.write("bank.csv", format!("Дата;Сумма;Назначение платежа\n{rows}"));
    app.run("reconcile --bank bank.csv --from 01.07.2026 --to 31.07.2026").await.exits(0);
}

#[apply(on_both_stores!)]
async fn a_cancelled_deals_share_is_held_and_never_paid_out_of_another(app: &App) {
    let stage = Stage::new(app).await;
    let [cancelled, good] = stage.receive([1, 2]).await;
    let draft = stage.agency.post(ORDERS, json!({"accrualIds": [cancelled["id"]]})).await;
    stage.given([cancellation(1)]).await;
    assert_eq!(ids(&stage.pin.all("platform/accruals?held=true").await), [&cancelled["id"]]);
    assert_refused(stage.agency.try_act(ORDERS, &draft, "approve", json!({})).await, "409 CONFLICT: is held");

    stage.refund(&cancelled, json!({})).await;
    assert_eq!(figures(&stage.agency.read(ORDERS, &draft).await), ["0.00", "0.00"]);
    assert_refused(stage.agency.try_act(ORDERS, &draft, "approve", json!({})).await, "409 CONFLICT: taken back");
    stage.agency.act(ORDERS, &draft, "cancel", json!({})).await;
    assert_eq!(ids(&stage.agency.all("agency/accruals?payable=true").await), [&good["id"]]);
    assert_refused(stage.pin.try_act("platform/accruals", &good, "release", because()).await, "409 INVALID_STATE");
    stage.pay(&good).await;
    stage.assert_balances([0, 100_000, 0, 50_000]).await;
    let figures = stage.api.of(AGENT).get("my/performance").await;
    assert_eq!([&figures["dealsCompleted"], &figures["dealsCancelled"]], [1, 1]);
    assert_bank_agrees(app, &[("01", 600_000), ("02", -150_000), ("20", -300_000)]).await;
}

#[apply(on_both_stores!)]
async fn a_debt_is_withheld_once_whichever_order_comes_first(app: &App) {
    let stage = Stage::new(app).await;
    let [lost, first, second] = stage.receive([1, 2, 3]).await;
    stage.pay(&lost).await;
    stage.refund(&lost, json!({"amount": "200000"})).await;
    let debts = stage.pin.all("platform/debts").await;
    assert_eq!([&debts[0]["holderId"], &debts[0]["debt"]], [&json!(AGENT), &json!("100000.00")]);

    let mut drafts = Vec::new();
    for share in [&first, &second] {
        drafts.push(stage.agency.post(ORDERS, json!({"accrualIds": [share["id"]]})).await);
    }
    assert_eq!(figures(&drafts[1]), ["50000.00", "100000.00"]);
    let approve = |draft| stage.agency.act(ORDERS, draft, "approve", json!({}));
    let mut approved: [_; 2] = tokio::join!(approve(&drafts[0]), approve(&drafts[1])).into();
    approved.sort_by_key(|order| kopecks(&order["amount"]));
    assert_eq!(approved.each_ref().map(figures), [["50000.00", "100000.00"], ["150000.00", "0.00"]]);
    assert!(stage.pin.all("platform/debts").await.is_empty());

    let rejected = stage.agency.act(ORDERS, &approved[0], "reject", because()).await;
    assert_eq!(figures(&rejected), ["150000.00", "0.00"]);
    let again = stage.agency.pay(ORDERS, &stage.agency.all("agency/accruals?payable=true").await).await;
    assert_eq!(figures(&again), ["50000.00", "100000.00"]);
    stage.bounce(&again).await;
    assert_eq!(stage.pin.all("platform/debts").await[0]["debt"], "100000.00");
    let payouts = stage.api.of(AGENT).all("my/payouts?status=Returned").await;
    assert_eq!([&payouts[0]["payoutOrderId"], &payouts[0]["paidAt"]], [&again["id"], &Value::Null]);
    stage.rewards.audit().await;
}

#[apply(on_both_stores!)]
async fn a_mistaken_compensation_is_reversed_unless_something_has_built_on_it(app: &App) {
    let stage = Stage::new(app).await;
    let [refunded, voided, netted] = stage.receive([1, 2, 3]).await;
    let refund = stage.refund(&refunded, json!({"amount": "60000"})).await;
    assert_eq!(figures(&stage.pay(&refunded).await), ["120000.00", "0.00"]);
    assert_eq!(stage.pin.act(COMPENSATIONS, &refund, "reverse", because()).await["status"], "Reversed");
    assert_eq!(stage.pin.all("platform/debts").await[0]["surplus"], "30000.00");

    let void = stage.compensate(&voided, json!({"owedAgain": true})).await;
    let successor = json!({"id": stage.pin.act(COMPENSATIONS, &void, "void", json!({})).await["successorId"]});
    let successor = stage.pin.read("platform/accruals", &successor).await;
    let offset = stage.compensate(&netted, json!({})).await;
    let mut swap = receipt_of(std::slice::from_ref(&successor));
    (swap["amount"], swap["compensationIds"]) = ("0".into(), json!([offset["id"]]));
    let swap = stage.pin.post(RECEIPTS, swap).await;
    assert_refused(stage.pin.try_act(COMPENSATIONS, &offset, "void", json!({})).await, "409 CONFLICT: in the receipt");
    stage.pin.act(RECEIPTS, &swap, "register", json!({})).await;
    for (compensation, why) in [(&void, "has been received"), (&offset, "is in the receipt")] {
        let answer = stage.pin.try_act(COMPENSATIONS, compensation, "reverse", because()).await;
        assert_refused(answer, &format!("409 CONFLICT: {why}"));
    }
    let of_zero = stage.compensate(&successor, json!({})).await;
    assert_refused(stage.pin.try_act(COMPENSATIONS, &of_zero, "void", json!({})).await, "409 CONFLICT: below zero");
    stage.assert_balances([180_000, 200_000, 0, 100_000]).await;
    assert_bank_agrees(app, &[("01", 600_000), ("02", -120_000)]).await;
    app.write("events.jsonl", stage.rewards.run("events --wallet").await.stdout);
    app.run("reconcile --events events.jsonl").await.exits(0);
}

#[apply(on_both_stores!)]
async fn a_cancelled_compensation_leaves_its_draft_receipt(app: &App) {
    let stage = Stage::new(app).await;
    let [lost] = stage.receive([1]).await;
    stage.given([deal(2)]).await;
    let (open, mut body) =
        (stage.compensate(&lost, json!({"amount": "1"})).await, receipt_of(&[stage.confirm(2).await]));
    body["compensationIds"] = json!([open["id"]]);
    let draft = stage.pin.post(RECEIPTS, body).await;
    assert_refused(stage.pin.try_act(RECEIPTS, &draft, "register", json!({})).await, "422 INVALID_VALUE: less the");
    stage.pin.act(COMPENSATIONS, &open, "cancel", json!({})).await;
    assert_eq!(stage.pin.act(RECEIPTS, &draft, "register", json!({})).await["compensationIds"], json!([]));
    stage.assert_balances([300_000, 200_000, 0, 100_000]).await;
}

#[apply(on_both_stores!)]
async fn a_referral_goes_back_once_however_it_is_taken(app: &App) {
    let stage = Stage::new(app).await;
    stage.given([bond()]).await;
    stage.receive([1, 2]).await;
    let referrals = [stage.referral(1).await, stage.referral(2).await];
    let order = stage.pin.pay("platform/payout-orders", &referrals).await;
    let body = json!({"referralId": referrals[0]["id"], "reason": "A false bond"});
    let taken = stage.pin.post(COMPENSATIONS, body.clone()).await;
    assert_refused(stage.pin.try_post(COMPENSATIONS, body).await, "409 INVALID_STATE: taken back");
    stage.given([cancellation(1), cancellation(2)]).await;
    stage.assert_balances([300_000, 200_000, -10_000, 100_000]).await;

    stage.bounce(&order).await;
    assert_eq!([&stage.referral(1).await["status"], &stage.referral(2).await["status"]], ["Approved", "Cancelled"]);
    assert!(stage.pin.all("platform/referral-accruals?payable=true").await.is_empty());
    stage.assert_balances([300_000, 200_000, 0, 100_000]).await;
    stage.pin.act(COMPENSATIONS, &taken, "reverse", because()).await;
    assert_eq!(stage.referral(1).await["status"], "Cancelled");
    stage.assert_balances([300_000, 200_000, 0, 100_000]).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn each_party_sees_its_own_part_of_a_compensation() {
    let app = App::on_sqlite();
    let stage = Stage::new(&app).await;
    let [accrual] = stage.receive([1]).await;
    stage.refund(&accrual, json!({"amount": "150000"})).await;
    let agent = stage.api.of(AGENT);
    for (user, collection, expected) in [
        (&stage.agency, "agency/accruals", &["25000.00", "50000.00", "75000.00"][..]),
        (&agent, "my/accruals", &["75000.00"]),
        (&stage.developer, "developer/accruals", &[]),
    ] {
        let shown = user.read(collection, &accrual).await;
        assert_eq!([&shown["compensations"][0]["reason"], &shown["amountLeft"]], ["Terminated", "150000.00"]);
        for rows in [&shown["compensations"][0]["distributions"], &shown["distributionsLeft"]] {
            assert_eq!(Vec::from_iter(rows.as_array().unwrap().iter().map(|row| text(&row["amount"]))), expected);
        }
        assert_eq!(user.try_get(COMPENSATIONS).await.0, 403);
    }
    assert_eq!(agent.get("my/summary").await["moneyReceived"], "75000.00");
    assert_eq!(stage.agency.get("agency/summary").await["moneyReceived"], "125000.00");
}

#[tokio::test(flavor = "multi_thread")]
async fn nobody_chooses_an_id_that_a_deal_will_need() {
    let (app, other) = (App::on_sqlite(), App::on_sqlite());
    let (stage, elsewhere) = tokio::join!(Stage::new(&app), Stage::new(&other));
    elsewhere.given([deal(1)]).await;
    let mut body = rule("2", 2);
    body["id"] = elsewhere.accrual(1).await["id"].clone();
    assert_refused(stage.developer.try_post("developer/rules", body).await, "422 INVALID_VALUE: keeps for itself");
}

#[tokio::test]
async fn a_cancelled_deal_that_is_owed_again_is_still_held() {
    let app = App::on_sqlite();
    let stage = Stage::new(&app).await;
    let [accrual] = stage.receive([1]).await;
    stage.given([cancellation(1)]).await;
    let open = stage.compensate(&accrual, json!({"owedAgain": true})).await;
    stage.pin.act(COMPENSATIONS, &open, "void", json!({})).await;
    let draft = stage.pin.post(RECEIPTS, receipt_of(&[stage.accrual(1).await])).await;
    stage.pin.act(RECEIPTS, &draft, "register", json!({})).await;
    assert_eq!(stage.accrual(1).await["hold"], "DealCancelled");
    stage.assert_balances([150_000, 100_000, 0, 50_000]).await;
}
