//! What each kind of bad message is refused with, and that the next one still posts.

use platform_fixtures::events::Event;

use crate::support::*;

fn bad_messages() -> Vec<Event> {
    let sound = |number| commission(number, [1_357, 2_468, 98_765]);
    let value = |number, value: &str| edited(sound(number), "98765.00", value);
    let resplit = |number, to| accrual(100, [10, 20, 70]).resplit(id(number), shares(to), NOON);
    let huge_order = order(50, &(0..50_001).map(|item| (1_000 + item, AGENT, 1)).collect::<Vec<_>>());
    vec![
        value(1, "98765.01"),
        value(2, "98765.001"),
        value(3, "-98765"),
        value(4, "98765e13"),
        value(5, r#""98765,00""#),
        value(6, r#"98765.00,"value":98765.5"#),
        edited(sound(7), r#""Agency""#, r#""Agent""#),
        edited(sound(8), r#""Agency""#, "98765"),
        edited(sound(9), r#""Agency""#, r#""98765.00""#),
        edited(sound(10), "+03:00", ""),
        edited(sound(11), "2026-03-16", "0001-01-01"),
        edited(sound(12), &AGENCY.to_string(), &id(0).to_string()),
        edited(sound(13), r#""CommissionAmount":{"#, r#""CommissionAmount":98765.00,"Rest":{"#),
        edited(sound(14), r#""Id""#, &format!(r#""Deep":{}{},"Id""#, "[".repeat(200_000), "]".repeat(200_000))),
        edited(sound(15), r#""Id""#, &format!(r#""Long":"{}","Id""#, "x".repeat(16 << 20))),
        Event { payload: "null".into(), ..sound(16) },
        Event { payload: r#""{\"Value\": 98765.00,,""#.into(), ..sound(17) },
        huge_order.moved("Paid", NOON),
        order(51, &[]).moved("Paid", NOON),
        referral(60, 98_765, "Paid", "Approved"),
        resplit(70, [11, 20, 69]),
        edited(resplit(71, [10, 30, 60]), &AGENT.to_string(), &OTHER_AGENT.to_string()),
    ]
}

#[apply(on_both_stores!)]
async fn each_refusal_names_its_cause_and_no_amount(app: &App) {
    let events = [commission(100, [10, 20, 70])].into_iter().chain(bad_messages());
    app.write("in.jsonl", lines_of(events.chain([commission(101, [1_357, 2_468, 98_765]), payout(102, 987_650)])));
    let run = Run::from(app.command("ingest --json in.jsonl").env("RUST_LOG", "trace").output().await.unwrap());
    assert_eq!(run.json()["posted"], 2);
    let letters = app.list("dlq list").await;
    let reasons: String =
        letters.iter().map(|letter| format!("{}: {}\n", text(&letter["code"]), text(&letter["reason"]))).collect();
    assert_shows!(named(&reasons), @"
    WALLET_DISTRIBUTION_SUM_MISMATCH: Distributions does not add up to CommissionAmount
    WALLET_INVALID_AMOUNT: Distributions[2].Amount.Value has a fraction of a kopeck
    WALLET_INVALID_AMOUNT: Distributions[2].Amount.Value is negative
    WALLET_INVALID_AMOUNT: Distributions[2].Amount.Value is above the limit of one trillion rubles
    WALLET_MALFORMED_MESSAGE: Distributions[2].Amount.Value is not a number
    WALLET_MALFORMED_MESSAGE: Distributions[2].Amount.Value is given twice, with different values
    WALLET_UNKNOWN_ENUM: Distributions must have exactly one Platform, one Agency and one Agent row
    WALLET_UNKNOWN_ENUM: Distributions[1].RecipientType is a number, not a name; a mapping can say what it stands for
    WALLET_UNKNOWN_ENUM: Distributions[1].RecipientType is unknown; expected one of Platform, Agency, Agent; a mapping can say what it stands for
    WALLET_MALFORMED_MESSAGE: MoneyReceivedAt has no offset; a mapping can give its time-zone
    WALLET_MALFORMED_MESSAGE: MoneyReceivedAt is before the year 2000
    WALLET_MALFORMED_MESSAGE: TenantId is the nil Guid
    WALLET_MALFORMED_MESSAGE: CommissionAmount is not an object
    WALLET_MALFORMED_MESSAGE: the message nests deeper than 128 levels
    WALLET_MALFORMED_MESSAGE: the message is larger than 16 MiB
    WALLET_MALFORMED_MESSAGE: the message is a tombstone
    WALLET_MALFORMED_MESSAGE: the message is not JSON (column 20)
    WALLET_MALFORMED_MESSAGE: Items has more than 50000 items
    WALLET_UNKNOWN_ENUM: Items is empty or missing in a paid order; if it has another name, a mapping can say so
    WALLET_UNKNOWN_ENUM: ToStatus is Approved, which cannot follow Paid
    WALLET_DISTRIBUTION_SUM_MISMATCH: Distributions has another Platform row than PreviousDistributions
    WALLET_UNKNOWN_ENUM: Distributions names another agent than the posted commission
    WALLET_BALANCE_NEGATIVE_FORBIDDEN: the balance of AgentCommission:AGENT does not cover the debit
    ");

    assert!(run.stderr.contains("posted") && run.stderr.contains("failed"));
    for line in run.stderr.lines() {
        let (_time, rest) = line.split_once('Z').unwrap();
        assert!(!rest.contains("98765") && !rest.contains("102590"), "{line}");
    }
}

#[apply(on_both_stores!)]
async fn dotnet_spellings_mean_the_same(app: &App) {
    let event = commission(0xabc, [0, 0, 1_234]);
    let respelled = [
        edited(event.clone(), "1234.00", r#""1234.0000""#),
        edited(event.clone(), "1234.00", "1.234e3"),
        edited(event.clone(), "abc", "ABC"),
        edited(edited(event.clone(), "\"Value", "\"value"), "\"Agent\"", "\"AGENT\""),
        edited(event.clone(), "12:00:00+03:00", "09:00:00.000000999Z"),
        edited(event.clone(), &RECEIPT.to_string(), "not needed"),
        edited(event.clone(), "\"Id\"", r#""ContractVersion":2,"New":{"a":[]},"Id""#),
    ];
    let run = app.ingest(respelled.into_iter().chain([event])).await.exits(0).says("ContractVersion is not 1");
    assert_eq!([&run.json()["posted"], &run.json()["duplicates"]], [1, 7]);
}
