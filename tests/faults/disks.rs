//! Disks that are full or read-only. A limit on file size fails a write as a full disk does, for one process only.

use std::os::unix::fs::MetadataExt;

use rand::{Rng, rngs::StdRng};
use tokio::process::Command;

use super::rig::Rig;
use crate::support::*;

/// The store's folder, as this process alone sees it.
pub const READ_ONLY: &str = r#"exec unshare -rm sh -c 'mount --bind -o ro "$PWD" "$PWD" && exec "$@"' sh"#;

/// Leaves room for a part of a batch in SQLite's log.
pub fn nearly_full(app: &App, random: &mut StdRng) -> String {
    let log = app.path("wallet.db-wal").metadata().map_or(0, |log| log.len());
    format!("trap '' XFSZ; exec prlimit --fsize={}", random.random_range(log / 2..log + 100_000))
}

/// Until the server has failed a write. It may shut down over that, so it is then started again.
pub async fn fill_under_postgres(rig: &Rig) {
    let folder = rig.server().folder().join("postgres");
    let read = |name| std::fs::read_to_string(folder.join(name)).unwrap();
    let failures = || read("server.log").matches("File too large").count();
    let (before, pid) = (failures(), read("postmaster.pid").lines().next().unwrap().to_owned());
    // Its own log must still fit.
    let limit = format!("--fsize={}", read("server.log").len() + 100_000);
    let (owner, mut prlimit) = (std::fs::metadata(format!("/proc/{pid}")).unwrap(), Command::new("prlimit"));
    assert!(prlimit.args(["--pid", &pid, &limit]).uid(owner.uid()).gid(owner.gid()).status().await.unwrap().success());
    rig.proxy().cut();
    eventually("a write fails", async || failures() > before).await;
    rig.crash_postgres();
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs user namespaces"]
async fn a_disk_that_is_really_full_is_named_and_a_second_try_completes() {
    let (app, (events, totals)) = (App::on_sqlite(), history(3_000));
    app.write("events.jsonl", lines_of(events));
    let script = r#"mkdir disk && mount -t tmpfs -o size=1m tmpfs disk || exit 9
        "$@"; echo "first: $?"
        mount -o remount,size=100m disk && "$@" && cp disk/wallet.db* ."#;
    app.write("script", script);
    let mut ingest =
        app.command_under("exec unshare -rm sh script", "ingest events.jsonl --store sqlite://disk/wallet.db");
    Run::from(ingest.output().await.unwrap()).exits(0).says("first: 2").says("disk is full");
    app.assert_totals(&totals).await;
}
