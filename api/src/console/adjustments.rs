//! The forms that move money by hand.

use std::collections::HashMap;

use axum::{
    Form,
    extract::{Path, State},
    response::Redirect,
};
use kernel_http::problem::Problem;
use kernel_sheets::sheet::read_amount;
use uuid::Uuid;
use wallet_domain::{Account, Direction, Key, Kopecks, OperationKind};
use wallet_posting::{
    Adjusted,
    letters::{self, Letter},
};

use crate::{
    app::App,
    error::Result,
    extract::{Adjuster, Permitted, parse},
    routes::adjustments::{NewAdjustment, Reversal, post_all},
};

/// A commission's shares.
const ROWS_MAX: u8 = 3;

/// A letter's form, filled in as far as its message can be trusted: never with an amount.
pub struct Offer {
    pub id: Uuid,
    /// The account to debit, and the one to credit.
    pub rows: Vec<[Option<Account>; 2]>,
    pub agency: Option<Uuid>,
}

impl Offer {
    pub async fn new(app: &App, id: Uuid, letter: &Letter) -> Result<Self> {
        let copy = letter.clone();
        let agency = app.read(async move |tx| Ok(letters::concerns_of(tx, &copy).await?.agency)).await?;
        let is_commission = |key: Key| key.kind == OperationKind::CommissionCredit;
        let rows = if letter.status.can_be_retried() && letter.key().is_some_and(is_commission) {
            let others: Vec<_> = letter.holders.iter().filter(|holder| Some(**holder) != agency).collect();
            let agent =
                if let ([agent], Some(_)) = (&others[..], agency) { Some(Account::Agent(**agent)) } else { None };
            [Some(Account::PlatformRevenue), agency.map(Account::Agency), agent]
                .map(|it| [Some(Account::PlatformSettlement), it])
                .into()
        } else {
            let transfer = letter.draft().map(|draft| draft.transaction.entries()).filter(|entries| entries.len() == 2);
            let side = |direction| Some(transfer?.iter().find(|entry| entry.direction == direction)?.account);
            vec![[Direction::Debit, Direction::Credit].map(side)]
        };
        Ok(Self { id, rows, agency })
    }
}

pub async fn post(
    Permitted(caller): Adjuster,
    State(app): State<App>,
    Form(form): Form<HashMap<String, String>>,
) -> Result<Redirect> {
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
            });
        }
    }
    post_all(&app, &caller, rows)
        .await?
        .pop()
        .map(to_its_fact)
        .ok_or_else(|| Problem::bad_request("every amount is zero").into())
}

pub async fn reverse(
    Permitted(caller): Adjuster,
    State(app): State<App>,
    Path(id): Path<Uuid>,
    Form(form): Form<Reversal>,
) -> Result<Redirect> {
    form.post(&app, &caller, id).await.map(to_its_fact)
}

fn to_its_fact(adjusted: Adjusted) -> Redirect {
    Redirect::to(&format!("/console/facts/{}", adjusted.position))
}
