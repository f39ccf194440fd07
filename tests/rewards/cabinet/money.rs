//! Each step that moves money.

use super::*;

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs Chromium and PostgreSQL"]
async fn deals_are_confirmed_corrected_received_and_paid() {
    let app = App::on_postgres().await;
    let stage = Stage::new(&app).await;
    stage.given([bond(), deal(1), deal(2), deal(3), deal(4)]).await;
    let c = Cabinet::on(&stage, &stage.developer).await;

    c.show("developer/accruals", &stage.accrual(1).await).await;
    c.sees("<b>Этажи</b>").await;
    c.carry_out("confirm", &[("amount", "350 000,00"), ("reason", "Бонус")], ["300 000.00", "Confirmed at 350 000.00"])
        .await;
    c.show("developer/accruals", &stage.accrual(4).await).await;
    c.carry_out("reject", &[("reason", "Не наша")], ["cannot be undone", "Rejected: 300 000.00"]).await;
    c.go("developer/accruals").await;
    c.tick_all().await;
    c.carry_out("list", &[], ["600 000.00", "Accruals confirmed: 2"]).await;
    c.press("Add an accrual").await;
    let own =
        [("agent", "Агент 1, <b>Этажи</b>"), ("amount", "1000"), ("basisAmount", "10000"), ("reason", "Вне платформы")];
    c.carry_out("draft", &own, ["Add this accrual?", "Added for 1 000.00"]).await;

    c.sign_in(&stage.pin.token).await;
    c.show("platform/accruals", &stage.accrual(2).await).await;
    c.carry_out("adjust", &[("amount", "250000"), ("reason", "Скидка")], ["120 000.00", "now 250 000.00"]).await;
    c.go("platform/receipts").await;
    c.follow("Make a receipt").await;
    c.tick_all().await;
    c.send("draft", &[("amount", "900 000,01"), ("paymentReference", "ПП-7")]).await;
    c.sees("only when the payment is exactly").await;
    assert!(!c.text().await.contains("Register"));
    c.press("Edit").await;
    c.send("draft", &[("amount", "900000")]).await;
    c.sees("Sums agree").await;
    stage.assert_balances([0; 4]).await;
    c.carry_out("status", &[], ["compensation", "Registered: 900 000.00"]).await;
    stage.assert_balances([450_000, 300_000, 30_000, 150_000]).await;

    c.show("platform/referrals", &stage.referral(1).await).await;
    c.carry_out("adjust", &[("amount", "7000"), ("reason", "По договору")], ["10 000.00", "now 7 000.00"]).await;
    c.show("platform/referrals", &stage.referral(2).await).await;
    c.carry_out("cancel", &[("reason", "Не его")], ["leaves the partner’s balance", "Cancelled: 10 000.00"]).await;
    stage.assert_balances([450_000, 300_000, 17_000, 150_000]).await;
    pay_all(&c, "platform", "17 000.00").await;

    c.sign_in(&stage.agency.token).await;
    c.show("agency/accruals", &stage.accrual(3).await).await;
    c.carry_out("split", &[("agentAmount", "160000"), ("reason", "Премия")], ["90 000.00", "now 160 000.00"]).await;
    pay_all(&c, "agency", "460 000.00").await;
    stage.assert_balances([0, 290_000, 0, 150_000]).await;

    c.go("agency/reports").await;
    c.send("report", &[("from", "2026-01-01"), ("to", "2026-12-31")]).await;
    eventually("the report is made", async || c.client.refresh().await.is_ok() && c.text().await.contains("Download"))
        .await;
    c.press("Download").await;
    let is_workbook =
        |file: std::io::Result<std::fs::DirEntry>| file.unwrap().path().extension() == Some("xlsx".as_ref());
    eventually("it is downloaded", async || app.path("").read_dir().unwrap().any(is_workbook)).await;

    c.sign_in(&stage.api.of(AGENT).token).await;
    c.show("my/accruals", &stage.accrual(3).await).await;
    for words in ["The agent is paid", "160 000.00"] {
        c.sees(words).await;
    }
}

async fn pay_all(c: &Cabinet, role: &str, sum: &str) {
    c.go(&format!("{role}/orders/new")).await;
    c.tick_all().await;
    c.send("draft", &[]).await;
    c.carry_out("approve", &[], [sum, "is to be paid"]).await;
    c.carry_out("pay", &[], ["once the bank has paid", &format!("Marked as paid: {sum}")]).await;
}
