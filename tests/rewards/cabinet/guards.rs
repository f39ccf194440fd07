//! Second thoughts, other people's changes, and other people's pages.

use super::*;

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs Chromium and PostgreSQL"]
async fn nothing_is_done_twice_or_over_someones_change() {
    let app = App::on_postgres().await;
    let stage = Stage::new(&app).await;
    stage.given([deal(1)]).await;
    let c = Cabinet::on(&stage, &stage.developer).await;
    let count = async || stage.pin.all("platform/accruals").await.len();

    c.show("developer/accruals", &stage.accrual(1).await).await;
    c.press("Add another for this deal").await;
    c.send("draft", &[("amount", "1000"), ("reason", "Бонус")]).await;
    c.sees("on top of 300 000.00").await;
    c.press("Back to the form").await;
    assert_eq!((c.value("[name=reason]").await, count().await), ("Бонус".into(), 1));
    c.send("draft", &[]).await;
    c.confirm_unseen().await;
    let question = c.browser.address().await;
    c.send("confirmation", &[]).await;
    c.sees("Commission on the deal").await;
    c.client.refresh().await.unwrap();
    c.client.back().await.unwrap();
    c.run("document.querySelector('#confirmation button')?.click()").await;
    c.until("/Added for|carried out|not done again/.test(document.body.innerText)").await;
    c.open(&question).await;
    c.until("/Added for|carried out|not done again/.test(document.body.innerText)").await;
    assert_eq!(count().await, 2);

    let first = stage.pin.all("platform/accruals").await.pop().unwrap();
    c.show("developer/accruals", &first).await;
    c.send("confirm", &[]).await;
    let change = json!({"amount": "400000", "reason": "Another price"});
    stage.pin.act("platform/accruals", &first, "adjust", change).await;
    c.send("confirmation", &[]).await;
    c.sees("Someone else has changed").await;
    c.sees("400 000.00").await;
    assert_eq!(stage.pin.read("platform/accruals", &first).await["status"], "PendingConfirmation");

    // What the question showed has changed, though no entity that the form names has.
    c.press("Add another for this deal").await;
    c.send("draft", &[("amount", "1000"), ("reason", "Ещё")]).await;
    let other = stage.pin.all("platform/accruals").await.remove(0);
    stage.developer.act("developer/accruals", &other, "reject", json!({"reason": "No"})).await;
    c.send("confirmation", &[]).await;
    c.sees("Someone else has changed").await;
    assert_eq!(count().await, 2);

    let draft = stage.developer.post("developer/rules", rule("1", 5)).await;
    let path = format!("developer/rules/{}", text(&draft["id"]));
    c.go(&format!("{path}/edit")).await;
    assert_eq!(stage.developer.send(reqwest::Method::PUT, &path, rule("2.5", 5).to_string()).await.0, 200);
    c.send("draft", &[("name", "Другое")]).await;
    c.sees("Saved now: 2.5").await;

    stage.api.confirm_and_receive().await;
    c.sign_in(&stage.agency.token).await;
    c.go("agency/orders/new").await;
    c.tick_all().await;
    stage.agency.act("agency/accruals", &first, "distribution", json!({"agentAmount": "1", "reason": "Less"})).await;
    c.send("draft", &[]).await;
    c.sees("Someone else has changed").await;
    c.send("draft", &[]).await;
    c.carry_out("approve", &[], ["1.00", "is to be paid"]).await;
    c.send("pay", &[("paidAt", "2001-01-01")]).await;
    c.sees("is before the day on which the developer's money came").await;
    c.send("pay", &[("paidAt", "2026-07-01")]).await;
    c.sees("Check the date").await;
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs Chromium"]
async fn each_sees_only_what_their_company_and_permissions_allow() {
    let app = App::on_sqlite();
    let stage = Stage::new(&app).await;
    stage.given([bond(), deal(1)]).await;
    stage.api.confirm_and_receive().await;
    let accrual = stage.accrual(1).await;
    let order = stage.agency.post("agency/payout-orders", json!({"accrualIds": [accrual["id"]]})).await;
    let [rule, policy] = [(&stage.developer, "developer/rules"), (&stage.agency, "agency/policies")]
        .map(async |(user, list)| user.all(list).await.remove(0));
    let (rule, policy, referral) = (rule.await, policy.await, stage.referral(1).await);

    let c = Cabinet::on(&stage, &stage.api.of(id(0xbad))).await;
    for (section, entity) in [
        ("developer/accruals", &accrual),
        ("agency/accruals", &accrual),
        ("my/accruals", &accrual),
        ("developer/rules", &rule),
        ("agency/policies", &policy),
        ("agency/orders", &order),
        ("my/referrals", &referral),
    ] {
        c.go(section).await;
        c.sees("There is nothing here").await;
        c.show(section, entity).await;
        assert_eq!(status(&c).await, 404, "{section}");
    }
    for (section, entity) in
        [("developer/accruals", &accrual), ("developer/rules", &rule), ("agency/policies", &policy)]
    {
        c.go(&format!("{section}/new?copy={}", text(&entity["id"]))).await;
        assert_eq!(status(&c).await, 404, "{section}");
    }
    c.go("platform/accruals").await;
    assert_eq!(status(&c).await, 403);

    c.sign_in(&stage.api.with(AGENCY, &["rewards.payouts.manage"]).token).await;
    assert_eq!(c.run("return document.querySelector('nav').innerText").await, "Payout orders");
    c.show("agency/orders", &order).await;
    c.sees("Cancel").await;
    assert!(!c.text().await.contains("Approve"));
    c.run("document.querySelector('#cancel').action = location.pathname + '/approve'").await;
    c.send("cancel", &[]).await;
    assert_eq!(status(&c).await, 403);

    // The fee is between PIN and the agency, and the split between the agency and its agent.
    c.sign_in(&stage.developer.token).await;
    c.show("developer/accruals", &accrual).await;
    let shown = c.text().await;
    assert!(shown.contains("300 000.00") && !shown.contains("50 000.00") && !shown.contains("100 000.00"), "{shown}");
}

async fn status(c: &Cabinet) -> Value {
    c.run("return performance.getEntriesByType('navigation')[0].responseStatus").await
}
