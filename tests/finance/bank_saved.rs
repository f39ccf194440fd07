//! Saved statements, what people decide about their lines, and the close that records the proof.

use serde_json::{Value, json};

use super::{
    bank::{OWN, PAYMENTS, compare, exchange, march},
    *,
};

async fn save(app: &App, file: impl AsRef<[u8]>) -> Run {
    app.write("statement", file);
    app.run("bank save statement --actor finance").await
}

/// Each by its amount.
async fn differences(app: &App) -> Vec<(String, String)> {
    let rows = app.run(&format!("--json bank compare {MARCH}")).await.lines();
    let open = rows.iter().filter(|row| row["result"] != "matched" && row["result"] != "set-aside");
    open.map(|row| (text(&row["amount"]), text(&row["lineId"]))).collect()
}

async fn decide(app: &App, what: &str) -> Run {
    app.run(&format!("--json bank {what} --reason checked --actor finance")).await
}

#[apply(on_both_stores!)]
async fn each_payment_is_saved_once_and_two_that_look_alike_stay_two(app: &App) {
    march(app).await;
    app.run("bank compare").await.exits(2).says("no statement of that period is saved");
    compare(app, exchange(&PAYMENTS, ""), "").await.exits(0);
    assert_eq!(app.number("SELECT count(*) FROM bank_lines").await, 0);

    let rent = (28, -5, "Аренда\0 за март");
    save(app, exchange(&[PAYMENTS[0], rent], "")).await.exits(0).says("2 new payments, and 0 saved before");
    let whole = exchange(&[&PAYMENTS[..], &[rent, rent]].concat(), "");
    save(app, &whole).await.exits(0).says("5 new payments, and 2 saved before");
    save(app, &whole).await.exits(0).says("0 new payments, and 7 saved before");
    save(app, "Дата;Сумма;Назначение\n28.03.2026;-5;АРЕНДА за март.\n").await.exits(0).says("0 new payments");
    save(app, whole.replace(OWN, "40702810000000000009")).await.exits(0).says("7 new payments");
    save(app, "Дата;Сумма;Назначение\n28.03.2026;-6;x\nИтого;-7;\n").await.exits(2).says("line 3: a total");

    decide(app, "forget --from 01.03.2026 --to 31.03.2026").await.exits(0).says("14");
    app.run("bank compare").await.exits(2);
    save(app, &whole).await.exits(0);
    assert_eq!(differences(app).await.len(), 2);
}

#[apply(on_both_stores!)]
async fn a_decision_holds_until_it_is_undone_and_travels_with_the_store(app: &App) {
    march(app).await;
    let others = [(25, -13, "Агентству"), (26, -2, "Налог"), (27, -8, "Аренда"), (28, -8, "Пени")];
    let file = exchange(&[&PAYMENTS[..4], &others].concat(), "");
    save(app, &file).await.exits(0);
    let found = differences(app).await;
    let [paid, own, tax, rent, fine] = Vec::from_iter(found.iter().map(|(_, id)| id))[..] else { panic!("{found:?}") };
    assert_eq!(*own, format!("{}:out:2026-03", id(0xad)));

    decide(app, &format!("match {paid} {own}")).await.exits(2).says("the sums differ");
    decide(app, &format!("set-aside {own}")).await.exits(2).says("only a bank's line");
    decide(app, &format!("match {paid} {}", id(0xbad))).await.exits(2).says("no saved line");
    decide(app, &format!("match {} {}", id(0xf1), id(5))).await.exits(2).says("either an order or its items");
    let matched = decide(app, &format!("match {paid} {tax} {}", id(0xad))).await.exits(0).json();
    decide(app, &format!("set-aside {tax}")).await.exits(2).says("undo it first");
    decide(app, &format!("set-aside {fine}")).await.exits(0);
    decide(app, "set-aside --text ар").await.exits(2).says("3 to 200");
    assert_eq!(differences(app).await, [("8.00".into(), rent.clone())]);
    decide(app, "set-aside --text аренд").await.exits(0);
    assert!(brief(app.run("bank compare").await.exits(0)).contains("Difference | 0.00 | 0.00"));
    compare(app, &file, "").await.exits(0).says("by hand, by finance: checked");
    compare(app, file.replace("Налог", "Другое"), "").await.exits(1);

    let copy = app.another().await;
    app.run("journal export --out copy.jsonl").await.exits(0);
    copy.run(&format!("journal import {}", app.path("copy.jsonl").display())).await.exits(0);
    copy.write("numbers.csv", with_ids("Id;Number\n#e2;RC-2026-17\n"));
    copy.run("directory import numbers.csv").await.exits(0);
    copy.run("bank compare").await.exits(0);
    // The wallet's side is gone, so the match no longer holds.
    copy.run(&format!("reverse {} --reason typo", id(0xad))).await.exits(0);
    assert_eq!(differences(&copy).await.len(), 2);

    let undo = format!("undo {}", text(&matched["decisionId"]));
    decide(app, &undo).await.exits(0);
    decide(app, &undo).await.exits(2).says("no decision");
    assert_eq!((differences(app).await.len(), app.list("bank decisions").await.len()), (3, 2));
    app.run("actions").await.exits(0).says("bank-undo").says("the bank's lines: 2, the wallet's: 1");
}

