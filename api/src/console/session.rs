//! Signing in and out, and choosing a language.

use askama::Template;
use axum::{
    body::Bytes,
    response::{IntoResponse, Redirect, Response},
};
use kernel_http::{
    problem::Problem,
    tokens::{Granted, OpenId},
};
use kernel_sheets::{Lang, Words};
use percent_encoding::percent_decode_str;

use super::{
    cookies,
    frame::{Frame, Notice, encoded, own_page, render, with},
};
use crate::{Permission, error::Result};

pub const SIGN_IN: &str = "/console/sign-in";
pub const CALLBACK: &str = "/console/sign-in/callback";

/// What the demo offers to whoever comes.
pub struct Demo {
    /// Each one's button, and their token.
    pub users: Vec<(Words, String)>,
    pub bank_statement: Bytes,
}

#[derive(Template)]
#[template(path = "sign_in.html")]
struct SignInPage {
    f: Frame,
}

pub fn ask_to_sign_in(f: &Frame) -> Response {
    let address = with(SIGN_IN, "then", &f.page);
    let has_expired = f.cookies.get(cookies::TOKEN).is_some();
    Redirect::to(&with(&address, "expired", if has_expired { "1" } else { "" })).into_response()
}

pub async fn form(f: Frame) -> Response {
    render(f.status(), SignInPage { f })
}

pub async fn with_token(f: Frame) -> Response {
    let access_token = f.value("token").trim_start_matches("Bearer ").into();
    let then = f.value("then").to_owned();
    enter(f, Ok(Granted { access_token, refresh_token: None }), &then).await
}

fn identity_service(f: &Frame) -> Result<&OpenId> {
    Ok(f.app.open_id.as_deref().ok_or_else(|| Problem::not_found("there is no such page"))?)
}

pub async fn start(mut f: Frame) -> Result<Response> {
    let (address, kept) = identity_service(&f)?.start(f.input.has("afresh")).await?;
    f.cookies.set(cookies::SIGN_IN_STATE, &format!("{kept}:{}", encoded(f.value("then"))));
    Ok(f.cookies.add_to(Redirect::to(&address).into_response()))
}

pub async fn finish(mut f: Frame) -> Result<Response> {
    let kept = f.cookies.get(cookies::SIGN_IN_STATE).unwrap_or_default();
    let (kept, then) = kept.split_once(':').unwrap_or_default();
    let granted = identity_service(&f)?.finish(kept, f.value("state"), f.value("code")).await;
    f.cookies.set(cookies::SIGN_IN_STATE, "");
    Ok(enter(f, granted, &percent_decode_str(then).decode_utf8_lossy()).await)
}

async fn enter(mut f: Frame, granted: Result<Granted, Problem>, then: &str) -> Response {
    let checked = async {
        let granted = granted?;
        f.app.verifier.verify(&granted.access_token).await?.require(Permission::Audit)?;
        let fits = granted.access_token.len() <= cookies::VALUE_BYTES_MAX;
        if fits { Ok(granted) } else { Err(Problem::bad_request("the token is too long")) }
    };
    match checked.await {
        Ok(granted) => {
            f.cookies.set_tokens(&granted);
            f.cookies.add_to(Redirect::to(own_page(then)).into_response())
        }
        Err(problem) => {
            // Or the identity service would bring the same person straight back.
            f.input.set("afresh", 1);
            f.input.set("then", then);
            (f.notice, f.page) = (Some(Notice::of(&problem)), with(SIGN_IN, "then", then));
            form(f).await
        }
    }
}

pub async fn sign_out(mut f: Frame) -> Response {
    f.cookies.set_tokens(&Granted { access_token: String::new(), refresh_token: None });
    f.cookies.add_to(Redirect::to(&with(SIGN_IN, "afresh", 1)).into_response())
}

pub async fn choose_language(mut f: Frame) -> Result<Response> {
    let lang: Lang = f.input.parse("lang", "language")?.unwrap_or_default();
    let response = Redirect::to(own_page(f.value("back"))).into_response();
    f.cookies.set(cookies::LANGUAGE, lang.name());
    Ok(f.cookies.add_to(response))
}
