use std::sync::Arc;

use axum::{Router, body::Bytes, http::HeaderValue, middleware};
use kernel_http::{
    admission,
    api::ServerError,
    server,
    tokens::{OpenId, Verifier},
};
use kernel_sheets::act::Party;
use kernel_values::Words;
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;
use wallet_posting::Reader;
use wallet_projections::WalletDb;

use crate::{
    SERVICE,
    app::{self, App},
    console, routes,
};

/// What a demo offers to whoever comes.
#[derive(Default)]
pub struct Demo {
    /// Each one's button, and their token.
    pub users: Vec<(Words, String)>,
    pub bank_statement: Option<Bytes>,
}

pub struct Server {
    pub verifier: Verifier,
    /// The platform, as an act names it.
    pub company: Party,
    /// Without it, the console takes only a pasted token.
    pub open_id: Option<OpenId>,
    pub demo: Demo,
    /// Answers the API's GET routes. The console must see what it has just done, and so never reads it.
    pub standby: Option<WalletDb>,
    pub cors_origins: Vec<HeaderValue>,
}

impl Server {
    pub async fn run(
        self,
        db: WalletDb,
        reader: Reader,
        listener: TcpListener,
        stop: CancellationToken,
    ) -> Result<(), ServerError> {
        let Self { verifier, company, open_id, demo, standby, cors_origins } = self;
        let cors = Some(cors_origins).filter(|origins| !origins.is_empty()).map(server::cors);
        let mut app = App::new(db, standby, reader, verifier, company);
        app.sample_statement = demo.bank_statement;
        let console = console::router(&app, open_id, demo.users);
        let api = routes::router().layer(middleware::from_fn(app::read_from_standby));
        let api = api.layer(middleware::from_fn_with_state(Arc::clone(&app.verifier), admission::by_bearer));
        let router = cors.into_iter().fold(api, Router::layer).merge(console).with_state(app.clone());
        let server = server::Server { service: SERVICE };
        server.run_api((listener, router), &app.db, &app.verifier, &stop).await
    }
}
