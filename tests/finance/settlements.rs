//! Manual adjustments in the place of a dead letter.

use super::*;

const OUTSIDE: &str = "PlatformSettlement";

async fn issues(app: &App) -> Vec<String> {
    app.list("dlq list --issues")
        .await
        .iter()
        .map(|letter| format!("{} {}", letter["id"], text(&letter["code"])))
        .collect()
}

/// Letter 1 is a commission of 100, 300 and 600 whose total is a kopeck too high.
async fn refused_commission(app: &App) {
    app.ingest([edited(commission(1, [100, 300, 600]), "1000.00", "1000.01")]).await.exits(1);
}

async fn settle_shares(app: &App, shares: std::ops::Range<usize>) {
    for (number, (credit, rubles)) in
        (0xa0..).zip([("PlatformRevenue", 100), ("AGENCY", 300), ("AGENT", 600)]).take(shares.end).skip(shares.start)
    {
        app.run(&adjust(number, OUTSIDE, credit, &format!("--amount {rubles} --settles 1 --occurred-at 16.03.2026")))
            .await
            .exits(0);
    }
}

#[apply(on_both_stores!)]
async fn a_part_settlement_is_an_issue_until_it_is_complete(app: &App) {
    refused_commission(app).await;
    settle_shares(app, 0..2).await;
    assert_eq!(issues(app).await, ["1 WALLET_DISTRIBUTION_SUM_MISMATCH"]);
    app.given([edited(commission(1, [100, 300, 600]), "1000.00", "1000.01")]).await;
    app.ingest([commission(1, [100, 300, 600])]).await.exits(1);
    assert_eq!(issues(app).await, ["1 WALLET_DISTRIBUTION_SUM_MISMATCH", "2 WALLET_DUPLICATE_CONFLICT"]);

    app.run(&adjust(0xad, OUTSIDE, "AGENT", "--amount 601 --settles 1"))
        .await
        .exits(2)
        .says("more than letter 1 has left");
    settle_shares(app, 2..3).await;
    assert!(app.letters().await.is_empty());
    assert_eq!([&app.letter(1).await["state"], &app.letter(2).await["state"]], ["settled", "resolved"]);
    app.given([commission(1, [100, 300, 600])]).await;
    app.ingest([commission(1, [100, 300, 1_100])]).await.exits(1);
    assert!(app.balances().await.contains("AGENT 600.00"));
}

#[apply(on_both_stores!)]
async fn a_dismissal_writes_off_the_rest_until_a_share_is_reversed(app: &App) {
    refused_commission(app).await;
    settle_shares(app, 0..2).await;
    app.run("dlq dismiss 1 --reason 'the agent has left'").await.exits(0);
    app.audit().await;
    app.run(&adjust(0xad, OUTSIDE, "AGENT", "--amount 600 --settles 1")).await.exits(2).says("it is closed");
    app.run(&format!("reverse {}", id(0xa0))).await.exits(0);
    assert_eq!(app.letter(1).await["settledInPart"], true);
    assert_eq!(issues(app).await.len(), 1);
}

#[apply(on_both_stores!)]
async fn a_settlement_is_reversed_whole_on_its_own_days_or_not_at_all(app: &App) {
    refused_commission(app).await;
    let reverse = "reverse --settlement 1 --reason mistyped";
    app.run(reverse).await.exits(2).says("no adjustment has settled letter 1");
    settle_shares(app, 0..3).await;
    app.run(&adjust(0xad, "PlatformRevenue", OUTSIDE, "--amount 1")).await.exits(0);
    let before = app.facts().await;
    app.run(reverse).await.exits(2).says("does not cover");
    assert_eq!(app.facts().await, before);

    app.run(&format!("reverse {}", id(0xad))).await.exits(0);
    app.run(reverse).await.exits(0).says("Posted 3 reversals.");
    app.run(reverse).await.exits(0).says("already reversed");
    assert!(app.list("balances --as-of 31.03.2026").await.iter().all(|row| row["balance"] == "0.00"));
    assert_eq!((app.letters().await.len(), issues(app).await.len()), (1, 0));
    app.given([commission(1, [100, 300, 600])]).await;
    assert!(app.balances().await.contains("AGENT 600.00") && app.letters().await.is_empty());
}

