//! What the demo adds to every page.

use askama::Template;
use axum::{extract::State, response::Response};
use kernel_http::server::apart;
use kernel_pages::PageRequest;
use kernel_store::Database;
use kernel_values::{phrase, words};
use uuid::Uuid;

use super::{
    map::CABINET,
    state::{Cabinet, Demo},
};
use crate::{error::Result, routing::CALL_TIME_MAX};

pub const NEW_DEAL: &str = "/cabinet/demo/deal";

#[derive(Template)]
#[template(path = "demo.html")]
pub struct Banner<'a> {
    pub r: &'a PageRequest,
    pub demo: &'a Demo,
}

pub async fn complete_a_deal(State(Cabinet { app, demo, .. }): State<Cabinet>, r: PageRequest) -> Response {
    let id = r.value("once").parse().ok();
    let complete = async move || -> Result<Uuid> {
        let (demo, id) = demo.zip(id).ok_or_else(PageRequest::no_such_page)?;
        let mut tx = app.service.db.lock().await?;
        app.service.consume(&mut tx, &[&(demo.new_deal)(id)], None).await?;
        Ok(tx.commit().await.map(|()| id)?)
    };
    match apart(CALL_TIME_MAX, complete).await {
        Ok(id) => r.tell(CABINET, phrase!("deal-is-completed-developers", id)),
        Err(error) => r.fail(error.0),
    }
}
