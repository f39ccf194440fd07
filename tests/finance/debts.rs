//! What the wallet makes of money that goes back, and what finance can then do.

use platform_fixtures::events::Event;

use crate::support::*;

const APRIL: &str = "2026-04-10T12:00:00+03:00";

fn refund(status: &str) -> Event {
    accrual(1, [10, 30, 60]).refunded(id(0xc0), shares([10, 30, 60]), status, APRIL)
}

/// The agent has been paid 60, and owes it.
async fn in_debt(app: &App) {
    app.given([commission(1, [10, 30, 60]), payout(1, 60), refund("Settled")]).await;
}

async fn adjust(app: &App, number: u128, rest: &str) -> Run {
    let rest = rest.replace("AGENT", &AGENT.to_string());
    app.run(&format!("adjust --id {} --reason test --occurred-at 20.04.2026 {rest}", id(number))).await
}

async fn net(app: &App) -> i64 {
    balances_in(&app.list("balances").await).get(&("AgentCommission".into(), Some(AGENT))).map_or(0, |net| net / 100)
}

#[apply(on_both_stores!)]
async fn any_order_of_delivery_ends_the_same(app: &App) {
    let first = order(0xf1, &[(1, AGENT, 60)]);
    let history = [
        commission(1, [10, 30, 60]),
        first.moved("Paid", NOON),
        first.returned(0, NOON, Some(APRIL)),
        order(0xf2, &[(2, AGENT, 60)]).moved("Paid", APRIL),
        refund("Settled"),
        accrual(1, [10, 30, 60]).refunded(id(0xc1), shares([1, 3, 6]), "Settled", APRIL),
        accrual(1, [10, 30, 60]).refunded(id(0xc1), shares([1, 3, 6]), "Reversed", APRIL),
        commission(2, [0, 0, 25]),
    ];
    app.given(history.clone()).await;
    let held = async |app: &App| {
        let mut rows = app.list("balances").await;
        rows.retain(|row| row["balance"] != "0.00");
        rows
    };
    let expected = held(app).await;
    assert_eq!([&expected[1]["accountKind"], &expected[1]["balance"]], ["AgentDebt", "-35.00"]);
    let (_, mut random) = seeded();
    for _ in 0..if app.is_postgres() { 3 } else { 25 } {
        let (other, mut events) = (app.another().await, history.clone());
        rand::seq::SliceRandom::shuffle(&mut events[..], &mut random);
        let (earlier, later) = events.split_at(4);
        other.ingest(earlier.to_vec()).await;
        other.given([later, earlier].concat()).await;
        assert_eq!(held(&other).await, expected);
        other.audit().await;
    }
}

#[apply(on_both_stores!)]
async fn a_debt_is_repaid_written_off_and_brought_back(app: &App) {
    in_debt(app).await;
    let pay = "--debit AgentCommission:AGENT --credit PlatformSettlement --purpose agent-payment --amount";
    adjust(app, 1, &format!("{pay} 1")).await.exits(2).says("does not cover");
    let repay = "--debit PlatformSettlement --credit AgentDebt:AGENT --purpose debt-repayment --amount";
    adjust(app, 2, &format!("{repay} 60.01")).await.exits(2).says("more than the debt");
    adjust(app, 2, &format!("{repay} 45")).await.exits(0);
    app.given([commission(2, [20, 0, 0])]).await;
    adjust(app, 3, "--debit PlatformRevenue --credit AgentDebt:AGENT --purpose write-off --amount 15").await.exits(0);
    assert_eq!(net(app).await, 0);
    app.write("bank.csv", "Дата;Сумма;Назначение платежа\n10.04.2026;-100;a refund\n20.04.2026;45;a debt\n");
    app.run("reconcile --bank bank.csv --from 01.04.2026 --to 30.04.2026").await.exits(0);
    app.run(&format!("reverse {} --reason mistake", id(2))).await.exits(0);
    assert_eq!(net(app).await, -45);
}

