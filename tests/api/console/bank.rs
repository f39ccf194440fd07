//! A statement is saved, and each of its lines is accounted for.

use super::*;

#[apply(in_the_console!)]
async fn a_saved_statements_lines_are_posted_matched_and_set_aside(c: &Console) {
    let tick = async |amount: &str| {
        let row = format!("//tr[contains(translate(., '\u{a0}', ' '), '{amount}')]//input[@type='checkbox']");
        c.client.find(fantoccini::Locator::XPath(&row)).await.unwrap().click().await.unwrap();
    };
    let decide = async |button: &str| {
        c.fill("#bank [name=reason]", "Checked").await;
        c.press(button).await;
    };
    c.go("/bank").await;
    c.fill("[name=file]", &format!("{FIXTURES}/demo/bank-statement.txt")).await;
    c.press("Compare").await;
    c.sees("Differences: 5").await;
    c.press("Post it by hand").await;
    assert_eq!([c.value("[name=amount1]").await, c.value("[name=occurredAt]").await], ["180 000.00", "2026-03-10"]);
    c.client.back().await.unwrap();
    c.press("Save the statement…").await;
    c.sees("New payments: 7.").await;
    c.confirm().await;
    c.sees("Differences: 5").await;
    c.screenshot("saved-statements").await;
    assert_eq!(c.layout_faults().await, [] as [Value; 0]);

    c.fill("[name=rule]", "аренда").await;
    c.submit("rule", "Not the wallet's").await;
    c.confirm().await;
    c.sees("Differences: 4").await;
    c.press("Post it by hand").await;
    assert!(c.value("[name=debit1]").await.contains("Демо-агентство Север"));
    c.submit("adjust", "For February").await;
    c.sees("Agency payment").await;
    c.confirm().await;
    c.sees("Posted. Facts: 1.").await;

    let fee = "--debit PlatformRevenue --credit PlatformSettlement --amount 97390 --purpose bank-fee --occurred-at 28.03.2026";
    c.app.run(&format!("adjust --id {} {fee} --reason Both", id(1))).await.exits(0);
    c.go("/statements").await;
    tick("95 400.00").await;
    tick("97 390.00").await;
    decide("Match those ticked…").await;
    c.sees("The sums differ").await;
    tick("1 990.00").await;
    decide("Match those ticked…").await;
    c.sees("In the wallet").await;
    c.confirm().await;
    c.sees("Differences: 1").await;
    c.go("/periods?day=2026-03-31").await;
    c.press("Lines that nothing explains against the bank: 1.").await;
    tick("60 000.00").await;
    decide("Set them aside…").await;
    c.confirm().await;
    c.sees("Every line is accounted for.").await;

    c.click("#decision [type=checkbox]").await;
    c.fill("#decision [name=reason]", "It is ours").await;
    c.press("Undo those ticked…").await;
    c.confirm().await;
    c.sees("Differences: 1").await;
    c.press("Русский").await;
    c.sees("Расхождений: 1").await;
    c.screenshot("saved-statements-ru").await;
    c.app.audit().await;
}
