use axum::{
    Json,
    extract::{Path, State},
    http::StatusCode,
};
use kernel_http::{problem::Problem, tokens::Caller};
use serde::Deserialize;
use utoipa::ToSchema;
use uuid::Uuid;
use wallet_audit::AccountName;
use wallet_domain::{Amount, Key, OperationKind, Timestamp, rules::adjustment::Adjustment};
use wallet_journal::facts_by_key;
use wallet_posting::{Adjusted, ManualError};

use super::letters::by;
use crate::{
    Permission,
    app::App,
    error::{Error, Result},
    extract::{Adjuster, Permitted, parse, typed},
    views::AdjustedView,
};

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
}

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Reversal {
    reason: String,
    /// No earlier than the adjustment. The default is now.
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
            by,
            occurred_at,
            agency: self.agency_id,
            settles: self.settles,
        })
    }
}

/// All of them or none.
pub async fn post_all(app: &App, caller: &Caller, given: Vec<NewAdjustment>) -> Result<Vec<Adjusted>> {
    let (reader, is_one, mut adjustments) = (app.reader, given.len() == 1, Vec::new());
    let about = move |index: usize, Error(problem)| {
        Error(if is_one { problem } else { problem.with_context(format_args!("adjustment {}", index + 1)) })
    };
    for (index, adjustment) in given.into_iter().enumerate() {
        adjustments.push(adjustment.resolve(app, caller).await.map_err(|problem| about(index, problem))?);
    }
    app.write(async move |writer| match writer.adjust(&adjustments, reader, false).await {
        Err(error @ ManualError::Refused(index, _)) => Err(about(index, error.into())),
        result => Ok(result?.0),
    })
    .await
}

impl Reversal {
    pub async fn post(self, app: &App, caller: &Caller, id: Uuid) -> Result<Adjusted> {
        let (by, occurred_at) = (by(caller, &self.reason)?, time(self.occurred_at)?);
        let key = Key::new(OperationKind::Adjustment, id);
        let original = app.read(async move |tx| Ok(facts_by_key(tx, &[key]).await?.pop())).await?;
        // It would open the letter again.
        original
            .and_then(|fact| fact.concerns.settles)
            .map(|_| caller.require(Permission::ManageLetters))
            .transpose()?;
        app.write(async move |writer| Ok(writer.reverse(id, &by, occurred_at).await?)).await
    }
}

fn answer(adjusted: Adjusted) -> (StatusCode, Json<AdjustedView>) {
    (if adjusted.is_new { StatusCode::CREATED } else { StatusCode::OK }, Json(AdjustedView::new(&adjusted, false)))
}

/// Moves money between two accounts, in the token's user's name
#[utoipa::path(post, path = "/adjustments", tag = "Adjustments", request_body = NewAdjustment, responses(
    (status = 201, description = "Posted", body = AdjustedView),
    (status = 200, description = "It had been posted before", body = AdjustedView)))]
pub async fn adjust(
    Permitted(caller): Adjuster,
    State(app): State<App>,
    Json(body): Json<NewAdjustment>,
) -> Result<(StatusCode, Json<AdjustedView>)> {
    Ok(answer(post_all(&app, &caller, vec![body]).await?[0]))
}

/// Posts several adjustments, all or none. Together they may settle one letter, as a commission's three shares do
#[utoipa::path(post, path = "/adjustments/batch", tag = "Adjustments", request_body = Vec<NewAdjustment>,
    responses((status = 200, description = "Each is posted, now or before", body = Vec<AdjustedView>)))]
pub async fn adjust_together(
    Permitted(caller): Adjuster,
    State(app): State<App>,
    Json(body): Json<Vec<NewAdjustment>>,
) -> Result<Json<Vec<AdjustedView>>> {
    Ok(Json(post_all(&app, &caller, body).await?.iter().map(|adjusted| AdjustedView::new(adjusted, false)).collect()))
}

/// Undoes a manual adjustment, once. For one that settled a letter, this also needs `wallet.dead-letters.manage`
#[utoipa::path(post, path = "/adjustments/{id}/reversal", tag = "Adjustments", params(("id" = Uuid, Path)),
    request_body = Reversal, responses(
    (status = 201, description = "Reversed", body = AdjustedView),
    (status = 200, description = "It had been reversed before", body = AdjustedView)))]
pub async fn reverse(
    Permitted(caller): Adjuster,
    State(app): State<App>,
    Path(id): Path<Uuid>,
    Json(body): Json<Reversal>,
) -> Result<(StatusCode, Json<AdjustedView>)> {
    body.post(&app, &caller, id).await.map(answer)
}
