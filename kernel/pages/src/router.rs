use std::sync::Arc;

use axum::{
    Router,
    http::header,
    middleware,
    response::Redirect,
    routing::{get, post},
};
use kernel_http::problem;

use crate::{gate, request::PageRequest, signing_in, site::Site};

impl Site {
    /// Adds signing in to a site's own pages, whose handlers take a [`PageRequest`].
    pub fn around<S: Clone + Send + Sync + 'static>(self, pages: Router<S>) -> Router<S> {
        let (root, service, site) = (self.root, self.service, Arc::new(self));
        let style = async || ([(header::CONTENT_TYPE, "text/css")], include_str!("../templates/style.css"));
        let at = |path: &str| format!("{root}{path}");
        pages
            .route(&at("/{*rest}"), get(async move || PageRequest::no_such_page().response(service)))
            .route_layer(middleware::from_fn(gate::admit))
            .route(&at(signing_in::SIGN_IN), get(signing_in::form).post(signing_in::with_token))
            .route(&at("/sign-in/start"), get(signing_in::start))
            .route(&at(signing_in::CALLBACK), get(signing_in::finish))
            .route(&at(signing_in::SIGN_OUT), post(signing_in::sign_out))
            .route(&at("/language"), post(signing_in::choose_language))
            .route_layer(middleware::map_response_with_state(service, problem::from_framework))
            .route_layer(middleware::from_fn_with_state(site, gate::frame))
            .route(&at("/style.css"), get(style))
            .route(&at("/"), get(async move || Redirect::to(root)))
            .route("/", get(async move || Redirect::to(root)))
    }
}
