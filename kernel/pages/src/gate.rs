//! What every request for a page passes through.

use std::{collections::HashMap, sync::Arc, time::Duration};

use axum::{
    Extension, Form,
    body::{Body, to_bytes},
    extract::{FromRequest, Query, Request, State},
    http::{HeaderMap, StatusCode},
    middleware::Next,
    response::Response,
};
use kernel_http::{
    admission::Admission,
    problem::{Problem, Result},
    server::log_user,
    tokens::Caller,
};
use kernel_values::{phrase, words};
use tokio::time::timeout;

use crate::{
    Draft, PageRequest, Site,
    cookies::{self, Cookies},
    drafts::Notice,
    page::Page,
    sessions::Session,
    signing_in, upload,
};

const STRANGERS_BODY_BYTES_MAX: usize = 64 << 10;
const STRANGERS_BODY_TIME_MAX: Duration = Duration::from_secs(3);

pub(crate) fn lapsed() -> Problem {
    Problem::new(StatusCode::GONE, words!("form-has-lapsed-and-nothing"))
}

/// Finds out who is asking, and waits for their turn.
pub async fn frame(
    State(site): State<Arc<Site>>,
    Extension(admission): Extension<Admission>,
    request: Request,
    next: Next,
) -> Response {
    let mut r = page_request(site, &request);
    let answer = async {
        r.session = Session::find(&r.site.drafts.store, r.cookies.get(cookies::SESSION).unwrap_or_default()).await?;
        r.caller = caller(&r).await;
        let request = if r.session.is_some() { request } else { of_a_stranger(request).await };
        admission.serve(party(&r), request.method().is_safe(), serve(r.clone(), request, next)).await
    };
    answer.await.unwrap_or_else(|problem| Page::of_notice(r, problem.into()))
}

/// Whose turns a request takes. Signing out must not wait behind a company's changes.
fn party(r: &PageRequest) -> String {
    match (&r.caller, &r.session) {
        (Some(caller), _) if !r.path().ends_with(signing_in::SIGN_OUT) => caller.party(),
        (_, Some(session)) => format!("the session of {}", session.owner),
        (_, None) => "those who are not signed in".into(),
    }
}

/// Strangers share their turns, so one's body is read first. One that is slow or large counts as empty.
async fn of_a_stranger(request: Request) -> Request {
    let (parts, body) = request.into_parts();
    let bytes = timeout(STRANGERS_BODY_TIME_MAX, to_bytes(body, STRANGERS_BODY_BYTES_MAX)).await;
    Request::from_parts(parts, bytes.ok().and_then(Result::ok).unwrap_or_default().into())
}

fn page_request(site: Arc<Site>, request: &Request) -> PageRequest {
    let headers = request.headers();
    let is_secure = text(headers, "origin").is_some_and(|it| it.starts_with("https:"))
        || site.open_id.as_ref().is_some_and(|it| it.is_secure());
    let cookies = Cookies::of(headers, (site.service, site.root), is_secure);
    let root = site.root;
    let preferred = text(headers, "accept-language").and_then(|languages| languages.get(..2));
    let lang = cookies.get(cookies::LANGUAGE).or(preferred).and_then(|name| name.parse().ok()).unwrap_or_default();
    let asked = request.uri().path_and_query().map_or(root, |here| here.as_str());
    let mut r = PageRequest::new(site, lang, asked, cookies);
    if !request.method().is_safe() {
        r.page = referrer(headers, root).unwrap_or(root).into();
    }
    r
}

fn referrer<'a>(headers: &'a HeaderMap, root: &str) -> Option<&'a str> {
    text(headers, "referer").and_then(|address| Some(&address[address.find(root)?..]))
}

