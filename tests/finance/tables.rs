//! No row of a table is dropped, or posted unseen.

use std::io::{Cursor, Write, read_to_string};

use rust_xlsxwriter::{Workbook, Worksheet};
use zip::{ZipArchive, ZipWriter, write::SimpleFileOptions};

use super::*;

const ADJUST: &str = "adjust --file table --reason agreed";

fn adjustments<'a>(workbook: &'a mut Workbook, name: &str) -> &'a mut Worksheet {
    let sheet =
        workbook.add_worksheet().set_name(name).unwrap().write_row(0, 0, ["Id", "Debit", "Credit", "Amount"]).unwrap();
    for row in 1..3 {
        sheet.write_row(row, 0, [&id(row.into()).to_string(), "PlatformSettlement", "PlatformRevenue"]).unwrap();
        sheet.write(row, 3, 110.699_999_999_997_09).unwrap();
    }
    sheet
}

#[tokio::test]
async fn what_is_hidden_is_never_posted() {
    let app = App::on_sqlite();
    let mut workbook = Workbook::new();
    workbook.add_worksheet().write_row(0, 0, ["Код", "Дт", "Кт", "Сумма"]).unwrap();
    adjustments(&mut workbook, "Old").set_hidden(true);
    app.write("table", workbook.save_to_buffer().unwrap());
    for command in [ADJUST, &format!("{ADJUST} --sheet Old"), "reconcile table"] {
        app.run(command).await.exits(2).says(r#"the hidden sheet "Old""#);
    }

    adjustments(&mut workbook, "Filtered").set_row_hidden(2).unwrap();
    adjustments(&mut workbook, "March").set_row_hidden(7).unwrap();
    app.write("table", workbook.save_to_buffer().unwrap());
    app.run(&format!("{ADJUST} --sheet Filtered")).await.exits(2).says(r#"sheet "Filtered": row 3: it is hidden"#);
    app.run("migrate").await.exits(0);
    assert!(app.facts().await.is_empty());
    app.run("reconcile table --sheet Filtered").await.exits(1).says("also read 1 hidden row, the first of them row 3");
    app.run(&format!("{ADJUST} --sheet March")).await.exits(0).says(r#"read the sheet "March""#);
    assert!(app.balances().await.contains("PlatformRevenue 221.40"));
}

#[tokio::test]
async fn a_total_that_is_not_its_rows_sum_is_a_difference() {
    let app = App::on_sqlite();
    app.given([commission(1, [0, 0, 1_000])]).await;
    app.write("table", with_ids("Идентификатор;Сумма\n#01;1000-00\nИтого;6 000,00\n"));
    let found = app.run("reconcile --json table").await.exits(1).json();
    assert_eq!(
        ["result", "fileAmount", "note"].map(|it| text(&found[it])),
        ["total-differs", "6000.00", "row 3: its rows add up to 1 000.00"]
    );
    app.write("table", with_ids("Id;Amount;Note\n#01;1000;\"two\nlines, \"\"quoted\"\"\"\nTotal;1000\n"));
    app.run("reconcile table").await.exits(0);
}

#[tokio::test]
async fn a_refusal_names_its_real_cause() {
    let app = App::on_sqlite();
    let mut wide = Workbook::new();
    let sheet = adjustments(&mut wide, "Wide");
    (0..16_384).for_each(|column| _ = sheet.write(5, column, "я".repeat(1_000)).unwrap());
    let csv = |text: &str| with_ids(text).into_bytes();
    for (file, cause) in [
        (
            csv("\"Id\";\"Amount\";\"Note\"\n\"#01\";\"1\";\"ЖК Север\"\"\n\"#02\";\"5\";\"ЖК Юг\"\n"),
            "row 2: a quote is opened",
        ),
        (csv("Note;Id;Amount\n;#01;1;\"a\"\"\n\"b\";none;5\n"), "row 2: a quote is opened"),
        (csv("#01;5\nId;Amount\n#02;1\n"), "row 1: it stands above the header"),
        (csv("Register\nId;Summ\n#01;1\n"), "row 2: the header has no column Amount"),
        (csv(&format!("Id;Amount\n#01;1\n{}\n", ";".repeat(2 << 20))), "row 3: it is longer than 1 MiB"),
        (csv(&format!("Id;Amount\n#01;1\n{}\n", ";".repeat(20_000))), "row 3: it has more than 16384 cells"),
        (wide.save_to_buffer().unwrap(), "row 6: it is longer than 1 MiB"),
        (b"\x89PNG\r\n\x1a\n\0\0".into(), "it is a picture"),
        (csv("\u{feff}\n"), "the file is empty"),
        (Workbook::new().save_to_buffer().unwrap(), "the file is empty"),
    ] {
        app.write("table", file);
        app.run("reconcile table").await.exits(2).says(cause);
    }
    app.write("table", "Id;Debit;Credit;Amount\n;PlatformSettlement;PlatformRevenue;1\n");
    app.run(ADJUST).await.exits(2).says("row 2: the id is empty");
    app.write("events.jsonl", "[{\"topic\": \"a\"}]\n");
    app.run("ingest events.jsonl").await.exits(1).says("it is a JSON array");
}

/// As a program that computes no formulas saves it.
fn without_results(workbook: &[u8]) -> Vec<u8> {
    let (mut parts, mut saved) =
        (ZipArchive::new(Cursor::new(workbook)).unwrap(), ZipWriter::new(Cursor::new(Vec::new())));
    for index in 0..parts.len() {
        let part = parts.by_index(index).unwrap();
        saved.start_file(part.name().unwrap().to_string(), SimpleFileOptions::default()).unwrap();
        saved.write_all(read_to_string(part).unwrap().replace("</f><v>0</v>", "</f><v></v>").as_bytes()).unwrap();
    }
    saved.finish().unwrap().into_inner()
}

#[tokio::test]
async fn what_would_be_read_as_empty_or_not_at_all_is_refused() {
    let app = App::on_sqlite();
    type Spoil = fn(&mut Workbook);
    let table: [(Spoil, &str); 5] = [
        (|book| _ = book.add_worksheet().write(0, 0, id(9).to_string()), r#"the sheet "Sheet2" has ids too"#),
        (|book| _ = book.worksheets_mut()[0].write(1, 6, id(9).to_string()), "row 2: column 7 has data"),
        (|book| _ = book.worksheets_mut()[0].write(2, 5, "16.03.2026"), "row 3: column 6 has data"),
        (
            |book| _ = book.worksheets_mut()[0].merge_range(1, 4, 2, 4, "16.03.2026", &Default::default()),
            "row 3: a cell of it is merged",
        ),
        (|book| _ = book.worksheets_mut()[0].write_formula(1, 4, "=DATE(2026,3,16)"), "row 2: a formula"),
    ];
    for (spoil, cause) in table {
        let mut workbook = Workbook::new();
        adjustments(&mut workbook, "March").write(0, 4, "Date").unwrap();
        spoil(&mut workbook);
        app.write("table", without_results(&workbook.save_to_buffer().unwrap()));
        app.run(ADJUST).await.exits(2).says(cause);
    }
    let mut workbook = Workbook::new();
    adjustments(&mut workbook, "March").write(3, 3, 221.4).unwrap().write(5, 0, "Главный бухгалтер").unwrap();
    app.write("table", workbook.save_to_buffer().unwrap());
    app.run(ADJUST).await.exits(0).says("Posted 2").says("row 6 moves no money");
}
