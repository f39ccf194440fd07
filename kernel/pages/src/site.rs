use std::sync::Arc;

use axum::{
    Router,
    http::header,
    middleware,
    response::Redirect,
    routing::{get, post},
};
use kernel_http::{
    problem::{self, Problem, Result},
    tokens::{Caller, OpenId, Verifier},
};
use kernel_sheets::{Lang, Worded, Words};

use crate::{Drafts, PageRequest, gate, session};

type Hook<Given, Answer> = Box<dyn Fn(&Given) -> Answer + Send + Sync>;

pub struct Site {
    /// It starts the names of cookies and the codes of problems.
    pub service: &'static str,
    /// The path that every page is under, such as `/console`.
    pub root: &'static str,
    pub name: Words,
    pub verifier: Arc<Verifier>,
    /// Without it, only a pasted token signs in.
    pub open_id: Option<OpenId>,
    /// Whom a demo lets anyone sign in as: each one's button, and their token.
    pub demo_users: Vec<(Words, String)>,
    /// Whether someone may sign in at all.
    pub admit: Hook<Caller, Result<()>>,
    pub menu: Hook<PageRequest, Menu>,
    /// What can be searched for, if the site has the page `/search`.
    pub search: Option<Words>,
    /// Words one of the program's messages.
    pub sentence: fn(&str) -> Worded,
    /// Puts plain names in place of the program's own terms.
    pub in_plain_terms: fn(&str, Lang) -> String,
    pub drafts: Drafts,
}

#[derive(Default)]
pub struct Menu {
    pub entries: Vec<Link>,
    /// The pages of the entry that is open, if it has several.
    pub tabs: Vec<Link>,
}

pub struct Link {
    pub address: String,
    pub name: &'static str,
    pub is_here: bool,
}

impl Site {
    /// Adds signing in to a site's own pages, whose handlers find a [`PageRequest`] among the request's extensions.
    pub fn around<S: Clone + Send + Sync + 'static>(self, pages: Router<S>) -> Router<S> {
        let (root, service, site) = (self.root, self.service, Arc::new(self));
        let style = async || ([(header::CONTENT_TYPE, "text/css")], include_str!("../templates/style.css"));
        let at = |path: &str| format!("{root}{path}");
        pages
            .route(&at("/{*rest}"), get(async move || Problem::not_found("there is no such page").response(service)))
            .route_layer(middleware::from_fn(gate::admit))
            .route(&at(session::SIGN_IN), get(session::form).post(session::with_token))
            .route(&at("/sign-in/start"), get(session::start))
            .route(&at(session::CALLBACK), get(session::finish))
            .route(&at("/sign-out"), post(session::sign_out))
            .route(&at("/language"), post(session::choose_language))
            .route_layer(middleware::map_response_with_state(service, problem::from_framework))
            .route_layer(middleware::from_fn_with_state(site, gate::frame))
            .route(&at("/style.css"), get(style))
            .route(&at("/"), get(async move || Redirect::to(root)))
            .route("/", get(async move || Redirect::to(root)))
    }

    /// The address, if it is that of a page of this site.
    pub fn own_page<'a>(&self, address: &'a str) -> &'a str {
        let is_page = address.strip_prefix(self.root).is_some_and(|rest| !rest.starts_with("/drafts"));
        if is_page && address.bytes().all(|byte| byte.is_ascii_graphic()) { address } else { self.root }
    }
}
