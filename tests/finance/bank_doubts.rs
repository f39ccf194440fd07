//! What the reader of a statement does not understand is never a match.

use super::{
    bank::{OWN, PAYMENTS, compare, exchange, march, rows},
    *,
};

const TITLE: &str = "Выписка за период с 1 марта 2026 г. по 31 марта 2026 г.\n";

/// The wallet has 100 in on the 2nd, and 40 out on the 10th.
async fn two_payments() -> App {
    let app = App::on_sqlite();
    let received = accrual(1, [0, 0, 100]).received(id(0xe1), "2026-03-02T12:00:00+03:00");
    app.given([received, order(0xf1, &[(5, AGENT, 40)]).moved("Paid", "2026-03-10T12:00:00+03:00")]).await;
    app
}

#[tokio::test]
async fn a_table_agrees_only_where_all_of_it_is_understood() {
    let app = &two_payments().await;
    let with_status =
        |status| format!("Дата;Сумма;Статус;Назначение\n02.03.26;100;Исполнен;x\n10.03.26;-40;{status};x\n");
    let two_columns =
        |rows: &str| format!("Дата;Дебет;Кредит;Описание операции;Назначение платежа\n{}\n", rows.replace('|', "\n"));
    let both = "02.03.2026;;100;a;x|10.03.2026;40;;a;x";
    for (table, flags, status, words) in [
        (with_status("Проведена"), "", 0, "matched"),
        (with_status("Отклонён"), "", 1, "not-carried-out"),
        (with_status("Не исполнен"), "", 1, "not-carried-out"),
        (with_status("В обработке"), "", 1, "not-carried-out"),
        (with_status("Отозван").replace("Статус", "Состояние"), "", 1, "not-carried-out"),
        (with_status("Отозван").replace("Статус", "Статус в банке"), "", 2, "head it Status"),
        (format!("Валюта счёта: USD\n{}", two_columns(both)), "", 2, "not in rubles"),
        (format!("Валюта: российский рубль\n{}", two_columns(both)), "", 0, "matched"),
        (
            format!("Остаток на 01.03.2026;0,00\nОстаток на 31.03.2026;0,00;61,00\n{}", two_columns(both)),
            "",
            1,
            "give 60.00",
        ),
        (format!("Остаток примерно 7\n{}", two_columns(both)), "", 2, "a balance in it cannot be read"),
        (two_columns(&format!("{both}|11.03.2026;;500;;Конечный остаток по счету 15")), "", 1, "missing-in-wallet"),
        (two_columns(&format!("{both}|;;500;;Остаток на конец")), "", 2, "0 opening balances and 1 closing"),
        (
            two_columns(&format!("{both}|11.03.2026;;500;;Комиссия по акту RC-2026-2")),
            "--set-aside комиссия",
            1,
            "missing-in-wallet",
        ),
        (with_status(""), "", 2, "row 4: the status \"\" is not known"),
        (with_status("Ушёл"), "", 2, "the status \"Ушёл\" is not known; say what it means with --carried-out"),
        (with_status("Ушёл"), "--carried-out ушел", 0, "matched"),
        (with_status("Ушёл"), "--not-carried-out ушел", 1, "missing-in-file"),
        (two_columns(both), "", 0, "matched"),
        (two_columns(both), "--from 01.08.2026 --to 31.08.2026", 2, "2026-03-01 to 2026-03-31, which lie outside"),
        (two_columns(both), "--from 05.03.2026", 0, "1 line outside the period"),
        (two_columns("02.03.2026;-100;;a;x|10.03.2026;40;;a;x"), "", 0, "matched"),
        (two_columns("02.03.2026;;100;a;x|10.03.2026;;-40;a;x"), "", 0, "matched"),
        (two_columns("02.03.2026;;100;a;x|10.03.2026;-40;;a;x"), "", 2, "row 4: every debit has a minus"),
        (two_columns("02.03.2026;;100;a;x|10.03.2026;-40;;a;x"), "--debit-minus out", 0, "matched"),
        (two_columns(&format!(";;5;;Входящий остаток|{both}|;;65;;Исходящий остаток")), "", 0, "matched"),
        (two_columns(&format!(";;5;;Входящий остаток|{both}|;;66;;Исходящий остаток")), "", 1, "since give 65.00"),
        (
            format!("Остаток на начало: 1 005,00\nОстаток на конец 31.03.2026;60,00\n{}", two_columns(both)),
            "",
            1,
            "give 1 065.00",
        ),
        (
            two_columns(
                ";;0;;Входящий остаток|02.03.2026;;100;a;x|;;100;;Исходящий остаток|\
                 ;;90;;Входящий остаток|10.03.2026;40;;a;x|;;50;;Исходящий остаток",
            ),
            "",
            1,
            "an opening balance, but the balance before it and the payments since give 100.00",
        ),
        (two_columns(&format!("{both}|;;500;;Остаток оплаты по договору")), "", 2, "row 5: the date"),
        (two_columns(&format!("{both}|11.03.2026;;500;;Входящий остаток по займу")), "", 1, "missing-in-wallet"),
        (format!("Счёт 40702398000000000001\n{}", two_columns(both)), "", 2, "the currency 398"),
    ] {
        compare(app, format!("{TITLE}{table}"), flags).await.exits(status).says(words);
    }
}