#[apply(on_both_stores!)]
async fn a_close_records_the_proof_or_that_there_is_none(app: &App) {
    march(app).await;
    let with_balances = |[from, to]: [u8; 2], rows: &str, [opening, closing]: [i64; 2]| {
        format!(
            "Период {from}.03.2026 - {to}.03.2026\nДата;Сумма;Назначение\n;{opening};Входящий остаток\n{rows};{closing};Исходящий остаток\n"
        )
    };
    let rest = "20.03.2026;-50;x\n25.03.2026;-15;x\n";
    // It was taken before the day's last payment.
    save(app, with_balances([1, 10], "02.03.2026;100;x\n", [0, 100])).await.exits(0);
    save(app, with_balances([1, 15], "02.03.2026;100;x\n10.03.2026;1000;x\n", [0, 1_100])).await.exits(0);
    compare(app, with_balances([16, 31], rest, [1_000, 935]), "").await.exits(1).says("give 1 100.00");
    save(app, with_balances([16, 31], rest, [1_000, 935])).await.exits(0);

    let close = |to: &str, flags: &str| format!("--json period close --to {to} --reason done {flags}");
    assert_eq!(app.run(&close("28.02.2026", "")).await.exits(0).json()["bank"], Value::Null);
    app.run(&close("31.03.2026", ""))
        .await
        .exits(2)
        .says("WALLET_UNEXPLAINED_LINES")
        .says("--accept-unexplained-lines");
    assert_eq!(
        app.run(&close("31.03.2026", "--accept-unexplained-lines")).await.exits(0).json()["bank"]["unexplainedLines"],
        1
    );
    decide(app, "forget --from 16.03.2026 --to 31.03.2026").await.exits(2).says("closed");
    app.run("period reopen --reason again").await.exits(0);
    save(app, with_balances([16, 31], rest, [1_100, 1_035])).await.exits(0).says("0 new payments");
    app.run(&close("31.03.2026", "")).await.exits(0);
    let proof = json!({"from": "2026-03-01", "unexplainedLines": 0, "bankIn": "1100.00", "bankOut": "65.00", "walletIn": "1100.00", "walletOut": "65.00"});
    assert_eq!(app.list("period list").await[1]["bank"], proof);
    app.run("period close --to 30.04.2026 --reason done").await.exits(0).says("was not held against the bank");
}

#[tokio::test]
async fn what_a_closed_month_has_proved_is_not_used_again() {
    let app = &App::on_sqlite();
    let received = accrual(1, [0, 0, 1_000]).received(id(0xe1), "2026-01-15T12:00:00+03:00");
    app.given([edited(received, "\"TenantId\"", "\"PlatformReceiptNumber\":\"RC-2026-1\",\"TenantId\"")]).await;
    let table = |rows: &str| format!("Дата;Сумма;Статус;Назначение\n{rows}\n");
    let paid = "15.01.2026;1000;OK;RC-2026-1";
    save(app, table(paid)).await.exits(0);
    let close = "period close --to 28.02.2026 --reason done";
    app.run(close).await.exits(2);
    app.run("bank compare --to 28.02.2026").await.exits(1).says("covers the days from 2026-01-16 to 2026-02-28");
    save(app, table(&paid.replace("OK", "Отозван"))).await.exits(2).says("was not carried out");
    app.write("statement", table(paid));
    app.run("bank save statement --to 28.02.2026").await.exits(0);
    app.run(close).await.exits(0).says("agrees with the bank");
    save(app, table("20.02.2026;-9;OK;x")).await.exits(2).says("reopen the period first");

    save(app, exchange(&[(20, 1_000, "RC-2026-1")], "")).await.exits(0);
    let [(_, again)] = &differences(app).await[..] else { panic!("it is paid twice") };
    decide(app, &format!("match {again} {}", id(0xe1))).await.exits(2).says("in a closed period");
}

#[apply(on_both_stores!)]
async fn a_fuller_statement_completes_a_saved_line(app: &App) {
    march(app).await;
    app.write("names.csv", with_ids("Id;Inn\n#c1;0000000018\n"));
    app.run("directory import names.csv").await.exits(0);
    let row = |(day, amount, purpose)| format!("{day:02}.03.2026;{amount};{purpose}\n");
    save(app, format!("Период 01.03.2026 - 31.03.2026\nДата;Сумма;Назначение\n{}", PAYMENTS.map(row).concat()))
        .await
        .exits(0);
    assert_eq!(differences(app).await, []);
    let to_a_stranger = exchange(&PAYMENTS, "").replace("Очередность=", "ПолучательИНН=0000000025");
    save(app, to_a_stranger).await.exits(0).says("0 new payments");
    assert_eq!(differences(app).await.len(), 1);
}
