use encoding_rs::{IBM866, UTF_8, WINDOWS_1251};
use serde_json::Value;

use super::*;

pub const OWN: &str = "40702810000000000001";

/// Receipts of 100 and 1,000 and an order of 30 and 20, all in March, with a referral and an agency's payment of 15.
pub async fn march(app: &App) {
    let numbered =
        |event, number| edited(event, "\"TenantId\"", &format!("\"PlatformReceiptNumber\":\"{number}\",\"TenantId\""));
    app.given([
        numbered(accrual(1, [10, 20, 70]).received(id(0xe1), "2026-03-02T12:00:00+03:00"), "RC-2026-1"),
        numbered(accrual(2, [100, 200, 700]).received(id(0xe2), "2026-03-10T12:00:00+03:00"), "RC-2026-17"),
        order(0xf1, &[(5, AGENT, 30), (6, AGENT, 20)]).moved("Paid", "2026-03-20T12:00:00+03:00"),
        referral(3, 5, "Pending", "Approved"),
    ])
    .await;
    let paid = "--amount 15 --purpose agency-payment --document ПП-7 --occurred-at 25.03.2026";
    app.run(&adjust(0xad, "AGENCY", "PlatformSettlement", paid)).await.exits(0);
}

/// A payment is a day of March, an amount that is negative for money out, and a purpose.
pub const PAYMENTS: [(u8, i64, &str); 5] = [
    (3, 100, "По договору"),
    (30, 1_000, "Оплата по акту rc-2026-17, без НДС"),
    (20, -30, "Агенту"),
    (21, -20, "Агенту"),
    (25, -15, "Агентству"),
];

pub fn exchange(payments: &[(u8, i64, &str)], section: &str) -> String {
    let document = |(day, amount, purpose): &(u8, i64, &str)| {
        let (ours, theirs, date) = if *amount < 0 {
            ("Плательщик", "Получатель", "ДатаСписано")
        } else {
            ("Получатель", "Плательщик", "ДатаПоступило")
        };
        format!(
            "СекцияДокумент=Платежное поручение\nДата=01.03.2026\nСумма={}.00\n{ours}Счет={OWN}\n{theirs}Счет=40702810000000000002\n\
             {theirs}=ООО Ромашка\n{date}={day:02}.03.2026\nОчередность=\nНазначениеПлатежа={purpose}\nКонецДокумента\n",
            amount.abs()
        )
    };
    let documents: String = payments.iter().map(document).collect();
    format!(
        "1CClientBankExchange\nВерсияФормата=1.02\nКодировка=Windows\nДатаНачала=01.03.2026\nДатаКонца=31.03.2026\n\
         РасчСчет={OWN}\n{section}{documents}КонецФайла\n"
    )
}

pub async fn compare(app: &App, file: impl AsRef<[u8]>, flags: &str) -> Run {
    app.write("statement", file);
    app.run(&format!("reconcile --bank statement {flags}")).await
}

pub fn rows(run: &Run) -> String {
    let row =
        |row: &Value| ["result", "direction", "date", "amount", "id"].map(|field| text(&row[field])).join(" ") + "\n";
    run.lines().iter().map(row).collect::<String>().replace(&with_ids("#"), "#")
}

const ALL_MATCHED: &str = "\
matched in 2026-03-03 100.00 #e1
matched out 2026-03-20 30.00 #05
matched out 2026-03-21 20.00 #06
matched out 2026-03-25 15.00 #ad
matched in 2026-03-30 1000.00 #e2
";

#[apply(on_both_stores!)]
async fn a_statement_matches_however_the_bank_saved_it(app: &App) {
    march(app).await;
    let text = exchange(&PAYMENTS, "");
    let by_account =
        text.replace("Дата=01.03.2026\n", "").replace("ДатаСписано", "Дата").replace("ДатаПоступило", "Дата");
    let line = |(day, amount, purpose): (u8, i64, &str), cells: fn(i64) -> String| {
        format!("{day:02}.03.2026;{};{purpose}\n", cells(amount))
    };
    let two = |amount: i64| if amount < 0 { format!("{},00;", -amount) } else { format!(";{amount},00") };
    let two_columns: String = PAYMENTS.map(|payment| line(payment, two)).concat();
    let signed: String = PAYMENTS.map(|payment| line(payment, |amount| amount.to_string())).concat();
    let mut workbook = rust_xlsxwriter::Workbook::new();
    let sheet = workbook.add_worksheet().write_row(2, 0, ["Дата операции", "Сумма", "Назначение платежа"]).unwrap();
    for (row, (day, amount, purpose)) in (3..).zip(PAYMENTS) {
        let (date, format) =
            (rust_xlsxwriter::ExcelDateTime::from_ymd(2026, 3, day).unwrap(), rust_xlsxwriter::Format::new());
        sheet.write_with_format(row, 0, date, &format.set_num_format("dd.mm.yyyy")).unwrap();
        sheet.write(row, 1, i32::try_from(amount).unwrap()).unwrap().write(row, 2, purpose).unwrap();
    }
    for file in [
        WINDOWS_1251.encode(&text.replace('\n', "\r\n")).0.into_owned(),
        IBM866.encode(&text.replace("=Windows", "=DOS")).0.into_owned(),
        UTF_8.encode(&format!("\u{feff}{text}")).0.into_owned(),
        text.replace("акту rc", "акту\nНазначениеПлатежа2=rc")
            .replace("НазначениеПлатежа=", "НазначениеПлатежа1=")
            .into(),
        text.replace("акту rc", "акту\nrc").into(),
        by_account.into(),
        format!("Выписка за март\n\nДата;Дебет;Кредит;Назначение платежа\n{two_columns}Итого;65,00;1 100,00;\n").into(),
        format!("DATE;AMOUNT;PURPOSE\n{signed}").into(),
        workbook.save_to_buffer().unwrap(),
    ] {
        assert_eq!(rows(&compare(app, file, &format!("--json {MARCH}")).await.exits(0)), ALL_MATCHED);
    }
}

