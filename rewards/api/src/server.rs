use std::{sync::Arc, time::Duration};

use axum::{Router, http::HeaderValue, middleware};
use kernel_http::{
    admission,
    api::ServerError,
    server,
    tokens::{OpenId, Verifier},
};
use kernel_store::Database;
use rewards_service::Service;
use rewards_storage::exports;
use tokio::{
    net::TcpListener,
    runtime::Handle,
    time::{Instant, sleep},
};
use tokio_util::sync::CancellationToken;
use uuid::Uuid;

use crate::{Demo, SERVICE, app::App, cabinet, routes};

const EXPORT_POLL_PERIOD: Duration = Duration::from_millis(500);
const CLEANING_PERIOD: Duration = Duration::from_secs(3_600);

pub struct Server {
    pub verifier: Verifier,
    /// PIN's own company. Without it, nobody may use the platform's routes.
    pub platform_id: Option<Uuid>,
    /// What an export's address starts with. It may be empty.
    pub public_url: String,
    pub cors_origins: Vec<HeaderValue>,
    /// Without it, the cabinet takes only a pasted token.
    pub open_id: Option<OpenId>,
    pub demo: Option<Demo>,
}

impl Server {
    pub async fn run(
        self,
        service: Service,
        listener: TcpListener,
        stop: CancellationToken,
    ) -> Result<(), ServerError> {
        let Self { verifier, platform_id, public_url, cors_origins, open_id, demo } = self;
        let signing_key = exports::signing_key(&mut service.db.begin_read().await?).await?;
        let app = Arc::new(App {
            service: service.clone(),
            verifier: Arc::new(verifier),
            platform_id,
            public_url,
            signing_key,
        });
        let cors = Some(cors_origins).filter(|origins| !origins.is_empty()).map(server::cors);
        let (routes, permissions) = routes::router();
        let routes = routes.layer(middleware::from_fn_with_state(Arc::clone(&app.verifier), admission::by_bearer));
        let router = cors.into_iter().fold(routes, Router::layer).with_state(Arc::clone(&app));
        let router = router.merge(cabinet::router(&app, permissions, open_id, demo));

        let exporting = stop.child_token();
        let _stops_exporting = exporting.clone().drop_guard();
        // Making a workbook keeps a processor busy.
        tokio::task::spawn_blocking(move || {
            Handle::current().block_on(exporting.run_until_cancelled(run_exports(&service)))
        });
        let server = server::Server { service: SERVICE };
        let serve = server.run_api((listener, router), &app.service.db, &app.verifier, &stop);
        // By then the metrics are being recorded.
        tokio::join!(biased; serve, async { rewards_service::describe_notices() }).0
    }
}

async fn run_exports(service: &Service) {
    let mut cleaning_due = Instant::now();
    loop {
        match service.finish_an_export().await {
            Ok(true) => continue,
            Ok(false) => {}
            Err(error) => tracing::warn!("an export will be tried again: {error}"),
        }
        if Instant::now() >= cleaning_due && service.delete_expired_exports().await.is_ok() {
            cleaning_due = Instant::now() + CLEANING_PERIOD;
        }
        sleep(EXPORT_POLL_PERIOD).await;
    }
}
