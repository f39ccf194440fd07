mod app;
mod browser;
mod events;
mod kafka;
pub mod postgres;
mod proxy;
mod rewards;
mod run;
mod seed;
mod server;
mod service;
mod tokens;

use std::time::{Duration, Instant};

pub use app::*;
pub use browser::*;
pub use events::*;
pub use kafka::*;
pub use macro_rules_attribute::apply;
pub use proxy::*;
pub use rewards::*;
pub use run::*;
pub use seed::*;
pub use server::*;
pub use service::*;
pub use tokens::*;

pub const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures");

/// Makes a scenario a test on SQLite and a test on PostgreSQL, each with a store of its own.
macro_rules! on_both_stores {
    (async fn $name:ident $($rest:tt)+) => {
        mod $name {
            use super::*;

            async fn scenario $($rest)+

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
    };
}

/// Makes a scenario a test on PostgreSQL, with topics of its own on the shared broker.
macro_rules! on_kafka {
    (async fn $name:ident $($rest:tt)+) => {
        #[tokio::test(flavor = "multi_thread")]
        #[ignore = "needs Kafka and PostgreSQL"]
        async fn $name() {
            async fn scenario $($rest)+

            let (app, kafka) = (App::on_postgres().await, Kafka::shared().await);
            scenario(&app, &kafka).await;
            app.audit().await;
        }
    };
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
