//! Signing in and out, and choosing a language.

use askama::Template;
use axum::{
    http::header,
    response::{IntoResponse, Redirect, Response},
};
use kernel_http::{
    problem::Result,
    tokens::{Granted, OpenId},
};
use kernel_values::{Lang, words};
use percent_encoding::percent_decode_str;

use crate::{PageRequest, cookies, encoded, sessions::Session, with};

/// These are under a site's root.
pub const SIGN_IN: &str = "/sign-in";
pub const SIGN_OUT: &str = "/sign-out";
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
    let has_expired = r.cookies.get(cookies::SESSION).is_some();
    Redirect::to(&with(&address, "expired", if has_expired { "1" } else { "" })).into_response()
}

pub async fn form(r: PageRequest) -> Response {
    r.render(SignInPage { r: &r })
}

pub async fn with_token(r: PageRequest) -> Response {
    let access_token = r.value("token").trim_start_matches("Bearer ").into();
    let then = r.value("then").to_owned();
    enter(r, Ok(Granted { access_token, ..Granted::default() }), &then).await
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
    if r.value("state") == OpenId::SIGNED_OUT {
        return Redirect::to(&sign_in(&r)).into_response();
    }
    let kept = r.cookies.get(cookies::SIGN_IN_STATE).unwrap_or_default().to_owned();
    let (kept, then) = kept.split_once(':').unwrap_or_default();
    let granted = async { identity_service(&r)?.finish(kept, r.value("state"), r.value("code")).await }.await;
    r.cookies.set(cookies::SIGN_IN_STATE, "");
    enter(r, granted, &percent_decode_str(then).decode_utf8_lossy()).await
}

async fn enter(mut r: PageRequest, granted: Result<Granted>, then: &str) -> Response {
    let checked = async {
        let granted = granted?;
        let caller = r.site.verifier.verify(&granted.access_token).await?;
        (r.site.admit)(&caller)?;
        end_session(&r).await?;
        Session::begin(&r.site.drafts.store, caller.subject, &granted).await
    };
    match checked.await {
        Ok(key) => {
            r.cookies.set(cookies::SESSION, &key);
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

async fn end_session(r: &PageRequest) -> Result<()> {
    let Some(session) = &r.session else { return Ok(()) };
    session.end(&r.site.drafts.store).await
}

pub async fn sign_out(mut r: PageRequest) -> Response {
    if let Err(problem) = end_session(&r).await {
        return r.fail(problem);
    }
    r.cookies.set(cookies::SESSION, "");
    let id_token = r.session.as_ref().and_then(|session| session.granted.id_token.as_deref());
    let elsewhere = match r.site.open_id.as_ref().zip(id_token) {
        Some((open_id, id_token)) => open_id.sign_out_address(id_token).await.unwrap_or_default(),
        None => None,
    };
    let response = match elsewhere {
        // The pages' policy lets no form be redirected to another site.
        Some(address) => {
            [(header::REFRESH, format!("0; url={address}")), (header::CONTENT_TYPE, "text/html".into())].into_response()
        }
        None => Redirect::to(&with(&sign_in(&r), "afresh", 1)).into_response(),
    };
    r.cookies.add_to(response)
}

pub async fn choose_language(mut r: PageRequest) -> Response {
    let lang: Lang = r.value("lang").parse().unwrap_or_default();
    let response = Redirect::to(r.site.own_page(r.value("back"))).into_response();
    r.cookies.set(cookies::LANGUAGE, lang.name());
    r.cookies.add_to(response)
}
