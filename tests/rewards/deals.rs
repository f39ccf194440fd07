//! A deal that is priced wrongly, or not at all, is put right by a person.

use super::*;

const UNPRICED: &str = "developer/unpriced-deals";
const ACCRUALS: &str = "developer/accruals";

pub(super) fn by_hand(deal: u128, basis: &str) -> Value {
    json!({"dealId": id(deal), "agencyCompanyId": AGENCY, "agentUserId": AGENT, "amount": "300000", "basisAmount": basis,
           "completedAt": NOON, "reason": "Agreed"})
}

/// The amounts of those that are not cancelled.
async fn standing(stage: &Stage<'_>, list: &str, field: &str) -> Vec<String> {
    let all = stage.pin.all(&format!("platform/{list}")).await;
    all.iter().filter(|it| it["status"] != "Cancelled").map(|it| text(&it[field])).collect()
}

async fn letters(stage: &Stage<'_>) -> Vec<i64> {
    stage.rewards.list("dlq list").await.iter().map(|letter| letter["id"].as_i64().unwrap()).collect()
}

#[apply(on_both_stores!)]
async fn a_newer_message_is_accepted_until_the_money_has_come(app: &App) {
    let stage = Stage::new(app).await;
    stage.given([bond(), deal(1)]).await;
    let draft = stage.pin.post(RECEIPTS, receipt_of(&[stage.confirm(1).await])).await;
    let [received] = stage.receive([2]).await;
    stage.rewards.ingest([1, 2].map(|number| edited(deal(number), "10000000.00", "12000000.00"))).await.exits(1);
    stage.rewards.run("dlq list").await.says("another BasePrice, FinalPrice");
    stage.rewards.run("dlq accept 1 --reason checked").await.exits(0);
    stage.rewards.run("dlq accept 1 --reason checked").await.exits(2).says("is Resolved");
    stage.rewards.run("dlq accept 2 --reason checked").await.exits(2).says("must first be taken back");
    assert_eq!(standing(&stage, "accruals", "amount").await, ["360000.00", "300000.00"]);
    assert_eq!(stage.pin.read(RECEIPTS, &draft).await["accrualIds"], json!([]));

    stage.pin.pay("platform/payout-orders", &[stage.referral(2).await]).await;
    stage.refund(&received, json!({})).await;
    stage.rewards.run("dlq accept 2 --reason checked").await.exits(2).says("or be taken back");
    let taken =
        stage.pin.post(COMPENSATIONS, json!({"referralId": stage.referral(2).await["id"], "reason": "Repriced"})).await;
    stage.rewards.run("dlq accept 2 --reason checked").await.exits(0);
    assert_eq!([&stage.accrual(2).await["amount"], &stage.referral(2).await["amount"]], ["360000.00", "12000.00"]);
    let reversal = stage.pin.try_act(COMPENSATIONS, &taken, "reverse", json!({"reason": "No"})).await;
    assert_refused(reversal, "409 CONFLICT: another referral");
    stage.api.confirm_and_receive().await;
    stage.assert_balances([360_000, 240_000, 14_000, 120_000]).await;
}

#[apply(on_both_stores!)]
async fn a_deal_that_is_completed_after_its_cancellation_goes_as_pin_says(app: &App) {
    let stage = Stage::new(app).await;
    let early = |number| edited(cancellation(number), NOON, SINCE);
    stage.rewards.ingest([early(1), deal(1), deal(2), early(2)]).await.exits(1);
    for letter in letters(&stage).await {
        stage.rewards.run(&format!("dlq accept {letter} --reason checked")).await.exits(0);
    }
    assert_eq!(standing(&stage, "accruals", "dealId").await, [id(1).to_string()]);
    stage.given([deal(1), deal(2), early(2)]).await;
    stage.assert_balances([0; 4]).await;
}

