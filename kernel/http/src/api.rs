//! Serving an API beside its probes, for as long as its store suits this program.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use axum::Router;
use kernel_store::{Database, StoreError};
use tokio::{
    net::TcpListener,
    time::{sleep, timeout},
};
use tokio_util::sync::CancellationToken;
use utoipa::openapi::OpenApi;
use utoipa_swagger_ui::{Config, SwaggerUi};

use crate::{
    probes::{self, Condition},
    server::Server,
    tokens::Verifier,
};

const CHECK_PERIOD: Duration = Duration::from_secs(1);

#[derive(Debug, thiserror::Error)]
pub enum ServerError {
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error(transparent)]
    Metrics(#[from] probes::BuildError),
}

impl Server {
    /// Runs until `stop`, and then lets requests finish. A store that has become newer than this program also ends it.
    pub async fn run_api(
        self,
        (listener, router): (TcpListener, Router),
        database: &impl Database,
        verifier: &Arc<Verifier>,
        stop: &CancellationToken,
    ) -> Result<(), ServerError> {
        let store_answers = Arc::new(AtomicBool::new(true));
        let (keys, answers) = (Arc::clone(verifier), Arc::clone(&store_answers));
        let condition = move || {
            let checks = [("store", !answers.load(Ordering::Relaxed)), ("keys", keys.lacks_keys())];
            let failing = checks.into_iter().filter(|(_, fails)| *fails);
            Condition { has_started: true, problems: failing.map(|(it, _)| (it, "does not answer".into())).collect() }
        };
        let router = router.merge(probes::router(self.service, condition)?);
        let refresh_keys = async {
            loop {
                verifier.keep_keys_fresh().await;
                sleep(CHECK_PERIOD).await;
            }
        };
        tokio::select! {
            () = self.run(listener, router, stop) => Ok(()),
            error = watch_store(database, &store_answers) => Err(error.into()),
            () = refresh_keys => Ok(()),
        }
    }
}

/// `/openapi.json`, and its page at `/docs`.
pub fn docs<S: Clone + Send + Sync + 'static>(document: OpenApi) -> Router<S> {
    // By default the page would send the document's address to an outside validator.
    SwaggerUi::new("/docs").url("/openapi.json", document).config(Config::default().validator_url("none")).into()
}

/// Returns when the store's version is no longer this program's.
async fn watch_store(database: &impl Database, answers: &AtomicBool) -> StoreError {
    loop {
        match timeout(CHECK_PERIOD * 5, database.begin_read()).await {
            Ok(Err(error @ (StoreError::Newer { .. } | StoreError::Outdated { .. }))) => return error,
            answer => answers.store(matches!(answer, Ok(Ok(_))), Ordering::Relaxed),
        }
        sleep(CHECK_PERIOD).await;
    }
}
