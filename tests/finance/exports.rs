use calamine::{Data, DataType, Reader, Xlsx};

use super::*;

async fn with_a_formula_for_a_reason() -> App {
    let app = App::on_sqlite();
    three_months(&app).await;
    let adjust =
        format!("adjust --id {} --debit PlatformSettlement --credit PlatformRevenue --amount 1234.5", id(0xad));
    app.run(&format!("{adjust} --occurred-at 2026-03-02 --reason '=1+1; \"итог\"' --actor @finance")).await.exits(0);
    app
}

#[tokio::test]
async fn a_russian_csv_opens_in_russian_excel_and_runs_nothing() {
    let app = with_a_formula_for_a_reason().await;
    let run =
        app.run(&format!("statement PlatformSettlement {MARCH} --lang ru --out s.CSV --actor auditor")).await.exits(0);
    let csv = std::fs::read_to_string(app.path("s.CSV")).unwrap();
    let first_section = csv.strip_prefix('\u{feff}').unwrap().split("\r\n;\r\n").next().unwrap();
    insta::assert_snapshot!(first_section.replace("00000000-0000-0000-0000-0000000000", "#"), @r#"
    Дата (МСК);Позиция;Операция;Идентификатор;Дебет, ₽;Кредит, ₽;Остаток, ₽;Поступление;Платёжное поручение;Основание;Назначение;Документ;Дата учёта
    Входящий остаток;;;;;;-100,00;;;;;;
    01.03.2026 00:00:00;4;Комиссия;#02;1000,00;;-1100,00;#e2;;;;;
    02.03.2026 00:00:00;7;Корректировка;#ad;1234,50;;-2334,50;;;"'=1+1; ""итог""";;;
    20.03.2026 12:00:00;2;Выплата;#05;;30,00;-2304,50;;#f1;;;;
    20.03.2026 12:00:00;3;Выплата;#06;;20,00;-2284,50;;#f1;;;;
    31.03.2026 23:59:59;5;Комиссия;#03;10,00;;-2294,50;#e2;;;;;
    Итого;;;;2244,50;50,00;-2294,50;;;;;;
    "#);
    let logged = run.says(r#"ExportSensitive actor="auditor" what="statement of PlatformSettlement from 2026-03-01"#);
    assert!(!logged.stderr.contains("1234.5"));
}

#[tokio::test]
async fn a_workbook_has_real_numbers_dates_and_text() {
    let app = with_a_formula_for_a_reason().await;
    let trillions = (100..111).map(|number| edited(commission(number, [0, 0, 1]), "1.00", "999999999999.99"));
    app.given(trillions).await;
    app.run(&format!("trial-balance {MARCH} --out march.xlsx")).await.exits(0);
    let mut book: Xlsx<_> = calamine::open_workbook(app.path("march.xlsx")).unwrap();
    assert_eq!(
        book.sheet_names().join(", "),
        "Trial balance, By account kind, By operation, Adjustments by purpose, By receipt, Manual adjustments, Basis"
    );
    let accounts = book.worksheet_range("Trial balance").unwrap();
    assert_eq!([&accounts[(3, 4)], &accounts[(4, 2)]], [&Data::Float(1335.5), &Data::Float(-100.0)]);
    // Sixteen digits would be rounded in a number cell.
    assert_eq!([&accounts[(5, 0)], &accounts[(5, 3)]], ["Total", "11000000002294.39"]);
    let manual = book.worksheet_range("Manual adjustments").unwrap();
    assert_eq!(manual[(1, 0)].as_datetime().unwrap().to_string(), "2026-03-02 00:00:00");
    assert_eq!(manual[(1, 8)], "=1+1; \"итог\"");
    assert!(book.worksheet_formula("Manual adjustments").unwrap().is_empty());

    app.run("export hledger --out wallet.db").await.exits(2).says("it is a database");
    app.run("trial-balance --out march.pdf").await.exits(2).says(".xlsx or .csv");
    assert!(!app.path("march.pdf").exists());
}

#[tokio::test]
#[ignore = "needs hledger"]
async fn hledger_recomputes_every_balance() {
    let app = App::on_sqlite();
    app.given(history(400).0).await;
    three_months(&app).await;
    app.run("export hledger --out wallet.journal").await.exits(0).says("ExportSensitive");
    for (end, as_of) in [("2027-01-01", "2026-12-31"), ("2026-04-01", "2026-03-31")] {
        let mut hledger = tokio::process::Command::new("hledger");
        hledger.args([
            "-f",
            "wallet.journal",
            "balance",
            "--flat",
            "--empty",
            "--invert",
            "--no-total",
            "-O",
            "csv",
            "--end",
            end,
        ]);
        let run = Run::from(hledger.current_dir(app.path("")).output().await.unwrap()).exits(0);
        let mut theirs: Vec<_> =
            run.stdout.lines().skip(1).map(|line| line.replace(['"'], "").replace(" RUB", "")).collect();
        let ours = |row: &serde_json::Value| {
            let holder = row["holderId"].as_str().map(|holder| format!(":{holder}")).unwrap_or_default();
            format!("{}{holder},{}", text(&row["accountKind"]), text(&row["balance"])).replace(",0.00", ",0")
        };
        let mut ours: Vec<_> = app.list(&format!("balances --as-of {as_of}")).await.iter().map(ours).collect();
        theirs.sort();
        ours.sort();
        assert!(ours.len() > 15);
        assert_eq!(theirs, ours);
    }
}
