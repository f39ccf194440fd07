//! A form that changes something. Each has an id, `once`, under which it is carried out at most once.

use std::collections::BTreeMap;

use axum::{http::StatusCode, response::Response};
use kernel_pages::{Card, Draft, Notice, Page, with};
use kernel_store::Database;
use kernel_values::{Phrase, Words, phrase, words};
use rewards_domain::Code;
use rewards_service::{Once, Work};
use sha2::{Digest, Sha256};
use uuid::Uuid;

use super::request::CabinetRequest;
use crate::error::Result;

pub struct Outcome {
    /// What it did.
    said: Phrase,
    /// The page that asks first, with its button.
    question: Option<(Page, Words)>,
    /// The entity to go on to, if it is not that of the address.
    pub then: Option<Uuid>,
}

impl Outcome {
    pub fn done(said: Phrase) -> Self {
        Self { said, question: None, then: None }
    }

    /// The card says what will be done.
    pub fn after_asking(self, question: Words, button: Words, card: Card) -> Self {
        Self { question: Some((Page::new(question).card(card), button)), ..self }
    }

    /// Shown above the question.
    pub fn warning(mut self, warnings: impl IntoIterator<Item = Phrase>) -> Self {
        let warn = |page| warnings.into_iter().map(Some).fold(page, Page::warning);
        self.question = self.question.map(|(page, button)| (warn(page), button));
        self
    }
}

/// Of all that the page says.
fn digest(page: &mut Page) -> Uuid {
    let said: Vec<_> = page.values().map(|value| value.cell.to_string()).collect();
    Uuid::new_v5(&Uuid::nil(), said.join("\n").as_bytes())
}

/// A step is done only if it comes to just what its question showed.
fn as_asked(r: &CabinetRequest, is_trial: bool, mut outcome: Outcome) -> rewards_service::Result<Outcome> {
    let is_the_same = is_trial || outcome.question.as_mut().is_none_or(|(page, _)| digest(page) == r.asked());
    let changed = words!("question-is-outdated");
    Ok(Code::VersionConflict.unless(is_the_same, changed).map(|()| outcome)?)
}

fn fingerprint(r: &CabinetRequest) -> Vec<u8> {
    let is_typed = |(name, _): &(&String, &String)| !["draft", "back", "asked"].contains(&name.as_str());
    let fields: BTreeMap<_, _> = r.input.fields.iter().filter(is_typed).collect();
    let typed = serde_json::to_vec(&(r.path(), r.party, r.user(), fields)).expect("they are plain data");
    let file = r.input.file.as_ref().map_or(&[][..], |file| &file.bytes);
    Sha256::new().chain_update(typed).chain_update(file).finalize().to_vec()
}

/// A trial does all that the step would, and is rolled back.
pub async fn take(
    r: CabinetRequest,
    is_trial: bool,
    act: impl AsyncFn(&CabinetRequest, &mut Work<'_>) -> rewards_service::Result<Outcome>,
) -> Result<Response> {
    let (app, once) = (std::sync::Arc::clone(&r.cabinet.app), r.new_entity()?.id);

    let done = app
        .service
        .once(&r.author(), (once, &fingerprint(&r)), is_trial, async |work| {
            as_asked(&r, is_trial, act(&r, work).await?)
        })
        .await?;

    let made = Some(once).filter(|_| r.path().ends_with("/create"));
    let form = r.form_page().to_owned();
    // A list keeps its filter.
    let list = if form.split('?').next() == Some(&r.section()) { form.clone() } else { r.section() };
    let then = |other: Option<Uuid>| other.or(r.id).or(made).map_or(list.clone(), |id| r.of(id));
    Ok(match done {
        Once::Done(Outcome { question: Some((mut page, button)), .. }) if is_trial => {
            let digest = digest(&mut page);
            let page = page.asking(&r, Some(button), digest);
            r.draw(page, &mut app.service.db.begin_read().await?).await?
        }
        Once::Done(Outcome { said, then: other, .. }) => r.tell(&then(other), said),
        Once::Repeat => r.tell(&then(None), words!("this-has-been-done-and-was")),
        Once::Taken => {
            let (mut input, once) = (r.input.clone(), Uuid::new_v4());
            input.set("once", once);
            let words = phrase!("this-form-has-already-been");
            r.go_on(
                &with(&form, "once", once),
                Draft { input, notice: Some(Notice { status: StatusCode::CONFLICT, words }) },
            )
        }
    })
}
