//! Finding deals, and dealing with many at once.

use super::*;

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs Chromium"]
async fn a_receipt_is_ticked_by_the_developers_list_and_its_order_goes_to_the_bank() {
    let app = App::on_sqlite();
    let stage = Stage::new(&app).await;
    stage.receive([9]).await;
    stage.given([1, 2, 3].map(deal)).await;
    for number in 1..=3 {
        stage.confirm(number).await;
    }
    let c = Cabinet::on(&stage, &stage.pin).await;
    let contracts = String::from_iter((1..=3).map(|number| format!("{};ДДУ-{number}\n", id(number))));
    app.write("contracts.csv", format!("Id;Договор\n{contracts}"));
    c.go("platform/names").await;
    c.carry_out("import", &[("file", app.path("contracts.csv").to_str().unwrap())], ["ДДУ-3", "New entries: 3"]).await;
    c.go(&format!("platform/names/{AGENT}")).await;
    c.send("draft", &[("inn", "500100732259")]).await;

    c.go("platform/receipts").await;
    c.follow("Make a receipt").await;
    c.sees("Ticked: 0 of 3").await;
    app.write(
        "list.csv",
        "Реестр\n\n№;Номер ДДУ;Комиссия\n1;дду-1;300 000,00\n2;ДДУ-2;299 000\n3;ДДУ-30;1\nИтого;;599 001",
    );
    c.fill("[name=amount]", "300000").await;
    c.fill("[name=receivedAt]", "2026-07-01").await;
    c.press("The developer’s own list, if it has sent one").await;
    c.fill("[name=file]", app.path("list.csv").to_str().unwrap()).await;
    c.leave_by("[name=byList]").await;
    for words in ["Ticked: 2 of 3, for 600 000.00", "the list has 299 000.00", "“ДДУ-30”: no confirmed deal"] {
        c.sees(words).await;
    }
    assert_eq!(c.run("return document.querySelectorAll('#draft td :checked').length").await, 2);
    c.assert_tidy("receipt-by-list").await;
    c.fill("[name=list]", "ДДУ-3").await;
    c.leave_by("[name=byList]").await;
    c.sees("Ticked: 3 of 3").await;
    c.sees("none was compared: 1").await;
    c.leave_by("button[value=none]").await;
    c.click("#draft tbody tr:last-child input").await;
    c.fill("#draft [name=find]", &format!("ДДУ-1{ENTER}")).await;
    c.until("document.querySelectorAll('#draft tbody tr').length == 2").await;
    c.sees("Ticked: 1 of 3, for 300 000.00").await;
    assert_eq!(stage.pin.all(RECEIPTS).await.len(), 1);
    c.send("draft", &[]).await;
    c.carry_out("status", &[], ["RC-2026-1 has the same developer, sum and day", "Registered"]).await;

    c.sign_in(&stage.agency.token).await;
    c.go("agency/orders/new").await;
    c.tick_all().await;
    c.sees("Агент 1: ticked 2 of 2").await;
    c.send("draft", &[]).await;
    c.carry_out("approve", &[], ["300 000.00", "is to be paid"]).await;
    let order = stage.agency.all(ORDERS).await.remove(0);
    let path = format!("agency/orders/{}", text(&order["id"]));
    let register = sheet(stage.agency.open(&format!("{path}/file")).await).await;
    assert!(
        register.contains("Агент 1|500100732259|300000|") && register.contains(&text(&order["number"])),
        "{register}"
    );
    c.go(&format!("{path}/edit")).await;
    c.sees("cannot be edited").await;

    c.sign_in(&stage.api.with(AGENT, &["rewards.commission.view-own"]).token).await;
    c.sees("A payment of 300 000.00 ₽ is approved").await;
    c.fill("[name=q]", &format!("дду 3{ENTER}")).await;
    c.sees("Search: дду 3").await;
    c.leave_by("td a").await;
    c.leave_by("#about a").await;
    for words in ["The payment is approved", "Стройка", "2026-07-01"] {
        c.sees(words).await;
    }
    stage.rewards.audit().await;
}
