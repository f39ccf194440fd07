use std::io::Cursor;

use kernel_messages::dump::Input;
use wallet_ingest::file::Format;

use super::*;

/// Each record's value, or `None` where one was reported as skipped. The flag says that the file was read through.
fn read(name: &str, file: Vec<u8>) -> (Vec<Option<Vec<u8>>>, bool) {
    let mut records = Vec::new();
    let result = Format::default().read(Input { name: name.into(), bytes: Box::new(Cursor::new(file)) }, |record| {
        records.push(record.ok().map(|delivery| delivery.message.value.clone().unwrap_or_default()));
        true
    });
    (records, result.is_ok())
}

#[test]
fn a_damaged_line_is_accounted_for_and_spares_its_neighbours() {
    let (events, _) = history(100);
    fuzz(move |random| {
        let three = [(); 3].map(|()| events.choose(random).unwrap().clone());
        let [first, middle, last] = three.clone().map(|event| lines_of([event]));
        let middle = mutated(&middle, random);
        let (records, is_whole) = read("dump.jsonl", [&first[..], &middle, b"\n", &last].concat());

        let shown = String::from_utf8_lossy(&middle);
        let sound = [0, 2].map(|index| Some(three[index].payload.clone().into_bytes()));
        assert!(is_whole && [records.first(), records.last()] == sound.each_ref().map(Some), "{shown}");
        let is_blank =
            |line: &str| line.trim_matches(|it: char| it.is_ascii_whitespace() || it == '\u{feff}').is_empty();
        assert!(records.len() >= 2 + shown.split('\n').filter(|line| !is_blank(line)).count(), "{shown}");
        records.iter().all(Option::is_some)
    });
}

#[test]
fn a_damaged_array_is_never_read_short_in_silence() {
    let (events, _) = history(100);
    fuzz(move |random| {
        let lines = String::from_utf8(lines_of(events.choose_multiple(random, 4).cloned())).unwrap();
        let file = mutated(format!("[{}]", lines.trim_end().replace('\n', ",\n")).as_bytes(), random);
        let (records, is_whole) = read("dump.json", file.clone());
        let is_accepted = is_whole && records.iter().all(Option::is_some);
        if is_accepted && let Ok(elements) = serde_json::from_slice::<Vec<serde::de::IgnoredAny>>(&file) {
            assert_eq!(records.len(), elements.len(), "{}", String::from_utf8_lossy(&file));
        } else if is_accepted {
            let starts = String::from_utf8_lossy(&file).matches(r#"{"topic":"#).count();
            assert!(records.len() >= starts, "{}", String::from_utf8_lossy(&file));
        }
        is_accepted
    });
}
