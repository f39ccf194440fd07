//! The workload, and timing a command on it.

use std::{
    io::{BufWriter, Write},
    time::{Duration, Instant},
};

use platform_fixtures::events::{Accrual, Event, Shares};
use tempfile::NamedTempFile;
use uuid::Uuid;

use crate::support::{App, NOON, Run, id};

pub const AGENTS: u32 = 20_000;

/// Commissions of four entries over 21,000 accounts, which all debit one, with random ids.
pub struct Workload {
    pub commissions: u32,
    pub file: NamedTempFile,
}

impl Workload {
    pub fn new(commissions: u32) -> Self {
        Self { commissions, file: saved((0..commissions).map(|_| new_commission())) }
    }
}

/// An agent's id, and their agency's.
pub fn holders(agent: u32) -> (Uuid, Uuid) {
    (id(0x10_0000 + u128::from(agent)), id(0x20_0000 + u128::from(agent / 20)))
}

pub fn new_commission() -> Event {
    let (agent, agency) = holders(rand::random_range(0..AGENTS));
    let [platform, for_agency, for_agent] = [(); 3].map(|()| rand::random_range(100_000..30_000_000));
    let shares = Shares { platform, agency: for_agency, agent: for_agent };
    Accrual { id: Uuid::new_v4(), agency, agent, shares }.received(Uuid::new_v4(), NOON)
}

pub fn saved(events: impl Iterator<Item = Event>) -> NamedTempFile {
    let mut file = BufWriter::new(NamedTempFile::new().unwrap());
    events.for_each(|event| event.write_line(&mut file).unwrap());
    file.flush().unwrap();
    file.into_inner().unwrap()
}

/// So that one measurement does not pay for what the one before it wrote.
pub async fn settle(app: &App) {
    if app.is_postgres() {
        let durable =
            "SELECT count(*) FROM pg_settings WHERE name IN ('fsync', 'synchronous_commit') AND setting = 'on'";
        assert_eq!(app.number(durable).await, 2, "commits must be flushed");
        crate::support::postgres::execute(&app.url, "CHECKPOINT").await.unwrap();
    }
    assert!(tokio::process::Command::new("sync").status().await.unwrap().success());
}

pub struct Timed {
    pub seconds: f64,
    pub peak_mebibytes: f64,
    pub run: Run,
}

/// From the start of the process to its end, which must not be a failure.
pub async fn timed(app: &App, arguments: &str) -> Timed {
    timed_command(app, app.command(&format!("--json {arguments}"))).await
}

pub fn peak_mebibytes(process_id: u32) -> Option<f64> {
    let status = std::fs::read_to_string(format!("/proc/{process_id}/status")).ok()?;
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB"))?;
    Some(peak.trim().parse::<f64>().unwrap() / 1024.0)
}

/// Of all this machine's processes with that name, and of their children that have ended.
pub fn processor_seconds(name: &str) -> f64 {
    const TICKS_A_SECOND: f64 = 100.0;
    let ticks = |process: std::fs::DirEntry| {
        let stat = std::fs::read_to_string(process.path().join("stat")).ok()?;
        let (_, fields) = stat.split_once(&format!("({name}) "))?;
        fields.split(' ').skip(11).take(4).map(|ticks| ticks.parse::<f64>().ok()).sum::<Option<f64>>()
    };
    std::fs::read_dir("/proc").unwrap().flatten().filter_map(ticks).sum::<f64>() / TICKS_A_SECOND
}

pub async fn timed_command(app: &App, mut command: tokio::process::Command) -> Timed {
    settle(app).await;
    let (started, child) = (Instant::now(), command.spawn().unwrap());
    let (process_id, mut peak) = (child.id().unwrap(), 0.0);
    let watch_memory = async {
        loop {
            peak = peak_mebibytes(process_id).unwrap_or(peak);
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
    };
    let output = tokio::select! { output = child.wait_with_output() => output.unwrap(), never = watch_memory => never };
    let (seconds, run) = (started.elapsed().as_secs_f64(), Run::from(output));
    assert!(matches!(run.code, Some(0 | 1)), "{}", run.stderr);
    Timed { seconds, peak_mebibytes: peak, run }
}

pub async fn timed_ingest(app: &App, file: &NamedTempFile) -> Timed {
    timed(app, &format!("ingest {}", file.path().display())).await
}
