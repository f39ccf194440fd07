//! One machine's wrong clock dates nothing else.

use wallet_domain::Timestamp;
use wallet_posting::letters::alerts::{self, Overdue};

use crate::support::*;

#[apply(on_both_stores!)]
async fn a_fast_clock_dates_no_later_letter_or_adjustment_and_holds_back_no_alert(app: &App) {
    app.write("events.jsonl", lines_of([commission(1, [0, 0, 5]), payout(2, 9)]));
    let fast = "LD_PRELOAD='/usr/$LIB/faketime/libfaketime.so.1' FAKETIME=+30d DONT_FAKE_MONOTONIC=1 exec";
    let run = Run::from(app.command_under(fast, "ingest events.jsonl").output().await.unwrap()).exits(1);
    assert!(!run.stderr.contains("cannot be preloaded"), "this needs faketime");
    app.ingest([payout(3, 9)]).await.exits(1);
    let fee = "--debit PlatformSettlement --credit PlatformRevenue --amount 1 --reason fee";
    app.run(&format!("adjust --id {} {fee}", id(4))).await.exits(0);

    let now = kernel_values::now();
    let is_ahead = |time: &serde_json::Value| text(time).parse::<Timestamp>().unwrap() > now;
    let last = app.list("journal").await.remove(1);
    assert!(!is_ahead(&last["occurredAt"]) && !is_ahead(&app.letter(2).await["madeAt"]));
    // PostgreSQL has a clock of its own.
    assert_eq!(is_ahead(&last["recordedAt"]), !app.is_postgres());
    app.run("status").await.exits(i32::from(!app.is_postgres()));

    let (mut tx, overdue) =
        (app.db().await.begin_read().await.unwrap(), Overdue { last_id: 2, made_by_micros: now.micros() });
    assert_eq!(alerts::to_raise(&mut tx, overdue, 9).await.unwrap().len(), 2);
}

#[apply(on_both_stores!)]
async fn an_event_from_the_far_future_is_refused_and_its_correction_posts(app: &App) {
    app.ingest([edited(commission(1, [0, 0, 5]), "2026", "9999")]).await.exits(1);
    assert_eq!(app.letter(1).await["reason"], "MoneyReceivedAt is more than a year ahead");
    app.run("dlq dismiss 1 --reason 'a wrong date'").await.exits(0);
    assert_eq!(app.ingest([commission(1, [0, 0, 5])]).await.json()["posted"], 1);
}
