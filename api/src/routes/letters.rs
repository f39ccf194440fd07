use axum::{
    Json,
    extract::{Path, Query, State},
    http::StatusCode,
};
use kernel_http::{
    paging::{Page, PageQuery},
    problem::Problem,
};
use kernel_store::ReadTx;
use serde::Deserialize;
use utoipa::{IntoParams, ToSchema};
use uuid::Uuid;
use wallet_domain::{Attribution, Code, letter};
use wallet_events::{Message, TopicNames};
use wallet_posting::letters::{self, Letter, LetterFilter, Listing};

use crate::{
    app::App,
    error::Result,
    extract::{Auditor, LetterManager, Permitted, Reason, by, typed},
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

pub enum Action {
    Replay(Attribution),
    Reopen(Attribution),
    /// With whether to take waiting letters too.
    Dismiss(Attribution, bool),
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
                .map_err(Problem::bad_request)?,
            code: self.code,
            field: self.field.clone(),
            holder: self.holder_id,
            source: self.source_id,
            accepted: false,
            issues_only: self.issues.unwrap_or(false),
        })
    }
}

/// At least `wanted` letters after one, if there are so many, oldest first.
pub async fn gather(tx: &mut ReadTx, filter: LetterFilter, after: i64, wanted: i64) -> Result<Vec<Letter>> {
    let (mut listing, mut found) = (Listing::new(tx, filter, after).await?, Vec::new());
    while (found.len() as i64) < wanted
        && let Some(page) = listing.next_page(tx).await?
    {
        found.extend(page);
    }
    Ok(found)
}

pub async fn page(app: &App, query: &LetterQuery, page: &PageQuery) -> Result<Page<Letter>> {
    let (filter, pager) = (query.filter()?, page.of(&format!("letters {query:?}"))?);
    let ([after], wanted) = (pager.after.unwrap_or([0]), pager.wanted());
    let found = app.read(async move |tx| gather(tx, filter, after, wanted).await).await?;
    Ok(pager.page(found, |letter| [letter.id], Clone::clone))
}

pub async fn find(app: &App, id: i64) -> Result<(Letter, Message)> {
    app.read(async move |tx| {
        let letter = letters::by_ids(tx, &[id])
            .await?
            .pop()
            .ok_or_else(|| Problem::not_found(format!("there is no dead letter {id}")))?;
        let message = letters::message_of(tx, &letter).await?;
        Ok((letter, message))
    })
    .await
}

pub async fn act(app: &App, ids: Vec<i64>, action: Action) -> Result<()> {
    let reader = app.reader;
    app.write(async move |writer| {
        let (done, by, result) = match &action {
            Action::Replay(by) => ("letters-replayed", by, writer.replay(&ids, reader, by).await),
            Action::Reopen(by) => ("letters-reopened", by, writer.reopen(&ids, reader, by).await),
            Action::Dismiss(by, waiting_too) => ("letters-dismissed", by, writer.dismiss(&ids, by, *waiting_too).await),
        };
        Ok(result.inspect(|()| tracing::info!(actor = by.actor, count = ids.len(), first = ids.first(), "{done}"))?)
    })
    .await
}

pub async fn act_on_one(app: &App, id: i64, action: Action) -> Result<Json<LetterView>> {
    find(app, id).await?;
    let is_dismissal = matches!(action, Action::Dismiss(..));
    act(app, vec![id], action).await?;
    let (letter, _) = find(app, id).await?;
    if is_dismissal && letter.status.state() != letter::State::Dismissed {
        return Err(Problem::new(
            StatusCode::CONFLICT,
            format!("letter {id} is {}, and stays so", letter.status.state()),
        )
        .into());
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
    let Page { items, next_cursor } = page(&app, &query, &paging).await?;
    Ok(Json(Page { items: items.iter().map(Into::into).collect(), next_cursor }))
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
    Permitted(caller): LetterManager,
    State(app): State<App>,
    Path(id): Path<i64>,
    reason: Reason,
) -> Result<Json<LetterView>> {
    act_on_one(&app, id, Action::Replay(reason.or(&caller, "replayed")?)).await
}

/// Closes an open letter in the token's user's name
#[utoipa::path(post, path = "/dead-letters/{id}/dismiss", tag = "Dead letters", params(("id" = i64, Path, example = 1)),
    request_body = Dismissal, responses((status = 200, body = LetterView)))]
pub async fn dismiss_letter(
    Permitted(caller): LetterManager,
    State(app): State<App>,
    Path(id): Path<i64>,
    Json(body): Json<Dismissal>,
) -> Result<Json<LetterView>> {
    act_on_one(&app, id, Action::Dismiss(by(&caller, &body.reason)?, true)).await
}

/// Undoes a dismissal, and retries the letter at once
#[utoipa::path(post, path = "/dead-letters/{id}/reopen", tag = "Dead letters", params(("id" = i64, Path, example = 1)),
    request_body = Option<Reason>, responses((status = 200, body = LetterView)))]
pub async fn reopen_letter(
    Permitted(caller): LetterManager,
    State(app): State<App>,
    Path(id): Path<i64>,
    reason: Reason,
) -> Result<Json<LetterView>> {
    act_on_one(&app, id, Action::Reopen(reason.or(&caller, "reopened")?)).await
}
