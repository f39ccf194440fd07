use wallet_posting::transfer::{COPIED, GUID_COLUMNS};
use wallet_projections::PROJECTIONS;

use crate::support::*;

async fn export(app: &App, flags: &str) -> String {
    app.run(&format!("journal export {flags}")).await.exits(0).stdout
}

async fn import(app: &App, copy: &str) -> Run {
    app.run_with_input("journal import -", copy.as_bytes()).await
}

async fn with_letters(app: &App) {
    app.ingest(history(60).0.into_iter().chain([payout(1, 5), payout(2, 7)])).await.exits(1);
    app.run("dlq dismiss 2 --reason 'выплачено вручную' --actor finance").await.exits(0);
    app.sql("INSERT INTO offsets VALUES ('t', 0, 9, 1, NULL, NULL, NULL)").await;
    app.sql("UPDATE publisher SET position = 3, holder_entries = 5").await;
}

#[apply(on_both_stores!)]
async fn a_ledger_moves_to_sqlite_and_back_unchanged(app: &App) {
    with_letters(app).await;
    let (there, back) = (App::on_sqlite(), app.another().await);
    import(&there, &export(app, "").await).await.exits(0);
    there.run("journal export --out copy.jsonl").await.exits(0);
    back.run(&format!("journal import {}", there.path("copy.jsonl").display())).await.exits(0);
    for listing in ["journal", "balances", "dlq show 1", "dlq show 2", "status", "verify"] {
        assert_eq!(back.list(listing).await, app.list(listing).await, "{listing}");
    }
    assert_eq!(back.ingest([commission(3, [0, 0, 100]), payout(2, 7)]).await.exits(0).json()["posted"], 2);
}

#[apply(on_both_stores!)]
async fn an_older_store_is_brought_up_to_date_and_a_newer_one_left_alone(app: &App) {
    with_letters(app).await;
    let (old_copy, other) = (export(app, "").await, app.another().await);
    import(&other, &old_copy).await.exits(0);
    app.given([commission(3, [0, 0, 100])]).await;
    import(&other, &export(app, "").await).await.exits(0).says("Imported 2 facts, with");
    import(&other, &old_copy).await.exits(0).says("Imported 0 facts.");
    assert!(other.letters().await.is_empty());
    assert_eq!(other.list("journal").await, app.list("journal").await);
}

#[apply(on_both_stores!)]
async fn a_store_that_has_diverged_is_refused(app: &App) {
    app.given([commission(1, [1, 2, 7])]).await;
    let other = app.another().await;
    import(&other, &export(app, "").await).await.exits(0);
    app.given([commission(2, [1, 2, 7])]).await;
    other.ingest([payout(5, 900)]).await.exits(1);
    import(&other, &export(app, "").await).await.exits(2).says("lacks its letter 1");
    other.given([commission(3, [1, 2, 7])]).await;
    import(&other, &export(app, "--facts-only").await).await.exits(2).says("another fact at position 2");
}

#[apply(on_both_stores!)]
async fn a_broken_copy_imports_nothing(app: &App) {
    let source = App::on_sqlite();
    source
        .ingest([commission(1, [0, 0, 7]), commission(2, [0, 0, 8]), commission(3, [0, 0, 9]), payout(4, 99)])
        .await
        .exits(1);
    let copy = export(&source, "").await;
    let without = |number: usize| {
        copy.lines().enumerate().filter(|(at, _)| at + 1 != number).map(|(_, line)| format!("{line}\n")).collect()
    };
    for (broken, cause) in [
        (copy.replace("\"8.00\"", "\"9.00\""), "position 2: its hash"),
        (without(3), "position 2: the fact is missing"),
        (without(4), "position 3: the fact is missing"),
        (without(copy.lines().count()), "cut short"),
        (copy.replace("\"open\"", "\"resolved\""), "was changed"),
        (copy.repeat(2), "after the copy's end"),
        (source.run("journal --json").await.stdout, "line 1 is not"),
    ] {
        import(app, &broken).await.exits(2).says(cause);
        app.run("migrate").await.exits(0);
        assert!(app.facts().await.is_empty() && app.letters().await.is_empty());
    }
    import(app, &format!("\u{feff}{}", copy.replace('\n', "\r\n\r\n"))).await.exits(0);
}

#[apply(on_both_stores!)]
async fn a_damaged_journal_is_not_exported(app: &App) {
    app.given([commission(1, [0, 0, 7]), commission(2, [0, 0, 8])]).await;
    app.drop_journal_guards().await;
    app.sql("DELETE FROM journal WHERE position = 1").await;
    app.run("journal export --out copy.jsonl").await.exits(1).says("position 1");
    assert!(!app.path("copy.jsonl").exists());
}

#[apply(on_both_stores!)]
async fn a_copy_carries_every_table_and_column_that_no_fold_gives_back(app: &App) {
    with_letters(app).await;
    // Copied in shapes of their own, of one machine's worker or mirror, or personal data. The rest is folded from facts.
    let left_out =
        ["journal", "actions", "ledger", "partition_ends", "projections", "mirrors", "directory", "drafts", "sessions"];
    let folded = PROJECTIONS.iter().map(|projection| projection.name);
    let known: Vec<_> = COPIED.into_iter().chain(left_out).chain(folded).collect();
    let mut tables = app.db().await.begin_read().await.unwrap().tables().await.unwrap();
    tables.retain(|table| !known.contains(&table.as_str()));
    assert_eq!(tables, [""; 0]);

    // Only PostgreSQL's catalogue tells a Guid from other bytes.
    for table in COPIED {
        let mut columns = app.db().await.begin_read().await.unwrap().columns(table).await.unwrap();
        columns.retain(|(name, blank)| *blank == kernel_store::Value::Uuid(None) && name != "lease_holder");
        assert!(columns.iter().all(|(name, _)| GUID_COLUMNS.contains(&name.as_str())), "{columns:?}");
    }

    app.sql("ALTER TABLE offsets ADD COLUMN added TEXT; UPDATE offsets SET added = 'carried'").await;
    assert!(export(app, "").await.contains(r#""added":"carried""#));
}

#[apply(on_both_stores!)]
async fn an_import_neither_loosens_a_threshold_nor_changes_a_closed_period(app: &App) {
    let other = app.another().await;
    app.run("approvals require --above 100").await.exits(0);
    other.run("approvals require --above 9000000").await.exits(0);
    import(app, &export(&other, "").await).await.exits(2).says("would loosen its threshold");
    app.run("period close --to 31.03.2026 --reason done").await.exits(0);
    other.given([commission(1, [1, 2, 7])]).await;
    import(app, &export(&other, "").await).await.exits(2).says("has closed a period");
}
