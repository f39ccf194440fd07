use crate::support::*;

#[apply(on_both_stores!)]
async fn readers_exit_2_where_there_is_no_wallet(app: &App) {
    for command in ["balances", "journal", "notifications", "dlq list", "verify"] {
        app.run(command).await.exits(2).says("there is no wallet in");
    }
    app.run("migrate").await.exits(0);
}

#[apply(on_both_stores!)]
async fn balances_can_be_cut_by_occurrence_and_by_knowledge(app: &App) {
    let on = |number, rubles, time| accrual(number, [0, 0, rubles]).received(RECEIPT, time);
    app.given([on(1, 1, "2026-03-31T23:59:59.999999+03:00"), on(2, 20, "2026-04-01T00:00:00+03:00")]).await;
    app.given([on(3, 300, "2026-03-01T00:00:00Z")]).await;
    let late = text(&app.list("journal --after 2").await[0]["recordedAt"]);
    for (cut, balance) in [
        ("--as-of 31.03.2026", "301.00"),
        ("--known-at 2", "21.00"),
        (&format!("--known-at {late}"), "21.00"),
        ("--as-of 2026-03-31 --known-at 2", "1.00"),
    ] {
        assert_eq!(app.list(&format!("balances --kind AgentCommission {cut}")).await[0]["balance"], balance, "{cut}");
    }
    assert!(app.list("balances --as-of 2026-01-01").await.is_empty());
}

#[apply(on_both_stores!)]
async fn listings_filter_and_stop_at_their_limit(app: &App) {
    app.given([commission(1, [1, 2, 7]), referral(2, 5, "Pending", "Approved"), payout(3, 1), payout(4, 1)]).await;
    for (filter, positions) in [
        ("--kind PayoutDebit --limit 1".into(), vec![3]),
        (format!("--source {}", id(2)), vec![2]),
        (format!("--account AgentCommission:{AGENT} --after 1"), vec![3, 4]),
    ] {
        let facts = app.list(&format!("journal {filter}")).await;
        assert_eq!(facts.iter().map(|fact| fact["position"].as_i64().unwrap()).collect::<Vec<_>>(), positions);
    }
}

#[apply(on_both_stores!)]
async fn a_notification_has_the_contracts_fields_and_exact_numbers(app: &App) {
    app.given([edited(commission(1, [0, 0, 1]), "1.00", "999999999999.99")]).await;
    assert_shows!(app.run("notifications --json").await.stdout.replace(",\"", ",\n\""), @r#"
    {"EntryId":"604f7eac-2dc8-592c-8556-aff7f9eb08d4",
    "TransactionId":"af79a1e1-0931-5cb9-97cb-b258a95239fd",
    "OperationKind":"CommissionCredit",
    "SourceId":"00000000-0000-0000-0000-000000000001",
    "AccountId":"11be0077-adb0-5218-9585-f3529b8b5960",
    "AccountKind":"AgentCommission",
    "HolderUserId":"00000000-0000-0000-0000-0000000000a1",
    "Direction":"Credit",
    "Amount":{"Value":999999999999.99,
    "CurrencyId":"00000643-0000-4000-8000-000000000643",
    "CurrencySnapshot":{"Code":"RUB"}},
    "BalanceAfter":{"Value":999999999999.99,
    "CurrencyId":"00000643-0000-4000-8000-000000000643",
    "CurrencySnapshot":{"Code":"RUB"}},
    "OccurredAt":"2026-03-16T09:00:00.000000Z",
    "ContractVersion":1,
    "Cause":"Event",
    "EventKind":"CommissionCredit",
    "EventSourceId":"00000000-0000-0000-0000-000000000001",
    "ShareId":"00000000-0000-0000-0000-000000000001"}
    "#);
}

#[tokio::test]
async fn the_demo_verifies_and_leaves_the_named_store_alone() {
    let app = App::on_sqlite();
    app.run("demo").await.says("every balance equals").exits(0);
    assert!(!app.path("wallet.db").exists());
}

#[tokio::test]
async fn a_closed_pipe_is_no_error() {
    let app = App::on_sqlite();
    app.given(history(500).0).await;
    let mut child = app.command("journal").spawn().unwrap();
    drop(child.stdout.take());
    assert_eq!(Run::from(child.wait_with_output().await.unwrap()).exits(0).stderr, "");
}

#[tokio::test]
async fn no_message_shows_the_password() {
    let app = App::on_sqlite();
    let closed = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    for url in [
        format!("postgres://user:hunter2@{closed}/db"),
        format!("postgres://user@{closed}/db?password=hunter2"),
        format!("postgres://user:hunter2/x@{closed}/db"),
        format!("mysql://user:hunter2@{closed}/db"),
    ] {
        for command in ["balances", "balances --help"] {
            let output = app.command(command).env("WALLET_STORE", &url).env("RUST_LOG", "trace").output();
            let run = Run::from(output.await.unwrap()).says("store");
            assert!(!run.stdout.contains("hunter2") && !run.stderr.contains("hunter2"), "{run:?}");
        }
    }
}
