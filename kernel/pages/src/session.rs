//! Signing in and out, and choosing a language.

use askama::Template;
use axum::{
    Extension,
    response::{IntoResponse, Redirect, Response},
};
use kernel_http::{
    problem::{Problem, Result},
    tokens::{Granted, OpenId},
};
use kernel_sheets::Lang;
use percent_encoding::percent_decode_str;

use crate::{PageRequest, cookies, encoded, with};

/// Both are under a site's root.
pub const SIGN_IN: &str = "/sign-in";
pub const CALLBACK: &str = "/sign-in/callback";

#[derive(Template)]
#[template(path = "sign_in.html")]
struct SignInPage<'a> {
    f: &'a PageRequest,
}

fn sign_in(f: &PageRequest) -> String {
    format!("{}{SIGN_IN}", f.site.root)
}

pub fn ask_to_sign_in(f: &PageRequest) -> Response {
    let address = with(&sign_in(f), "then", &f.page);
    let has_expired = f.cookies.get(cookies::TOKEN).is_some();
    Redirect::to(&with(&address, "expired", if has_expired { "1" } else { "" })).into_response()
}

pub async fn form(Extension(f): Extension<PageRequest>) -> Response {
    f.render(SignInPage { f: &f })
}

pub async fn with_token(Extension(f): Extension<PageRequest>) -> Response {
    let access_token = f.value("token").trim_start_matches("Bearer ").into();
    let then = f.value("then").to_owned();
    enter(f, Ok(Granted { access_token, refresh_token: None }), &then).await
}

fn identity_service(f: &PageRequest) -> Result<&OpenId> {
    f.site.open_id.as_ref().ok_or_else(|| Problem::not_found("there is no such page"))
}

pub async fn start(Extension(mut f): Extension<PageRequest>) -> Response {
    let (address, kept) = match async { identity_service(&f)?.start(f.input.has("afresh")).await }.await {
        Ok(started) => started,
        Err(problem) => return f.fail(problem),
    };
    f.cookies.set(cookies::SIGN_IN_STATE, &format!("{kept}:{}", encoded(f.value("then"))));
    f.cookies.add_to(Redirect::to(&address).into_response())
}

pub async fn finish(Extension(mut f): Extension<PageRequest>) -> Response {
    let kept = f.cookies.get(cookies::SIGN_IN_STATE).unwrap_or_default();
    let (kept, then) = kept.split_once(':').unwrap_or_default();
    let granted = async { identity_service(&f)?.finish(kept, f.value("state"), f.value("code")).await }.await;
    f.cookies.set(cookies::SIGN_IN_STATE, "");
    enter(f, granted, &percent_decode_str(then).decode_utf8_lossy()).await
}

async fn enter(mut f: PageRequest, granted: Result<Granted>, then: &str) -> Response {
    let checked = async {
        let granted = granted?;
        (f.site.admit)(&f.site.verifier.verify(&granted.access_token).await?)?;
        let fits = granted.access_token.len() <= cookies::VALUE_BYTES_MAX;
        if fits { Ok(granted) } else { Err(Problem::bad_request("the token is too long")) }
    };
    match checked.await {
        Ok(granted) => {
            f.cookies.set_tokens(&granted);
            f.cookies.add_to(Redirect::to(f.site.own_page(then)).into_response())
        }
        Err(problem) => {
            // Or the identity service would bring the same person straight back.
            f.input.set("afresh", 1);
            f.input.set("then", then);
            (f.notice, f.page) = (Some(f.notice_of(&problem)), with(&sign_in(&f), "then", then));
            form(Extension(f)).await
        }
    }
}

pub async fn sign_out(Extension(mut f): Extension<PageRequest>) -> Response {
    f.cookies.set_tokens(&Granted { access_token: String::new(), refresh_token: None });
    let address = with(&sign_in(&f), "afresh", 1);
    f.cookies.add_to(Redirect::to(&address).into_response())
}

pub async fn choose_language(Extension(mut f): Extension<PageRequest>) -> Response {
    let lang: Lang = f.value("lang").parse().unwrap_or_default();
    let response = Redirect::to(f.site.own_page(f.value("back"))).into_response();
    f.cookies.set(cookies::LANGUAGE, lang.name());
    f.cookies.add_to(response)
}
