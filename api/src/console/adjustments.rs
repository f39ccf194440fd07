//! The forms that move money by hand.

use std::collections::HashMap;

use askama::Template;
use axum::{
    Extension, Form,
    extract::{Path, State},
    http::StatusCode,
    response::{IntoResponse, Redirect, Response},
};
use kernel_http::problem::Problem;
use kernel_sheets::sheet::read_amount;
use uuid::Uuid;
use wallet_domain::{
    Account, Kopecks,
    rules::{Transfer, approval::Reversed},
};
use wallet_posting::{
    Answer,
    letters::{self, Letter},
};

use super::frame::{Frame, render};
use crate::{
    app::App,
    error::Result,
    extract::{Adjuster, Permitted, parse},
    routes::adjustments::{NewAdjustment, Reversal, Trial, post_all},
};

/// A commission's shares, or the first items of an order.
const ROWS_MAX: u8 = 20;

/// A letter's form, filled in as far as its message can be trusted: never with an amount.
pub struct Offer {
    pub id: Uuid,
    /// The account to debit, and the one to credit.
    pub rows: Vec<[Option<Account>; 2]>,
    pub agency: Option<Uuid>,
}

#[derive(Template)]
#[template(path = "requested.html")]
struct Requested {
    f: Frame,
    id: Uuid,
}

impl Offer {
    pub async fn new(app: &App, id: Uuid, letter: &Letter) -> Result<Self> {
        let copy = letter.clone();
        let intents = app.read(async move |tx| Ok(letters::intents_of(tx, &copy).await?)).await?;
        let only = |side: &[Account]| if let [account] = side { Some(*account) } else { None };
        let row = |transfer: &Transfer| [only(&transfer.debit), only(&transfer.credit)];
        let mut rows: Vec<_> = intents.iter().flat_map(|it| &it.transfers).map(row).take(ROWS_MAX.into()).collect();
        // What a conflict needs is the difference, and no message says between which accounts that lies.
        if rows.is_empty() || rows.len() > 1 && letter.refusal().code.is_disagreement() {
            rows = vec![[None; 2]];
        }
        Ok(Self { id, rows, agency: intents[0].concerns.agency })
    }
}

pub async fn post(
    Permitted(caller): Adjuster,
    State(app): State<App>,
    Extension(f): Extension<Frame>,
    Form(form): Form<HashMap<String, String>>,
) -> Result<Response> {
    let given = |name: &str| form.get(name).filter(|text| !text.trim().is_empty()).cloned();
    let id: Uuid = parse("id", &given("id").unwrap_or_default())?;
    let mut rows = Vec::new();
    for row in 1..=ROWS_MAX {
        let cell = |name| given(&format!("{name}{row}"));
        let Some(amount) = cell("amount") else { continue };
        let amount = read_amount(&amount).map_err(|fault| Problem::bad_request(format!("amount {row} {fault}")))?;
        if amount != Kopecks::ZERO {
            rows.push(NewAdjustment {
                // The first has the form's own id, whichever rows are zero, so one form can post only once.
                id: if rows.is_empty() { id } else { Uuid::new_v5(&id, &[row]) },
                debit: cell("debit").unwrap_or_default(),
                credit: cell("credit").unwrap_or_default(),
                amount: amount.to_string(),
                reason: given("reason").unwrap_or_default(),
                occurred_at: given("occurredAt"),
                agency_id: given("agencyId").map(|id| parse("agency", &id)).transpose()?,
                settles: given("settles").map(|id| parse("settles", &id)).transpose()?,
                accept_difference: given("acceptDifference").is_some(),
                purpose: None,
                document: None,
            });
        }
    }
    outcome(f, post_all(&app, &caller, rows, Trial::default()).await?)
}

pub async fn reverse(
    Permitted(caller): Adjuster,
    State(app): State<App>,
    Extension(f): Extension<Frame>,
    Path(id): Path<Uuid>,
    Form(form): Form<Reversal>,
) -> Result<Response> {
    outcome(f, form.post(&app, &caller, Reversed::Adjustment(id), Trial::default()).await?)
}

fn outcome(f: Frame, answer: Answer) -> Result<Response> {
    match (answer.request, answer.adjusted.last()) {
        (Some(request), _) => Ok((StatusCode::ACCEPTED, render(Requested { f, id: request.id })?).into_response()),
        (None, Some(last)) => Ok(Redirect::to(&format!("/console/facts/{}", last.position)).into_response()),
        (None, None) => Err(Problem::bad_request("every amount is zero").into()),
    }
}
