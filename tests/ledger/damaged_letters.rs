//! Letters are checked like facts, and neither a damaged one nor a refused row stops the others.

use kernel_store::values;

use crate::support::*;

/// Letters 1 and 2 wait, for 5 and for 1,000,000.
async fn two_waiting(app: &App) {
    app.ingest([payout(1, 5), payout(2, 1_000_000)]).await.exits(1);
}

#[apply(on_both_stores!)]
async fn a_letter_that_was_changed_is_found_and_posts_nothing_until_it_is_mended(app: &App) {
    app.skip_audit();
    let other = |column| {
        format!("UPDATE dead_letters SET {column} = (SELECT {column} FROM dead_letters WHERE id = 2) WHERE id = 1")
    };
    let own_message = "hash = (SELECT message_hash FROM dead_letters WHERE id = 1)";
    let edit = format!(
        "UPDATE refused_messages SET value = (SELECT value FROM refused_messages WHERE NOT {own_message})
         WHERE {own_message}"
    );
    for (tampering, found, is_mended_by_replay) in [
        (other("operation"), "its operation is not what its message says", true),
        ("UPDATE dead_letters SET operation = message_hash WHERE id = 1".into(), "its operation cannot be read", true),
        ("UPDATE dead_letters SET operation = NULL WHERE id = 1".into(), "it is not that of its message", true),
        (
            "UPDATE dead_letters SET origin = message_hash, code = 'none' WHERE id = 1".into(),
            "its origin cannot be read",
            true,
        ),
        (other("message_hash"), "its operation is not what its message says", false),
        (edit, "its message is not the one that arrived", false),
        (format!("DELETE FROM refused_messages WHERE {own_message}"), "its message has been deleted", false),
    ] {
        let app = app.another().await;
        two_waiting(&app).await;
        app.sql(&tampering).await;
        app.run("verify").await.exits(1).says("letter 1: ").says(found);
        let credit = app.ingest([commission(3, [0, 0, 2_000_000])]).await.exits(0).says("letter-damaged");
        assert_eq!(credit.json()["posted"], 2, "{tampering}");
        assert_eq!(app.list("dlq list --issues").await[0]["code"], "WALLET_LETTER_DAMAGED");
        for report in ["trial-balance", "status", "dlq show 1", "journal export"] {
            app.run(report).await.exits(0);
        }
        app.run("dlq replay 1").await.exits(i32::from(!is_mended_by_replay));
        app.given([payout(1, 5)]).await;
        assert!(app.balances().await.contains("AGENT 999995.00") && app.letters().await.is_empty(), "{tampering}");
        app.audit().await;
    }
}

#[apply(on_both_stores!)]
async fn a_damaged_letter_that_must_wait_is_written_afresh_or_dismissed(app: &App) {
    two_waiting(app).await;
    app.sql("UPDATE refused_messages SET value = hash").await;
    app.run("dlq replay --all").await.exits(1);
    app.ingest([payout(1, 5)]).await.exits(1);
    assert_eq!(app.letters().await, ["1 WALLET_BALANCE_NEGATIVE_FORBIDDEN", "2 WALLET_LETTER_DAMAGED"]);
    app.run("dlq dismiss 2 --reason 'the message is lost'").await.exits(0);
}

