use serde_json::Value;

use super::*;

const APRIL: &str = "--from 01.04.2026 --to 30.04.2026";
const CLOSE: &str = "period close --to 31.03.2026 --reason 'March is done' --actor finance";

/// Without the basis, which names the journal's head.
async fn figures(app: &App, report: &str) -> Vec<Value> {
    app.list(report).await.into_iter().filter(|row| row["row"] != "basis").collect()
}

fn column(rows: &[Value], row: &str, field: &str) -> Vec<String> {
    rows.iter().filter(|it| it["row"] == row).map(|it| text(&it[field])).collect()
}

#[apply(on_both_stores!)]
async fn a_closed_period_never_changes_and_the_next_opens_where_it_closed(app: &App) {
    three_months(app).await;
    let reports = ["trial-balance", "statement PlatformSettlement", "postings"].map(|it| format!("{it} {MARCH}"));
    app.run(CLOSE).await.exits(0).says("The first open day is 2026-04-01");
    let mut sent = Vec::new();
    for report in &reports {
        sent.push(figures(app, report).await);
    }
    app.given([commission(21, [1_000, 0, 9_000])]).await;
    for _before_and_after_a_rebuild in 0..2 {
        for (report, sent) in reports.iter().zip(&sent) {
            assert_eq!(&figures(app, report).await, sent, "{report}");
        }
        let april = app.list(&format!("trial-balance {APRIL}")).await;
        assert_eq!(column(&april, "account", "opening"), column(&sent[0], "account", "closing"));
        assert_eq!(column(&april, "booked-late", "amount"), ["10000.00"]);
        let statement = app.list(&format!("statement AgentCommission:{AGENT} {APRIL}")).await;
        assert_eq!(column(&statement, "entry", "bookedOn"), ["null", "2026-04-01"]);
        assert_eq!(column(&statement, "entry", "occurredAt")[1], "2026-03-16T09:00:00.000000Z");
        assert_eq!(app.list("balances --kind AgentCommission --as-of 31.03.2026").await[0]["balance"], "9727.00");
        app.run("rebuild").await.exits(0);
    }
    app.run(&format!("export hledger {APRIL}")).await.exits(0).says("2026-04-01 (7)").says("occurred:2026-03-16");

    let copy = app.another().await;
    copy.run_with_input("journal import -", app.run("journal export").await.stdout.as_bytes()).await.exits(0);
    assert_eq!(figures(&copy, &reports[0]).await, sent[0]);
    assert_eq!(copy.list("period list").await, app.list("period list").await);
}

#[apply(on_both_stores!)]
async fn a_person_cannot_date_money_into_a_closed_period(app: &App) {
    three_months(app).await;
    let fee = |number, day| {
        adjust(number, "PlatformRevenue", "PlatformSettlement", &format!("--amount 1 --occurred-at {day}"))
    };
    app.run(&fee(0xd1, "30.03.2026")).await.exits(0);
    app.run(CLOSE).await.exits(0);
    app.run(&fee(0xd2, "31.03.2026")).await.exits(2).says("the first open day is 2026-04-01");
    app.run(&fee(0xd1, "30.03.2026")).await.exits(0).says("1 posted before");
    let reverse = format!("reverse {} --reason mistyped --actor finance", id(0xd1));
    app.run(&format!("{reverse} --occurred-at 31.03.2026")).await.exits(2).says("closed period");
    app.run(&reverse).await.exits(0);
    assert_eq!(app.list("journal --kind Correction").await[0]["occurredAt"], "2026-03-31T21:00:00.000000Z");
    assert_eq!(column(&app.list(&format!("trial-balance {MARCH}")).await, "manual", "reversed"), ["true"]);

    app.run("period reopen --to 30.04.2026 --reason no").await.exits(2).says("the one to 2026-03-31");
    app.run("period reopen --reason 'a fee was missed' --actor chief").await.exits(0);
    app.run(&fee(0xd2, "31.03.2026")).await.exits(0);
    app.run("period reopen --reason again").await.exits(2).says("no period is closed");
    assert!(app.list("period list").await.is_empty());
    let actions = app.list("actions").await;
    let told: Vec<_> = actions.iter().map(|it| format!("{} {}", text(&it["action"]), text(&it["actor"]))).collect();
    assert_eq!(told, ["close finance", "reopen-period chief"]);
}

#[apply(on_both_stores!)]
async fn a_close_is_refused_until_the_period_is_in_order(app: &App) {
    three_months(app).await;
    let today = kernel_values::now().day();
    app.run(&format!("period close --to {today} --reason early")).await.exits(2).says("has not ended");
    let undated = edited(commission(8, [0, 0, 3]), NOON, "yesterday");
    app.ingest([payout(7, 99_999), undated]).await.exits(1);
    app.run(CLOSE).await.exits(2).says("--accept-open-letters");
    for period in [MARCH, APRIL] {
        assert!(
            column(&app.list(&format!("trial-balance {period}")).await, "letter", "amount").contains(&"3.00".into())
        );
    }

    app.sql("UPDATE entries SET amount = amount + 1 WHERE position = 1").await;
    app.run(&format!("{CLOSE} --accept-open-letters")).await.exits(2).says("do not verify");
    app.run("rebuild").await.exits(0);
    app.run(&format!("{CLOSE} --accept-open-letters --seal march.seal")).await.exits(0).says("2 open letters");
    app.run(CLOSE).await.exits(2).says("already closed");

    // The payout posts at last, in April, and the seal of March has nothing to report.
    app.ingest([commission(9, [0, 0, 99_999])]).await;
    assert_eq!(
        column(&app.list(&format!("trial-balance {APRIL}")).await, "booked-late", "kind"),
        ["CommissionCredit", "PayoutDebit"]
    );
    app.run("verify --seal march.seal").await.exits(0).says("The seal holds");
}