#[apply(on_both_stores!)]
async fn an_order_is_settled_item_by_item_and_the_rest_post_when_they_come(app: &App) {
    let paid = || order(9, &[(2, AGENT, 250), (3, AGENT, 40)]).moved("Paid", NOON);
    app.ingest([commission(1, [0, 0, 600]), edited(paid(), "+03:00", "")]).await.exits(1);
    app.run(&adjust(0xad, "AGENT", OUTSIDE, "--amount 290 --settles 1")).await.exits(2).says("in any one item");
    app.run(&adjust(0xad, "AGENT", OUTSIDE, "--amount 40 --settles 1")).await.exits(0);
    assert_eq!(app.list("journal").await[1]["settles"], format!("PayoutDebit:{}", id(3)));
    app.given([edited(paid(), "+03:00", "")]).await;
    assert_eq!(issues(app).await.len(), 1);

    assert_eq!(app.ingest([paid()]).await.exits(0).json()["posted"], 1);
    assert!(app.balances().await.contains("AGENT 310.00") && app.letters().await.is_empty());
    app.run("reverse --settlement 1").await.exits(0);
    assert_eq!(app.letters().await, ["1 WALLET_MALFORMED_MESSAGE"]);
}

#[apply(on_both_stores!)]
async fn a_letter_with_no_id_stays_an_issue_unless_a_person_closes_it(app: &App) {
    let nameless = || edited(commission(1, [0, 0, 5]), &id(1).to_string(), "none");
    app.ingest([nameless()]).await.exits(1);
    app.run(&adjust(0xad, OUTSIDE, "AGENT", "--amount 5 --settles 1")).await.exits(0).says("(no-key)");
    assert_eq!(issues(app).await.len(), 1);
    app.run("reverse --settlement 1").await.exits(0);
    app.run(&adjust(0xae, OUTSIDE, "AGENT", "--amount 5 --settles 1 --accept-difference")).await.exits(0);
    app.given([nameless()]).await;

    let copy = app.another().await;
    copy.run_with_input("journal import -", app.run("journal export").await.stdout.as_bytes()).await.exits(0);
    assert_eq!(copy.list("journal").await, app.list("journal").await);
    copy.run("reverse --settlement 1").await.exits(0);
    assert_eq!(copy.letters().await.len(), 1);
}

#[apply(on_both_stores!)]
async fn a_resplit_waits_for_the_one_before_it_even_if_that_is_settled_by_hand(app: &App) {
    let [first, second] = [([100, 300, 600], 2, [100, 250, 650]), ([100, 250, 650], 3, [100, 200, 700])]
        .map(|(from, number, to)| accrual(1, from).resplit(id(number), shares(to), NOON));
    app.ingest([commission(1, [100, 300, 600]), second, edited(first, "RUB", "USD")]).await.exits(1);
    assert_eq!(app.letters().await, ["1 WALLET_SOURCE_NOT_POSTED", "2 WALLET_CURRENCY_MISMATCH"]);
    app.run(&adjust(3, OUTSIDE, "PlatformRevenue", "--amount 1")).await.exits(2).says("is that of a re-split");
    app.run(&adjust(0xad, "AGENCY", "AGENT", "--amount 50 --settles 2")).await.exits(0).says("1 operation that had");
    assert!(app.balances().await.contains("AGENT 700.00") && app.letters().await.is_empty());
}

fn misspelled(event: platform_fixtures::events::Event) -> platform_fixtures::events::Event {
    edited(event, "+03:00", "")
}

