//! The log of what people have done.

use super::*;

async fn actions(app: &App) -> Vec<String> {
    let line = |row: &serde_json::Value| ["action", "actor", "letterId", "outcome"].map(|it| text(&row[it])).join(" ");
    app.list("actions").await.iter().map(line).collect()
}

async fn four_actions(app: &App) {
    app.ingest([payout(1, 5)]).await.exits(1);
    for (action, actor) in [("dismiss", "first"), ("reopen", "second"), ("replay", "third"), ("dismiss", "fourth")] {
        app.run(&format!("dlq {action} 1 --reason why --actor {actor}")).await;
    }
}

#[apply(on_both_stores!)]
async fn every_action_stays_on_record_and_travels_with_a_copy(app: &App) {
    four_actions(app).await;
    app.run("dlq dismiss 1 --reason again").await.exits(0);
    app.run("seal --to 31.03.2026 --out seal.json --actor fifth").await.exits(0);
    app.run("trial-balance --out report.csv --actor sixth").await.exits(0);
    let done = [
        "dismiss first 1 dismissed",
        "reopen second 1 open",
        "replay third 1 open",
        "dismiss fourth 1 dismissed",
        "seal fifth null null",
        "export sixth null null",
    ];
    assert_eq!(actions(app).await, done);

    let (copy, export) = (app.another().await, async || app.run("journal export --actor seventh").await.stdout);
    let first = export().await;
    let edited = first.replace("second", "other");
    copy.run_with_input("journal import -", edited.as_bytes()).await.exits(2).says("was changed");
    copy.run_with_input("journal import -", first.as_bytes()).await.exits(0);
    assert_eq!(actions(&copy).await, done);
    copy.run(&format!("verify --seal {}", app.path("seal.json").display())).await.exits(0);

    copy.run("export hledger --actor eighth").await.exits(0);
    copy.run_with_input("journal import -", export().await.as_bytes()).await.exits(0);
    assert_eq!(actions(&copy).await[6..], ["export eighth null null", "export seventh null null"]);
    copy.run("dlq reopen 1").await.exits(0);
    copy.run_with_input("journal import -", first.as_bytes()).await.exits(2).says("lacks its reopening of letter 1");
    copy.audit().await;
}

#[apply(on_both_stores!)]
async fn a_changed_log_is_refused_or_found(app: &App) {
    app.skip_audit();
    let back_to_three = "DELETE FROM actions WHERE number = 4;
        UPDATE ledger SET last_action = 3, last_action_hash = (SELECT hash FROM actions WHERE number = 3);
        UPDATE dead_letters SET state = 'open'";
    for (tampering, flags, found) in [
        ("UPDATE actions SET actor = 'other' WHERE number = 2", "", "action 2 is not what was written"),
        ("UPDATE actions SET action = 'other' WHERE number = 2", "", "cannot be read"),
        ("DELETE FROM actions WHERE number = 2", "", "action 2 is missing"),
        ("DELETE FROM actions WHERE number > 3", "", "action 4 is missing"),
        (
            &format!("DELETE FROM actions WHERE number = 5; {back_to_three}"),
            "--seal seal.json",
            "the log of actions is not",
        ),
    ] {
        let app = app.another().await;
        four_actions(&app).await;
        app.run("seal --to 31.03.2026 --out seal.json").await.exits(0);
        assert!(app.try_sql(tampering).await.unwrap_err().to_string().contains("append-only"));
        app.sql(if app.is_postgres() {
            "DROP TRIGGER actions_are_append_only ON actions"
        } else {
            "DROP TRIGGER actions_refuse_update; DROP TRIGGER actions_refuse_delete"
        })
        .await;
        app.sql(tampering).await;
        app.run(&format!("verify {flags}")).await.exits(1).says(found);
    }
}

#[apply(on_both_stores!)]
async fn a_copy_with_a_damaged_log_is_imported_without_it(app: &App) {
    four_actions(app).await;
    let (damaged, copy) = (app.run("journal export").await.stdout.replace("second", "other"), app.another().await);
    copy.run_with_input("journal import --skip-actions -", damaged.as_bytes()).await.exits(0);
    assert_eq!(actions(&copy).await, ["dismiss fourth 1 dismissed"]);
    copy.audit().await;
}

#[tokio::test]
async fn a_seal_is_not_dated_more_than_a_year_ahead() {
    let app = App::on_sqlite();
    app.given([commission(1, [1, 2, 7])]).await;
    app.run("seal --to 31.03.2262").await.exits(2).says("more than a year ahead");
    assert!(actions(&app).await.is_empty());
}
