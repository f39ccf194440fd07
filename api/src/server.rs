use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use axum::{Router, http::HeaderValue, middleware};
use kernel_http::{
    probes::{self, Condition},
    server,
    tokens::{OpenId, Verifier},
};
use kernel_store::StoreError;
use tokio::{
    net::TcpListener,
    time::{sleep, timeout},
};
use tokio_util::sync::CancellationToken;
use wallet_audit::act::Party;
use wallet_posting::Reader;
use wallet_projections::Books;

use crate::{
    SERVICE,
    app::{self, App, HEAVY_TIME_MAX},
    console::{self, Demo},
    routes,
};

const CHECK_PERIOD: Duration = Duration::from_secs(1);

pub struct Server {
    pub verifier: Verifier,
    /// The platform, as an act names it.
    pub company: Party,
    /// Without it, the console takes only a pasted token.
    pub open_id: Option<OpenId>,
    pub demo: Option<Demo>,
    /// Answers the API's GET routes. The console must see what it has just done, and so never reads it.
    pub standby: Option<Books>,
    pub cors_origins: Vec<HeaderValue>,
}

#[derive(Debug, thiserror::Error)]
pub enum ServerError {
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error(transparent)]
    Metrics(#[from] probes::BuildError),
}

impl Server {
    /// Runs until `stop`, and then lets requests finish. A store that has become newer than this program also ends it.
    pub async fn run(
        self,
        books: Books,
        reader: Reader,
        listener: TcpListener,
        stop: CancellationToken,
    ) -> Result<(), ServerError> {
        let cors = Some(self.cors_origins.clone()).filter(|origins| !origins.is_empty()).map(server::cors);
        let app = App::new(books, reader, self);
        let store_answers = Arc::new(AtomicBool::new(true));
        let (verifier, answers) = (Arc::clone(&app.verifier), Arc::clone(&store_answers));
        let condition = move || {
            let checks = [("store", !answers.load(Ordering::Relaxed)), ("keys", verifier.lacks_keys())];
            let failing = checks.into_iter().filter(|(_, fails)| *fails);
            Condition { has_started: true, problems: failing.map(|(it, _)| (it, "does not answer".into())).collect() }
        };
        let api = routes::router().layer(middleware::from_fn(app::read_from_standby));
        let router = cors.into_iter().fold(api, Router::layer).merge(console::router(&app)).with_state(app.clone());
        let router = router.merge(probes::router(SERVICE, condition)?);
        let refresh_keys = async {
            loop {
                app.verifier.keep_keys_fresh().await;
                sleep(CHECK_PERIOD).await;
            }
        };
        let server = server::Server { service: SERVICE, request_time_max: HEAVY_TIME_MAX + CHECK_PERIOD };
        tokio::select! {
            () = server.run(listener, router, &stop) => Ok(()),
            error = watch_store(&app.books, &store_answers) => Err(error.into()),
            () = refresh_keys => Ok(()),
        }
    }
}

/// Returns when the store's version is no longer this program's.
async fn watch_store(books: &Books, answers: &AtomicBool) -> StoreError {
    loop {
        match timeout(CHECK_PERIOD * 5, books.snapshot()).await {
            Ok(Err(error @ (StoreError::Newer { .. } | StoreError::Outdated { .. }))) => return error,
            answer => answers.store(matches!(answer, Ok(Ok(_))), Ordering::Relaxed),
        }
        sleep(CHECK_PERIOD).await;
    }
}
