use std::time::{Duration, Instant};

use crate::{
    figures::Figures,
    measure::{Workload, timed, timed_ingest},
    references,
    support::App,
};

/// Returns commissions a second.
pub async fn ingest(app: &App, workload: &Workload, figures: &mut Figures) -> f64 {
    let (ingest, count) = (timed_ingest(app, &workload.file).await, f64::from(workload.commissions));
    assert_eq!(ingest.run.json()["posted"], workload.commissions);
    let bytes = if app.is_postgres() {
        app.number("SELECT pg_database_size(current_database()) - pg_database_size('template0')").await as f64
    } else {
        app.path("wallet.db").metadata().unwrap().len() as f64
    };
    figures.note("ingest, commissions/s", count / ingest.seconds);
    figures.note("ingest, peak MiB", ingest.peak_mebibytes);
    figures.note("disk, bytes per commission", bytes / count);
    count / ingest.seconds
}

pub async fn run(app: &App, workload: &Workload, ingest: f64, figures: &mut Figures) {
    let bulk = references::bulk_rows(&app.another().await, workload.commissions).await;
    figures.note("bulk rows, commissions/s", bulk);
    figures.note("ingest / bulk rows", ingest / bulk);
    if app.is_postgres() {
        let locks = references::row_locks(&app.another().await).await;
        figures.note("row locks, commissions/s", locks);
        figures.note("ingest / row locks", ingest / locks);
    }

    let (verify, again) = (timed(app, "verify").await, timed_ingest(app, &workload.file).await);
    let rebuild = timed(app, "rebuild").await;
    assert_eq!(again.run.json()["duplicates"], workload.commissions);
    for (name, run) in [("verify", &verify), ("redelivery", &again), ("rebuild", &rebuild)] {
        figures.note(format!("{name} / ingest"), f64::from(workload.commissions) / run.seconds / ingest);
        figures.note(format!("{name}, peak MiB"), run.peak_mebibytes);
    }
    figures.note("rebuild, the pause that it reports, ms", rebuild.run.json()["pauseMs"].as_f64().unwrap());
    figures.note("rebuild, a writer's longest wait, ms", longest_wait_in_a_rebuild(app).await.as_secs_f64() * 1e3);
}

/// Of one who takes the journal's lock again and again, and writes nothing.
async fn longest_wait_in_a_rebuild(app: &App) -> Duration {
    let (db, mut longest) = (app.db().await, Duration::ZERO);
    let take_turns = async {
        loop {
            let asked = Instant::now();
            db.lock().await.unwrap().rollback().await.unwrap();
            longest = longest.max(asked.elapsed());
            tokio::time::sleep(Duration::from_millis(5)).await;
        }
    };
    tokio::select! { _ = timed(app, "rebuild") => {}, () = take_turns => {} }
    longest
}
