//! A form that stands for one of the wallet's requests: it is planned, shown as a question, and then committed.

use axum::{
    response::Response,
    routing::{MethodRouter, get},
};
use kernel_pages::{Page, asking_first};
use kernel_sheets::sheet::Reading;
use kernel_store::ReadTx;
use kernel_values::Words;
use wallet_operations::{Request, Step};
use wallet_posting::step::{Mode, Plan};

use super::{request::ConsoleRequest, wording::of_reading};
use crate::{app::App, error::Result};

/// The page that says what would be done, with the button that does it unless there is nothing to do.
pub type Question = (Page, Option<Words>);

pub fn step<R: Request>(
    read: impl AsyncFn(&ConsoleRequest, &mut ReadTx) -> Result<(R, Reading)> + Copy + Send + Sync + 'static,
    question: fn(&ConsoleRequest, &R::Plan) -> Result<Question>,
    outcome: fn(&ConsoleRequest, &R::Plan) -> Response,
) -> MethodRouter<App> {
    let take = move |r: ConsoleRequest, mode| async move {
        Step::admit::<R>(&r.person)?;
        let (app, person, has_file) = (r.app.clone(), r.person.clone(), r.input.file.is_some());
        let read = async move |tx: &mut ReadTx| read(&r, tx).await;
        let (request, reading) = if has_file { app.read_heavy(read).await? } else { app.read(read).await? };
        Ok::<_, crate::error::Error>((app.take(person, request, mode).await?, reading))
    };
    let ask = move |r: ConsoleRequest| async move {
        let (plan, reading) = take(r.clone(), Mode::Plan).await?;
        let (page, button) = question(&r, &plan)?;
        let page = of_reading(&reading).into_iter().fold(page, Page::about).asking(&r, button, plan.digest());
        r.draw(page).await
    };
    let commit = move |r: ConsoleRequest| async move {
        take(r.clone(), Mode::Commit(Some(r.asked()))).await.map(|(plan, _)| outcome(&r, &plan))
    };
    asking_first(get(ask).post(commit))
}
