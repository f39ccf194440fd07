//! From simulated deals to paid agents, held against the simulator's own arithmetic and against the wallet.

use platform_fixtures::deals::Deals;

use super::*;

#[apply(on_both_stores!)]
async fn every_share_is_the_simulators_and_the_wallet_agrees(app: &App) {
    let (rewards, mut deals) = (Rewards::beside(app), Deals::new(3, 150, 25));
    rewards.run("simulate --seed 3 --deals 150 --agents 25 --set-up --out deals.jsonl").await.exits(0);
    let earned = deals.by_ref().filter(|deal| deal.commission.is_some()).count();
    rewards.run("ingest deals.jsonl deals.jsonl").await.exits(0);
    let api = rewards.serve().await;
    assert_eq!(api.of(PIN).all("platform/accruals?status=PendingConfirmation").await.len(), earned);
    assert!(rewards.balances().await.is_empty());

    api.confirm_and_receive().await;
    assert_eq!(rewards.balances().await, balances_of(&deals));
    rewards.audit().await;
    api.pay_everyone().await;
    rewards.run("ingest deals.jsonl").await.exits(0).says("made 0 accruals and 0 referrals");
    assert!(rewards.balances().await.keys().all(|(kind, _)| kind != "AgentCommission" && kind != "ReferralCommission"));
    rewards.audit().await;
    rewards.run("simulate --set-up").await.exits(2).says("only into an empty store");
}

#[tokio::test]
async fn the_demo_verifies_and_leaves_the_named_store_alone() {
    let app = App::on_sqlite();
    Rewards::beside(&app).run("demo").await.exits(0).says("All is in order");
    assert!(!app.path("rewards.db").exists());
}

#[tokio::test]
#[ignore = "needs curl and jq"]
async fn the_walkthrough_prints_what_its_page_shows() {
    assert_prints_what_it_shows(include_str!("../../docs/rewards/walkthrough.md")).await;
}

#[tokio::test]
#[ignore = "needs curl and jq"]
async fn going_live_prints_what_its_page_shows() {
    assert_prints_what_it_shows(include_str!("../../docs/going-live.md")).await;
}

async fn assert_prints_what_it_shows(page: &str) {
    let (mut script, mut expected) = (String::from("trap 'kill $(jobs -p) 2>/dev/null || true' EXIT\n"), String::new());
    for block in page.split("```console\n").skip(1) {
        for line in block.split("```").next().unwrap().lines() {
            match line.strip_prefix("$ ").or(line.strip_prefix("> ")) {
                Some(command) => script += &format!("{command}\n"),
                None => expected += &format!("{line}\n"),
            }
        }
    }
    let app = App::on_sqlite();
    let mut shell = tokio::process::Command::new("bash");
    shell.args(["-ec", &script.replace(":8080", &format!(":{}", free_port()))]).current_dir(app.path("")).env_clear();
    shell.env("PATH", path_with_binaries());
    let run = Run::from(shell.output().await.unwrap()).exits(0);
    assert!(run.stdout == expected, "{}", similar::TextDiff::from_lines(&expected, &run.stdout).unified_diff());
}
