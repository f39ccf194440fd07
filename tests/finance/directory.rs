use super::*;

const SECRET_NAME: &str = "Тайный Агент";

async fn import(app: &App, table: &str) -> Run {
    app.write("names.csv", with_ids(table));
    let output = app.command("directory import names.csv --actor finance").env("RUST_LOG", "trace").output().await;
    output.unwrap().into()
}

#[apply(on_both_stores!)]
async fn names_show_in_reports_are_found_and_can_be_erased(app: &App) {
    three_months(app).await;
    let table = format!(
        "Справочник\nИдентификатор;Наименование;ИНН;Номер\n#a1;{SECRET_NAME};;\n#c1;ООО «Ёлка»;0000000101;\n#e2;;;RC-2026-17\n"
    );
    let imported = import(app, &table).await.exits(0).says("Added 3");
    import(app, &table).await.exits(0).says("3 as they were");
    for report in ["balances", &format!("trial-balance {MARCH}"), &format!("statement AgentCommission:{AGENT}")] {
        app.run(report).await.exits(0).says(SECRET_NAME);
    }
    app.run(&format!("trial-balance {MARCH}")).await.says("RC-2026-17").says("0000000101");
    for (wanted, id) in [("'ооо елка'", AGENCY), ("0000000101", AGENCY), ("rc-2026-17", id(0xe2)), ("тайный", AGENT)]
    {
        assert_eq!(app.list(&format!("explain {wanted}")).await, app.list(&format!("explain {id}")).await, "{wanted}");
    }
    for elsewhere in
        [imported, app.run("journal export").await, app.run("journal --json").await, app.run("actions").await]
    {
        assert!(!format!("{elsewhere:?}").contains("Тайный"));
    }

    import(app, "Id,Name\n#c1,ООО «Сосна»\n").await.exits(0).says("changed 1");
    app.run(&format!("directory erase {AGENT} --actor finance")).await.exits(0).says("erased 1");
    app.run("directory list --out saved.xlsx").await.exits(0);
    let other = app.another().await;
    other.run(&format!("directory import {}", app.path("saved.xlsx").display())).await.exits(0);
    assert_shows!(brief(other.run("directory list").await.exits(0)), @"
    Directory
    Id | Name | Inn | Number
    AGENCY | ООО «Сосна» | 0000000101
    #e2 | RC-2026-17
    ");
}

#[apply(on_both_stores!)]
async fn a_search_by_name_inn_number_and_id_is_paged_as_one(app: &App) {
    let (text, far) = ("0000000101", "00000001-01ff-0000-0000-000000000000");
    let rows = format!("#01;;;№ {text}\n#02;Дом {text};;\n#03;Дом;;7\n#04;;{text};\n#05;{text};;{text}\n{far};;;8\n");
    import(app, &format!("Id;Name;Inn;Number\n{rows}")).await.exits(0);
    let (mut tx, mut pages) = (app.db().await.begin_read().await.unwrap(), Vec::new());
    for after in [0, 2, 5] {
        let page = wallet_posting::directory::find(&mut tx, Some(text), id(after), 2).await.unwrap();
        pages.push(page.iter().map(|(id, _)| *id).collect::<Vec<_>>());
    }
    assert_eq!(pages, [vec![id(1), id(2)], vec![id(4), id(5)], vec![far.parse().unwrap()]]);
}

#[tokio::test]
async fn a_number_in_another_spelling_hides_nothing_else() {
    let app = &App::on_sqlite();
    app.run(&adjust(0xad, "PlatformSettlement", "AGENT", "--amount 1 --document '№ 7'")).await.exits(0);
    import(app, "Id;Name;Number\n#01;Школа № 7;\n#02;;7\n#03;;5\n#04;;№ 5\n#05;;№\n").await.exits(0);
    let found = async |text: &str| -> Vec<_> {
        let rows = app.run(&format!("explain --json {text}")).await.lines();
        rows.iter().map(|row| row["id"].as_str().unwrap().parse::<uuid::Uuid>().unwrap().as_u128()).collect()
    };
    assert_eq!(found("'№ 7'").await, [1, 2, 0xad]);
    assert_eq!([found("5").await, found("'№ 5'").await, found("''").await], [vec![3], vec![4], vec![]]);
}

#[apply(on_both_stores!)]
async fn a_message_gives_a_receipts_number_unless_a_person_has(app: &App) {
    let numbered = |number: u128, value: &str| {
        edited(
            accrual(number, [0, 0, 1]).received(id(0xe0 + number), NOON),
            "\"TenantId\"",
            &format!("\"PlatformReceiptNumber\":{value},\"TenantId\""),
        )
    };
    import(app, "Id;Number\n#e1;by hand\n").await.exits(0);
    app.given([numbered(1, "\"RC-1\""), numbered(2, "\"RC-2\""), numbered(3, "{}"), numbered(4, "null")]).await;
    let numbers: Vec<_> = app.list("directory list").await.iter().map(|row| text(&row["number"])).collect();
    assert_eq!(numbers, ["by hand", "RC-2"]);
}

#[tokio::test]
async fn a_faulty_row_is_named_without_its_name_and_nothing_is_imported() {
    let app = &App::on_sqlite();
    app.run("migrate").await.exits(0);
    for (row, cause) in [
        (format!("#a2;{SECRET_NAME};000000101"), "row 3: the ИНН is a digit short"),
        (format!("a2;{SECRET_NAME};"), "row 3: the id is not a Guid"),
        (format!("#a1;{SECRET_NAME};"), "row 3: row 2 has the same id"),
    ] {
        let run = import(app, &format!("Id;Name;Inn\n#a1;Первый;\n{row}\n")).await.exits(2).says(cause);
        assert!(!run.stderr.contains("Тайный"));
    }
    assert!(app.list("directory list").await.is_empty());
}
