use axum::{
    Json,
    extract::{Path, Query, Request, State},
    http::{Method, StatusCode},
    middleware::Next,
    response::{IntoResponse, Response},
};
use kernel_http::{problem::Problem, tokens::Caller};
use serde::Deserialize;
use utoipa::{IntoParams, ToSchema};
use uuid::Uuid;
use wallet_audit::AccountName;
use wallet_domain::{
    Amount, Purpose, Timestamp,
    rules::{
        adjustment::Adjustment,
        approval::{Instruction, Reversed},
    },
};
use wallet_posting::{Answer, Authority};

use crate::{
    Permission,
    app::App,
    error::{Error, Result},
    extract::{Adjuster, Permitted, by, parse, typed},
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
        return Err(
            Problem::bad_request("only adjustments and reversals have a dry run, and it is spelled dryRun").into()
        );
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
    /// An RFC 3339 time, or a day in Moscow. The default is now.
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
    /// No earlier than the adjustment. The default is now, or for a settlement each adjustment's own time.
    occurred_at: Option<String>,
}

fn time(text: Option<String>) -> Result<Option<Timestamp>> {
    let time = text.filter(|text| !text.is_empty()).map(|text| Timestamp::parse_typed(&text)).transpose();
    Ok(time.map_err(|fault| Problem::bad_request(format!("occurredAt {fault}")))?)
}

impl NewAdjustment {
    async fn resolve(self, app: &App, caller: &Caller) -> Result<Adjustment> {
        self.settles.map(|_| caller.require(Permission::ManageLetters)).transpose()?;
        let (debit, credit): (AccountName, AccountName) =
            (parse("debit", &self.debit)?, parse("credit", &self.credit)?);
        let amount: Amount = parse("amount", &self.amount)?;
        let (by, occurred_at) = (by(caller, &self.reason)?, time(self.occurred_at)?);
        let (debit, credit) =
            app.read(async move |tx| Ok((debit.resolve(tx).await?, credit.resolve(tx).await?))).await?;
        Ok(Adjustment {
            id: self.id,
            debit,
            credit,
            amount,
            by: by.into(),
            occurred_at,
            agency: self.agency_id,
            settles: self.settles,
            accepts_difference: self.accept_difference,
            purpose: self.purpose,
            document: self.document,
        })
    }
}

/// All of them or none.
pub async fn post_all(app: &App, caller: &Caller, given: Vec<NewAdjustment>, trial: Trial) -> Result<Answer> {
    let (count, mut adjustments) = (given.len(), Vec::new());
    for (place, adjustment) in given.into_iter().enumerate() {
        adjustments.push(adjustment.resolve(app, caller).await.map_err(|error| about(place, count, error))?);
    }
    instruct(app, caller, Instruction::Adjust(adjustments), trial).await
}

fn about(place: usize, count: usize, Error(problem): Error) -> Error {
    Error(if count > 1 { problem.with_context(format_args!("adjustment {}", place + 1)) } else { problem })
}

async fn instruct(app: &App, caller: &Caller, instruction: Instruction, Trial { dry_run }: Trial) -> Result<Answer> {
    let (authority, reader) =
        (Authority { is_proven: true, manages_letters: caller.may(Permission::ManageLetters) }, app.reader);
    let count = if let Instruction::Adjust(adjustments) = &instruction { adjustments.len() } else { 1 };
    app.write(async move |writer| {
        writer.instruct(instruction, authority, reader, dry_run).await.map_err(|error| match error.place() {
            Some(place) => about(place, count, error.into()),
            None => error.into(),
        })
    })
    .await
}

impl Reversal {
    pub async fn post(self, app: &App, caller: &Caller, what: Reversed, trial: Trial) -> Result<Answer> {
        let (by, occurred_at) = (by(caller, &self.reason)?, time(self.occurred_at)?);
        instruct(app, caller, Instruction::Reverse { what, by, occurred_at }, trial).await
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
    Permitted(caller): Adjuster,
    State(app): State<App>,
    Query(trial): Query<Trial>,
    Json(body): Json<NewAdjustment>,
) -> Result<Response> {
    Ok(of_one(&post_all(&app, &caller, vec![body], trial).await?, trial))
}

/// Posts several adjustments, all or none. Together they may settle one letter, as a commission's three shares do
#[utoipa::path(post, path = "/adjustments/batch", tag = "Adjustments", params(Trial),
    request_body = Vec<NewAdjustment>, responses(
    (status = 200, description = "Each is posted, now or before", body = Vec<AdjustedView>),
    (status = 202, description = "They wait for approval", body = RequestView)))]
pub async fn adjust_together(
    Permitted(caller): Adjuster,
    State(app): State<App>,
    Query(trial): Query<Trial>,
    Json(body): Json<Vec<NewAdjustment>>,
) -> Result<Response> {
    Ok(of_many(&post_all(&app, &caller, body, trial).await?, trial))
}

/// Undoes a manual adjustment, once. For one that settled a letter, this also needs `wallet.dead-letters.manage`
#[utoipa::path(post, path = "/adjustments/{id}/reversal", tag = "Adjustments", params(("id" = Uuid, Path), Trial),
    request_body = Reversal, responses(
    (status = 201, description = "Reversed", body = AdjustedView),
    (status = 200, description = "It had been reversed before", body = AdjustedView),
    (status = 202, description = "It waits for approval", body = RequestView)))]
pub async fn reverse(
    Permitted(caller): Adjuster,
    State(app): State<App>,
    Path(id): Path<Uuid>,
    Query(trial): Query<Trial>,
    Json(body): Json<Reversal>,
) -> Result<Response> {
    Ok(of_one(&body.post(&app, &caller, Reversed::Adjustment(id), trial).await?, trial))
}

/// Undoes every adjustment that settles a letter. This also needs `wallet.dead-letters.manage`
#[utoipa::path(post, path = "/dead-letters/{id}/settlement/reversal", tag = "Adjustments",
    params(("id" = i64, Path, example = 1), Trial), request_body = Reversal, responses(
    (status = 200, description = "Each is reversed, now or before", body = Vec<AdjustedView>),
    (status = 202, description = "It waits for approval", body = RequestView)))]
pub async fn reverse_settlement(
    Permitted(caller): Adjuster,
    State(app): State<App>,
    Path(id): Path<i64>,
    Query(trial): Query<Trial>,
    Json(body): Json<Reversal>,
) -> Result<Response> {
    Ok(of_many(&body.post(&app, &caller, Reversed::Settlement(id), trial).await?, trial))
}
