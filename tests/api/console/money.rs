//! No press of a button, Back or a mistyped field moves money unseen, or twice.

use super::*;

async fn march_receipt(c: &Console) -> String {
    let rows = c.app.list("trial-balance --from 01.03.2026 --to 31.03.2026").await;
    rows.iter().find(|row| row["number"] == "RC-2026-4").map(|row| text(&row["amount"])).unwrap_or_default()
}

#[apply(in_the_console!)]
async fn a_settlement_is_confirmed_shown_and_undone_whole(c: &Console) {
    c.go("/letters/2").await;
    assert_eq!([c.value("[name=amount3]").await, c.value("[name=occurredAt]").await], ["30 000.00", "2026-03-16"]);
    c.fill("[name=amount3]", "3 000 000").await;
    c.submit("adjust", "A typo").await;
    c.sees("more than letter 2 has left").await;
    assert_eq!([c.value("[name=amount3]").await, c.value("#adjust [name=reason]").await], ["3 000 000", "A typo"]);
    c.fill("[name=amount3]", &format!("30000{ENTER}")).await;
    c.sees("will be: Settled by hand").await;
    let confirmation = c.address().await;
    assert_eq!(c.facts().await, 76);
    c.confirm().await;
    c.sees("Posted. Facts: 3.").await;
    c.sees("Agent commission: Демо-агент 5").await;
    assert_eq!(march_receipt(c).await, "60000.00");

    c.press("№ 78").await;
    c.submit("reverse", "Rewards will send it again").await;
    c.sees("undoes the whole settlement").await;
    c.confirm().await;
    c.sees("Open").await;
    assert_eq!((c.facts().await, march_receipt(c).await), (82, "0.00".into()));
    c.go("/facts/78").await;
    c.sees("This has been reversed").await;
    assert_eq!(c.run("return document.querySelector('#reverse')").await, Value::Null);

    c.open(&confirmation).await;
    c.sees("This form has been").await;
    assert_eq!(c.run("return document.querySelector('#confirmation button')").await, Value::Null);
    c.go("/letters/2").await;
    c.submit("adjust", "It did not").await;
    c.confirm().await;
    c.sees("Posted. Facts: 3.").await;
    assert_eq!(march_receipt(c).await, "60000.00");
    c.press("Dead letters").await;
    c.press("Settled by hand").await;
    c.press("The shares do not add up: 1").await;
    c.sees("№ 2").await;
    c.app.audit().await;
}

#[apply(in_the_console!)]
async fn what_is_doubtful_is_asked_about_and_what_was_posted_is_shown(c: &Console) {
    c.go("/letters/2").await;
    c.click("[name=settles]").await;
    c.fill("[name=credit3]", &format!("Agent commission: {}", id(0xbad))).await;
    c.fill("[name=occurredAt]", "2062-03-16").await;
    c.submit("adjust", "By hand").await;
    c.sees("more than a year ahead").await;
    c.fill("[name=occurredAt]", "2026-03-16").await;
    c.press("Check and post…").await;
    c.sees("It opens the account").await;
    c.sees("the letter stays open").await;
    c.press("Back to the form").await;
    c.fill("[name=credit3]", &format!("комиссия агента: демо-агент 5{ENTER}")).await;
    c.confirm().await;
    c.sees("Posted. Facts: 3.").await;
    c.go("/letters/2").await;
    c.sees("Money has been posted from this letter already").await;
    c.sees("does not take the letter’s place").await;
    assert_eq!(c.value("[name=amount1]").await, "");
    for (field, value) in [("debit1", "PlatformSettlement"), ("credit1", "PlatformRevenue"), ("amount1", "10000")] {
        c.fill(&format!("[name={field}]"), value).await;
    }
    c.submit("adjust", "Again").await;
    c.sees("The adjustment at position 77 has the same accounts, amount and day").await;

    c.app.run("approvals require --above 300000 --reason Policy --actor chief").await.exits(0);
    let payment = json!({"id": id(7), "debit": "AgencyCommission:bb343ad3-31b9-43b6-885f-26a39b9f7e63", "credit": "PlatformSettlement",
                         "amount": "334235.27", "occurredAt": "2026-03-12", "reason": "February"});
    assert_eq!(c.api.post("/adjustments", payment).await.0, 202);
    c.go("/adjustments/new").await;
    for (field, value) in [
        ("debit1", "Комиссия агентства: bb343ad3-31b9-43b6-885f-26a39b9f7e63"),
        ("credit1", "PlatformSettlement"),
        ("amount1", "334235.27"),
        ("occurredAt", "2026-03-12"),
    ] {
        c.fill(&format!("#adjust [name={field}]"), value).await;
    }
    c.submit("adjust", "The bank has it").await;
    c.sees("which waits for approval, has the same accounts").await;
    c.go("/periods?day=2026-03-31").await;
    c.click("[name=acceptOpenLetters]").await;
    c.submit("close", "March").await;
    c.sees("have them decided or withdrawn").await;
}

