//! What any released format stored still opens, whole.

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::support::*;

fn formats() -> Vec<PathBuf> {
    let folders: Vec<_> =
        Path::new(FIXTURES).join("stores").read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(!folders.is_empty());
    folders
}

async fn holds_all_that_was_frozen(app: &App, folder: &Path) {
    app.run("migrate").await.exits(0);
    let export = std::fs::read_to_string(folder.join("export.jsonl")).unwrap();
    let lines: Vec<Value> = export.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(app.list("verify").await[0]["hash"], lines.last().unwrap()["end"]["hash"]);
    for letter in lines.iter().filter(|line| line["row"]["table"] == "dead_letters").map(|line| &line["row"]["values"])
    {
        let shown = app.letter(letter["id"].as_i64().unwrap()).await;
        // Format 1 took the first adjustment for a whole settlement.
        let state = if letter["state"] == "settled" && shown["settledInPart"] == true {
            "settled".into()
        } else {
            shown["state"].clone()
        };
        assert_eq!([&state, &shown["code"]], [&letter["state"], &letter["code"]]);
    }
    assert_eq!(app.list("dlq list --issues").await.iter().filter(|it| it["settledInPart"] == true).count(), 1);
    app.run("migrate").await.exits(0);
    let dismissals = app.list("actions --action dismiss").await;
    assert_eq!(
        dismissals.iter().map(|it| [text(&it["actor"]), text(&it["letterId"])]).collect::<Vec<_>>(),
        [["operator", "1"]]
    );
    // Old fingerprints and old waiting operations still work.
    let again = app.run(&format!("ingest --json {FIXTURES}/histories/demo.jsonl")).await.json();
    assert_eq!([&again["posted"], &again["dismissed"]], [0, 1]);
    assert_eq!(app.ingest([commission(0x9999, [0, 0, 5_000])]).await.json()["posted"], 2);
    app.audit().await;
}

#[apply(on_both_stores!)]
async fn every_frozen_store_and_export_opens(app: &App) {
    app.skip_audit();
    for folder in formats() {
        let frozen = app.another().await;
        if frozen.is_postgres() {
            frozen.sql(&std::fs::read_to_string(folder.join("postgres.sql")).unwrap()).await;
        } else {
            frozen.write("wallet.db", std::fs::read(folder.join("sqlite.db")).unwrap());
        }
        holds_all_that_was_frozen(&frozen, &folder).await;

        let imported = app.another().await;
        imported.run(&format!("journal import {}/export.jsonl", folder.display())).await.exits(0);
        holds_all_that_was_frozen(&imported, &folder).await;
    }
}