#[apply(on_both_stores!)]
async fn dismissing_accepted_letters_spares_money_that_never_posted(app: &App) {
    let paid = || order(9, &[(2, AGENT, 250), (3, AGENT, 40)]).moved("Paid", NOON);
    let approved = edited(referral(4, 70, "Pending", "Approved"), "\"Approved", "\"Aproved");
    app.ingest([commission(1, [0, 0, 600]), misspelled(paid()), approved]).await.exits(1);
    app.run(&adjust(0xad, "AGENT", OUTSIDE, "--amount 40 --settles 1")).await.exits(0).says("1 is settled in part");
    let reward = adjust(0xae, OUTSIDE, &format!("ReferralCommission:{AGENT}"), "--amount 70 --settles 2");
    app.run(&reward).await.exits(0);
    app.given([paid()]).await;
    for letter in 1..=2 {
        app.run(&format!("reverse --settlement {letter}")).await.exits(0);
    }
    app.run(&reward).await.exits(0).says("has since been reversed");
    assert!(app.list("dlq list --accepted").await.is_empty());
    app.given([paid()]).await;
    assert_eq!(app.list("dlq list --accepted").await.len(), 1);
}

#[apply(on_both_stores!)]
async fn a_referral_is_held_against_what_was_credited_by_hand(app: &App) {
    let partner = &format!("ReferralCommission:{AGENT}");
    let cancelled = || referral(4, 70, "Approved", "Cancelled");
    app.ingest([misspelled(referral(4, 70, "Pending", "Approved")), misspelled(cancelled())]).await.exits(1);
    app.run(&adjust(0xa0, partner, OUTSIDE, "--amount 70 --settles 2")).await.exits(2).says("is not credited");
    app.run(&adjust(0xa1, OUTSIDE, partner, "--amount 30 --settles 1")).await.exits(0);
    app.run(&adjust(0xa2, partner, OUTSIDE, "--amount 30 --settles 2")).await.exits(0).says("2 is settled.");
    app.run(&adjust(0xa3, OUTSIDE, partner, "--amount 60 --settles 1 --accept-difference")).await.exits(0);
    app.ingest([cancelled(), referral(4, 70, "Approved", "Paid")]).await.exits(1);
    assert_eq!(
        issues(app).await,
        ["2 WALLET_MALFORMED_MESSAGE", "3 WALLET_DUPLICATE_CONFLICT", "4 WALLET_REFERRAL_AMOUNT_DRIFT"]
    );
    app.run(&adjust(0xa4, partner, OUTSIDE, "--amount 60 --settles 2")).await.exits(0);
    assert_eq!(issues(app).await, ["4 WALLET_REFERRAL_AMOUNT_DRIFT"]);
}

#[apply(on_both_stores!)]
async fn a_correction_to_zero_contradicts_a_settlement(app: &App) {
    refused_commission(app).await;
    settle_shares(app, 0..3).await;
    app.ingest([commission(1, [0, 0, 0])]).await.exits(1);
    assert_eq!(issues(app).await, ["2 WALLET_DUPLICATE_CONFLICT"]);
}

#[apply(on_both_stores!)]
async fn an_order_that_was_settled_without_its_items_is_not_debited_again(app: &App) {
    let paid = || order(9, &[(2, AGENT, 250)]).moved("Paid", NOON);
    app.ingest([commission(1, [0, 0, 600]), edited(paid(), "\"Items\"", "\"Rows\"")]).await.exits(1);
    app.run(&adjust(0xad, "AGENT", OUTSIDE, "--amount 250 --settles 1 --accept-difference")).await.exits(0);
    app.given([misspelled(paid())]).await;
    app.ingest([paid()]).await.exits(1);
    assert_eq!(issues(app).await, ["2 WALLET_DUPLICATE_CONFLICT"]);
    assert!(app.balances().await.contains("AGENT 350.00"));
}

#[apply(on_both_stores!)]
async fn an_item_that_was_settled_without_its_id_is_not_debited_while_others_are_left(app: &App) {
    let paid = || order(9, &[(2, AGENT, 250), (3, AGENT, 40)]).moved("Paid", NOON);
    let first_has_no_id = || edited(misspelled(paid()), &id(2).to_string(), "none");
    for (app, is_dismissed) in [(app, false), (&app.another().await, true)] {
        app.ingest([commission(1, [0, 0, 600]), first_has_no_id()]).await.exits(1);
        app.run(&adjust(0xad, "AGENT", OUTSIDE, "--amount 250 --settles 1 --accept-difference")).await.exits(0);
        assert_eq!(app.letter(1).await["settledInPart"], true);
        if is_dismissed {
            app.run("dlq dismiss 1 --reason 'the rest will come again'").await.exits(0);
        }
        app.ingest([paid()]).await.exits(1);
        assert_eq!(issues(app).await, ["2 WALLET_DUPLICATE_CONFLICT"]);
        assert!(app.balances().await.contains("AGENT 310.00"));
    }
}

