//! What finance does at the end of a month.

mod actions;
mod adjustments;
mod approvals;
mod bank;
mod bank_doubts;
mod bank_saved;
mod debts;
mod directory;
mod exports;
mod long_history;
mod model;
mod outgoing;
mod periods;
mod reconciliation;
mod reports;
mod seals;
mod settlements;
mod tables;

use crate::support::*;

const MARCH: &str = "--from 01.03.2026 --to 31.03.2026";

/// `AGENT` and `AGENCY` stand for their accounts.
fn adjust(number: u128, debit: &str, credit: &str, rest: &str) -> String {
    let [debit, credit] = [debit, credit].map(|account| match account {
        "AGENT" => format!("AgentCommission:{AGENT}"),
        "AGENCY" => format!("AgencyCommission:{AGENCY}"),
        other => other.into(),
    });
    format!("adjust --id {} --debit {debit} --credit {credit} --reason agreed --actor finance {rest}", id(number))
}

/// `#02` stands for the small id 2.
fn with_ids(text: &str) -> String {
    text.replace('#', "00000000-0000-0000-0000-0000000000")
}

/// Facts on both edges of March in Moscow, and a payout that was posted before the credit that occurred first.
async fn three_months(app: &App) {
    let on = |number, rubles, receipt, time| accrual(number, rubles).received(id(receipt), time);
    app.given([
        on(1, [10, 20, 70], 0xe1, "2026-02-28T23:59:59.999999+03:00"),
        order(0xf1, &[(5, AGENT, 30), (6, AGENT, 20)]).moved("Paid", "2026-03-20T12:00:00+03:00"),
        on(2, [100, 200, 700], 0xe2, "2026-02-28T21:00:00Z"),
        on(3, [1, 2, 7], 0xe2, "2026-03-31T23:59:59+03:00"),
        on(4, [0, 0, 5_000], 0xe3, "2026-03-31T21:00:00Z"),
    ])
    .await;
}

/// With the zeros of the small ids left out, and without the basis, whose hash differs from run to run.
fn brief(run: Run) -> String {
    let shown = named(run.stdout.split("\nBasis").next().unwrap()).replace("00000000-0000-0000-0000-0000000000", "#");
    let words =
        |line: &str| line.split("  ").map(str::trim).filter(|cell| !cell.is_empty()).collect::<Vec<_>>().join(" | ");
    shown.lines().filter(|line| !line.starts_with('─')).map(|line| words(line) + "\n").collect()
}
