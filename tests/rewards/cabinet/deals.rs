//! A deal is priced right with no terminal.

use super::*;

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs Chromium"]
async fn unpriced_deals_conflicts_and_mistyped_terms_are_put_right() {
    let app = App::on_sqlite();
    let stage = Stage::new(&app).await;
    stage.given([bond(), deal(1)]).await;
    stage.activate(rule("0.5", 2)).await;
    stage.rewards.ingest([edited(deal(1), "10000000.00", "12000000.00"), deal(2), deal(3)]).await.exits(1);

    let c = Cabinet::on(&stage, &stage.developer).await;
    c.go("developer/unpriced").await;
    c.assert_tidy("unpriced").await;
    c.leave_by("#list td a").await;
    c.carry_out("draft", &[("amount", "70 000"), ("reason", "Договорились")], ["10 000 000.00", "Added"]).await;
    c.go("developer/unpriced").await;
    c.leave_by("#list button[value=all]").await;
    c.send("list", &[]).await;
    c.sees("still earns no commission: The rule is too low").await;
    stage.activate(rule("3", 3)).await;
    c.carry_out("list", &[], ["300 000.00", "Deals priced: 1"]).await;

    c.sign_in(&stage.pin.token).await;
    c.go("platform/letters").await;
    c.leave_by("#list td a").await;
    c.assert_tidy("conflict").await;
    c.send("accept", &[("reason", "Цена изменилась")]).await;
    c.assert_tidy("accepting").await;
    c.sees("360 000.00").await;
    c.send("confirmation", &[]).await;
    c.sees("It is accepted").await;
    stage.rewards.ingest([edited(deal(4), "54.3", "wide")]).await.exits(1);
    c.go("platform/letters").await;
    c.send("list", &[]).await;
    c.sees("Still refused: 1").await;
    c.leave_by("#list td a").await;
    c.carry_out("dismiss", &[("reason", "Ошибка")], ["Dismiss this letter?", "It is dismissed"]).await;
    assert_eq!(stage.rewards.list("dlq list").await, [] as [Value; 0]);

    let wrong = stage.pin.all("platform/terms").await.remove(0);
    c.show("platform/terms", &wrong).await;
    c.carry_out("withdraw", &[("reason", "Опечатка")], ["cannot be undone", "It is withdrawn"]).await;
    stage.pin.post("platform/terms", json!({"points": "0.25", "effectiveFrom": SINCE})).await;
    c.assert_tidy("withdrawn").await;
    c.carry_out("reprice", &[("reason", "Опечатка")], ["25 000.00", "They are priced again"]).await;
    assert_eq!(stage.accrual(1).await["platformFee"], "30000.00");
    stage.assert_balances([0; 4]).await;
}
