use askama::Template;
use axum::{
    Extension, Form,
    extract::{Path, Query, State},
    response::{IntoResponse, Redirect, Response},
};
use kernel_http::{
    paging::{Page, PageQuery},
    problem::Problem,
    tokens::Caller,
};
use serde::Deserialize;
use uuid::Uuid;
use wallet_domain::letter;
use wallet_posting::letters::{self, Group, Letter, LetterFilter};

use super::{
    adjustments,
    frame::{Frame, render},
};
use crate::{
    app::App,
    error::Result,
    extract::{Auditor, LetterManager, Permitted, Reason, by},
    routes::letters::{self as api, Action, LetterQuery},
};

const SHOWN_MESSAGE_BYTES_MAX: usize = 100_000;
/// Letters that one press of a group's button takes, oldest first.
const GROUP_STEP_LETTERS: i64 = 20_000;

#[derive(Template)]
#[template(path = "letter_groups.html")]
struct Groups {
    f: Frame,
    groups: Vec<Group>,
}

#[derive(Template)]
#[template(path = "letter_list.html")]
struct List {
    f: Frame,
    filter: LetterFilter,
    page: Page<Letter>,
}

#[derive(Template)]
#[template(path = "letter.html")]
struct One {
    f: Frame,
    letter: Letter,
    message: Option<String>,
    is_cut: bool,
    adjustment: Option<adjustments::Offer>,
}

#[derive(Deserialize)]
pub struct Visit {
    /// The id is in the address, so that a form sent twice posts once, also if its page was loaded again.
    adjustment: Option<Uuid>,
}

#[derive(Deserialize)]
pub struct Order {
    action: String,
    #[serde(default)]
    reason: String,
    /// The newest letter that its reader could have seen.
    up_to: Option<i64>,
}

impl Order {
    fn action(&self, caller: &Caller, is_named: bool) -> Result<Action> {
        let reason = Reason { reason: Some(self.reason.clone()) };
        match self.action.as_str() {
            "replay" => Ok(Action::Replay(reason.or(caller, "replayed")?)),
            "reopen" => Ok(Action::Reopen(reason.or(caller, "reopened")?)),
            "dismiss" => Ok(Action::Dismiss(by(caller, &self.reason)?, is_named)),
            _ => Err(Problem::bad_request("there is no such action").into()),
        }
    }
}

pub async fn groups(_: Auditor, Extension(f): Extension<Frame>, State(app): State<App>) -> Result<Response> {
    let open = LetterQuery::default().filter()?;
    render(Groups { f, groups: app.read(async |tx| Ok(letters::summary(tx, open).await?)).await? })
}

pub async fn list(
    _: Auditor,
    Extension(f): Extension<Frame>,
    State(app): State<App>,
    Query(query): Query<LetterQuery>,
    Query(page): Query<PageQuery>,
) -> Result<Response> {
    render(List { f, filter: query.filter()?, page: api::page(&app, &query, &page).await? })
}

pub async fn show(
    _: Auditor,
    Extension(f): Extension<Frame>,
    State(app): State<App>,
    Path(id): Path<i64>,
    Query(visit): Query<Visit>,
) -> Result<Response> {
    let (letter, message) = api::find(&app, id).await?;
    let adjustment = match visit.adjustment {
        _ if !f.may_adjust() || !letter.status.is_open() => None,
        Some(id) => Some(adjustments::Offer::new(&app, id, &letter).await?),
        None => return Ok(Redirect::to(&f.here_with("adjustment", Uuid::new_v4())).into_response()),
    };
    let is_cut = message.value.as_ref().is_some_and(|value| value.len() > SHOWN_MESSAGE_BYTES_MAX);
    let message =
        message.value.map(|value| String::from_utf8_lossy(&value[..value.len().min(SHOWN_MESSAGE_BYTES_MAX)]).into());
    render(One { f, letter, message, is_cut, adjustment })
}

pub async fn act_on_one(
    Permitted(caller): LetterManager,
    State(app): State<App>,
    Path(id): Path<i64>,
    Form(order): Form<Order>,
) -> Result<Redirect> {
    _ = api::act_on_one(&app, id, order.action(&caller, true)?).await?;
    Ok(Redirect::to(&format!("/console/letters/{id}?after={}", order.action)))
}

pub async fn act_on_group(
    Permitted(caller): LetterManager,
    State(app): State<App>,
    Query(query): Query<LetterQuery>,
    Form(order): Form<Order>,
) -> Result<Redirect> {
    let (filter, action) = (query.filter()?, order.action(&caller, false)?);
    let found = app.read(async |tx| api::gather(tx, filter, 0, GROUP_STEP_LETTERS).await).await?;
    let ids = found.iter().map(|letter| letter.id).filter(|id| order.up_to.is_none_or(|seen| *id <= seen));
    api::act(&app, ids.collect(), action).await?;
    Ok(Redirect::to("/console/letters"))
}
