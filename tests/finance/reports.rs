use super::*;

#[apply(on_both_stores!)]
async fn the_trial_balance_counts_whole_moscow_days_and_says_what_it_lacks(app: &App) {
    three_months(app).await;
    let april = order(0xf2, &[(9, AGENT, 99_999)]).moved("Paid", "2026-04-02T12:00:00+03:00");
    app.ingest([payout(7, 99_999), edited(commission(8, [1, 1, 1]), "RUB", "USD"), april]).await.exits(1);
    app.run("dlq dismiss 2 --reason 'a test' --actor operator").await.exits(0);
    let adjust =
        format!("adjust --id {} --debit PlatformRevenue --credit AgentCommission:{AGENT} --amount 0.50", id(0xad));
    app.run(&format!("{adjust} --occurred-at 31.03.2026 --reason goodwill --actor finance")).await.exits(0);
    assert_shows!(brief(app.run(&format!("trial-balance {MARCH}")).await.exits(0)), @"
    Trial balance
    Account | Holder | Opening, ₽ | Debits, ₽ | Credits, ₽ | Closing, ₽
    AgentCommission | AGENT | 70.00 | 50.00 | 707.50 | 727.50
    AgencyCommission | AGENCY | 20.00 | 0.00 | 202.00 | 222.00
    PlatformRevenue | 10.00 | 0.50 | 101.00 | 110.50
    PlatformSettlement | -100.00 | 1 010.00 | 50.00 | -1 060.00
    Total | 0.00 | 1 060.50 | 1 060.50 | 0.00

    By account kind
    Account | Accounts | Opening, ₽ | Debits, ₽ | Credits, ₽ | Closing, ₽
    AgentCommission | 1 | 70.00 | 50.00 | 707.50 | 727.50
    AgencyCommission | 1 | 20.00 | 0.00 | 202.00 | 222.00
    PlatformRevenue | 1 | 10.00 | 0.50 | 101.00 | 110.50
    PlatformSettlement | 1 | -100.00 | 1 010.00 | 50.00 | -1 060.00

    By operation
    Operation | Facts | Amount, ₽
    CommissionCredit | 2 | 1 010.00
    PayoutDebit | 2 | 50.00
    Adjustment | 1 | 0.50
    Total | 5 | 1 060.50

    Adjustments by purpose
    Purpose | Facts | Amount, ₽
    Adjustment | 1 | 0.50

    By receipt
    Receipt | Received (Moscow) | Facts | Amount, ₽
    #e2 | 2026-03-01 00:00:00 | 2 | 1 010.00
    Total | 2 | 1 010.00

    Manual adjustments
    Occurred (Moscow) | Position | Operation | Source id | Debit | Credit | Amount, ₽ | By | Reason
    2026-03-31 00:00:00 | 7 | Adjustment | #ad | PlatformRevenue | AgentCommission:AGENT | 0.50 | finance | goodwill

    Dead letters
    Letter | State | Code | Source id | Occurred (Moscow) | Amount, ₽ | Dismissed by | Dismissed because
    1 | waiting | WALLET_BALANCE_NEGATIVE_FORBIDDEN | #07 | 2026-03-16 12:00:00 | 99 999.00
    2 | dismissed | WALLET_CURRENCY_MISMATCH | #08 | 2026-03-16 12:00:00 | operator | a test
    Total | 99 999.00
    ");
}

#[apply(on_both_stores!)]
async fn a_statement_runs_in_the_order_of_occurrence(app: &App) {
    three_months(app).await;
    let statement = app.run(&format!("statement AgentCommission:{AGENT} {MARCH}")).await.exits(0);
    assert_shows!(brief(statement), @"
    Statement
    Occurred (Moscow) | Position | Operation | Source id | Debit, ₽ | Credit, ₽ | Balance, ₽ | Receipt | Payout order | Reason | Purpose | Document | Booked on
    Opening balance | 70.00
    2026-03-01 00:00:00 | 4 | CommissionCredit | #02 | 700.00 | 770.00 | #e2
    2026-03-20 12:00:00 | 2 | PayoutDebit | #05 | 30.00 | 740.00 | #f1
    2026-03-20 12:00:00 | 3 | PayoutDebit | #06 | 20.00 | 720.00 | #f1
    2026-03-31 23:59:59 | 5 | CommissionCredit | #03 | 7.00 | 727.00 | #e2
    Total | 50.00 | 707.00 | 727.00
    ");
    let by_id = text(&app.list("balances --kind AgentCommission").await[0]["accountId"]);
    assert_eq!(app.list(&format!("statement {by_id} {MARCH}")).await[5]["balance"], "727.00");
    app.run(&format!("statement AgentCommission:{OTHER_AGENT}")).await.exits(2).says("has no entries");
    app.run("statement PlatformRevenue --from 2026-04-01 --to 2026-03-01").await.exits(2).says("before it starts");
}

#[apply(on_both_stores!)]
async fn a_report_can_be_made_again_after_late_facts_and_they_can_be_listed(app: &App) {
    three_months(app).await;
    let reports = [format!("trial-balance {MARCH}"), format!("statement PlatformSettlement {MARCH}")];
    let sent = [app.list(&reports[0]).await, app.list(&reports[1]).await];
    let sent_at = kernel_values::now();
    let on = |number, time| accrual(number, [0, 0, 1]).received(RECEIPT, time);
    app.given([on(21, NOON), on(22, "2026-01-01T12:00:00Z"), on(23, "2026-04-01T12:00:00Z")]).await;
    for (report, sent) in reports.iter().zip(sent) {
        assert_ne!(app.list(report).await, sent);
        assert_eq!(app.list(&format!("{report} --known-at {}", sent.last().unwrap()["position"])).await, sent);
        assert_eq!(app.list(&format!("{report} --known-at {sent_at}")).await, sent);
    }
    let rows = app.list(&format!("{} --known-at 6 --late", reports[0])).await;
    assert_eq!(rows.iter().filter(|row| row["row"] == "late").map(|row| &row["position"]).collect::<Vec<_>>(), [7, 8]);
}

#[apply(on_both_stores!)]
async fn explain_follows_any_id(app: &App) {
    let resplit = accrual(1, [10, 20, 70]).resplit(id(2), shares([10, 30, 60]), NOON);
    let paid = order(0xf1, &[(4, AGENT, 60), (5, OTHER_AGENT, 1), (6, OTHER_AGENT, 0)]).moved("Paid", NOON);
    let cancelled = [referral(3, 5, "Pending", "Approved"), referral(3, 5, "Approved", "Cancelled")];
    app.ingest([commission(1, [10, 20, 70]), resplit, paid, commission(1, [10, 20, 71])].into_iter().chain(cancelled))
        .await
        .exits(1);
    assert_shows!(brief(app.run(&format!("explain {RECEIPT}")).await.exits(0)), @"
    Facts
    Position | Occurred (Moscow) | What happened | Came from
    1 | 2026-03-16 12:00:00 | Commission #01 in receipt #e1: 100.00 ₽ from PlatformSettlement; 10.00 ₽ to PlatformRevenue; 20.00 ₽ to AgencyCommission:AGENCY; 70.00 ₽ to AgentCommission:AGENT. | pin.rewards.commission-money-received.v1, -:1
    2 | 2026-03-16 12:00:00 | New split #02 of commission #01: 10.00 ₽ from AgentCommission:AGENT; 10.00 ₽ to AgencyCommission:AGENCY. | pin.rewards.commission-distribution-adjusted.v1, -:2

    Dead letters
    Letter | State | Code | What happened | Came from
    3 | open | WALLET_DUPLICATE_CONFLICT | Refused: CommissionCredit:#01 is posted at position 1 with other accounts or amounts. | pin.rewards.commission-money-received.v1, -:4
    ");
    let credit = text(&app.list("journal --kind ReferralCredit").await[0]["id"]);
    for (id, found) in [
        (id(1).to_string(), "fact 1, fact 2, letter 3"),
        (id(0xf1).to_string(), "fact 3, letter 1, letter 2"),
        (id(4).to_string(), "fact 3"),
        (id(3).to_string(), "fact 4, fact 5"),
        (credit, "fact 4, fact 5"),
        (OTHER_AGENT.to_string(), "letter 1, letter 2"),
        (AGENCY.to_string().to_uppercase(), "account null, fact 1, fact 2, letter 3"),
    ] {
        let told =
            |row: &serde_json::Value| format!("{} {}", text(&row["row"]), row.get("position").unwrap_or(&row["id"]));
        assert_eq!(
            app.list(&format!("explain {id}")).await.iter().map(told).collect::<Vec<_>>().join(", "),
            found,
            "{id}"
        );
    }
    app.run(&format!("explain {}", id(77))).await.exits(0).says("Nothing in the wallet has the id");
}

#[apply(on_both_stores!)]
async fn explain_of_a_holder_has_the_facts_that_do_not_touch_their_account(app: &App) {
    let of_agency = platform_fixtures::events::PayoutOrder { agency: Some(AGENCY), ..order(0xf1, &[(4, AGENT, 60)]) };
    let own = [commission(1, [10, 0, 70]), commission(2, [10, 20, 70]), commission(3, [10, 20, 0])];
    // Other holders' facts lie between, since a fact's neighbour is read with it.
    let anothers =
        |number| edited(referral(number, 5, "Pending", "Approved"), &AGENT.to_string(), &OTHER_AGENT.to_string());
    let between = |first| (first..first + 3).map(anothers);
    let own = own.into_iter().chain([of_agency.moved("Paid", NOON)]).zip([10, 20, 30, 40]);
    app.given(own.flat_map(|(event, first)| between(first).chain([event]))).await;
    for holder in [AGENCY, AGENT] {
        let rows = app.list(&format!("explain {holder}")).await;
        assert_eq!(Vec::from_iter(rows.iter().filter_map(|row| row["position"].as_i64())), [4, 8, 12, 16], "{holder}");
    }
}

#[tokio::test]
#[ignore = "needs hledger"]
async fn every_command_of_the_month_end_page_does_what_it_says() {
    let app = App::on_sqlite();
    let folder = std::path::Path::new(env!("CARGO_BIN_EXE_wallet")).parent().unwrap();
    let path = format!("{}:{}", folder.display(), std::env::var("PATH").unwrap());
    let blocks = include_str!("../../docs/month-end.md").split("```console\n").skip(1);
    let commands: Vec<_> = blocks.flat_map(|block| block.split("```").next().unwrap().split("$ ").skip(1)).collect();
    assert!(commands.len() > 10);
    for command in commands {
        let command = command.replace("\\\n", "");
        let (command, shown) = command.split_once('\n').unwrap();
        let mut shell = tokio::process::Command::new("sh");
        shell.args(["-c", command]).current_dir(app.path("")).env_clear().env("PATH", &path).env("LANG", "C.UTF-8");
        let run = Run::from(shell.output().await.unwrap())
            .exits(command.split_once("# exits ").map_or(0, |(_, code)| code.parse().unwrap()));
        let spaced = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
        for line in shown.lines().filter(|line| *line != "…") {
            assert!(
                spaced(&run.stdout).contains(&spaced(line)),
                "`{command}` does not print\n{line}\nbut\n{}",
                run.stdout
            );
        }
    }
}
