use platform_fixtures::events::Accrual;

use super::*;

#[apply(on_both_stores!)]
async fn the_same_adjustment_posts_once_and_wakes_what_waits(app: &App) {
    app.ingest([payout(1, 7)]).await.exits(1);
    let opening = adjust(0xad, "PlatformSettlement", "AGENT", "--amount 10.00");
    app.run(&format!("{opening} --dry-run")).await.exits(0).says("Would post 1 adjustment and 1 operation");
    assert!(app.facts().await.is_empty());
    app.run(&opening).await.exits(0);
    app.run(&opening).await.exits(0).says("1 posted before");
    for other in [
        opening.replace("10.00", "10.01"),
        opening.replace("agreed", "else"),
        format!("{opening} --occurred-at 2026-01-01"),
    ] {
        app.run(&other).await.exits(2).says("with other content");
    }
    assert!(app.balances().await.contains("AGENT 3.00") && app.letters().await.is_empty());
    let origin = &app.list("journal").await[0]["origin"];
    assert_eq!([&origin["actor"], &origin["reason"]], ["finance", "agreed"]);
}

#[apply(on_both_stores!)]
async fn a_refused_adjustment_is_an_error_and_no_letter(app: &App) {
    app.ingest([commission(1, [0, 0, 5]), commission(1, [0, 0, 6]), edited(payout(2, 1), NOON, "")]).await.exits(1);
    for (debit, rest, cause) in [
        ("AGENT", "--amount 5.01", "does not cover"),
        ("AGENT", "--amount 0", "is zero"),
        ("AGENT", "--amount -1", "is negative"),
        ("AGENT", "--amount 0.001", "fraction of a kopeck"),
        ("PlatformRevenue", "--amount 1", "the same account"),
        ("AGENT", "--amount 1 --occurred-at 1999-01-01", "before the year 2000"),
        ("AGENT", "--amount 1 --occurred-at 2262-01-01", "more than a year ahead"),
        ("AGENT", "--amount 1 --accept-difference", "settles no letter"),
        ("AGENT", "--amount 1 --settles 1", "its key is posted"),
        ("AGENT", "--amount 1 --settles 2", "give --accept-difference"),
        ("AGENT", "--amount 1 --settles 3", "no dead letter 3"),
    ] {
        app.run(&adjust(0xad, debit, "PlatformRevenue", rest)).await.exits(2).says(cause);
    }
    assert_eq!((app.list("journal").await.len(), app.letters().await.len()), (1, 2));
}

#[apply(on_both_stores!)]
async fn a_settled_letters_money_cannot_move_twice(app: &App) {
    app.ingest([commission(1, [0, 0, 100]), payout(2, 700)]).await.exits(1);
    let settle = adjust(0xad, "AGENT", "PlatformSettlement", "--amount 70 --settles 1 --accept-difference");
    app.run(&settle).await.exits(0);
    app.run(&settle).await.exits(0);
    app.run("rebuild").await.exits(0);
    app.given([payout(2, 70), commission(3, [0, 0, 1_000]), payout(2, 700)]).await;
    assert!(app.balances().await.contains("AGENT 1030.00"));

    app.run(&format!("reverse {} --actor finance", id(0xad))).await.exits(0);
    assert!(app.balances().await.contains("AGENT 400.00"), "the letter is open again, and now covered");
}