#[apply(in_the_console!)]
async fn dismissing_asks_first_says_what_it_did_and_can_be_undone_at_once(c: &Console) {
    c.app.ingest((1..=64).map(|number| edited(commission(number, [1, 2, 7]), "+03:00", ""))).await.exits(1);
    c.go("/letters").await;
    c.fill("[name=reason]", &format!("Tests{ENTER}")).await;
    c.sees("Letters: 64.").await;
    assert_eq!(c.app.letters().await.len(), 67);
    c.confirm().await;
    c.sees("Letters dismissed: 64.").await;
    c.press("Dismissed").await;
    c.fill("[name=reason]", &format!("They were real{ENTER}")).await;
    c.confirm().await;
    c.sees("Still open: 64.").await;

    c.go("/letters/1").await;
    c.submit("handle", "Dollars").await;
    c.sees("Dismiss?").await;
    c.app.run("dlq dismiss 1 --reason first --actor operator").await.exits(0);
    c.confirm().await;
    c.sees("no longer do what you were shown").await;
    c.go("/letters/3").await;
    c.press("Replay").await;
    c.confirm().await;
    c.sees("still cannot be posted").await;
}

#[apply(in_the_console!)]
async fn a_payment_and_a_file_post_once_however_often_their_pages_are_opened(c: &Console) {
    c.fill("[name=q]", &format!("Комиссия агентства: юг{ENTER}")).await;
    c.press("Agency commission: ООО «Демо-агентство Юг»").await;
    c.press("Record a payment").await;
    c.fill("[name=amount1]", "1 000,50").await;
    let form = c.address().await;
    c.submit("adjust", "For March").await;
    c.sees("Agency payment").await;
    c.confirm().await;
    c.sees("Posted. Facts: 1.").await;
    // The browser may show the page as it was, with its button.
    c.client.back().await.unwrap();
    c.run("document.querySelector('#confirmation button')?.click()").await;
    assert_eq!(c.facts().await, 77);
    c.open(&form).await;
    c.sees("This form has been posted").await;
    c.press("Start a new one").await;

    let file = format!(
        "Id;Debit;Credit;Amount\n{};Выручка платформы;Расчётный счёт;10\n{};PlatformRevenue;Никто;20\n",
        id(1),
        id(2)
    );
    c.upload("#file [name=file]", "fees.csv", &file).await;
    c.submit("file", "Fees").await;
    c.sees("Row 3: the credit: no account is called \"Никто\"").await;
    c.upload("#file [name=file]", "fees.csv", file.replace("Никто", "PlatformSettlement")).await;
    c.press("Preview…").await;
    c.sees("30.00").await;
    c.confirm().await;
    c.sees("Posted. Facts: 2.").await;
    assert_eq!(c.facts().await, 79);
}
