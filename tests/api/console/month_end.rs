//! A month is closed in Russian, with no terminal.

use tokio::io::{AsyncBufReadExt, BufReader};

use super::*;

#[apply(in_the_console!)]
async fn march_is_reconciled_approved_closed_and_reported(c: &Console) {
    c.press("Русский").await;
    c.press("Подтверждения").await;
    c.fill("[name=above]", "300 000").await;
    c.submit("threshold", "Учётная политика").await;
    c.confirm().await;
    c.sees("Больше 300 000,00 ₽").await;

    c.press("Сверка").await;
    let statement = std::fs::read_to_string(format!("{FIXTURES}/demo/bank-statement.txt")).unwrap();
    c.upload("[name=file]", "выписка.txt", statement).await;
    c.fill("[name=setAside]", &format!("аренда, казначейство{ENTER}")).await;
    c.sees("Расхождений: 3").await;
    c.sees("С 1 марта 2026 г. по 31 марта 2026 г.").await;
    let reconciliation = c.address().await;
    c.press("English").await;
    c.sees("Differences: 3").await;
    c.press("Русский").await;
    c.press("№ 2").await;
    c.submit("adjust", "Итог на копейку больше").await;
    c.confirm().await;
    c.sees("Проведено. Проводок: 3.").await;

    for (debit, amount, day, purpose) in [
        ("ООО «Демо-агентство Север»", "334235,27", "2026-03-12", "agency-payment"),
        ("Выручка платформы", "1990", "2026-03-31", "bank-fee"),
    ] {
        c.press("Корректировки").await;
        for (field, typed) in
            [("debit1", debit), ("credit1", "Расчётный счёт"), ("amount1", amount), ("occurredAt", day)]
        {
            c.fill(&format!("#adjust [name={field}]"), typed).await;
        }
        c.click(&format!("option[value={purpose}]")).await;
        c.submit("adjust", "За март").await;
        c.confirm().await;
        c.sees(if debit.contains("Север") {
            "Решение должен принять другой сотрудник"
        } else {
            "Проводок: 1."
        })
        .await;
    }
    c.go("/periods?day=2026-03-31").await;
    c.sees("Запросов этого периода ждёт подтверждения: 1").await;
    c.submit("close", "Сверено").await;
    c.sees("В периоде есть запросы").await;
    assert_eq!(c.value("#close [name=reason]").await, "Сверено");
    c.go("/letters/1").await;
    c.submit("handle", "Проверка в долларах").await;
    c.confirm().await;
    c.sees("Отклонено сообщений: 1.").await;

    c.sign_in(CHIEF).await;
    c.press("Подтверждения").await;
    c.click("#request td a").await;
    c.press("Подтвердить").await;
    c.sees("Подтверждено и выполнено.").await;
    c.sign_in(FINANCE).await;
    c.open(&reconciliation).await;
    c.sees("Файл и кошелёк сходятся.").await;

    c.go("/periods?day=2026-03-31").await;
    c.submit("close", "Сверено").await;
    c.confirm().await;
    c.sees("Проверено и закрыто по 31 марта 2026 г.").await;
    c.press("Скачать печать").await;
    c.downloaded("2026-03-31.seal").await;
    c.app.run("verify --seal 2026-03-31.seal").await.exits(0);

    c.go("/postings?from=2026-03-01&to=2026-03-31").await;
    c.upload(
        "[name=file]",
        "план.csv",
        "Вид счёта;Код\nРасчётный счёт;51\nВыручка платформы;90.01\nКомиссия агента;76.05\nКомиссия агентства;76.06\n",
    )
    .await;
    c.press("Показать").await;
    c.sees("76.06").await;
    c.press("CSV").await;
    let postings = String::from_utf8(c.downloaded("сводные проводки с 01.03.2026 по 31.03.2026.csv").await).unwrap();
    assert!(postings.contains("76.06;51;Выплата агентству;334235,27"), "{postings}");
    c.press("Акты сверки").await;
    c.press("Скачать").await;
    c.downloaded("акт сверки Комиссия агентства ООО Демо-агентство Запад с 01.03.2026 по 31.03.2026.xlsx").await;

    c.press("Закрытие").await;
    c.submit("reopen", "Забыли комиссию").await;
    c.confirm().await;
    c.sees("Период снова открыт.").await;
    c.press("Действия").await;
    c.sees("Открытие периода").await;
    c.assert_russian("actions").await;
    c.app.audit().await;
}

#[apply(in_the_console!)]
async fn a_name_is_changed_imported_and_erased(c: &Console) {
    c.fill("[name=q]", &format!("Демо-агент 7{ENTER}")).await;
    c.press("Agent commission: Демо-агент 7").await;
    c.press("Name").await;
    c.fill("[name=inn]", &format!("123{ENTER}")).await;
    c.sees("neither 10 nor 12 digits").await;
    c.fill("[name=inn]", "").await;
    c.fill("[name=name]", &format!("Новое имя{ENTER}")).await;
    c.confirm().await;
    c.sees("Changed: 1.").await;
    c.app
        .run_with_input(
            "directory import -",
            format!("Id;Name;Inn\n{AGENT};Семёнова Алёна Петровна;7707083893").as_bytes(),
        )
        .await;
    c.app.run("explain 'Алёна Семёнова'").await.exits(0).says("Семёнова Алёна Петровна");
    c.fill("#label [name=id]", "семенова алена петровна").await;
    c.fill("[name=name]", &format!("Иванова Алёна{ENTER}")).await;
    c.confirm().await;
    c.sees("Changed: 1.").await;
    c.app.run("directory list").await.says("Иванова Алёна").says("7707083893");
    c.upload(
        "#file [name=file]",
        "names.csv",
        format!("Id;Name\n9f4ba5f9-b204-4b30-88da-2f61d3936102;\n{FINANCE};Финансист\n"),
    )
    .await;
    c.press("Preview…").await;
    c.sees("erased for good: 1").await;
    c.confirm().await;
    c.sees("Added: 1. Changed: 0. Erased: 1.").await;
    c.press("Actions").await;
    c.sees("Финансист").await;
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs Chromium"]
async fn the_demo_has_a_statement_and_a_second_user_to_approve() {
    let app = App::on_sqlite();
    let mut demo = app.command("demo --json --serve --listen 127.0.0.1:0").spawn().unwrap();
    let started = BufReader::new(demo.stdout.as_mut().unwrap()).lines().next_line().await.unwrap().unwrap();
    let (started, browser): (Value, _) = (serde_json::from_str(&started).unwrap(), Browser::start(&app).await);
    browser.open(&text(&started["console"])).await;
    browser.screenshot("sign-in").await;
    browser.press("Enter as the chief accountant").await;
    browser.sees("Owed in all").await;
    browser.screenshot("demo").await;
    browser.press("Verify the books").await;
    browser.sees("the hash chain is whole").await;
    browser.press("Requests to approve").await;
    browser.click("#request td a").await;
    browser.press("Approve").await;
    browser.sees("Approved, and carried out.").await;
    browser.press("Reconcile").await;
    browser.press("Try the sample statement").await;
    browser.sees("Differences: 4").await;
    browser.open(&text(&started["docs"])).await;
    browser.sees("agent-balances").await;
    signal(&demo, "TERM");
    assert!(demo.wait().await.unwrap().success());
}
