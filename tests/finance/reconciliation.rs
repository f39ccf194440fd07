use super::*;

async fn differences(app: &App, file: impl AsRef<[u8]>, flags: &str) -> Vec<String> {
    app.write("register", file);
    let run = app.run(&format!("reconcile --json register {flags}")).await;
    let line = |row: &serde_json::Value| {
        ["id", "result", "fileAmount", "walletAmount"].map(|field| text(&row[field])).join(" ")
    };
    let found: Vec<_> = run.lines().iter().map(|row| line(row).replace(&with_ids("#"), "#")).collect();
    run.exits(i32::from(!found.is_empty()));
    found
}

#[apply(on_both_stores!)]
async fn each_id_gets_one_result_in_both_directions(app: &App) {
    three_months(app).await;
    app.ingest([edited(commission(8, [1, 1, 1]), "RUB", "USD")]).await.exits(1);
    let file = with_ids("Id,Amount\n#01,100\n#02,1000.01\n#08,3\n#05,30\n#05,30\n");
    assert_eq!(
        differences(app, file, "").await,
        [
            "#02 amount-differs 1000.01 1000.00",
            "#08 missing-in-wallet 3.00 null",
            "#05 repeated-in-file 60.00 30.00",
            "#06 missing-in-file null 20.00",
            "#03 missing-in-file null 10.00",
            "#04 missing-in-file null 5000.00",
        ]
    );
    app.run("reconcile register").await.exits(1).says("WALLET_CURRENCY_MISMATCH (open)");
}

#[apply(on_both_stores!)]
async fn receipts_and_orders_are_sums_within_the_period(app: &App) {
    three_months(app).await;
    assert!(differences(app, with_ids("Id,Amount\n#e2,1010\n#f1,50\n"), MARCH).await.is_empty());
    assert_eq!(
        differences(app, with_ids("Id,Amount\n#e3,5000\n"), MARCH).await,
        ["#e3 missing-in-wallet 5000.00 null", "#e2 missing-in-file null 1010.00",]
    );
    app.run(&format!("reconcile register {MARCH}")).await.says("posted outside the period, on 2026-04-01");
}

#[apply(on_both_stores!)]
async fn a_cancelled_referral_is_nothing_and_a_settled_item_is_there(app: &App) {
    let referrals = [
        referral(1, 5, "Pending", "Approved"),
        referral(1, 5, "Approved", "Cancelled"),
        referral(2, 7, "Pending", "Approved"),
    ];
    app.ingest(referrals.into_iter().chain([payout(3, 7)])).await.exits(1);
    let settle = format!("adjust --id {} --debit ReferralCommission:{AGENT} --credit PlatformSettlement", id(0xad));
    app.run(&format!("{settle} --amount 7 --settles 1 --accept-difference --reason 'wrong kind' --actor finance"))
        .await
        .exits(0);
    assert!(differences(app, with_ids("Id,Amount\n#02,7\n#03,7\n"), "").await.is_empty());
}

#[tokio::test]
async fn a_refused_commission_makes_a_register_one_of_commissions() {
    let (app, refused) = (App::on_sqlite(), edited(commission(1, [1, 2, 7]), "RUB", "USD"));
    let nameless = edited(accrual(1, [1, 2, 7]).resplit(id(9), shares([1, 3, 6]), NOON), &id(9).to_string(), "none");
    app.ingest([nameless, refused, commission(2, [1, 2, 7])]).await.exits(1);
    assert_eq!(
        differences(&app, with_ids("Id,Amount\n#01,10\n"), "").await,
        ["#01 missing-in-wallet 10.00 null", "#02 missing-in-file null 10.00"]
    );
}

#[apply(on_both_stores!)]
async fn a_dump_is_compared_and_not_posted(app: &App) {
    let (events, _) = history(80);
    app.given(events.iter().cloned().chain([
        commission(1, [1, 2, 7]),
        commission(2, [1, 2, 7]),
        commission(3, [1, 2, 7]),
    ]))
    .await;
    let before = app.facts().await;
    let others = [commission(1, [1, 3, 6]), commission(3, [1, 2, 7]), commission(3, [1, 2, 8]), payout(4, 1)];
    let dump = lines_of([events.clone(), events, others.into()].concat());
    assert_eq!(
        differences(app, dump, "--events").await,
        [
            "#01 amount-differs 10.00 10.00",
            "#03 repeated-in-file 10.00 10.00",
            "#04 missing-in-wallet 1.00 null",
            "#02 missing-in-file null 10.00",
        ]
    );
    assert_eq!(app.facts().await, before);
}

#[apply(on_both_stores!)]
async fn a_dump_of_many_parts_is_compared_as_a_whole_and_for_its_period(app: &App) {
    let on = |day, it| edited(it, &NOON[..10], day);
    let posted = |it| on(if it % 2 == 0 { "2026-01-10" } else { "2026-02-10" }, commission(it, [1, 2, 7]));
    app.given((1..=5_000).map(posted)).await;
    let other = |day, it| on(day, commission(it, [1, 2, 8]));
    // 1 and 2 are left out. 3 is contradicted before its own message, 4 to 6 after, and 4 only outside the period.
    let after = [other("2026-01-10", 4), other("2026-01-10", 5), other("2026-02-10", 6), posted(7)];
    let dump = lines_of([other("2026-02-10", 3)].into_iter().chain((3..=5_000).map(posted)).chain(after));
    assert_eq!(
        differences(app, &dump, "--events --from 2026-02-01").await,
        [
            "#03 repeated-in-file 11.00 10.00",
            "#05 repeated-in-file 10.00 10.00",
            "#06 repeated-in-file 10.00 10.00",
            "#01 missing-in-file null 10.00",
        ]
    );
    app.run_with_input("reconcile --events - --from 2026-02-01", &dump).await.exits(1).says(" 2497 ");
}

