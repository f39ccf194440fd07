use axum::{
    Json,
    extract::{Path, Query, Request},
    http::{Method, StatusCode},
    middleware::Next,
    response::{IntoResponse, Response},
};
use kernel_http::problem::Problem;
use kernel_values::{Phrase, phrase};
use serde::Deserialize;
use utoipa::{IntoParams, ToSchema};
use uuid::Uuid;
use wallet_domain::{Purpose, Timestamp, rules::approval::Reversed};
use wallet_operations::{Adjust, Places, Reverse};
use wallet_posting::{Answer, step::Mode};

use crate::{
    error::Result,
    extract::{Acting, parse, typed},
    views::{AdjustedView, RequestView},
};

#[derive(Clone, Copy, Default, Deserialize, IntoParams)]
#[serde(rename_all = "camelCase", default)]
#[into_params(parameter_in = Query)]
pub struct Trial {
    /// Check everything and answer with 200, but post and request nothing.
    #[param(required = false)]
    dry_run: bool,
}

/// A `dryRun` that is misspelled, or given to a route that has none, would act for real.
pub async fn refuse_false_trials(
    Query(given): Query<Vec<(String, String)>>,
    request: Request,
    next: Next,
) -> Result<Response> {
    let has_trials = ["/adjustments", "/batch", "/reversal"].iter().any(|end| request.uri().path().ends_with(end));
    let is_false =
        |name: &str| name.replace(['_', '-'], "").eq_ignore_ascii_case("dryRun") && !(has_trials && name == "dryRun");
    if request.method() == Method::POST && given.iter().any(|(name, _)| is_false(name)) {
        return Err(Problem::bad_request(phrase!("only-adjustments-and-reversals-have")).into());
    }
    Ok(next.run(request).await)
}

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct NewAdjustment {
    /// The caller chooses it. The same adjustment under it again does nothing.
    pub id: Uuid,
    /// `KIND:HOLDER`, `KIND` alone for the system's two, or the account's id.
    #[schema(example = "PlatformSettlement")]
    pub debit: String,
    #[schema(example = "PlatformRevenue")]
    pub credit: String,
    #[schema(example = "10.00")]
    pub amount: String,
    pub reason: String,
    /// An RFC 3339 time, or a day in Moscow. The default is that of the letter that it settles, or else now.
    #[schema(example = "2026-03-31")]
    pub occurred_at: Option<String>,
    /// The agency in whose part of the agent's balance it counts.
    #[serde(default, deserialize_with = "typed")]
    pub agency_id: Option<Uuid>,
    /// The dead letter whose place it takes. This also needs `wallet.dead-letters.manage`.
    pub settles: Option<i64>,
    /// It is meant to differ from that letter's message, and completes the settlement.
    #[serde(default)]
    pub accept_difference: bool,
    /// `agency-payment`, `revenue-withdrawal`, `bank-fee`, `write-off` or `correction`.
    #[serde(default, deserialize_with = "typed")]
    #[schema(value_type = Option<String>, example = "correction")]
    pub purpose: Option<Purpose>,
    /// The number of the paper behind it.
    #[serde(default, deserialize_with = "typed")]
    pub document: Option<String>,
}

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Reversal {
    reason: String,
    /// No earlier than the adjustment. The default is the adjustment's own time, or else the first open day.
    occurred_at: Option<String>,
}

fn time(text: Option<String>) -> Result<Option<Timestamp>, Phrase> {
    let time = text.filter(|text| !text.is_empty()).map(|text| Timestamp::parse_typed(&text)).transpose();
    time.map_err(|fault| Phrase::from(fault).of("occurredAt"))
}

impl NewAdjustment {
    fn read(self) -> Result<wallet_operations::NewAdjustment, Phrase> {
        Ok(wallet_operations::NewAdjustment {
            id: self.id,
            debit: self.debit.into(),
            credit: self.credit.into(),
            amount: parse("amount", &self.amount)?,
            reason: self.reason.into(),
            actor: None,
            occurred_at: time(self.occurred_at)?,
            agency: self.agency_id.map(|id| id.to_string().into()),
            settles: self.settles,
            accepts_difference: self.accept_difference,
            purpose: self.purpose,
            document: self.document,
        })
    }
}