#[apply(on_both_stores!)]
async fn a_contradiction_is_one_letter_for_as_long_as_it_lasts(app: &App) {
    let stage = Stage::new(app).await;
    stage.developer.post(ACCRUALS, by_hand(1, "1")).await;
    let closing = event(BONDS, id(0xb0), &json!({"BondId": id(0xb0), "ClosedAt": "2026-02-01T00:00:00Z"}));
    for _ in 0..2 {
        stage.rewards.ingest([bond(), deal(1), closing.clone()]).await.exits(1);
    }
    assert_eq!(standing(&stage, "accruals", "platformFee").await, ["0.01"]);
    let [fee, referral] = letters(&stage).await[..] else { panic!() };
    stage.rewards.run("dlq replay --all").await.exits(1);
    stage.rewards.run(&format!("dlq accept {fee} --reason checked")).await.exits(0);
    assert_eq!(standing(&stage, "accruals", "platformFee").await, ["50000.00"]);

    stage.rewards.run(&format!("dlq dismiss {referral} --reason agreed")).await.exits(0);
    stage.given([deal(1), closing]).await;
    assert_eq!(standing(&stage, "referral-accruals", "amount").await, ["10000.00"]);
    stage.rewards.run(&format!("dlq reopen {referral}")).await.exits(1);
    stage.pin.act("platform/referral-accruals", &stage.referral(1).await, "cancel", json!({"reason": "Closed"})).await;
    assert_eq!(letters(&stage).await, [0; 0]);
    stage.assert_balances([0; 4]).await;
}

#[apply(on_both_stores!)]
async fn an_unpriced_deal_is_listed_until_it_has_a_commission(app: &App) {
    let stage = Stage::new(app).await;
    stage.given([bond(), deal(1)]).await;
    stage.developer.act(ACCRUALS, &stage.accrual(1).await, "reject", json!({"reason": "A slip"})).await;
    stage.activate(rule("0.5", 2)).await;
    stage.rewards.ingest([deal(2), deal(3), deal(4)]).await.exits(1);
    let reasons = async || Vec::from_iter(stage.developer.all(UNPRICED).await.iter().map(|it| text(&it["reason"])));
    assert_eq!(reasons().await, ["RuleTooLow", "RuleTooLow", "RuleTooLow", "AccrualRejected"]);
    let first = stage.developer.get(&format!("{UNPRICED}?limit=3")).await;
    let rest = stage.developer.get(&format!("{UNPRICED}?cursor={}", text(&first["nextCursor"]))).await;
    assert_eq!(rest["items"][0]["dealId"], json!(id(1)));
    let price = async |user: &User, number| user.try_post(&format!("{UNPRICED}/{}/price", id(number)), json!({})).await;
    assert_refused(price(&stage.developer, 2).await, "409 INVALID_STATE: RuleTooLow");
    assert_refused(price(&stage.agency, 2).await, "404 NOT_FOUND");

    stage.developer.post(ACCRUALS, by_hand(3, "10000000")).await;
    stage.rewards.run("dlq dismiss 3 --reason test").await.exits(0);
    stage.activate(rule("3", 3)).await;
    for number in [1, 2] {
        assert_eq!(price(&stage.developer, number).await.1["amount"], "300000.00");
    }
    assert_refused(price(&stage.developer, 2).await, "409 INVALID_STATE: has a commission");
    stage.given([deal(3), deal(4), edited(deal(4), "54.3", "54.30")]).await;
    assert_eq!((reasons().await, letters(&stage).await), (vec!["RuleTooLow".into()], vec![]));
    assert_eq!(stage.rewards.list("dlq list --state dismissed").await.len(), 1);
    stage.rewards.ingest([edited(deal(4), "54.3", "60")]).await.exits(1);
    stage.rewards.run("dlq reopen 3").await.exits(0);
    assert_eq!(standing(&stage, "accruals", "amount").await, ["300000.00"; 4]);
    assert_eq!(standing(&stage, "referral-accruals", "amount").await, ["10000.00"; 4]);
    stage.assert_balances([0; 4]).await;
}

#[apply(on_both_stores!)]
async fn a_mistyped_setting_is_withdrawn_and_its_deals_are_priced_again(app: &App) {
    let stage = Stage::new(app).await;
    stage.given([bond()]).await;
    stage.receive([1]).await;
    stage.given([deal(2)]).await;
    stage.confirm(2).await;
    let why = || json!({"reason": "Mistyped"});
    let settings = [("platform/terms", "points", "1"), ("platform/referral-rates", "percent", "0.2")];
    let mut wrong = Vec::new();
    for (path, ..) in settings {
        let it = stage.pin.act(path, &stage.pin.all(path).await[0], "withdraw", why()).await;
        assert_refused(stage.pin.try_act(path, &it, "reprice", why()).await, "409 INVALID_STATE: no setting gives");
        assert_refused(stage.pin.try_act(path, &it, "end", json!({"effectiveTo": null})).await, "409 INVALID_STATE");
        wrong.push(it);
    }
    stage.given([deal(3)]).await;
    for ((path, field, value), wrong) in settings.into_iter().zip(&wrong) {
        stage.pin.post(path, json!({field: value, "effectiveFrom": SINCE})).await;
        stage.pin.act(path, wrong, "reprice", why()).await;
    }
    assert_eq!(standing(&stage, "accruals", "platformFee").await, ["100000.00", "100000.00", "50000.00"]);
    assert_eq!(standing(&stage, "referral-accruals", "amount").await, ["20000.00", "20000.00", "10000.00"]);
    assert_eq!(stage.pin.all(&format!("platform/accruals?termsId={}", text(&wrong[0]["id"]))).await.len(), 2);
    stage.api.confirm_and_receive().await;
    stage.assert_balances([390_000, 260_000, 50_000, 250_000]).await;
}

