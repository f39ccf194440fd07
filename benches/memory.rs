//! The peak memory of commands that go through a whole history, or are given an input near its limit.

use kernel_store::Row;
use uuid::Uuid;

use crate::{
    figures::Figures,
    history::History,
    measure::{holders, new_commission, saved, timed, timed_ingest},
    order::large_order,
    support::App,
};

pub async fn run(like: &App, figures: &mut Figures) {
    let (app, history) = (like.another().await, History::new());
    let (long, short) = (saved(history.of_years(20)), saved(history.of_years(2)));
    figures.note("ingest of 2,000,000 facts: peak MiB", timed_ingest(&app, &long).await.peak_mebibytes);
    write_tables(&app).await;
    let [long, short, copy] = [long.path(), short.path(), &app.path("copy.jsonl")].map(|it| it.display().to_string());

    let mut note = async |app: &App, name: &str, command: &str| {
        figures.note(format!("{name}: peak MiB"), timed(app, command).await.peak_mebibytes);
    };
    for (name, command) in [
        ("verify", "verify"),
        ("rebuild", "rebuild"),
        ("seal", "seal --to 2026-11-30 --out whole.seal"),
        ("trial balance", "trial-balance --out all.csv"),
        ("statement", "statement PlatformSettlement --out all.csv"),
        ("extract", "extract --from 2000-01-01 --out all.jsonl"),
        ("register of 499,000 rows", "reconcile register.csv --out all.csv"),
        ("register that lacks nearly all", "reconcile few.csv --out all.csv"),
        ("bank statement of 99,000 payments", "reconcile --bank bank.csv --out all.csv"),
        ("bank statement that lacks nearly all of 7 years", "reconcile --bank one.csv --to 2013-12-31 --out all.csv"),
        ("directory of 499,000 names", "directory import names.csv"),
        ("dump that agrees", &format!("reconcile --events {long} --out all.csv")),
        ("dump that lacks nine tenths", &format!("reconcile --events {short} --out all.csv")),
        ("snapshot of 200,000 facts", &format!("snapshot {short} --out short.txt")),
        ("its check", &format!("snapshot {short} --check short.txt")),
        ("journal export", &format!("journal export --out {copy}")),
    ] {
        note(&app, name, command).await;
    }
    note(&like.another().await, "journal import", &format!("journal import {copy}")).await;
    let other = saved((0..2_000_000).map(|_| new_commission()));
    note(
        &app,
        "dump of 2,000,000 other commissions",
        &format!("reconcile --events {} --out all.csv", other.path().display()),
    )
    .await;

    let (app, order) = (like.another().await, large_order(50_000));
    note(&app, "ingest of an order's 50,000 letters", &format!("ingest {}", order.path().display())).await;
    note(&app, "their replay", "dlq replay --all").await;
    note(&app, "their dismissal", "dlq dismiss --all --include-waiting --reason Mistake").await;

    let (app, agents) = (like.another().await, (0..20_000).map(|agent| holders(agent).0).cycle());
    let reason = "Входящий остаток по договору".repeat(4);
    let row =
        |(row, agent)| format!("{};PlatformSettlement;AgentCommission:{agent};10;{reason} {row}\n", Uuid::new_v4());
    let rows: String = (0..200_000).zip(agents).map(row).collect();
    app.write("many.csv", format!("Id;Debit;Credit;Amount;Reason\n{rows}"));
    note(&app, "file of 200,000 adjustments", "adjust --file many.csv").await;
    note(&app, "their trial balance", "trial-balance --out all.csv").await;
}

/// The first accruals, and the first receipts and payout orders.
async fn write_tables(app: &App) {
    let mut tx = app.db().await.begin_read().await.unwrap();
    let accruals = "SELECT source_id, amount FROM facts JOIN journal USING (position) WHERE kind = 1 LIMIT 499000";
    let row = |row: Row| Ok(format!("{};{}\n", row.get::<Uuid>(0)?, row.kopecks(1)?));
    app.write("register.csv", format!("Id;Amount\n{}", tx.fetch(accruals, &[], row).await.unwrap().concat()));
    let name = |number| format!("{};Агентство недвижимости № {number};{number:010}\n", Uuid::new_v4());
    app.write("names.csv", format!("Id;Name;Inn\n{}", (0..499_000).map(name).collect::<String>()));
    // An id of each sort, so that the register is expected to have them all.
    let few = "SELECT source_id FROM journal WHERE position IN (SELECT min(position) FROM journal GROUP BY kind)
               UNION SELECT group_id FROM receipts_and_orders
                     WHERE position IN (SELECT min(position) FROM journal GROUP BY kind)";
    let few = tx.fetch(few, &[], |row| Ok(format!("{};1\n", row.get::<Uuid>(0)?))).await.unwrap();
    app.write("few.csv", format!("Id;Amount\n{}", few.concat()));

    let payments = "SELECT min(occurred_at), group_id, CAST(-sum(settlement_change) AS bigint), min(number)
                    FROM receipts_and_orders JOIN facts USING (position) LEFT JOIN directory ON id = group_id
                    GROUP BY group_id HAVING sum(settlement_change) <> 0
                    ORDER BY 1 LIMIT 99000";
    let row = |row: Row| {
        let number = row.get::<Option<String>>(3)?.unwrap_or(row.get::<Uuid>(1)?.to_string());
        Ok(format!("{};Payment {number};{}\n", row.time(0)?.day(), row.kopecks(2)?))
    };
    let lines = tx.fetch(payments, &[], row).await.unwrap();
    for (name, lines) in [("bank.csv", &lines[..]), ("one.csv", &lines[..1])] {
        app.write(name, format!("Дата;Назначение платежа;Сумма\n{}", lines.concat()));
    }
}
