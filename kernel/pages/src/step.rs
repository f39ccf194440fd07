//! A form that asks first. Its POST keeps it as a draft, a GET of that draft shows what it would do, and a POST of the
//! draft does it, once.

use std::time::Duration;

use axum::{
    extract::Request,
    middleware::{self, Next},
    response::{IntoResponse, Redirect, Response},
    routing::MethodRouter,
};
use kernel_http::problem::Problem;
use kernel_values::{Words, words};
use uuid::Uuid;

use crate::{
    address::with,
    card::{Button, Card},
    drafts::Claim,
    gate::lapsed,
    page::Page,
    request::PageRequest,
};

const CLAIM_PAUSE: Duration = Duration::from_millis(100);

/// The handlers only ever get a form that this person has sent, never an address that they were given.
pub fn asking_first<S: Clone + Send + Sync + 'static>(ask_and_commit: MethodRouter<S>) -> MethodRouter<S> {
    ask_and_commit.layer(middleware::from_fn(guard))
}

async fn guard(r: PageRequest, request: Request, next: Next) -> Response {
    match (r.draft, request.method().is_safe(), r.outcome.clone()) {
        (None, true, _) => r.fail(lapsed()),
        (None, false, _) => r.keep(),
        (Some(_), true, None) => next.run(request).await,
        (Some(_), true, Some(outcome)) => {
            let link = Button::link(words!("see-what-was-done"), outcome);
            Page::new(words!("this-form-has-been-carried")).link(link).render(&r)
        }
        (Some(draft), false, _) => commit(&r, draft, request, next).await.unwrap_or_else(|problem| r.fail(problem)),
    }
}

async fn commit(r: &PageRequest, draft: Uuid, request: Request, next: Next) -> Result<Response, Problem> {
    loop {
        match r.site.drafts.claim(draft).await? {
            Claim::Granted => break,
            Claim::Busy => tokio::time::sleep(CLAIM_PAUSE).await,
            Claim::Done(outcome) => return Ok(Redirect::to(&outcome).into_response()),
        }
    }
    let followed = r.follow(next.run(request).await).await;
    let (response, outcome) = followed.unwrap_or_else(|notice| (Page::of_notice(r.clone(), notice), None));
    // If this fails, the claim runs out by itself.
    r.site.drafts.release(draft, outcome).await.ok();
    Ok(response)
}

impl Page {
    /// Adds the button that commits the plan with this digest, if there is anything to commit, and the way back.
    #[must_use]
    pub fn asking(self, r: &PageRequest, button: Option<Words>, digest: Uuid) -> Self {
        let form = with(r.form_page(), "draft", r.value("draft"));
        let card = Card::new("confirmation").wide();
        self.card(match button {
            Some(button) => Card { is_confirmation: true, ..card }
                .button(Button::new(button, r.here_with("asked", digest)))
                .link(Button::link(words!("back-to-form"), form)),
            None => card.link(Button::link(words!("go-back"), r.form_page().into())),
        })
    }
}

impl PageRequest {
    /// The digest of the plan that was shown. With none, nothing matches.
    pub fn asked(&self) -> Uuid {
        self.value("asked").parse().unwrap_or_default()
    }
}