#[apply(on_both_stores!)]
async fn a_dump_is_held_against_the_sum_of_a_settlement(app: &App) {
    let corrected = || lines_of([commission(1, [0, 300, 600])]);
    app.ingest([edited(commission(1, [0, 300, 600]), "900.00", "900.01")]).await.exits(1);
    app.run(&adjust(0xa0, "PlatformSettlement", "AGENCY", "--amount 300 --settles 1")).await.exits(0);
    assert_eq!(differences(app, corrected(), "--events").await, ["#01 amount-differs 900.00 300.00"]);
    app.run(&adjust(0xa1, "PlatformSettlement", "AGENT", "--amount 600 --settles 1")).await.exits(0);
    assert!(differences(app, corrected(), "--events").await.is_empty());
    app.run("reverse --settlement 1 --reason mistyped").await.exits(0);
    assert_eq!(differences(app, corrected(), "--events").await, ["#01 missing-in-wallet 900.00 null"]);
}

#[tokio::test]
async fn a_referrals_contradiction_is_told_rather_than_its_missing_cancellation() {
    let (app, approved) = (App::on_sqlite(), |rubles| referral(1, rubles, "Pending", "Approved"));
    app.given([approved(50)]).await;
    let dump = lines_of([approved(50), referral(1, 50, "Approved", "Cancelled"), approved(60)]);
    assert_eq!(differences(&app, dump, "--events").await, ["#01 repeated-in-file 50.00 50.00"]);
}

async fn two_commissions() -> App {
    let app = App::on_sqlite();
    app.given([
        edited(commission(0xab, [0, 0, 1]), "1.00", "1234.50"),
        edited(commission(2, [0, 0, 1]), "1.00", "0.30"),
    ])
    .await;
    app
}

#[tokio::test]
async fn a_register_reads_the_same_however_it_was_saved() {
    let app = two_commissions().await;
    let russian = with_ids(
        "Реестр за март, 2026;;\r\n\r\n№;ИДЕНТИФИКАТОР;Сумма, руб.\r\n1;#AB;1\u{a0}234,50\r\n;;\r\n2;#02;0,3\r\n;Итого:;1 234,80\r\n",
    );
    let mut workbook = rust_xlsxwriter::Workbook::new();
    workbook.add_worksheet().write(0, 0, "Notes").unwrap();
    let sheet = workbook.add_worksheet().write(0, 0, "March").unwrap().write_row(2, 1, ["id", "amount"]).unwrap();
    sheet.write_column(3, 1, [with_ids("#ab"), with_ids("#02")]).unwrap();
    sheet.write_column(3, 2, [1234.5, 0.1 + 0.2, 1234.8]).unwrap().write(1_000_000, 16_000, "far away").unwrap();
    let forms: [(Vec<u8>, &str); 7] = [
        (format!("\u{feff}{russian}Главный бухгалтер;;\r\n").into(), ""),
        (encoding_rs::WINDOWS_1251.encode(&russian).0.into(), "--encoding windows-1251"),
        (format!("\u{feff}{}", russian.replace(';', "\t")).encode_utf16().flat_map(u16::to_le_bytes).collect(), ""),
        (with_ids("amount,id\n\"1,234.50\",{#ab}\namount,id\n0.30, #02 \n").into(), ""),
        (with_ids("sep=;\rRef;Id;Paid\r#ab;1;1234.5\r#02;2;0,30 ₽").into(), "--id-column ref --amount-column Paid"),
        (workbook.save_to_buffer().unwrap(), ""),
        (with_ids("Id\tAmount\n#ab\t1234,5\n#02\t0,3\n\t1234,8\n").into(), ""),
    ];
    for (file, flags) in forms {
        assert!(differences(&app, file, flags).await.is_empty());
    }
}

#[tokio::test]
async fn what_is_ambiguous_names_its_row_and_cause() {
    let app = two_commissions().await;
    for (file, cause) in [
        ("Id;Amount\n\n#ab;1,234\n", "row 3: the amount is ambiguous"),
        ("Id,Amount\r\n#02,1\r\n\r\n#ab,1234,50\r\n", "row 4: it has more fields than the header"),
        ("Id,Amount,Note\n#ab,1234,50,paid\n", "row 2: it has more fields than the header"),
        ("Id;Amount\n#ab;\n", "row 2: the amount is empty"),
        ("Id;Amount\n#ab;1\n#0;1\n", "row 3: the id is not a Guid"),
        ("Client;Id;Amount\nTotal Realty;#0;1\n", "row 2: the id is not a Guid"),
        ("Id;Amount\n#ab;1\n;5\n", "row 3: the id is empty"),
        ("Id;Amount;Note\n#ab;1;\"paid\n#02;1;\n", "row 2: a quote is opened"),
        ("Id;Amount;Сумма\n#ab;1;1\n", "row 1: the columns \"Amount\" and \"Сумма\" mean the same"),
        ("Ref;Paid\n#ab;1\n", "no row has the column headings Id (Идентификатор), Amount (Сумма)"),
        ("Id;Amount\n", "no rows with an id"),
    ] {
        app.write("register", with_ids(file));
        app.run("reconcile register").await.exits(2).says(cause);
    }
    app.write("register", encoding_rs::WINDOWS_1251.encode("Идентификатор;Сумма\n").0);
    app.run("reconcile register").await.exits(2).says("try --encoding windows-1251");
}