async fn post_all(acting: Acting<Adjust>, given: Vec<NewAdjustment>, trial: Trial) -> Result<Answer> {
    let count = given.len();
    let read =
        |(place, new): (usize, NewAdjustment)| new.read().map_err(|fault| Places::Counted.place(fault, place, count));
    let adjustments = given.into_iter().enumerate().map(read).collect::<Result<_, _>>()?;
    acting.take(Adjust { adjustments, places: Places::Counted }, Mode::unless_dry_run(trial.dry_run)).await
}

impl Reversal {
    async fn post(self, acting: Acting<Reverse>, what: Reversed, trial: Trial) -> Result<Answer> {
        let request = Reverse { what, reason: self.reason, occurred_at: time(self.occurred_at)? };
        acting.take(request, Mode::unless_dry_run(trial.dry_run)).await
    }
}

fn of_many(answer: &Answer, trial: Trial) -> Response {
    let views: Vec<_> = AdjustedView::all_of(answer, trial.dry_run).collect();
    match &answer.request {
        Some(request) => (StatusCode::ACCEPTED, Json(RequestView::new(request, views))).into_response(),
        None => Json(views).into_response(),
    }
}

fn of_one(answer: &Answer, trial: Trial) -> Response {
    match AdjustedView::all_of(answer, trial.dry_run).last().filter(|_| answer.request.is_none()) {
        Some(view) if view.duplicate || trial.dry_run => Json(view).into_response(),
        Some(view) => (StatusCode::CREATED, Json(view)).into_response(),
        None => of_many(answer, trial),
    }
}

/// Moves money between two accounts, in the token's user's name
#[utoipa::path(post, path = "/adjustments", tag = "Adjustments", params(Trial), request_body = NewAdjustment, responses(
    (status = 201, description = "Posted", body = AdjustedView),
    (status = 200, description = "It had been posted before", body = AdjustedView),
    (status = 202, description = "It waits for approval", body = RequestView)))]
pub async fn adjust(
    acting: Acting<Adjust>,
    Query(trial): Query<Trial>,
    Json(body): Json<NewAdjustment>,
) -> Result<Response> {
    Ok(of_one(&post_all(acting, vec![body], trial).await?, trial))
}

/// Posts several adjustments, all or none. Together they may settle one letter, as a commission's three shares do
#[utoipa::path(post, path = "/adjustments/batch", tag = "Adjustments", params(Trial),
    request_body = Vec<NewAdjustment>, responses(
    (status = 200, description = "Each is posted, now or before", body = Vec<AdjustedView>),
    (status = 202, description = "They wait for approval", body = RequestView)))]
pub async fn adjust_together(
    acting: Acting<Adjust>,
    Query(trial): Query<Trial>,
    Json(body): Json<Vec<NewAdjustment>>,
) -> Result<Response> {
    Ok(of_many(&post_all(acting, body, trial).await?, trial))
}

/// Undoes a manual adjustment, once. For one that settled a letter, this also needs `wallet.dead-letters.manage`
#[utoipa::path(post, path = "/adjustments/{id}/reversal", tag = "Adjustments", params(("id" = Uuid, Path), Trial),
    request_body = Reversal, responses(
    (status = 201, description = "Reversed", body = AdjustedView),
    (status = 200, description = "It had been reversed before", body = AdjustedView),
    (status = 202, description = "It waits for approval", body = RequestView)))]
pub async fn reverse(
    acting: Acting<Reverse>,
    Path(id): Path<Uuid>,
    Query(trial): Query<Trial>,
    Json(body): Json<Reversal>,
) -> Result<Response> {
    Ok(of_one(&body.post(acting, Reversed::Adjustment(id), trial).await?, trial))
}

/// Undoes every adjustment that settles a letter. This also needs `wallet.dead-letters.manage`
#[utoipa::path(post, path = "/dead-letters/{id}/settlement/reversal", tag = "Adjustments",
    params(("id" = i64, Path, example = 1), Trial), request_body = Reversal, responses(
    (status = 200, description = "Each is reversed, now or before", body = Vec<AdjustedView>),
    (status = 202, description = "It waits for approval", body = RequestView)))]
pub async fn reverse_settlement(
    acting: Acting<Reverse>,
    Path(id): Path<i64>,
    Query(trial): Query<Trial>,
    Json(body): Json<Reversal>,
) -> Result<Response> {
    Ok(of_many(&body.post(acting, Reversed::Settlement(id), trial).await?, trial))
}