#[apply(on_both_stores!)]
async fn a_message_that_the_store_refuses_is_a_letter_and_the_rest_go_on(app: &App) {
    let stage = Stage::new(app).await;
    stage.rewards.try_sql("CREATE UNIQUE INDEX one_only ON deals (rooms)").await.unwrap();
    let third = edited(deal(3), r#""Rooms":2"#, r#""Rooms":3"#);
    assert_eq!(stage.rewards.ingest([deal(1), deal(2), third]).await.exits(1).json()["accruals"], 2);
    stage.rewards.run("dlq list").await.says("REWARDS_STORE_REFUSED");
    stage.rewards.try_sql("DROP INDEX one_only").await.unwrap();
    stage.rewards.run("dlq replay --all").await.exits(0);
    assert_eq!(standing(&stage, "accruals", "amount").await.len(), 3);
    stage.assert_balances([0; 4]).await;
}

#[tokio::test]
async fn a_letter_keeps_its_mapping() {
    let app = App::on_sqlite();
    let stage = Stage::new(&app).await;
    stage.given([deal(1)]).await;
    let theirs = edited(edited(edited(deal(1), "DealId", "Id"), r#""Apartment""#, "7"), "10000000.00", "12000000.00");
    app.write("deals.jsonl", lines_of([theirs]));
    app.write("wrong.toml", "[topics.bonds.names]\nDealId = 'Id'");
    app.write("crm.toml", "[topics.deal-completed]\nnames.DealId = 'Id'\nvalues.PropertyType = { 7 = 'Apartment' }");
    stage.rewards.run("ingest --mapping wrong.toml deals.jsonl").await.exits(2).says("rewards reads no field DealId");
    stage.rewards.run("ingest deals.jsonl").await.exits(1);
    stage.rewards.run("dlq replay 1 --mapping crm.toml").await.exits(1).says("another BasePrice, FinalPrice.");
    stage.rewards.run("dlq accept 1 --reason checked").await.exits(0);
    assert_eq!(standing(&stage, "accruals", "amount").await, ["360000.00"]);
}

#[apply(on_both_stores!)]
async fn a_receipt_has_one_number_in_its_year_and_dates_what_follows(app: &App) {
    let stage = Stage::new(app).await;
    stage.given([deal(1), deal(2)]).await;
    let accruals = [stage.confirm(1).await, stage.confirm(2).await];
    let receipt = |accrual: &Value, reference: &str, at: &str| {
        let mut body = receipt_of(std::slice::from_ref(accrual));
        (body["paymentReference"], body["receivedAt"]) = (reference.into(), at.into());
        body
    };
    let draft = stage.pin.post(RECEIPTS, receipt(&accruals[0], "120", "2026-01-01T00:00:00+03:00")).await;
    assert_refused(stage.pin.try_post(RECEIPTS, receipt(&accruals[1], "№ 0120", NOON)).await, "409 CONFLICT");
    stage.pin.post(RECEIPTS, receipt(&accruals[1], "120", "2025-12-31T23:59:59+03:00")).await;
    stage.pin.act(RECEIPTS, &draft, "register", json!({})).await;
    stage.given([bond()]).await;
    stage.assert_balances([150_000, 100_000, 10_000, 50_000]).await;
    assert_eq!(app.list("balances --as-of 01.01.2026").await.len(), 5);

    for (user, orders, share) in [
        (&stage.agency, ORDERS, stage.accrual(1).await),
        (&stage.pin, "platform/payout-orders", stage.referral(1).await),
    ] {
        let order = user.post(orders, json!({"accrualIds": [share["id"]]})).await;
        user.act(orders, &order, "approve", json!({})).await;
        let early = user.try_act(orders, &order, "mark-paid", json!({"paidAt": "2025-12-31T23:59:59+03:00"})).await;
        assert_refused(early, "422 INVALID_VALUE: paidAt is before");
    }
}