#[apply(on_both_stores!)]
async fn a_letter_that_was_closed_or_deleted_behind_the_wallets_back_is_found(app: &App) {
    app.skip_audit();
    let close = |state| {
        format!("UPDATE dead_letters SET state = '{state}', waits_for = NULL, waits_amount = NULL WHERE id = 1")
    };
    for (tampering, found) in [
        (close("resolved"), "letter 1: it is resolved, but by no fact or action"),
        (close("settled"), "letter 1: it is settled, but no adjustments"),
        (close("dismissed"), "letter 1: it is dismissed, but the log of actions does not say so"),
        ("UPDATE dead_letters SET posted_late = 1 WHERE id = 1".into(), "letter 1: it is marked as posted"),
        ("DELETE FROM dead_letters WHERE id = 1".into(), "letter 1: it has been deleted"),
        ("DELETE FROM dead_letters WHERE id = 2".into(), "letter 2: it has been deleted"),
    ] {
        let app = app.another().await;
        two_waiting(&app).await;
        for earlier in ["dlq dismiss 1 --reason once", "dlq reopen 1", "migrate"] {
            app.run(earlier).await.exits(0);
        }
        app.sql(&tampering).await;
        app.run("migrate").await.exits(0);
        app.run("verify").await.exits(1).says(found);

        // The runbook's way back.
        app.sql("UPDATE dead_letters SET state = 'open', posted_late = 0").await;
        app.run("dlq dismiss --deleted --reason 'it is sent again'").await.exits(0);
        app.run("dlq replay --all").await.exits(1);
        two_waiting(&app).await;
        assert_eq!(app.ingest([commission(3, [0, 0, 2_000_000])]).await.json()["posted"], 3);
        app.audit().await;
    }
}

#[apply(on_both_stores!)]
async fn a_setting_that_has_changed_is_no_damage(app: &App) {
    let bare = edited(payout(1, 5), r#","CurrencySnapshot":{"Code":"RUB"}"#, "");
    let ingest = format!("ingest - --currency-id {}", platform_fixtures::events::RUB);
    app.run_with_input(&ingest, &lines_of([bare])).await.exits(1);
    app.audit().await;
    assert_eq!(app.ingest([commission(2, [0, 0, 5])]).await.json()["posted"], 2);
}

#[apply(on_both_stores!)]
async fn a_message_that_the_store_refuses_is_found_by_halving_and_becomes_a_letter(app: &App) {
    app.run("migrate").await.exits(0);
    let [forbid, allow] = if app.is_postgres() {
        [
            "ALTER TABLE entries ADD CONSTRAINT unlucky CHECK (amount <> 1300)",
            "ALTER TABLE entries DROP CONSTRAINT unlucky",
        ]
    } else {
        [
            "CREATE TRIGGER unlucky BEFORE INSERT ON entries WHEN NEW.amount = 1300
             BEGIN SELECT RAISE(ABORT, 'unlucky'); END",
            "DROP TRIGGER unlucky",
        ]
    };
    app.sql(forbid).await;
    let summary =
        app.ingest((1..=20).map(|number| commission(number, [0, 0, number.try_into().unwrap()]))).await.exits(1).json();
    assert_eq!(summary["posted"], 19);
    assert_eq!(app.letters().await, ["1 WALLET_STORE_REFUSED"]);
    app.sql(allow).await;
    app.run("dlq replay 1").await.exits(0);
    assert!(app.balances().await.contains("AGENT 210.00"));
}

#[apply(on_both_stores!)]
async fn an_overdraft_from_a_falsified_balance_is_made_good_without_a_restore(app: &App) {
    app.given([commission(1, [100, 0, 5])]).await;
    let mut tx = app.db().await.lock().await.unwrap();
    let falsify = "UPDATE balances SET balance = 5000, entry_total = 5000 WHERE holder_id = $1";
    tx.execute(falsify, &values![AGENT]).await.unwrap();
    tx.commit().await.unwrap();
    app.given([payout(2, 45)]).await;
    app.run("verify").await.exits(1).says("position 2: it overdraws").says("-40.00").says("“An overdraft”");
    let cover = |number, amount| {
        format!(
            "adjust --id {} --debit PlatformRevenue --credit AgentCommission:{AGENT} --amount {amount} --reason loss",
            id(number)
        )
    };
    for (number, amount, status) in [(3, 39, 1), (4, 1, 0)] {
        app.run(&cover(number, amount)).await.exits(0);
        app.run("rebuild").await.exits(status);
    }
    app.run("verify").await.exits(0).says("Position 2 overdrew").says("at 4 made that good");
    let copy = app.another().await;
    copy.run_with_input("journal import -", app.run("journal export").await.stdout.as_bytes()).await.exits(0);
    assert!(copy.balances().await.contains("AGENT 0.00"));
}
