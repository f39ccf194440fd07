//! Rules, policies, terms and rates.

use super::*;

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs Chromium"]
async fn what_people_set_prices_the_next_deal() {
    let app = App::on_sqlite();
    let stage = Stage::new(&app).await;
    stage.given([bond(), deal(1)]).await;
    let (c, since) = (Cabinet::on(&stage, &stage.developer).await, ("effectiveFrom", "2026-02-01"));

    c.go("developer/rules/new").await;
    c.send(
        "draft",
        &[("name", "Двушки"), ("percent", "четыре"), ("priority", "2"), ("conditions.rooms", "2, 3"), since],
    )
    .await;
    c.sees("is not a number").await;
    assert_eq!(c.value("[name='conditions.rooms']").await, "2, 3");
    c.send("draft", &[("percent", "4,5")]).await;
    c.send("try", &[("rooms", "1"), ("areaTotalM2", "40"), ("basePrice", "1000000"), ("finalPrice", "1 000 000")])
        .await;
    c.sees("It does not fit").await;
    c.sees("30 000.00").await;
    c.send("try", &[("rooms", "2")]).await;
    c.sees("45 000.00").await;
    c.carry_out("status", &[], ["can no longer be edited", "The rule is active"]).await;
    c.follow("Replace from a date").await;
    let successor = [("percent", "0,5"), ("effectiveFrom", "2026-04-01"), ("conditions.propertyTypes", "Квартира")];
    c.send("draft", &successor).await;
    c.sees("Their types have been: Apartment").await;
    c.sees("may be too low for PIN’s terms").await;
    c.send("confirmation", &[]).await;
    c.sees("The rule is replaced from 2026-04-01").await;

    c.sign_in(&stage.agency.token).await;
    c.go("agency/policies").await;
    c.press("Change the policy").await;
    let [percent, amount] = ["percent", "amount"].map(|name| format!("{AGENT}.{name}"));
    c.send("draft", &[("name", "Новая"), (&percent, "10"), (&amount, "5000")]).await;
    c.sees("exception for Агент 1").await;
    c.send("draft", &[(&percent, "")]).await;
    c.carry_out("status", &[], ["In place of", "The policy is active"]).await;

    c.sign_in(&stage.pin.token).await;
    c.go("platform/terms/new").await;
    c.send("draft", &[("points", "1"), since]).await;
    c.sees("overlap").await;
    c.carry_out("draft", &[("agencyCompanyId", "<b>Этажи</b>")], ["Set these terms?", "It is set"]).await;
    c.go("platform/rates/new").await;
    c.carry_out("draft", &[("partnerUserId", "Партнёр 1"), ("percent", "0.2"), since], ["Партнёр 1", "It is set"])
        .await;
    c.carry_out("end", &[("effectiveTo", "2026-12-31")], ["Move the end?", "2026-12-31"]).await;

    stage.given([deal(2), cancellation(1)]).await;
    stage.api.confirm_and_receive().await;
    stage.assert_balances([345_000, 5_000, 20_000, 100_000]).await;
}
