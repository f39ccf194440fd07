//! What finance sends out: payments, acts and postings.

use calamine::{Data, Reader, Xlsx};

use super::*;

async fn with_a_payment(app: &App) {
    three_months(app).await;
    app.given([accrual(2, [100, 200, 700]).resplit(id(0x22), shares([100, 250, 650]), NOON)]).await;
    let paid = "--amount 20.50 --purpose agency-payment --document 'ПП 7' --occurred-at 25.03.2026";
    app.run(&adjust(0xad, "AGENCY", "PlatformSettlement", paid)).await.exits(0);
}

#[apply(on_both_stores!)]
async fn postings_keep_purposes_apart_and_add_up_to_the_trial_balance(app: &App) {
    with_a_payment(app).await;
    app.run(&adjust(0xae, "AGENT", "PlatformSettlement", "--amount 1 --purpose agency-payment"))
        .await
        .exits(2)
        .says("debits an AgencyCommission");
    assert_shows!(brief(app.run(&format!("postings {MARCH}")).await.exits(0)), @"
    Postings
    Debit | Credit | Operation | Amount, ₽
    PlatformSettlement | AgentCommission | CommissionCredit | 707.00
    PlatformSettlement | AgencyCommission | CommissionCredit | 202.00
    PlatformSettlement | PlatformRevenue | CommissionCredit | 101.00
    AgentCommission | PlatformSettlement | PayoutDebit | 50.00
    AgentCommission | AgencyCommission | Resplit | 50.00
    AgencyCommission | PlatformSettlement | agency-payment | 20.50
    Total | 1 130.50
    ");
    let total = async |report: &str, field: &str| {
        app.list(&format!("{report} {MARCH}")).await.iter().find(|row| row["row"] == "total").unwrap()[field].clone()
    };
    assert_eq!(total("postings", "amount").await, total("trial-balance", "debits").await);
    let rows = app.list(&format!("trial-balance {MARCH}")).await;
    let adjustments =
        rows.iter().filter(|row| row["row"] == "purpose" || row["row"] == "kind" && row["kind"] == "Adjustment");
    assert_eq!(adjustments.map(|row| text(&row["amount"])).collect::<Vec<_>>(), ["70.50", "50.00", "20.50"]);

    let chart = "Вид счёта;Счёт\nКомиссия агента;76.05\nagencycommission;76.06\nPlatformRevenue;90.01\n";
    app.write("chart.csv", chart);
    app.run(&format!("postings {MARCH} --chart chart.csv")).await.exits(2).says("no code for PlatformSettlement");
    app.write("chart.csv", format!("{chart}Расчётный счёт;51\n"));
    assert_shows!(brief(app.run(&format!("postings {MARCH} --chart chart.csv --lang ru")).await.exits(0)).split("\nПараметры").next().unwrap().to_owned(), @"
    Сводные проводки
    Дебет | Кредит | Операция | Сумма, ₽
    51 | 76.05 | Комиссия | 707,00
    51 | 76.06 | Комиссия | 202,00
    51 | 90.01 | Комиссия | 101,00
    76.05 | 51 | Выплата | 50,00
    76.05 | 76.06 | Перераспределение | 50,00
    76.06 | 51 | Выплата агентству | 20,50
    Итого | 1 130,50
    ");
}

#[apply(on_both_stores!)]
async fn an_act_names_both_parties_and_the_debt_in_words(app: &App) {
    with_a_payment(app).await;
    app.write("names.csv", with_ids("Id;Name;Inn;Number\n#c1;=ООО «Север/Юг»;0000000101;\n#e2;;;RC-17\n"));
    app.run("directory import names.csv").await.exits(0);
    let company = "--company-name 'ООО «ПИН»' --company-inn 0000000001";
    app.run(&format!("act AgencyCommission:{AGENCY} {MARCH} {company} --out act.xlsx")).await.exits(0);
    let sheet = |path| {
        let mut book: Xlsx<_> = calamine::open_workbook(path).unwrap();
        assert!(book.sheet_names().len() == 1 && book.worksheet_formula("Акт сверки").unwrap().is_empty());
        let cells = |row: &[Data]| {
            row.iter().map(ToString::to_string).filter(|it| !it.is_empty()).collect::<Vec<_>>().join(" | ")
        };
        book.worksheet_range("Акт сверки")
            .unwrap()
            .rows()
            .map(cells)
            .filter(|row| !row.is_empty())
            .collect::<Vec<_>>()
            .join("\n")
    };
    assert_shows!(sheet(app.path("act.xlsx")), @"
    Акт сверки взаимных расчётов
    за период с 01.03.2026 по 31.03.2026
    между ООО «ПИН» (ИНН 0000000001) и =ООО «Север/Юг» (ИНН 0000000101)
    Мы, нижеподписавшиеся, ООО «ПИН», с одной стороны, и =ООО «Север/Юг», с другой стороны, составили настоящий акт в том, что состояние взаимных расчётов по данным учёта следующее:
    По данным ООО «ПИН», руб. | По данным =ООО «Север/Юг», руб.
    Дата | Документ | Дебет | Кредит | Дата | Документ | Дебет | Кредит
    Сальдо начальное | 20 | Сальдо начальное
    01.03.2026 | Комиссия 00000000, поступление RC-17 | 200
    16.03.2026 | Перераспределение 00000000 | 50
    25.03.2026 | Выплата агентству 00000000, ПП 7 | 20.5
    31.03.2026 | Комиссия 00000000, поступление RC-17 | 2
    Обороты за период | 20.5 | 252 | Обороты за период
    Сальдо конечное | 251.5 | Сальдо конечное
    По данным ООО «ПИН» на 31.03.2026 задолженность в пользу =ООО «Север/Юг» составляет 251,50 руб. (Двести пятьдесят один рубль 50 копеек).
    От ООО «ПИН» (ИНН 0000000001) | От =ООО «Север/Юг» (ИНН 0000000101)
    ____________________ / ____________________ / | ____________________ / ____________________ /
    подпись, фамилия и инициалы | подпись, фамилия и инициалы
    М. П. | М. П.
    ");

    let made = app.list(&format!("act --all-agencies {MARCH} {company} --out acts")).await;
    assert_eq!(
        made.iter().map(|act| sheet(app.path(&text(&act["file"])))).collect::<Vec<_>>(),
        [sheet(app.path("act.xlsx"))]
    );
    app.run(&format!("act PlatformRevenue {MARCH} --out none.xlsx")).await.exits(2).says("has none");
}
