use std::time::Duration;

use axum::{Router, http::HeaderValue, middleware};
use kernel_http::{
    api::ServerError,
    server,
    tokens::{OpenId, Verifier},
};
use tokio::net::TcpListener;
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

impl Server {
    pub async fn run(
        self,
        books: Books,
        reader: Reader,
        listener: TcpListener,
        stop: CancellationToken,
    ) -> Result<(), ServerError> {
        let cors = Some(self.cors_origins.clone()).filter(|origins| !origins.is_empty()).map(server::cors);
        let app = App::new(books, reader, self);
        let api = routes::router().layer(middleware::from_fn(app::read_from_standby));
        let router = cors.into_iter().fold(api, Router::layer).merge(console::router(&app)).with_state(app.clone());
        let server = server::Server { service: SERVICE, request_time_max: HEAVY_TIME_MAX + Duration::from_secs(1) };
        server.run_api((listener, router), &app.books, &app.verifier, &stop).await
    }
}
