//! Signing in, and the gate that every page is behind.

use askama::Template;
use axum::{
    Extension, Form,
    extract::{Query, Request, State},
    http::{HeaderMap, StatusCode, header},
    middleware::Next,
    response::{IntoResponse, Redirect, Response},
};
use kernel_http::{problem::Problem, server::log_user};
use kernel_sheets::Lang;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Deserialize;

use super::frame::{Frame, render};
use crate::{Permission, SERVICE, app::App, error::Result, extract::parse};

pub const SIGN_IN: &str = "/console/sign-in";
const TOKEN_COOKIE: &str = "wallet_token";
const LANGUAGE_COOKIE: &str = "wallet_lang";
/// A browser drops a larger cookie without a word.
const TOKEN_BYTES_MAX: usize = 4_000;

#[derive(Template)]
#[template(path = "problem.html")]
struct ProblemPage {
    f: Frame,
    problem: Problem,
}

#[derive(Template)]
#[template(path = "sign_in.html")]
struct SignInPage {
    f: Frame,
    demo_token: Option<std::sync::Arc<str>>,
    fault: Option<String>,
}

pub async fn gate(State(app): State<App>, mut request: Request, next: Next) -> Response {
    let headers = request.headers();
    let preferred = text(headers, "accept-language").and_then(|languages| languages.get(..2));
    let lang = cookie(headers, LANGUAGE_COOKIE).or(preferred).and_then(|name| name.parse().ok()).unwrap_or_default();
    let caller = match cookie(headers, TOKEN_COOKIE) {
        Some(token) => app.verifier.verify(token).await.ok(),
        None => None,
    };
    let here = request.uri().path_and_query().map_or("/console", |here| here.as_str()).to_owned();
    let f = Frame { lang, caller: caller.clone(), here };

    let response = if !request.method().is_safe() && !is_from_this_site(headers) {
        Problem::forbidden("the form was not sent from this site").response(SERVICE)
    } else if caller.is_none() && ![SIGN_IN, "/console/language"].contains(&request.uri().path()) {
        Redirect::to(&format!("{SIGN_IN}?back={}", utf8_percent_encode(&f.here, NON_ALPHANUMERIC))).into_response()
    } else {
        caller.iter().for_each(|caller| log_user(request.extensions(), &caller.subject));
        caller.map(|caller| request.extensions_mut().insert(caller));
        request.extensions_mut().insert(f.clone());
        next.run(request).await
    };
    match response.extensions().get::<Problem>().cloned() {
        Some(problem) => (response.status(), render(ProblemPage { f, problem })).into_response(),
        None => response,
    }
}

/// Every current browser says where a form comes from. The cookie's SameSite would let a sibling subdomain through.
fn is_from_this_site(headers: &HeaderMap) -> bool {
    let origin = text(headers, "origin").and_then(|origin| origin.split_once("://")).map(|(_, host)| host);
    text(headers, "sec-fetch-site")
        .map_or(origin.is_some() && origin == text(headers, "host"), |site| site == "same-origin")
}

fn text<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name)?.to_str().ok()
}

fn cookie<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    let lines = headers.get_all(header::COOKIE).into_iter().filter_map(|line| str::from_utf8(line.as_bytes()).ok());
    lines.flat_map(|line| line.split(';')).find_map(|pair| pair.trim().strip_prefix(name)?.strip_prefix('='))
}

fn with_cookie(request: &HeaderMap, cookie: &str, to: &str) -> Response {
    let is_secure = text(request, "origin").is_some_and(|origin| origin.starts_with("https:"));
    let cookie = format!("{cookie}; Path=/console; HttpOnly; SameSite=Lax{}", if is_secure { "; Secure" } else { "" });
    ([(header::SET_COOKIE, cookie)], Redirect::to(to)).into_response()
}

pub async fn sign_in_form(Extension(f): Extension<Frame>, State(app): State<App>) -> Result<Response> {
    render(SignInPage { f, demo_token: app.demo_token, fault: None })
}

#[derive(Deserialize)]
pub struct SignIn {
    token: String,
}

#[derive(Deserialize)]
pub struct Wanted {
    #[serde(default)]
    back: String,
}

pub async fn sign_in(
    Extension(f): Extension<Frame>,
    State(app): State<App>,
    Query(wanted): Query<Wanted>,
    headers: HeaderMap,
    Form(form): Form<SignIn>,
) -> Response {
    let token = form.token.trim().trim_start_matches("Bearer ");
    let verdict = app.verifier.verify(token).await.and_then(|caller| caller.require(Permission::Audit));
    let fault = match verdict {
        Ok(()) if token.len() <= TOKEN_BYTES_MAX => {
            return with_cookie(&headers, &format!("{TOKEN_COOKIE}={token}"), page(&wanted.back));
        }
        Ok(()) => Problem::new(StatusCode::BAD_REQUEST, "the token is too long for a cookie"),
        Err(problem) => problem,
    };
    let status = StatusCode::from_u16(fault.status).unwrap_or(StatusCode::UNAUTHORIZED);
    (status, render(SignInPage { f, demo_token: app.demo_token, fault: Some(fault.detail) })).into_response()
}

pub async fn sign_out(headers: HeaderMap) -> Response {
    with_cookie(&headers, &format!("{TOKEN_COOKIE}=; Max-Age=0"), SIGN_IN)
}

#[derive(Deserialize)]
pub struct Choice {
    lang: String,
    back: String,
}

pub async fn choose_language(headers: HeaderMap, Form(choice): Form<Choice>) -> Result<Response> {
    let lang: Lang = parse("lang", &choice.lang)?;
    Ok(with_cookie(&headers, &format!("{LANGUAGE_COOKIE}={lang}; Max-Age=31536000"), page(&choice.back)))
}

/// The address, if it is that of a page of the console.
fn page(address: &str) -> &str {
    let is_a_form = ["/console/adjustments", "/console/sign-out"].iter().any(|form| address.starts_with(form));
    let is_ours = address.starts_with("/console") && address.bytes().all(|byte| byte.is_ascii_graphic());
    if is_ours && !is_a_form { address } else { "/console" }
}
