use std::io::{Cursor, Read, Write};

use kernel_sheets::sheet::read_amount;
use rust_xlsxwriter::Workbook;
use wallet_audit::reconcile::Register;
use wallet_domain::Amount;
use zip::{ZipArchive, ZipWriter, write::SimpleFileOptions};

use super::*;

/// A refusal must have its words in Russian too.
fn is_read(file: &[u8]) -> bool {
    let fault = Register::read(file, &Default::default(), &Default::default()).err();
    fault
        .inspect(|fault| {
            assert!(!matches!(fault, wallet_audit::Error::Input(it) if it.is_verbatim()), "no Russian for: {fault}")
        })
        .is_none()
}

#[test]
fn an_amount_as_people_write_it_is_read_exactly_or_refused() {
    fuzz(|random| {
        let whole = digits(random, 14).parse::<u64>().unwrap().to_string();
        let (fraction, sign) = (digits(random, 5), *["", "", "-"].choose(random).unwrap());
        let styles = [("", "."), ("", ","), (" ", ","), ("\u{a0}", ","), (",", "."), (".", ","), ("'", ".")];
        let (gap, mark) = *styles.choose(random).unwrap();
        let groups: Vec<_> = whole.as_bytes().rchunks(3).rev().map(|group| str::from_utf8(group).unwrap()).collect();
        let written =
            format!("{sign}{}{mark}{fraction}{}", groups.join(gap), ["", " ₽", "руб."].choose(random).unwrap());

        let exact = exact_kopecks(&format!("{sign}{whole}.{fraction}"));
        let could_be_thousands = fraction.len() == 3 && whole.len() <= 3 && whole != "0";
        let expected = exact.filter(|kopecks| kopecks.abs() <= Amount::MAX.kopecks().0 && !could_be_thousands);
        assert_eq!(read_amount(&written).ok().map(|kopecks| kopecks.0), expected, "{written}");

        // Whatever the damage, an amount that is read has the digits that are written.
        let damaged = String::from_utf8_lossy(&mutated(written.as_bytes(), random)).into_owned();
        let significant = |text: &str| text.replace(|it: char| !it.is_ascii_digit(), "").trim_matches('0').to_owned();
        if let Ok(kopecks) = read_amount(&damaged) {
            assert_eq!(significant(&kopecks.to_string()), significant(&damaged), "{damaged}");
        }
        expected.is_some()
    });
}

#[test]
fn a_damaged_csv_is_read_or_refused() {
    fuzz(|random| {
        let file = format!("Реестр\r\n\r\nId;Сумма\r\n{};\"1 000,50\"\r\n{};2\r\nИтого;1002,50\r\n", id(1), id(2));
        is_read(&mutated(file.replace(';', [";", ",", "\t"].choose(random).unwrap()).as_bytes(), random))
    });
}

#[test]
fn a_damaged_workbook_is_read_or_refused() {
    let mut workbook = Workbook::new();
    let sheet = workbook.add_worksheet().write_row(0, 0, ["Id", "Amount", "Date"]).unwrap();
    let as_date = rust_xlsxwriter::Format::new().set_num_format("dd.mm.yyyy");
    for row in 1..4 {
        sheet.write(row, 0, id(row.into()).to_string()).unwrap().write(row, 1, 1_000.5).unwrap();
        sheet.write_with_format(row, 2, 46_000, &as_date).unwrap();
    }
    let mut archive = ZipArchive::new(Cursor::new(workbook.save_to_buffer().unwrap())).unwrap();
    let unpack = |index| {
        let (mut part, mut bytes) = (archive.by_index(index).unwrap(), Vec::new());
        part.read_to_end(&mut bytes).unwrap();
        (part.name().unwrap().into_owned(), bytes)
    };
    let parts: Vec<(String, _)> = (0..10).map(unpack).collect();

    // Damage to the archive itself mostly ends at a checksum, so the parts are damaged and packed again.
    fuzz(move |random| {
        let target = *["sheet1.xml", "sheet1.xml", "sharedStrings.xml", "styles.xml", "workbook.xml", ".rels", "zip"]
            .choose(random)
            .unwrap();
        let mut packed = ZipWriter::new(Cursor::new(Vec::new()));
        for (name, bytes) in &parts {
            packed
                .start_file(name, SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored))
                .unwrap();
            packed.write_all(&if name.ends_with(target) { mutated(bytes, random) } else { bytes.clone() }).unwrap();
        }
        let file = packed.finish().unwrap().into_inner();
        is_read(&if target == "zip" { mutated(&file, random) } else { file })
    });
}
