//! Signing in and out, and choosing a language.

use askama::Template;
use axum::response::{IntoResponse, Redirect, Response};
use kernel_http::{
    problem::{Problem, Result},
    tokens::{Granted, OpenId},
};
use kernel_values::{Lang, phrase, words};
use percent_encoding::percent_decode_str;

use crate::{PageRequest, cookies, encoded, with};

/// Both are under a site's root.
pub const SIGN_IN: &str = "/sign-in";
pub const CALLBACK: &str = "/sign-in/callback";

#[derive(Template)]
#[template(path = "sign_in.html")]
struct SignInPage<'a> {
    r: &'a PageRequest,
}

fn sign_in(r: &PageRequest) -> String {
    format!("{}{SIGN_IN}", r.site.root)
}

pub fn ask_to_sign_in(r: &PageRequest) -> Response {
    let address = with(&sign_in(r), "then", &r.page);
    let has_expired = r.cookies.get(cookies::TOKEN).is_some();
    Redirect::to(&with(&address, "expired", if has_expired { "1" } else { "" })).into_response()
}

pub async fn form(r: PageRequest) -> Response {
    r.render(SignInPage { r: &r })
}

pub async fn with_token(r: PageRequest) -> Response {
    let access_token = r.value("token").trim_start_matches("Bearer ").into();
    let then = r.value("then").to_owned();
    enter(r, Ok(Granted { access_token, refresh_token: None }), &then).await
}

fn identity_service(r: &PageRequest) -> Result<&OpenId> {
    r.site.open_id.as_ref().ok_or_else(PageRequest::no_such_page)
}

pub async fn start(mut r: PageRequest) -> Response {
    let (address, kept) = match async { identity_service(&r)?.start(r.input.has("afresh")).await }.await {
        Ok(started) => started,
        Err(problem) => return r.fail(problem),
    };
    r.cookies.set(cookies::SIGN_IN_STATE, &format!("{kept}:{}", encoded(r.value("then"))));
    r.cookies.add_to(Redirect::to(&address).into_response())
}

pub async fn finish(mut r: PageRequest) -> Response {
    let kept = r.cookies.get(cookies::SIGN_IN_STATE).unwrap_or_default();
    let (kept, then) = kept.split_once(':').unwrap_or_default();
    let granted = async { identity_service(&r)?.finish(kept, r.value("state"), r.value("code")).await }.await;
    r.cookies.set(cookies::SIGN_IN_STATE, "");
    enter(r, granted, &percent_decode_str(then).decode_utf8_lossy()).await
}

async fn enter(mut r: PageRequest, granted: Result<Granted>, then: &str) -> Response {
    let checked = async {
        let granted = granted?;
        (r.site.admit)(&r.site.verifier.verify(&granted.access_token).await?)?;
        let fits = granted.access_token.len() <= cookies::VALUE_BYTES_MAX;
        if fits { Ok(granted) } else { Err(Problem::bad_request(phrase!("token-is-too-long"))) }
    };
    match checked.await {
        Ok(granted) => {
            r.cookies.set_tokens(&granted);
            r.cookies.add_to(Redirect::to(r.site.own_page(then)).into_response())
        }
        Err(problem) => {
            // Or the identity service would bring the same person straight back.
            r.input.set("afresh", 1);
            r.input.set("then", then);
            (r.notice, r.page) = (Some(problem.into()), with(&sign_in(&r), "then", then));
            form(r).await
        }
    }
}

pub async fn sign_out(mut r: PageRequest) -> Response {
    r.cookies.set_tokens(&Granted { access_token: String::new(), refresh_token: None });
    let address = with(&sign_in(&r), "afresh", 1);
    r.cookies.add_to(Redirect::to(&address).into_response())
}

pub async fn choose_language(mut r: PageRequest) -> Response {
    let lang: Lang = r.value("lang").parse().unwrap_or_default();
    let response = Redirect::to(r.site.own_page(r.value("back"))).into_response();
    r.cookies.set(cookies::LANGUAGE, lang.name());
    r.cookies.add_to(response)
}