#[apply(on_both_stores!)]
async fn every_difference_is_listed_and_the_turnover_is_proved(app: &App) {
    march(app).await;
    let payments = [
        (3, 100, "По договору"),
        (4, 100, "По договору"),
        (11, 999, "RC-2026-17"),
        (12, 7, "RC-2026-170"),
        (20, -30, "Агенту"),
        (28, -500, "АРЕНДА за март"),
    ];
    let section =
        format!("СекцияРасчСчет\nРасчСчет={OWN}\nВсегоПоступило=1206.00\nВсегоСписано=531.00\nКонецРасчСчет\n");
    let file = exchange(&payments, &section);
    assert_shows!(rows(&compare(app, &file, "--json --set-aside аренда").await.exits(1)), @"
    ambiguous in 2026-03-02 100.00 #e1
    ambiguous in 2026-03-03 100.00 null
    ambiguous in 2026-03-04 100.00 null
    amount-differs in 2026-03-11 999.00 #e2
    missing-in-wallet in 2026-03-12 7.00 null
    matched out 2026-03-20 30.00 #05
    missing-in-file out 2026-03-20 20.00 #06
    missing-in-file out 2026-03-25 15.00 #ad
    set-aside out 2026-03-28 500.00 null
    amount-differs out 2026-03-31 531.00 null
    ");
    let report = compare(app, &file, "--set-aside аренда --lang ru").await.exits(1);
    assert_shows!(brief(report).split_once("Сверка оборотов\n").unwrap().1.split("\nПериод").next().unwrap().to_owned(), @"
    Оборот | Приход, ₽ | Расход, ₽
    Оборот по выписке | 1 206,00 | 530,00
    Минус: исключено | 0,00 | 500,00
    Остаётся к сверке | 1 206,00 | 30,00
    Денежный оборот кошелька | 1 100,00 | 65,00
    Расхождение | 106,00 | -35,00
    Не деньги, не сверяется: реферальные начисления | 5,00 | 0,00
    ");
}

#[tokio::test]
async fn a_payment_across_the_periods_end_matches_and_a_far_one_does_not() {
    let app = &App::on_sqlite();
    app.given([accrual(1, [0, 0, 100]).received(id(0xe1), "2026-02-27T12:00:00+03:00")]).await;
    let file = exchange(&[(3, 100, "По договору")], "");
    compare(app, &file, "").await.exits(0).says("Less: in the wallet in another period");
    assert_eq!(
        rows(&compare(app, &file, "--json --days 3").await.exits(1)),
        "missing-in-wallet in 2026-03-03 100.00 null\n"
    );
}

#[tokio::test]
async fn a_statement_that_cannot_be_trusted_is_refused_with_its_line() {
    let app = &App::on_sqlite();
    march(app).await;
    let file = exchange(&PAYMENTS[..1], "");
    for (broken, cause) in [
        (file.replace("КонецФайла\n", ""), "may be cut short"),
        (file.replace("КонецДокумента\n", ""), "line 7: the section is not closed"),
        (file.replace("100.00", "100.001"), "line 7: Сумма"),
        (file.replace("1.02", "2.00"), "line 2: ВерсияФормата"),
        (
            file.replace("ДатаПоступило=03.03.2026", "").replace(&format!("ПолучательСчет={OWN}"), ""),
            "line 7: neither its dates nor its accounts",
        ),
        ("Дата;Дебет;Кредит;Назначение\n03.03.2026;1;2;x\n".into(), "row 2: it has both"),
        ("Дата;Сумма;Назначение\n33.03.2026;1;x\n".into(), "row 2: the date"),
    ] {
        compare(app, broken, "").await.exits(2).says(cause);
    }
    compare(app, &file, "--encoding windows-1251").await.exits(2).says("windows-1251");
}

#[apply(on_both_stores!)]
async fn a_register_finds_a_manual_adjustment(app: &App) {
    march(app).await;
    app.write("register.csv", with_ids("Id;Amount\n#ad;15,00\n"));
    app.run("reconcile register.csv").await.exits(0);
}

#[tokio::test]
async fn what_happens_in_a_later_month_is_that_months_cash() {
    let app = &App::on_sqlite();
    march(app).await;
    app.run(&format!("reverse {} --occurred-at 02.04.2026", id(0xad))).await.exits(0);
    app.given([accrual(4, [0, 0, 300]).received(id(0xe2), "2026-04-10T12:00:00+03:00")]).await;
    assert_eq!(rows(&compare(app, exchange(&PAYMENTS, ""), "--json").await.exits(0)), ALL_MATCHED);
    let april = "Date;Amount;Purpose\n02.04.2026;15;возврат\n10.04.2026;300;RC-2026-17\n\
                 10.04.2026;200;RC-2026-18\n02.05.2026;100;RC-2026-18\n";
    app.write("names.csv", with_ids("Id;Number\n#e3;RC-2026-18\n"));
    app.run("directory import names.csv").await.exits(0);
    app.given([accrual(5, [0, 0, 300]).received(id(0xe3), "2026-04-09T12:00:00+03:00")]).await;
    let report = compare(app, april, "--to 30.04.2026").await.exits(0);
    let proof = brief(report);
    assert!(
        proof.contains("at the bank in another period | 100.00") && proof.contains("Difference | 0.00 | 0.00"),
        "{proof}"
    );
}

#[tokio::test]
async fn a_number_is_not_overruled_by_an_amount_a_filter_or_an_old_contract() {
    let app = &App::on_sqlite();
    march(app).await;
    for (line, flags, expected) in [
        ("02.03.2026;100;по акту RC-2026-99", "", "ambiguous"),
        ("25.03.2026;-15;возврат по RC-2026-1", "", "missing-in-wallet"),
        ("02.03.2026;100;RC-2026-1, без налога", "--set-aside налог", "matched"),
        ("25.04.2026;-15;по договору ПП-7", "", "missing-in-wallet"),
    ] {
        let found = compare(app, format!("Date;Amount;Purpose\n{line}\n"), &format!("--json {flags}")).await.lines();
        assert_eq!(found[0]["result"], expected, "{line}");
    }
}

#[apply(on_both_stores!)]
async fn a_number_is_found_however_the_directory_spells_it_and_however_many_it_has(app: &App) {
    march(app).await;
    let row = |number, text: String| format!("{};{text}\n", id(number));
    let others = (0..25_000).map(|it| row(0x1000 + it, format!("A-{}", 10_000 + it)));
    let shared = (0..100).map(|it| row(0x10_0000 + it, "Д-1".into()));
    let own = [row(0xe1, "№ Счёт - 5".into()), row(0xe2, "Д-1".into())];
    app.write("numbers.csv", format!("Id;Number\n{}", others.chain(shared).chain(own).collect::<String>()));
    app.run("directory import numbers.csv").await.exits(0).says("Added 25100, changed 2");

    // More numbers than are looked up at once come first.
    let many: String = (10_000..35_000).map(|it| format!("A-{it} ")).collect();
    let lines = format!("30.03.2026;1;{many}\n30.03.2026;100;по док. СЧЕТ-5\n30.03.2026;1000;по договору Д-1\n");
    let found = rows(&compare(app, format!("Date;Amount;Purpose\n{lines}"), "--json").await);
    assert_eq!(
        found.lines().filter(|row| row.contains("03-30")).collect::<Vec<_>>(),
        [
            "missing-in-wallet in 2026-03-30 1.00 null",
            "matched in 2026-03-30 100.00 #e1",
            "missing-in-wallet in 2026-03-30 1000.00 null",
        ]
    );
}

#[tokio::test]
async fn a_table_is_read_by_its_direction_status_currency_and_title() {
    let app = &App::on_sqlite();
    march(app).await;
    let table = "Период;01.03.2026 - 05.03.2026\nДата;Д/К;Сумма, RUR;Валюта;Статус;Назначение\n\
                 01.03.26;К;5;RUR;;Входящий остаток\n03.03.26;К;100;RUR;FAILED;x\n04.03.26;Д;100;RUR;OK;x\n";
    let run = compare(app, table, "--json").await.exits(1);
    assert_eq!(
        rows(&run),
        "missing-in-file in 2026-03-02 100.00 #e1\nnot-carried-out in 2026-03-03 100.00 null\nmissing-in-wallet out 2026-03-04 100.00 null\n"
    );
    compare(app, table.replace(";Д;", ";Перевод;"), "").await.exits(2).says("row 5: its direction");
    compare(app, table.replace("RUR;OK", "USD;OK"), "").await.exits(2).says("row 5: its currency");
}
