//! What people do with dead letters.

use platform_fixtures::events::{Event, RUB};

use crate::support::*;

fn without_snapshot(event: Event) -> Event {
    edited(event, r#","CurrencySnapshot":{"Code":"RUB"}"#, "")
}

#[apply(on_both_stores!)]
async fn a_letter_keeps_the_exact_bytes_once(app: &App) {
    let payload = " {\"Id\" :\t\"\\u0000\", \"Ё\": 1.50 }\u{0}";
    let record = serde_json::json!({"topic": payout(1, 1).topic, "payload": payload}).to_string();
    for _ in 0..2 {
        app.run_with_input("ingest -", record.as_bytes()).await.exits(1);
    }
    assert_eq!(app.letters().await, ["1 WALLET_MALFORMED_MESSAGE"]);
    assert_eq!(app.run("dlq show 1 --raw").await.stdout, payload);
}

#[apply(on_both_stores!)]
async fn a_corrected_message_resolves_the_letter_of_its_key(app: &App) {
    app.ingest([edited(commission(1, [1, 2, 7]), "RUB", "EUR")]).await.exits(1);
    app.given([commission(1, [1, 2, 7])]).await;
    assert_eq!(app.letter(1).await["state"], "resolved");
}

#[apply(on_both_stores!)]
async fn replay_reads_the_message_with_todays_settings(app: &App) {
    app.ingest([without_snapshot(commission(1, [0, 0, 7]))]).await.exits(1);
    app.run("dlq replay 1").await.exits(1);
    app.run(&format!("dlq replay 1 --currency-id {RUB}")).await.exits(0);
    assert!(app.balances().await.contains("AGENT 7.00"));
}

#[apply(on_both_stores!)]
async fn a_dismissed_letter_posts_nothing_until_it_is_reopened(app: &App) {
    app.ingest([payout(2, 70)]).await.exits(1);
    app.run("dlq dismiss 1 --reason 'paid by hand' --actor finance").await.exits(0);
    app.given([commission(1, [0, 0, 100]), payout(2, 70)]).await;
    app.run("dlq replay 1").await.exits(0);
    assert!(app.balances().await.contains("AGENT 100.00"));
    let letter = app.letter(1).await;
    assert_eq!([&letter["dismissedBy"], &letter["dismissedFor"]], ["finance", "paid by hand"]);
    app.run("dlq reopen 1").await.exits(0);
    assert!(app.balances().await.contains("AGENT 30.00"));
}

#[apply(on_both_stores!)]
async fn a_conflict_or_a_drift_can_only_be_dismissed(app: &App) {
    app.given([commission(1, [1, 2, 7]), referral(2, 50, "Pending", "Approved")]).await;
    app.ingest([commission(1, [1, 2, 8]), referral(2, 55, "Approved", "Paid")]).await.exits(1);
    app.run("dlq replay --all").await.exits(1);
    assert_eq!(app.letters().await, ["1 WALLET_DUPLICATE_CONFLICT", "2 WALLET_REFERRAL_AMOUNT_DRIFT"]);
    app.run("dlq dismiss --issues --reason checked --actor finance").await.exits(0);
    app.given([commission(1, [1, 2, 8])]).await;
}

#[apply(on_both_stores!)]
async fn one_producer_bug_is_one_group_and_one_command(app: &App) {
    let broken = (1..=300).map(|number| without_snapshot(commission(number, [0, 0, 1])));
    app.ingest(broken.chain([payout(999, 5_000), edited(payout(998, 1), "Paid\"", "Frozen\"")])).await.exits(1);
    assert_shows!(app.run("dlq summary").await.stdout, @"
    Letters  Waiting  Topic        Code                               Field                              First
    ───────  ───────  ───────────  ─────────────────────────────────  ─────────────────────────────────  ─────
        300        0  commissions  WALLET_CURRENCY_MISMATCH           CommissionAmount.CurrencySnapshot      1
          1        0  payouts      WALLET_UNKNOWN_ENUM                ToStatus                             302
          1        1  payouts      WALLET_BALANCE_NEGATIVE_FORBIDDEN                                       301
    ");
    let replay = format!("dlq replay --topic commissions --code WALLET_CURRENCY_MISMATCH --currency-id {RUB}");
    assert_eq!(app.list(&format!("{replay} --dry-run")).await.len(), 300);
    assert_eq!(app.letters().await.len(), 302);
    app.run(&replay).await.exits(0);

    app.run("dlq dismiss --all --reason noise --actor operator").await.exits(0).says("Left 1 waiting letter alone");
    assert_eq!(app.letters().await, ["301 WALLET_BALANCE_NEGATIVE_FORBIDDEN"]);
    app.run("dlq dismiss --all --include-waiting --reason noise --actor operator").await.exits(0);
    assert!(app.letters().await.is_empty());
}

#[apply(on_both_stores!)]
async fn a_replay_never_strands_a_waiting_payout(app: &App) {
    app.write("payout.jsonl", lines_of([without_snapshot(payout(2, 70))]));
    app.run("ingest payout.jsonl").await.exits(1);
    app.run(&format!("ingest payout.jsonl --currency-id {RUB}")).await.exits(1);
    app.run("dlq dismiss 1 --reason stale --actor operator").await.exits(0);
    app.run(&format!("dlq replay 2 --currency-id {RUB}")).await.exits(1);
    app.run("dlq replay 2").await.exits(1);
    app.given([commission(1, [0, 0, 100])]).await;
    assert!(app.balances().await.contains("AGENT 30.00"));
}

#[apply(on_both_stores!)]
async fn only_a_later_message_of_the_same_meaning_counts_as_accepted(app: &App) {
    let paid = |items| order(9, items).moved("Paid", NOON);
    let cancellation = edited(referral(5, 7, "Approved", "Cancelled"), r#""FromStatus":"Approved","#, "");
    app.ingest([paid(&[(2, AGENT, 5)]), paid(&[(0, AGENT, 1)]), cancellation, edited(payout(3, 1), NOON, "")])
        .await
        .exits(1);
    // The last one is on the same line of the same file as its letter.
    app.given([
        commission(1, [0, 0, 9]),
        referral(5, 7, "Pending", "Approved"),
        commission(6, [0, 0, 1]),
        payout(3, 1),
    ])
    .await;
    assert_eq!(app.list("dlq list --accepted").await.iter().map(|letter| &letter["id"]).collect::<Vec<_>>(), [4]);
}

#[apply(on_both_stores!)]
async fn letters_whose_id_has_since_been_accepted_can_be_picked(app: &App) {
    let unknown_kind = |event| edited(event, "AgencyCommission", "Bonus");
    app.ingest([commission(1, [0, 0, 9]), unknown_kind(payout(2, 1)), unknown_kind(payout(3, 1)), payout(2, 1)])
        .await
        .exits(1);
    let accepted = app.list("dlq list --accepted").await;
    assert_eq!(accepted.iter().map(|letter| &letter["id"]).collect::<Vec<_>>(), [1]);
}
