use axum::{
    Json,
    extract::{Path, State},
    http::StatusCode,
};
use serde::Deserialize;
use utoipa::ToSchema;
use uuid::Uuid;
use wallet_audit::{AccountName, views::AdjustedView};
use wallet_domain::{Amount, Timestamp};
use wallet_ingest::{Adjusted, Adjustment};

use super::letters::by;
use crate::{
    app::App,
    auth::{Caller, Permission},
    extract::{Adjuster, Permitted, parse, typed},
    problem::{Problem, Result},
};

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct NewAdjustment {
    /// The caller chooses it. The same adjustment under it again does nothing.
    id: Uuid,
    /// `KIND:HOLDER`, `KIND` alone for the system's two, or the account's id.
    #[schema(example = "PlatformSettlement")]
    debit: String,
    #[schema(example = "PlatformRevenue")]
    credit: String,
    #[schema(example = "10.00")]
    pub amount: String,
    reason: String,
    /// An RFC 3339 time, or a day in Moscow. The default is now.
    #[schema(example = "2026-03-31")]
    occurred_at: Option<String>,
    /// The agency in whose part of the agent's balance it counts.
    #[serde(default, deserialize_with = "typed")]
    agency_id: Option<Uuid>,
    /// The dead letter whose place it takes. This also needs `wallet.dead-letters.manage`.
    settles: Option<i64>,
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
    time.map_err(|fault| Problem::bad_request(format!("occurredAt {fault}")))
}

impl NewAdjustment {
    pub async fn post(self, app: &App, caller: &Caller) -> Result<Adjusted> {
        self.settles.map(|_| caller.require(Permission::ManageLetters)).transpose()?;
        let (debit, credit): (AccountName, AccountName) =
            (parse("debit", &self.debit)?, parse("credit", &self.credit)?);
        let amount: Amount = parse("amount", &self.amount)?;
        let (by, occurred_at, reader) = (by(caller, &self.reason)?, time(self.occurred_at)?, app.reader);
        let (debit, credit) =
            app.read(async move |tx| Ok((debit.resolve(tx).await?, credit.resolve(tx).await?))).await?;
        let adjustment = Adjustment {
            id: self.id,
            debit,
            credit,
            amount,
            by,
            occurred_at,
            agency: self.agency_id,
            settles: self.settles,
        };
        app.write(async move |writer| Ok(writer.adjust(&[adjustment], reader, false).await?.0[0])).await
    }
}

impl Reversal {
    pub async fn post(self, app: &App, caller: &Caller, id: Uuid) -> Result<Adjusted> {
        let (by, occurred_at) = (by(caller, &self.reason)?, time(self.occurred_at)?);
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
    body.post(&app, &caller).await.map(answer)
}

/// Undoes a manual adjustment, once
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
