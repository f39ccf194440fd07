//! Money goes back by clicks alone: no id is typed, and no sum is worked out.

use super::*;

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs Chromium"]
async fn finance_takes_money_back_and_everyone_sees_why() {
    let app = App::on_sqlite();
    let stage = Stage::new(&app).await;
    stage.given([bond()]).await;
    let [paid, _, next] = stage.receive([1, 2, 3]).await;
    stage.pay(&paid).await;
    stage.pin.pay("platform/payout-orders", &[stage.referral(1).await]).await;
    stage.given([cancellation(1), cancellation(2)]).await;
    let c = Cabinet::on(&stage, &stage.pin).await;

    c.go("platform/decisions").await;
    c.assert_tidy("decisions").await;
    c.leave_by("#held td a").await;
    c.assert_tidy("accrual").await;
    c.carry_out("compensate", &[("reason", "Расторгнут")], ["150 000.00", "Opened for 300 000.00"]).await;
    c.assert_tidy("compensation").await;
    c.carry_out("refund", &[], ["Агент 1 will then owe 150 000.00", "Refunded: 300 000.00"]).await;
    c.sees("The deal also has a referral of 10 000.00").await;
    c.follow("Its referral").await;
    c.carry_out("compensate", &[("reason", "Расторгнут")], ["will then owe 10 000.00", "Taken back: 10 000.00"]).await;
    c.carry_out("reverse", &[("reason", "Остаётся")], ["return to the balances", "Reversed: 10 000.00"]).await;
    c.go("platform/decisions").await;
    c.sees("Debts").await;
    c.leave_by("#held td a").await;
    c.carry_out("release", &[("reason", "Платит")], ["300 000.00", "stands"]).await;
    stage.assert_balances([150_000, 200_000, 10_000, 100_000]).await;

    c.sign_in(&stage.agency.token).await;
    c.go("agency/orders/new").await;
    c.tick_all().await;
    c.send("draft", &[]).await;
    c.assert_tidy("order").await;
    c.carry_out("approve", &[], ["Withheld", "Approved: 150 000.00"]).await;
    c.carry_out("pay", &[], ["once the bank has paid", "Marked as paid: 150 000.00"]).await;

    c.sign_in(&stage.pin.token).await;
    c.show("platform/accruals", &next).await;
    c.follow("Its payout order").await;
    c.follow("A payment came back").await;
    c.tick_all().await;
    c.assert_tidy("return").await;
    let fields = [("cause", "The bank sent the money back"), ("reason", "Счёт закрыт")];
    c.carry_out("draft", &fields, ["can go into a new order", "Returned: 150 000.00"]).await;
    stage.assert_balances([150_000, 200_000, 10_000, 100_000]).await;

    c.sign_in(&stage.api.of(AGENT).token).await;
    c.go("my/payouts").await;
    for words in ["The payment came back", "You owe PIN 150 000.00", "Расторгнут"] {
        c.sees(words).await;
    }
    c.assert_tidy("payouts").await;
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs Chromium"]
async fn a_wrong_deal_and_a_payment_entered_twice_are_put_right() {
    let app = App::on_sqlite();
    let stage = Stage::new(&app).await;
    let [wrong] = stage.receive([1]).await;
    stage.given([deal(2)]).await;
    stage.confirm(2).await;
    let c = Cabinet::on(&stage, &stage.pin).await;

    c.show("platform/accruals", &wrong).await;
    c.click("#compensate [name=owedAgain]").await;
    c.carry_out("compensate", &[("reason", "Не та сделка")], ["still owes it", "Opened"]).await;
    c.follow("Make a receipt").await;
    c.tick_all().await;
    c.click("#draft [name^=netted-]").await;
    c.assert_tidy("receipt-form").await;
    c.send("draft", &[("amount", "0")]).await;
    c.sees("Sums agree").await;
    c.carry_out("status", &[], ["Compensations kept out", "Registered"]).await;
    assert_eq!(stage.accrual(1).await["replacesId"], wrong["id"]);

    let [twice, _] = stage.receive([3, 4]).await;
    c.show("platform/accruals", &twice).await;
    c.follow("Its receipt").await;
    c.follow("The money never came").await;
    c.tick_all().await;
    c.carry_out("draft", &[("reason", "Дважды")], ["still owes it", "Struck from the receipt: 600 000.00"]).await;
    c.sees("600 000.00 ₽ never came").await;
    assert_eq!(stage.pin.all("platform/accruals?status=Confirmed").await.len(), 3);
    stage.assert_balances([150_000, 100_000, 0, 50_000]).await;
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs Chromium"]
async fn an_order_that_a_restore_brings_back_warns_of_a_share_that_is_paid() {
    let app = App::on_sqlite();
    let stage = Stage::new(&app).await;
    let [accrual] = stage.receive([1]).await;
    let stale = stage.agency.post(ORDERS, json!({"accrualIds": [accrual["id"]]})).await;
    stage.agency.act(ORDERS, &stale, "approve", json!({})).await;
    stage.rewards.back_up().await;
    stage.agency.act(ORDERS, &stale, "reject", json!({"reason": "Too old"})).await;
    stage.pay(&accrual).await;
    stage.rewards.tell_wallet().await.exits(0);
    let stage = stage.restored().await;
    stage.rewards.hear_wallet().await;

    let c = Cabinet::on(&stage, &stage.agency).await;
    c.show("agency/orders", &stale).await;
    c.sees("Shares that another order has paid already: 1").await;
    c.send("pay", &[]).await;
    c.sees("reject it and make a new one").await;
}
