//! What every request for a page passes through.

use std::{collections::HashMap, sync::Arc};

use askama::Template;
use axum::{
    Extension, Form,
    body::Body,
    extract::{FromRequest, Query, Request, State},
    http::HeaderMap,
    middleware::Next,
    response::Response,
};
use kernel_http::{
    problem::{Problem, Result},
    server::log_user,
    tokens::Caller,
};

use crate::{
    Draft, PageRequest, Site,
    cookies::{self, Cookies},
    request::lapsed,
    session,
};

#[derive(Template)]
#[template(path = "problem.html")]
struct ProblemPage<'a> {
    f: &'a PageRequest,
}

/// Finds out who is asking and what they typed, and shows a problem as a page.
pub async fn frame(State(site): State<Arc<Site>>, request: Request, next: Next) -> Response {
    let headers = request.headers();
    let is_secure = text(headers, "origin").is_some_and(|it| it.starts_with("https:"))
        || site.open_id.as_ref().is_some_and(|it| it.is_secure());
    let mut cookies = Cookies::of(headers, &site, is_secure);
    let root = site.root;
    let preferred = text(headers, "accept-language").and_then(|languages| languages.get(..2)).map(String::from);
    let lang = cookies.get(cookies::LANGUAGE).or(preferred).and_then(|name| name.parse().ok()).unwrap_or_default();
    let asked = request.uri().path_and_query().map_or(root, |here| here.as_str());
    let referrer = text(headers, "referer").and_then(|address| Some(&address[address.find(root)?..]));
    let mut f = PageRequest::new(site, lang, asked, cookies.clone());
    if !request.method().is_safe() {
        f.page = referrer.unwrap_or(root).into();
    }
    f.caller = signed_in(&f.site, &mut cookies).await;
    let is_from_a_page = referrer.is_some() && !request.method().is_safe();

    let response = match read(&mut f, request).await {
        Ok(mut request) => {
            if let Some(caller) = &f.caller {
                log_user(request.extensions(), &caller.subject);
                request.extensions_mut().insert(caller.clone());
            }
            request.extensions_mut().insert(f.clone());
            next.run(request).await
        }
        Err(problem) => f.fail(problem),
    };
    cookies.add_to(match response.extensions().get::<Problem>() {
        Some(problem) => refuse(f, problem, is_from_a_page),
        None => response,
    })
}

/// A form that was refused is shown again as it was typed.
fn refuse(mut f: PageRequest, problem: &Problem, is_from_a_page: bool) -> Response {
    let form = f.input.fields.remove("back").or(is_from_a_page.then(|| f.page.clone()));
    match form.filter(|_| f.caller.is_some()) {
        Some(form) => f.go_on(&form, Draft { input: f.input.clone(), notice: Some(f.notice_of(problem)) }),
        None => {
            f.notice = Some(f.notice_of(problem));
            f.render(ProblemPage { f: &f })
        }
    }
}

async fn signed_in(site: &Site, cookies: &mut Cookies) -> Option<Caller> {
    if let Ok(caller) = site.verifier.verify(&cookies.get(cookies::TOKEN)?).await {
        return Some(caller);
    }
    let granted = site.open_id.as_ref()?.refresh(&cookies.get(cookies::REFRESH_TOKEN)?).await.ok()?;
    cookies.set_tokens(&granted);
    site.verifier.verify(&granted.access_token).await.ok()
}

/// Takes the address's fields, then its draft's, then those of a form in the body.
async fn read(f: &mut PageRequest, request: Request) -> Result<Request> {
    if !request.method().is_safe() && !is_from_this_site(request.headers()) {
        return Err(Problem::forbidden("the form was not sent from this site"));
    }
    f.input.fields = Query::try_from_uri(request.uri()).map(|Query(fields)| fields).unwrap_or_default();
    // Only a form says where it stands.
    f.input.fields.remove("back");
    if let Some(id) = f.input.guid("draft", "id")?.filter(|_| f.caller.is_some()) {
        match f.site.drafts.find(f.user(), id) {
            Some(Draft { input, notice }) => {
                f.input.fields.extend(input.fields);
                (f.input.file, f.notice, f.draft) =
                    (input.file, notice.filter(|_| request.method().is_safe()), Some(id));
            }
            None if request.method().is_safe() => f.has_lapsed = true,
            None => return Err(lapsed()),
        }
    }
    if !text(request.headers(), "content-type")
        .is_some_and(|kind| kind.starts_with("application/x-www-form-urlencoded"))
    {
        return Ok(request);
    }
    let (parts, body) = request.into_parts();
    let form = Form::<HashMap<String, String>>::from_request(Request::from_parts(parts.clone(), body), &()).await;
    f.input.fields.extend(form.map_err(|refusal| Problem::new(refusal.status(), refusal.body_text()))?.0);
    Ok(Request::from_parts(parts, Body::empty()))
}

/// For every page but those of signing in.
pub async fn admit(Extension(f): Extension<PageRequest>, request: Request, next: Next) -> Response {
    match f.caller.as_ref().map(&f.site.admit) {
        None => session::ask_to_sign_in(&f),
        Some(Err(problem)) => f.fail(problem),
        Some(Ok(())) => next.run(request).await,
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
