mod app;
mod events;
mod kafka;
pub mod postgres;
mod proxy;
mod run;
mod seed;
mod server;
mod service;
mod tokens;

use std::time::{Duration, Instant};

pub use app::*;
pub use events::*;
pub use kafka::*;
pub use proxy::*;
pub use run::*;
pub use seed::*;
pub use server::*;
pub use service::*;
pub use tokens::*;

pub const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures");

/// Makes each scenario a test on SQLite and a test on PostgreSQL, each with a store of its own.
macro_rules! on_both_stores {
    ($(async fn $name:ident($app:ident) $body:block)+) => {$(
        mod $name {
            use super::*;

            async fn scenario($app: &App) $body

            #[tokio::test(flavor = "multi_thread")]
            async fn sqlite() {
                let app = App::on_sqlite();
                scenario(&app).await;
                app.audit().await;
            }

            #[tokio::test(flavor = "multi_thread")]
            #[ignore = "needs PostgreSQL"]
            async fn postgres() {
                let app = App::on_postgres().await;
                scenario(&app).await;
                app.audit().await;
            }
        }
    )+};
}

/// Tests on PostgreSQL, each with topics of its own on the shared broker.
macro_rules! on_kafka {
    ($(async fn $name:ident($app:ident, $kafka:ident) $body:block)+) => {$(
        #[tokio::test(flavor = "multi_thread")]
        #[ignore = "needs Kafka and PostgreSQL"]
        async fn $name() {
            let ($app, $kafka) = (&App::on_postgres().await, &Kafka::shared().await);
            $body
            $app.audit().await;
        }
    )+};
}

/// An inline snapshot that both stores must match.
macro_rules! assert_shows {
    ($value:expr, @$snapshot:literal) => {{
        let value = $value;
        insta::allow_duplicates! { insta::assert_snapshot!(value, @$snapshot); }
    }};
}

/// Waits for something that another process does.
pub async fn eventually(what: &str, mut happened: impl AsyncFnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(100);
    while !happened().await {
        assert!(Instant::now() < deadline, "gave up waiting until {what}");
        tokio::time::sleep(Duration::from_millis(100)).await;
    }
}