#[tokio::test]
async fn an_exchange_file_is_held_to_its_accounts_and_balances() {
    let app = &two_payments().await;
    let day = |day: u8, [opening, closing]: [u8; 2]| {
        format!(
            "СекцияРасчСчет\nДатаНачала={day:02}.03.2026\nДатаКонца={day:02}.03.2026\nРасчСчет={OWN}\n\
             НачальныйОстаток={opening}.00\nКонечныйОстаток={closing}.00\nКонецРасчСчет\n"
        )
    };
    let file = |second| exchange(&[(2, 100, "x"), (10, -40, "x")], &(day(2, [0, 100]) + &day(10, second)));
    compare(app, file([100, 60]), "").await.exits(0);
    compare(app, file([90, 50]), "").await.exits(1).says("payments since give 100.00");
    compare(app, file([100, 60]).replace("ДатаПоступило", "ДатаСписано"), "").await.exits(0);
    compare(app, file([100, 60]).replace("40702810", "40702784"), "").await.exits(2).says("the currency 784");
}

#[apply(on_both_stores!)]
async fn the_inn_and_the_payments_number_say_whose_money_it_is(app: &App) {
    let paid = |number, developer: u128, reference: &str| {
        let said = format!(r#""DeveloperCompanyId":"{}","PaymentReference":"{reference}","TenantId""#, id(developer));
        edited(accrual(number, [0, 10, 90]).received(id(0xe0 + number), NOON), "\"TenantId\"", &said)
    };
    let payout = order(0xf1, &[(5, AGENT, 40), (6, AGENT, 30), (7, OTHER_AGENT, 1)]);
    let others = platform_fixtures::events::Accrual { agent: OTHER_AGENT, ..accrual(4, [0, 0, 1]) };
    app.given([
        paid(1, 0xd1, "п/п № 017"),
        paid(2, 0xd1, "18"),
        paid(3, 0xd2, "17"),
        others.received(RECEIPT, "2026-01-01T12:00:00Z"),
    ])
    .await;
    app.given([payout.moved("Paid", NOON)]).await;
    app.write("names.csv", with_ids("Id;Inn\n#d1;0000000018\n#d2;0000000025\n#a1;000000000184\n#c1;7707083893\n"));
    app.run("directory import names.csv").await.exits(0);
    for (line, expected) in [
        ("100;0000000025;", "matched in 2026-03-16 100.00 #e3"),
        ("100;0000000018;18", "matched in 2026-03-16 100.00 #e2"),
        ("100;0000000018;", "ambiguous in 2026-03-16 100.00 null"),
        ("-40;000000000184;", "matched out 2026-03-16 40.00 #05"),
        ("-40;7707083893;", "matched out 2026-03-16 40.00 #05"),
        ("-40;0000000018;", "ambiguous out 2026-03-16 40.00 #05"),
        ("-70;000000000184;", "matched out 2026-03-16 70.00 #05"),
        ("-1;0000000018;", "matched out 2026-03-16 1.00 #07"),
    ] {
        let table = format!("Дата;Назначение;Сумма;ИНН;Номер документа\n16.03.2026;x;{line}\n");
        assert_eq!(rows(&compare(app, table, "--json").await).lines().next(), Some(expected), "{line}");
    }
}

#[tokio::test]
async fn one_transfer_pays_an_order_and_its_agencys_own_share() {
    let app = &App::on_sqlite();
    march(app).await;
    let through_the_agency =
        platform_fixtures::events::PayoutOrder { agency: Some(AGENCY), ..order(0xf2, &[(7, AGENT, 9)]) };
    app.given([through_the_agency.moved("Paid", "2026-03-24T12:00:00+03:00")]).await;
    let payments = [&PAYMENTS[..4], &[(25, -24, "Агентству")]].concat();
    compare(app, exchange(&payments, ""), "").await.exits(0);
}
