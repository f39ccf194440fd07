//! Input files as people and tools save them.

use serde_json::{Value, json};

use crate::support::*;

#[tokio::test]
async fn every_form_of_a_dump_gives_the_same_fact() {
    let event = commission(1, [1, 2, 7]);
    let (topic, quoted) = (event.topic, event.payload.as_str());
    let payload: Value = serde_json::from_str(quoted).unwrap();
    let record = json!({"topic": topic, "headers": {"MessageId": "m-1"}, "payload": payload});
    let kcat = json!({"topic": topic, "offset": 4, "key": null, "headers": ["MessageId", "m-1"], "payload": quoted});
    let rpk = json!({"topic": topic, "headers": [{"key": "MessageId", "value": "m-1"}], "value": quoted});
    let utf16 = |text: String| text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let forms: [(&str, Vec<u8>); 6] = [
        ("windows.jsonl", format!("\u{feff}\r\n{record}\r\n\r\n").into()),
        ("powershell.jsonl", utf16(format!("\u{feff}{record}\r\n"))),
        ("kcat.jsonl", kcat.to_string().into()),
        ("rpk.jsonl", rpk.to_string().into()),
        ("one.json", format!("{record:#}").into()),
        ("array.JSON", format!("{:#}", json!([record, kcat])).into()),
    ];
    for (name, contents) in forms {
        let app = App::on_sqlite();
        app.write(name, contents);
        app.run(&format!("ingest {name}")).await.exits(0);
        assert!(app.balances().await.contains("AGENT 7.00"), "{name}");
        assert_eq!(app.list("journal").await[0]["origin"]["messageId"], "m-1", "{name}");
    }
    let bare = App::on_sqlite().run_with_input("ingest --json --topic commissions -", quoted.as_bytes()).await;
    assert_eq!(bare.exits(0).json()["posted"], 1);
}

#[tokio::test]
async fn a_line_that_is_no_record_is_reported_and_the_rest_posts() {
    let app = App::on_sqlite();
    let oversized = format!("{{\"topic\": \"{}\"}}\n", "x".repeat(65 << 20));
    let junk =
        ["% Reached end of topic\n", "{\"topic\": \"other\", \"payload\": {}}\n", "{\"Id\": 1}\n", "[1]\n", &oversized];
    app.write("in.jsonl", [junk.concat().into_bytes(), lines_of([commission(1, [1, 2, 7])])].concat());
    let run = app.run("ingest in.jsonl").await.exits(1);
    insta::assert_snapshot!(run.stderr + &run.stdout, @r#"
    in.jsonl:1: skipped: the record is not JSON (column 1)
    in.jsonl:2: skipped: "other" is not one of the wallet's topics
    in.jsonl:3: skipped: the record names no topic (for bare payloads, give --topic)
    in.jsonl:4: skipped: it is a JSON array, which is read only from a file named *.json
    in.jsonl:5: skipped: the record is larger than 64 MiB
    Read 1 message: 1 fact posted, 5 lines skipped.
    "#);
}

#[tokio::test]
async fn a_missing_file_is_found_before_anything_is_posted() {
    let app = App::on_sqlite();
    app.write("in.jsonl", lines_of([commission(1, [1, 2, 7])]));
    app.run("ingest in.jsonl typo.jsonl").await.exits(2).says("cannot read typo.jsonl");
    assert!(!app.path("wallet.db").exists());
}