#[tokio::test]
async fn cash_is_booked_though_other_facts_have_overtaken_it() {
    let app = App::on_sqlite();
    in_debt(&app).await;
    let pay = format!("--debit AgencyDebt:{AGENCY} --credit PlatformSettlement --purpose agency-payment --amount");
    adjust(&app, 1, &format!("{pay} 30.01")).await.exits(2);
    adjust(&app, 1, &format!("{pay} 30")).await.exits(0);
    app.given([commission(2, [0, 0, 70])]).await;
    let repay = "--debit PlatformSettlement --credit AgentCommission:AGENT --purpose debt-repayment --amount 60";
    adjust(&app, 2, repay).await.exits(0);
    assert_eq!(net(&app).await, 70);
    assert_eq!(balances_in(&app.list("balances").await)[&("AgencyCommission".into(), Some(AGENCY))], -3_000);
    app.audit().await;
}

#[tokio::test]
async fn an_advance_comes_and_goes_back_as_cash() {
    let app = App::on_sqlite();
    let advance = "DeveloperAdvance:AGENT";
    let give_back = format!("--debit {advance} --credit PlatformSettlement --purpose developer-refund --amount");
    adjust(&app, 1, &format!("--debit PlatformSettlement --credit {advance} --purpose developer-advance --amount 50"))
        .await;
    adjust(&app, 2, &format!("{give_back} 51")).await.exits(2);
    adjust(&app, 2, &format!("{give_back} 20")).await.exits(0);
    app.write("bank.csv", "Дата;Сумма;Назначение платежа\n20.04.2026;50;an advance\n20.04.2026;-20;its rest\n");
    app.run("reconcile --bank bank.csv").await.exits(0);
    app.audit().await;
}

#[tokio::test]
async fn a_compensation_takes_revenue_below_zero_and_nothing_else_does() {
    let app = App::on_sqlite();
    app.given([commission(1, [10, 30, 60])]).await;
    let withdraw = "--debit PlatformRevenue --credit PlatformSettlement --purpose revenue-withdrawal --amount";
    adjust(&app, 1, &format!("{withdraw} 10")).await.exits(0);
    app.given([refund("Settled"), commission(2, [4, 0, 0])]).await;
    assert_eq!(balances_in(&app.list("balances").await)[&("PlatformRevenue".into(), None)], -600);
    adjust(&app, 2, &format!("{withdraw} 1")).await.exits(2);
    app.run("rebuild").await.exits(0);
    app.audit().await;
}

#[apply(on_both_stores!)]
async fn reports_and_copies_have_the_new_facts(app: &App) {
    in_debt(app).await;
    let second = order(0xf2, &[(2, OTHER_AGENT, 5)]);
    app.given([second.returned(0, NOON, Some(APRIL)), referral(7, 3, "Pending", "Approved")]).await;
    let act = format!("--json act AgentCommission:{AGENT} --from 01.04.2026 --to 30.04.2026 --out act.xlsx");
    assert_eq!(app.run(&format!("{act} --company-name PIN")).await.exits(0).json()["closing"], "-60.00");
    app.run("trial-balance --lang ru").await.exits(0).says("Долг агента").says("Возврат выплаты").says("Компенсация");

    let kinds = ["PlatformSettlement;51", "NoCash;44", "PlatformRevenue;90", "AgentDebt;73", "ReferralCommission;60"];
    app.write("chart.csv", format!("Kind;Code\nAgentCommission;76\nAgencyCommission;76\n{}", kinds.join("\n")));
    let postings = app.list("postings --chart chart.csv").await;
    let debit_of = |operation: &str| &postings.iter().find(|it| it["operation"] == operation).unwrap()["debit"];
    assert_eq!([debit_of("ReferralCredit"), debit_of("PayoutReturn"), debit_of("DebtIncurred")], ["44", "51", "73"]);

    let (extract, export) = (app.run("extract --from 01.01.2026").await, app.run("journal export").await);
    for (command, copy) in [("ingest -", extract), ("journal import -", export)] {
        let other = app.another().await;
        other.run_with_input(command, copy.exits(0).stdout.as_bytes()).await.exits(0);
        assert_eq!(other.facts().await, app.facts().await);
        assert_eq!(other.list("balances --as-of 31.03.2026").await, app.list("balances --as-of 31.03.2026").await);
    }
}