#[apply(on_both_stores!)]
async fn an_item_that_was_settled_without_its_id_is_not_debited_after_a_wait(app: &App) {
    let paid = || order(9, &[(2, AGENT, 250)]).moved("Paid", NOON);
    app.ingest([commission(1, [0, 0, 300]), edited(paid(), "\"Items\"", "\"Rows\"")]).await.exits(1);
    app.run(&adjust(0xad, "AGENT", OUTSIDE, "--amount 250 --settles 1 --accept-difference")).await.exits(0);
    app.ingest([paid()]).await.exits(1);
    app.given([commission(3, [0, 0, 400])]).await;
    assert_eq!(issues(app).await, ["2 WALLET_DUPLICATE_CONFLICT"]);
    assert!(app.balances().await.contains("AGENT 450.00"));
}

#[apply(on_both_stores!)]
async fn a_stale_resplit_does_not_wake_when_a_settlement_brings_the_split_back(app: &App) {
    let (low, high) = ([100, 300, 600], [100, 250, 650]);
    let up = |number| accrual(1, low).resplit(id(number), shares(high), "2026-03-11T12:00:00+03:00");
    let down = accrual(1, high).resplit(id(4), shares(low), "2026-03-13T12:00:00+03:00");
    app.ingest([commission(1, low), up(2), up(3), edited(down, "RUB", "USD")]).await.exits(1);
    app.run(&adjust(0xad, "AGENT", "AGENCY", "--amount 50 --settles 2 --occurred-at 13.03.2026")).await.exits(0);
    assert!(app.balances().await.contains("AGENT 600.00"));
    assert_eq!(issues(app).await, ["1 WALLET_SOURCE_NOT_POSTED"]);
}

#[apply(on_both_stores!)]
async fn verify_tells_a_letter_that_a_settlement_resolved_from_one_that_was_edited(app: &App) {
    refused_commission(app).await;
    settle_shares(app, 0..1).await;
    app.ingest([commission(1, [100, 300, 600])]).await.exits(1);
    for letter in 1..=2 {
        app.sql(&format!("UPDATE dead_letters SET state = 'resolved' WHERE id = {letter}")).await;
    }
    app.run("verify").await.exits(1).says("letter 1: it is resolved").says("letter 2: it is resolved");
    app.sql("UPDATE dead_letters SET state = 'open'").await;
    settle_shares(app, 1..3).await;
    app.run("reverse --settlement 1").await.exits(0);
    app.given([commission(1, [100, 300, 700])]).await;
}

#[apply(on_both_stores!)]
async fn a_part_settlement_is_found_again_after_a_copy_of_only_the_facts(app: &App) {
    let (older, empty) = (app.another().await, app.another().await);
    refused_commission(app).await;
    refused_commission(&older).await;
    settle_shares(app, 0..1).await;
    let copy = app.run("journal export --facts-only").await.stdout;
    for store in [&older, &empty] {
        store.run_with_input("journal import -", copy.as_bytes()).await.exits(0);
    }
    older.run("dlq replay --all").await;
    refused_commission(&empty).await;
    for store in [&older, &empty] {
        assert_eq!(store.letter(1).await["settledInPart"], true);
        store.audit().await;
    }
}

#[apply(on_both_stores!)]
async fn a_settled_letters_edited_message_is_mended_when_it_comes_again(app: &App) {
    refused_commission(app).await;
    settle_shares(app, 0..3).await;
    app.sql("UPDATE refused_messages SET value = hash").await;
    app.run("verify").await.exits(1);
    app.given([edited(commission(1, [100, 300, 600]), "1000.00", "1000.01")]).await;
}
