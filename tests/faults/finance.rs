//! A person who settles, reverses and dismisses while a fault strikes, and repeats each command until it says that it
//! is done.

use std::time::Duration;

use platform_fixtures::{Totals, events::Accrual};
use tokio::{task::JoinHandle, time::sleep};

use super::rig::{Rig, ended};
use crate::support::*;

/// With `kill_after`, each command's first attempt is killed.
pub async fn start(rig: &Rig, round: u64, kill_after: Option<Duration>, totals: &mut Totals) -> JoinHandle<()> {
    let base = u128::from(round + 1) << 64;
    let (agent, deal) = (id(base), id(base + 1));
    let refused = |id| edited(Accrual { id, agent, ..accrual(0, [3, 0, 7]) }.received(RECEIPT, NOON), "RUB", "USD");
    rig.finish(rig.ingest("exec", vec![refused(deal), refused(id(base + 2))])).await;
    let letters = rig.app.list(&format!("dlq list --holder {agent}")).await;
    let (settled, dismissed) = (&letters[0]["id"], &letters[1]["id"]);

    let settle = |first: u128| {
        let row =
            |number, credit: &str, rubles| format!("{};PlatformSettlement;{credit};{rubles};{settled}\n", id(number));
        let rows = row(first, "PlatformRevenue", 3) + &row(first + 1, &format!("AgentCommission:{agent}"), 7);
        rig.app.write(&format!("{first}.csv"), format!("Id;Debit;Credit;Amount;Settles\n{rows}"));
        format!("adjust --file {first}.csv --reason 'it was rubles'")
    };
    let commands = [
        settle(base + 3),
        format!("reverse --settlement {settled}"),
        settle(base + 5),
        format!("dlq dismiss {dismissed} --reason 'a test'"),
    ];
    for (account, kopecks) in [
        (("PlatformSettlement", None), -1_000),
        (("PlatformRevenue", None), 300),
        (("AgentCommission", Some(agent)), 700),
    ] {
        *totals.balances.entry(account).or_default() += kopecks;
    }
    (totals.facts, totals.holder_entries) = (totals.facts + 6, totals.holder_entries + 3);

    let commands = commands.map(|arguments| rig.command("exec", &arguments));
    tokio::spawn(async move {
        for mut command in commands {
            if let Some(delay) = kill_after {
                let mut victim = command.spawn().unwrap();
                sleep(delay).await;
                victim.kill().await.unwrap();
            }
            let mut attempts = 0;
            while let failed @ Run { code: None | Some(1..), .. } = ended(command.spawn().unwrap()).await {
                attempts += 1;
                assert!(attempts < 300, "{}", failed.stderr);
                sleep(Duration::from_millis(200)).await;
            }
        }
    })
}
