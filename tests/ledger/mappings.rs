//! Producers that differ from the contract.

use platform_fixtures::events::Event;
use serde_json::json;

use crate::support::*;

const MAPPING: &str = r#"
framing = "schema-registry"
envelope = "/message"
time-zone = "Europe/Moscow"
[names]
Value = "Amount"
[values.RecipientType]
0 = "Platform"
1 = "Agency"
2 = "Agent"
[topics.referrals.names]
ChangedAt = "OccurredAt"
[topics.payouts.values.ToStatus]
Done = "Paid"
"#;

/// As that producer would send it, with the payload as an object or as a string in its envelope.
fn theirs(events: &[Event]) -> String {
    let line = |(at, Event { topic, payload, .. }): (usize, &Event)| {
        let paid = if topic.contains("payout") { r#":"Done""# } else { r#":"Paid""# };
        let changes = [
            (r#""Value""#, r#""Amount""#),
            (r#":"Platform""#, ":0"),
            (r#":"Agency""#, ":1"),
            (r#":"Agent""#, ":2"),
            (r#":"Paid""#, paid),
            ("ChangedAt", "occurred_at"),
            ("RecipientUserId", "recipient_user_id"),
            ("+03:00", ""),
        ];
        let payload = changes.iter().fold(payload.clone(), |text, (ours, theirs)| text.replace(ours, theirs));
        let payload = if at % 2 == 0 { payload } else { json!(payload).to_string() };
        json!({"topic": topic, "payload": format!("\0\0\0\0\x07{{\"message\":{payload}}}")}).to_string() + "\n"
    };
    events.iter().enumerate().map(line).collect()
}

fn events() -> [Event; 4] {
    let resplit = accrual(1, [1, 2, 7]).resplit(id(5), shares([1, 1, 8]), NOON);
    [payout(3, 4), commission(1, [1, 2, 7]), referral(2, 5, "Pending", "Approved"), resplit]
}

#[apply(on_both_stores!)]
async fn a_mapping_gives_the_contracts_result_and_cures_letters_on_replay(app: &App) {
    app.write("mapping.toml", MAPPING);
    app.write("theirs.jsonl", theirs(&events()));
    app.write("ours.jsonl", lines_of(events()));
    app.run("snapshot ours.jsonl --out ours.txt").await.exits(0);
    app.run("snapshot theirs.jsonl --mapping mapping.toml --check ours.txt").await.exits(0);

    app.run("ingest theirs.jsonl --dry-run").await.exits(1).says("a mapping can give its framing");
    app.run("ingest theirs.jsonl --dry-run --mapping mapping.toml").await.exits(0).says("4 operations can be read");
    app.run("balances").await.exits(2).says("there is no wallet");

    app.run("ingest theirs.jsonl").await.exits(1);
    app.run("dlq replay 1 --mapping mapping.toml").await;
    app.audit().await;
    // The payout waits under the mapping that it was read by, whatever the next command is given.
    app.given([commission(1, [1, 2, 7])]).await;
    assert!(app.balances().await.contains("AGENT 3.00"));
    app.run("dlq replay --all --mapping mapping.toml").await.exits(0);
    assert!(app.letters().await.is_empty() && app.balances().await.contains("AgentCommission:AGENT 4.00"));
}

#[apply(on_both_stores!)]
async fn a_better_mapping_cures_what_a_worse_one_could_not_read(app: &App) {
    let worse = MAPPING.replace("Value = \"Amount\"", "");
    for (app, cure) in [(app, "dlq replay --all"), (&app.another().await, "ingest theirs.jsonl")] {
        app.write("theirs.jsonl", theirs(&[payout(3, 9), commission(1, [1, 2, 7])]));
        app.write("mapping.toml", &worse);
        app.run("ingest theirs.jsonl --mapping mapping.toml").await.exits(1);
        app.write("mapping.toml", MAPPING);
        app.write("extract.jsonl", app.run("extract --from 2026-01-01").await.exits(0).stdout);
        app.run("ingest extract.jsonl --dry-run --mapping mapping.toml")
            .await
            .exits(0)
            .says("2 operations can be read");

        app.run(&format!("{cure} --mapping mapping.toml")).await.exits(1);
        let letters = app.letters().await;
        assert!(letters.len() == 1 && letters[0].ends_with("NEGATIVE_FORBIDDEN"), "{cure}: {letters:?}");
        app.given([commission(2, [0, 0, 3])]).await;
        assert!(app.letters().await.is_empty() && app.balances().await.contains("AgentCommission:AGENT 1.00"));
        app.audit().await;
    }
}

#[tokio::test]
async fn a_wrong_mapping_is_refused_and_an_incomplete_one_guesses_nothing() {
    let app = App::on_sqlite();
    app.write("theirs.jsonl", theirs(&events()));
    for (from, to, code, words) in [
        ("envelope", "envelop", 2, "unknown field `envelop`"),
        ("Value = \"Amount\"", "Sum = \"Value\"", 2, "the wallet reads no field Sum"),
        ("\"Agent\"", "\"Broker\"", 2, "is none of Platform, Agency, Agent"),
        ("topics.payouts", "topics.orders", 2, "unknown topic"),
        ("Europe/Moscow", "MSK", 2, "is not the name of one"),
        ("2 = \"Agent\"", "", 1, "RecipientType is a number, not a name; a mapping can"),
        ("time-zone = \"Europe/Moscow\"", "", 1, "a mapping can give its time-zone"),
        ("/message", "/data", 1, "has nothing at /data"),
        ("ChangedAt = \"OccurredAt\"", "", 1, "ChangedAt is missing; if it has another name"),
        (
            "Value = \"Amount\"",
            "Value = \"Amount\"\nId = \"AccrualId\"",
            1,
            "Id is missing; the mapping calls it AccrualId",
        ),
        ("\"Amount\"", "\"\"", 2, "their name for Value is empty"),
        ("topics.referrals.names", "topics.payouts.names", 2, "no field ChangedAt in this topic"),
        ("Done = \"Paid\"", "Done = \"Approved\"", 2, "is none of PendingPayment"),
        ("Done = \"Paid\"", "Done = \"Paid\"\ndone = \"Rejected\"", 2, "done is there twice"),
    ] {
        app.write("mapping.toml", MAPPING.replace(from, to));
        app.run("ingest theirs.jsonl --dry-run --mapping mapping.toml").await.exits(code).says(words);
    }
}

#[tokio::test]
async fn a_trace_is_read_from_masstransits_header() {
    let (app, event, trace) =
        (App::on_sqlite(), commission(1, [1, 2, 7]), format!("00-{}-{}-01", "a".repeat(32), "b".repeat(16)));
    let record = json!({"topic": event.topic, "headers": {"MT-Activity-Id": trace}, "payload": event.payload});
    app.run_with_input("ingest -", record.to_string().as_bytes()).await.exits(0);
    app.run("journal export").await.says(&format!(r#""traceparent":"{trace}""#));
}
