//! An extract replays in an empty store as its part of the history went in the real one.

use std::collections::BTreeSet;

use platform_fixtures::Options;
use serde_json::Value;

use crate::support::*;

async fn replayed(app: &App, selection: &str) -> App {
    let copy = App::on_sqlite();
    copy.write("extract.jsonl", app.run(&format!("extract {selection}")).await.exits(0).says("ExportSensitive").stdout);
    copy.run(&format!("snapshot extract.jsonl --scratch-store '{}'", copy.url)).await.exits(0);
    copy.audit().await;
    copy
}

async fn listed(app: &App, command: &str, fields: &[&str], wanted: impl Fn(&Value) -> bool) -> BTreeSet<String> {
    let line = |row: &Value| fields.iter().map(|field| text(&row[field])).collect::<Vec<_>>().join(" ");
    app.list(command).await.iter().filter(|row| wanted(row)).map(line).collect()
}

#[apply(on_both_stores!)]
async fn a_month_has_no_false_letter_and_a_holder_has_the_same_balances(app: &App) {
    let (events, _) = simulated(Options { deals: 900, agents: 20, duplicates: 3, poison: 3, ..Options::default() });
    app.ingest(events).await.exits(1);
    let facts = app.list("journal").await;
    let month = &text(&facts[facts.len() * 2 / 3]["occurredAt"])[..7];
    let in_month =
        |row: &Value| (&*format!("{month}-02")..&*format!("{month}-27")).contains(&&*text(&row["occurredAt"]));
    let copy = replayed(app, &format!("--from {month}-01 --to {month}-28")).await;
    let (of_fact, of_letter) = (["id", "occurredAt"], ["sourceId", "code", "field"]);
    let expected = listed(app, "journal", &of_fact, in_month).await;
    assert!(expected.len() > 20 && copy.list("journal").await.len() < facts.len());
    assert_eq!(listed(&copy, "journal", &of_fact, in_month).await, expected);
    let letters = listed(&copy, "dlq list", &of_letter, |_| true).await;
    assert!(letters.is_subset(&listed(app, "dlq list", &of_letter, |_| true).await), "{letters:?}");

    let accounts = app.list("balances").await;
    for kind in ["AgentCommission", "ReferralCommission", "AgencyCommission"] {
        let holder = text(&accounts.iter().find(|it| it["accountKind"] == kind).unwrap()["holderId"]);
        let copy = replayed(app, &format!("--holder {holder}")).await;
        for (command, fields) in [("balances", &["accountKind", "balance"][..]), ("dlq list", &of_letter)] {
            let command = format!("{command} --holder {holder}");
            assert_eq!(listed(&copy, &command, fields, |_| true).await, listed(app, &command, fields, |_| true).await);
        }
    }
}

#[apply(on_both_stores!)]
async fn manual_facts_and_letters_of_every_kind_come_along(app: &App) {
    let others =
        platform_fixtures::events::Accrual { agent: OTHER_AGENT, ..accrual(2, [0, 0, 50]) }.received(RECEIPT, NOON);
    app.ingest([edited(commission(1, [0, 0, 10]), "RUB", "USD"), others]).await.exits(1);
    let settle = format!("--debit PlatformSettlement --credit AgentCommission:{AGENT} --amount 10 --settles 1");
    app.run(&format!("adjust --id {} {settle} --reason Rubles --actor finance", id(9))).await.exits(0);
    let paid = order(3, &[(4, AGENT, 6), (5, OTHER_AGENT, 50), (6, AGENT, 5)]).moved("Paid", NOON);
    app.ingest([paid, commission(1, [0, 0, 11]), edited(commission(7, [0, 0, 1]), "+03:00", "")]).await.exits(1);

    let copy = replayed(app, &format!("--holder {AGENT}")).await;
    assert_eq!(copy.balances().await, "AgentCommission:AGENT 4.00\nPlatformSettlement -4.00\n");
    let letters = async |app| listed(app, "dlq list", &["sourceId", "code", "waiting"], |_| true).await;
    assert_eq!((letters(&copy).await, 3), (letters(app).await, app.letters().await.len()));
    copy.run("ingest extract.jsonl").await.exits(1).says("only `wallet snapshot` replays");
    app.run(&format!("extract --holder {}", id(0xbad))).await.exits(2).says("no fact or open letter");
}

#[tokio::test]
async fn a_copy_with_no_write_ahead_log_can_be_exported() {
    let app = App::on_sqlite();
    app.given([commission(1, [1, 2, 7])]).await;
    let copy = format!("VACUUM INTO '{}'", app.path("copy.db").display());
    rusqlite::Connection::open(app.path("wallet.db")).unwrap().execute_batch(&copy).unwrap();
    for export in ["extract --from 2026-01-01", "journal export", "export hledger", "trial-balance --out a.csv"] {
        app.run(&format!("--store sqlite://copy.db {export}")).await.exits(0).says("ExportSensitive");
    }
}
