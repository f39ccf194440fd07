//! `wallet reconcile --balances`, on what rewards prints.

use super::*;

async fn received(app: &App) -> (Stage<'_>, Vec<String>) {
    let stage = Stage::new(app).await;
    stage.given([bond(), deal(1), deal(2)]).await;
    stage.api.confirm_and_receive().await;
    app.write("balances.json", stage.rewards.run("balances --json").await.exits(0).stdout);
    let events = stage.rewards.run("events --wallet").await.stdout.lines().map(|line| format!("{line}\n")).collect();
    (stage, events)
}

async fn found(app: &App, arguments: &str, code: i32) -> Vec<String> {
    let line = |row: &Value| match &*text(&row["row"]) {
        "difference" => format!("{} {} {}", text(&row["accountKind"]), text(&row["difference"]), row["letterIds"]),
        "adjustment" => format!("by hand {}", text(&row["amount"])),
        _ => format!("{} agree, {} later", row["matched"], row["laterFacts"]),
    };
    app.run(&format!("reconcile --json --balances {arguments}")).await.exits(code).lines().iter().map(line).collect()
}

#[apply(on_both_stores!)]
async fn a_lost_credit_is_found_and_named_and_a_settlement_stands_for_it(app: &App) {
    let (stage, mut events) = received(app).await;
    let lost = events.iter().position(|line| line.contains(r#""ToStatus":"Approved""#)).unwrap();
    let referral = text(&serde_json::from_str::<Value>(&events[lost]).unwrap()["key"]);
    app.write("events.jsonl", events.concat());
    events[lost] = events[lost].replace("RUB", "USD");
    app.run_with_input("ingest -", events.concat().as_bytes()).await.exits(1);
    let by_hand =
        "--debit PlatformRevenue --credit PlatformSettlement --amount 7 --purpose bank-fee --reason Tariff --actor me";
    app.run(&format!("adjust --id {} {by_hand}", id(8))).await.exits(0);

    let differences =
        ["ReferralCommission -10000.00 [1]", "PlatformSettlement 10000.00 [1]", "by hand 7.00", "3 agree, 0 later"];
    assert_eq!(found(app, "balances.json", 1).await, differences);
    app.run("reconcile --events events.jsonl").await.exits(1).says(&referral);
    let settle = format!("--debit PlatformSettlement --credit ReferralCommission:{PARTNER} --amount 10000 --settles 1");
    app.run(&format!("adjust --id {} {settle} --reason Rubles --actor me", id(9))).await.exits(0);
    assert_eq!(found(app, "balances.json", 0).await, ["by hand 7.00", "5 agree, 0 later"]);
    app.run(&format!("reverse {} --reason Mistake --actor me", id(9))).await;
    assert_eq!(found(app, "balances.json", 1).await, differences);
    stage.rewards.run("verify").await.exits(0);
}

#[apply(on_both_stores!)]
async fn an_event_that_is_on_its_way_or_later_than_the_file_is_no_difference(app: &App) {
    let (stage, events) = received(app).await;
    app.run_with_input("ingest -", events[..3].concat().as_bytes()).await.exits(0);
    found(app, "balances.json", 1).await;
    let meanwhile = async {
        stage.api.pay_everyone().await;
        stage.rewards.audit().await;
    };
    tokio::join!(found(app, "balances.json --wait 60", 0), meanwhile);
    assert_eq!(found(app, "balances.json", 0).await, ["5 agree, 4 later"]);
}

#[tokio::test]
async fn a_table_of_the_same_columns_is_read_and_a_faulty_one_is_named() {
    let app = App::on_sqlite();
    app.given([commission(1, [0, 0, 1_500])]).await;
    let (agent, head) = (format!("AgentCommission;{AGENT};1 500,00"), "accountKind;holderId;balance");
    for (file, code, words) in [
        (format!("Остатки\n{head}\n{agent}\n\nPlatformSettlement;;-1500\nИтого;;0"), 0, "Summary"),
        (format!("{head}\n{agent}"), 1, "PlatformSettlement"),
        (format!("{head}\n{agent}\n{agent}"), 2, "row 3: AgentCommission"),
        (format!("{head}\nAgentCommission;;1"), 2, "needs its holder"),
        (r#"{"accountKind": "PlatformRevenue", "balance": 0.001}"#.into(), 2, "line 1: the balance"),
        (String::new(), 2, "lists no account"),
        (head.into(), 2, "lists no account"),
    ] {
        app.write("file", file);
        app.run("reconcile --balances file").await.exits(code).says(words);
    }
}

#[tokio::test]
async fn the_daily_script_leaves_its_verdict() {
    let app = App::on_sqlite();
    let (stage, _) = received(&app).await;
    let script = || {
        let mut script = app.prepared(
            tokio::process::Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/deploy/reconcile-daily")),
            ".",
        );
        script.env("PATH", path_with_binaries()).output()
    };
    app.run("migrate").await.exits(0);
    for (code, verdict) in [(1, "pin_balances_agree 0\n"), (0, "pin_balances_agree 1\n")] {
        Run::from(script().await.unwrap()).exits(code);
        assert!(std::fs::read_to_string(app.path("pin.prom")).unwrap().starts_with(verdict));
        stage.rewards.audit().await;
    }
}
