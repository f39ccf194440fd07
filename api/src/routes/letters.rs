use axum::{
    Json,
    extract::{Path, Query, State},
    http::StatusCode,
};
use kernel_http::{
    paging::{Page, PageQuery},
    problem::Problem,
};
use kernel_store::StoreError;
use kernel_values::{Phrase, phrase};
use serde::Deserialize;
use utoipa::{IntoParams, ToSchema};
use uuid::Uuid;
use wallet_domain::{Code, letter, term};
use wallet_events::{Message, TopicNames};
use wallet_operations::{ChosenLetters, HandleLetters, LetterAction};
use wallet_posting::{
    letters::{self, Letter, LetterFilter, Listing},
    step::Mode,
};

use crate::{
    app::App,
    error::Result,
    extract::{Acting, Auditor, Reason, typed},
    views::{LetterGroupView, LetterView, LetterWithMessageView},
};

#[derive(Clone, Debug, Default, Deserialize, IntoParams)]
#[serde(rename_all = "camelCase", default)]
#[into_params(parameter_in = Query)]
pub struct LetterQuery {
    /// `open`, which is the default, `resolved`, `settled` or `dismissed`.
    #[serde(deserialize_with = "typed")]
    #[param(value_type = Option<String>, example = "open")]
    state: Option<letter::State>,
    /// Its full name, or `commissions`, `payouts`, `referrals` or `adjustments`.
    #[param(example = "payouts")]
    topic: Option<String>,
    #[serde(deserialize_with = "typed")]
    #[param(value_type = Option<String>, example = "WALLET_CURRENCY_MISMATCH")]
    code: Option<Code>,
    /// The field at fault. Empty for letters that blame no field.
    field: Option<String>,
    holder_id: Option<Uuid>,
    source_id: Option<Uuid>,
    /// Only reconciliation issues.
    issues: Option<bool>,
}

#[derive(Deserialize, ToSchema)]
pub struct Dismissal {
    pub reason: String,
}

impl LetterQuery {
    pub fn filter(&self) -> Result<LetterFilter> {
        Ok(LetterFilter {
            state: Some(self.state.unwrap_or(letter::State::Open)),
            topic: self
                .topic
                .as_deref()
                .map(|name| TopicNames::default().parse(name))
                .transpose()
                .map_err(Phrase::verbatim)?,
            code: self.code,
            field: self.field.clone(),
            holder: self.holder_id,
            source: self.source_id,
            accepted: false,
            issues_only: self.issues.unwrap_or(false),
        })
    }
}

pub async fn find(app: &App, id: i64) -> Result<(Letter, Message)> {
    app.read(async move |tx| {
        let letter = letters::named(tx, &[id]).await?.remove(0);
        letters::message_of(tx, &letter).await.map(|message| (letter, message)).map_err(Into::into)
    })
    .await
}

/// Answers with the letter as it then is.
async fn handle(
    acting: Acting<HandleLetters>,
    app: &App,
    (action, id): (LetterAction, i64),
    reason: Option<String>,
) -> Result<Json<LetterView>> {
    acting.take(HandleLetters { action, chosen: ChosenLetters::Named(vec![id]), reason }, Mode::AT_ONCE).await?;
    let (letter, _) = find(app, id).await?;
    let state = letter.status.state();
    if action == LetterAction::Dismiss && state != letter::State::Dismissed {
        return Err(Problem::new(StatusCode::CONFLICT, phrase!("letter-stays", id, state = term(state))).into());
    }
    Ok(Json((&letter).into()))
}

/// Dead letters, oldest first
#[utoipa::path(get, path = "/dead-letters", tag = "Dead letters", params(LetterQuery, PageQuery),
    responses((status = 200, body = Page<LetterView>)))]
pub async fn list_letters(
    _: Auditor,
    State(app): State<App>,
    Query(query): Query<LetterQuery>,
    Query(paging): Query<PageQuery>,
) -> Result<Json<Page<LetterView>>> {
    let (filter, pager) = (query.filter()?, paging.of(&format!("letters {query:?}"))?);
    let ([after], wanted) = (pager.after.unwrap_or([0]), pager.wanted().try_into().unwrap_or_default());
    let found = app.read(async move |tx| {
        let (listing, mut found) = (Listing::new(tx, filter, after).await?, Vec::new());
        listing
            .each(tx, wanted, |letter| {
                found.push(letter);
                Ok::<_, StoreError>(())
            })
            .await?;
        Ok(found)
    });
    Ok(Json(pager.page(found.await?, |letter| [letter.id], |letter| letter.into())))
}

/// Dead letters by topic, code and field, the largest group first
#[utoipa::path(get, path = "/dead-letters/summary", tag = "Dead letters", params(LetterQuery),
    responses((status = 200, body = Page<LetterGroupView>)))]
pub async fn letter_summary(
    _: Auditor,
    State(app): State<App>,
    Query(query): Query<LetterQuery>,
) -> Result<Json<Page<LetterGroupView>>> {
    let filter = query.filter()?;
    let groups = app.read(async |tx| Ok(letters::summary(tx, filter).await?)).await?;
    Ok(Json(Page { items: groups.iter().map(Into::into).collect(), next_cursor: None }))
}

/// One letter, with its message
#[utoipa::path(get, path = "/dead-letters/{id}", tag = "Dead letters", params(("id" = i64, Path, example = 1)),
    responses((status = 200, body = LetterWithMessageView)))]
pub async fn letter(_: Auditor, State(app): State<App>, Path(id): Path<i64>) -> Result<Json<LetterWithMessageView>> {
    let (letter, message) = find(&app, id).await?;
    Ok(Json(LetterWithMessageView::new(&letter, &message)))
}

/// Reads the letter's message again, and answers with the letter as it then is
#[utoipa::path(post, path = "/dead-letters/{id}/replay", tag = "Dead letters", params(("id" = i64, Path, example = 1)),
    request_body = Option<Reason>, responses((status = 200, body = LetterView)))]
pub async fn replay_letter(
    acting: Acting<HandleLetters>,
    State(app): State<App>,
    Path(id): Path<i64>,
    reason: Reason,
) -> Result<Json<LetterView>> {
    handle(acting, &app, (LetterAction::Replay, id), reason.reason).await
}

/// Closes an open letter in the token's user's name
#[utoipa::path(post, path = "/dead-letters/{id}/dismiss", tag = "Dead letters", params(("id" = i64, Path, example = 1)),
    request_body = Dismissal, responses((status = 200, body = LetterView)))]
pub async fn dismiss_letter(
    acting: Acting<HandleLetters>,
    State(app): State<App>,
    Path(id): Path<i64>,
    Json(body): Json<Dismissal>,
) -> Result<Json<LetterView>> {
    handle(acting, &app, (LetterAction::Dismiss, id), Some(body.reason)).await
}

/// Undoes a dismissal, and retries the letter at once
#[utoipa::path(post, path = "/dead-letters/{id}/reopen", tag = "Dead letters", params(("id" = i64, Path, example = 1)),
    request_body = Option<Reason>, responses((status = 200, body = LetterView)))]
pub async fn reopen_letter(
    acting: Acting<HandleLetters>,
    State(app): State<App>,
    Path(id): Path<i64>,
    reason: Reason,
) -> Result<Json<LetterView>> {
    handle(acting, &app, (LetterAction::Reopen, id), reason.reason).await
}