#[apply(on_both_stores!)]
async fn a_key_that_several_rows_settle_is_free_once_all_are_reversed(app: &App) {
    app.ingest([edited(commission(1, [3, 0, 7]), "RUB", "USD")]).await.exits(1);
    let rows = format!(
        "{};PlatformSettlement;PlatformRevenue;3;1\n{};PlatformSettlement;AgentCommission:{AGENT};7;1",
        id(8),
        id(9)
    );
    let post = "adjust --file fix.csv --reason 'it was rubles' --actor finance --occurred-at 16.03.2026";
    app.write("fix.csv", format!("Id;Debit;Credit;Amount;Settle\n{rows}"));
    app.run(post).await.exits(2).says(r#"the column "Settle" is none of"#);
    app.write("fix.csv", format!("Id;Debit;Credit;Amount;Settles\n{rows}\nSum;PlatformSettlement;PlatformRevenue;1;"));
    app.run(post).await.exits(2).says("row 4: the id is not a Guid");
    app.write("fix.csv", format!("Id;Debit;Credit;Amount;Settles\n{rows}"));
    app.run(post).await.exits(0);
    app.run(&format!("trial-balance {MARCH}")).await.says(&RECEIPT.to_string());
    app.run(&format!("trial-balance {MARCH} --known-at 0")).await.says("WALLET_CURRENCY_MISMATCH");
    app.run(&format!("reverse {} --actor finance", id(8))).await.exits(0);
    assert_eq!(app.ingest([commission(1, [3, 0, 7])]).await.exits(1).json()["posted"], 0);
    assert_eq!(app.letters().await, ["1 WALLET_CURRENCY_MISMATCH", "2 WALLET_DUPLICATE_CONFLICT"]);
    app.run(&format!("reverse {} --actor finance", id(9))).await.exits(0);
    assert!(app.letters().await.is_empty() && app.balances().await.contains("AGENT 7.00"), "the corrected one posts");
}

#[apply(on_both_stores!)]
async fn a_conflict_that_is_reopened_is_held_against_the_settlement_as_it_is_now(app: &App) {
    let settle = |number, account: &str, amount| {
        let rest = "--debit PlatformSettlement --reason Rubles --actor finance --occurred-at 16.03.2026";
        format!("adjust --id {} --credit {account} --amount {amount} --settles 1 {rest}", id(number))
    };
    let completed = settle(9, &format!("AgentCommission:{AGENT}"), 7);
    for (app, meanwhile) in [(app, completed), (&app.another().await, format!("reverse {} --actor finance", id(8)))] {
        app.ingest([edited(commission(1, [3, 0, 7]), "RUB", "USD")]).await.exits(1);
        app.run(&settle(8, "PlatformRevenue", 3)).await;
        app.ingest([commission(1, [3, 0, 7])]).await.exits(1);
        app.run("dlq dismiss 2 --reason Later").await.exits(0);
        app.run(&meanwhile).await.exits(0);
        app.run("dlq reopen 2").await.exits(0);
        assert_eq!(app.letters().await, [""; 0], "{meanwhile}");
        assert!(app.balances().await.contains("AGENT 7.00"), "{meanwhile}");
    }
}

#[apply(on_both_stores!)]
async fn an_adjustment_is_reversed_once_and_never_backwards_in_time(app: &App) {
    app.given([commission(1, [10, 20, 70]), accrual(1, [10, 20, 70]).resplit(id(2), shares([10, 30, 60]), NOON)]).await;
    let before = app.balances().await;
    app.run(&adjust(0xad, "AGENT", "PlatformRevenue", &format!("--amount 5 --occurred-at {NOON}"))).await.exits(0);
    let reverse = format!("reverse {} --reason mistake --actor finance", id(0xad));
    app.run(&format!("{reverse} --occurred-at 15.03.2026")).await.exits(2).says("cannot be dated before");
    app.run(&format!("{reverse} --occurred-at 16.03.2026")).await.exits(0);
    app.run(&reverse).await.exits(0).says("already reversed");
    assert_eq!(app.balances().await, before);
    assert_eq!(app.list("journal --kind Correction").await[0]["occurredAt"], "2026-03-16T09:00:00.000000Z");
    app.run(&format!("reverse {} --actor finance", id(2))).await.exits(2).says("no manual adjustment");
}

#[apply(on_both_stores!)]
async fn a_file_posts_all_of_its_rows_or_none(app: &App) {
    let file = |paid: &str| {
        let agent = format!("AgentCommission:{AGENT}");
        let rows = format!(
            "{};PlatformSettlement;{agent};1 000,50;01.03.2026\n{};{agent};PlatformRevenue;{paid};02.03.2026 9:30",
            id(1),
            id(2)
        );
        app.write(
            "opening.csv",
            format!("Входящие остатки\nИдентификатор;Дебет;Кредит;Сумма;Дата\n{rows}\nИтого;;;1 001;\n"),
        );
    };
    let post = "adjust --file opening.csv --reason 'opening balances' --actor finance";
    file("0,4");
    app.run(post).await.exits(2).says("opening.csv: row 5: the total is not the sum of its rows");
    file("2 000");
    app.write("opening.csv", std::fs::read_to_string(app.path("opening.csv")).unwrap().replace("1 001", ""));
    app.run(post).await.exits(2).says("opening.csv: WALLET_BALANCE_NEGATIVE_FORBIDDEN: row 4");
    file("1,000");
    app.run(post).await.exits(2).says("row 4: the amount is ambiguous");
    assert!(app.facts().await.is_empty());
    file("0,5");
    app.run(post).await.exits(0).says("Posted 2 adjustments.");
    app.run(post).await.exits(0).says("2 posted before");
    assert_eq!(app.list("balances --as-of 2026-03-02T06:30:01Z").await[0]["balance"], "1000.00");
}

#[apply(on_both_stores!)]
async fn a_doubtful_adjustment_warns_also_in_a_dry_run(app: &App) {
    let others = Accrual { agent: OTHER_AGENT, agency: OTHER_AGENCY, ..accrual(2, [1, 1, 1]) };
    app.ingest([commission(1, [100, 200, 700]), edited(others.received(RECEIPT, NOON), "RUB", "USD")]).await.exits(1);
    let (other, in_three_days) =
        (format!("AgentCommission:{OTHER_AGENT}"), kernel_values::now().day().end().day().end().day().end());
    for (debit, credit, rest, expected) in [
        ("AGENT", "PlatformSettlement", "", ""),
        ("AGENT", "PlatformSettlement", "--occurred-at 16.03.2026", ""),
        ("AGENT", "PlatformSettlement", "--occurred-at 15.03.2026", "negative-in-the-past"),
        ("PlatformSettlement", &format!("AgentCommission:{}", id(0xa3)), "", "new-account"),
        ("PlatformSettlement", &other, "", "new-account open-letter"),
        ("PlatformSettlement", &other, "--settles 1", ""),
        ("PlatformSettlement", "AGENT", &format!("--occurred-at {in_three_days}"), "future"),
    ] {
        let answer = app.list(&adjust(0xad, debit, credit, &format!("--amount 1 --dry-run {rest}"))).await.remove(0);
        let codes: Vec<_> = answer["warnings"].as_array().unwrap().iter().map(|it| text(&it["code"])).collect();
        assert_eq!(codes.join(" "), expected, "{debit} {credit} {rest}");
    }
    let backdated = adjust(0xad, "AGENT", "PlatformSettlement", "--amount 700 --occurred-at 01.02.2026");
    app.run(&format!("{backdated} --dry-run")).await.exits(0).says("700.00  2026-02-01 00:00:00");
    app.run(&backdated).await.exits(0).says("ends 2026-02-01 below zero");
}

/// As many rows as a request holds lie between `first` and `last`. They are all alike, and credit one new account.
fn write_long_file(app: &App, first: &str, last: &str) {
    let alike = |row: u128| format!("{};PlatformSettlement;AgentCommission:{};1;;\n", id(0x1_0000 + row), id(0xb1));
    let alike: String = (0..20_000).map(alike).collect();
    app.write("rows.csv", with_ids(&format!("Id;Debit;Credit;Amount;Settles;Date\n#a0;{first}\n{alike}#af;{last}\n")));
}

const POST_FILE: &str = "adjust --file rows.csv --reason opening --actor finance";

fn warnings(run: &Run) -> Vec<&str> {
    run.stderr.lines().filter_map(|line| Some(line.split_once("warning: ")?.1.rsplit_once(' ')?.1)).collect()
}

#[apply(on_both_stores!)]
async fn a_file_that_is_written_in_parts_is_still_one_whole(app: &App) {
    app.ingest([edited(commission(1, [0, 300, 600]), "900.00", "900.01"), payout(2, 7)]).await.exits(1);
    let agents_share = format!("PlatformSettlement;AgentCommission:{AGENT};600;1;");
    write_long_file(app, &agents_share, &agents_share);
    app.run(POST_FILE).await.exits(2).says("row 20003").says("more than letter 1 has left");
    write_long_file(app, &agents_share, &format!("PlatformSettlement;AgencyCommission:{AGENCY};300;1;"));
    app.run(&format!("{POST_FILE} --dry-run")).await.exits(0).says("Would post 20002 adjustments and 1 operation");
    assert!(app.facts().await.is_empty());

    let run = Run::from(app.command(POST_FILE).env("RUST_LOG", "info").output().await.unwrap()).exits(0);
    assert_eq!(warnings(&run), ["(open-letter)", "(new-account)"]);
    assert_eq!(run.stderr.lines().filter(|line| line.contains("fact_id")).count(), 20_003);
    assert_eq!([&app.letter(1).await["state"], &app.letter(2).await["state"]], ["settled", "resolved"]);
    assert_eq!(app.number("SELECT position FROM journal WHERE kind = 2").await, 20_003);
    assert_eq!(app.number("SELECT count(DISTINCT occurred_at) FROM manual_facts").await, 2);
    app.run(POST_FILE).await.exits(0).says("20002 posted before");
}

#[apply(on_both_stores!)]
async fn a_file_in_parts_is_warned_of_its_own_rows_and_cannot_be_a_request(app: &App) {
    let agent = format!("AgentCommission:{AGENT}");
    write_long_file(
        app,
        &format!("PlatformSettlement;{agent};5;;02.03.2026"),
        &format!("{agent};PlatformSettlement;5;;01.03.2026"),
    );
    let run = app.run(&format!("{POST_FILE} --dry-run")).await.exits(0);
    assert_eq!(warnings(&run), ["(new-account)", "(new-account)", "(negative-in-the-past)"]);
    app.run("approvals require --above 100").await.exits(0);
    app.run(POST_FILE).await.exits(2).says("a request holds at most 20000 adjustments");
    assert!(app.facts().await.is_empty());
}