/// Reads what was typed, and shows a problem as a page.
async fn serve(mut r: PageRequest, request: Request, next: Next) -> Response {
    let is_from_a_page = referrer(request.headers(), r.site.root).is_some() && !request.method().is_safe();
    let response = match read(&mut r, request).await {
        Ok(mut request) => {
            if let Some(caller) = &r.caller {
                log_user(request.extensions(), &caller.subject);
                request.extensions_mut().insert(caller.clone());
            }
            request.extensions_mut().insert(r.clone());
            next.run(request).await
        }
        Err(problem) => r.fail(problem),
    };
    let answer = match response.extensions().get::<Problem>().cloned() {
        Some(problem) => refuse(&mut r, problem.into(), is_from_a_page),
        None => Ok(response),
    };
    let followed = async { r.follow(answer?).await }.await;
    followed.map_or_else(|notice| Page::of_notice(r, notice), |(response, _)| response)
}

/// A form that was refused is shown again as it was typed.
fn refuse(r: &mut PageRequest, notice: Notice, is_from_a_page: bool) -> Result<Response, Notice> {
    let form = r.input.fields.remove("back").or(is_from_a_page.then(|| r.page.clone()));
    let Some(form) = form.filter(|_| r.caller.is_some()) else { return Err(notice) };
    Ok(r.go_on(&form, Draft { input: r.input.clone(), notice: Some(notice) }))
}

async fn caller(r: &PageRequest) -> Option<Caller> {
    r.site.verifier.verify(&r.session.as_ref()?.granted.access_token).await.ok()
}

async fn renew_if_expired(r: &mut PageRequest) -> Result<()> {
    let expired = r.session.as_ref().filter(|session| r.caller.is_none() && session.granted.refresh_token.is_some());
    if let Some((session, open_id)) = expired.zip(r.site.open_id.as_ref()) {
        r.session = session.clone().renew(&r.site.drafts.store, open_id).await?;
        r.caller = caller(r).await;
    }
    Ok(())
}

/// Takes the address's fields, then its draft's, then those of a form in the body.
async fn read(r: &mut PageRequest, request: Request) -> Result<Request> {
    let is_safe = request.method().is_safe();
    if !is_safe && !is_from_this_site(request.headers()) {
        return Err(Problem::forbidden(phrase!("form-was-not-sent-from-this-site")));
    }
    renew_if_expired(r).await?;
    r.input.fields = Query::try_from_uri(request.uri()).map(|Query(fields)| fields).unwrap_or_default();
    // Only a form says where it stands.
    r.input.fields.remove("back");
    r.once = r.value("once").parse().ok();
    if r.input.has("draft") && r.caller.is_some() {
        let id = r.value("draft").parse().unwrap_or_default();
        match r.site.drafts.find(r.user(), id).await? {
            Some((Draft { input, notice }, outcome)) => {
                r.input.fields.extend(input.fields.into_iter().filter(|(name, _)| name != "draft" && name != "asked"));
                r.input.file = input.file;
                r.notice = notice.filter(|_| is_safe);
                (r.draft, r.outcome) = (Some(id), outcome);
            }
            None if is_safe => {}
            None => return Err(lapsed()),
        }
    }
    let (parts, body) = request.into_parts();
    let (kind, form) =
        (text(&parts.headers, "content-type").unwrap_or_default(), Request::from_parts(parts.clone(), body));
    if kind.starts_with("multipart/form-data") && !is_safe {
        upload::read(r, form).await?;
    } else if kind.starts_with("application/x-www-form-urlencoded") {
        let form = Form::<HashMap<String, String>>::from_request(form, &()).await;
        r.input.fields.extend(form.map_err(|refusal| Problem::unreadable(refusal.status(), refusal.body_text()))?.0);
    }
    Ok(Request::from_parts(parts, Body::empty()))
}

/// For every page but those of signing in.
pub async fn admit(r: PageRequest, request: Request, next: Next) -> Response {
    match r.caller.as_ref().map(&r.site.admit) {
        None => signing_in::ask_to_sign_in(&r),
        Some(Err(problem)) => r.fail(problem),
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
