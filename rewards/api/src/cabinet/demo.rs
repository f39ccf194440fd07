//! What the demo adds to every page.

use axum::{Extension, extract::State, response::Response};
use kernel_http::{problem::Problem, server::apart};
use kernel_pages::PageRequest;
use kernel_sheets::Words;
use kernel_store::Database;
use rewards_messages::Delivery;
use uuid::Uuid;

use super::{CABINET, Cabinet};
use crate::{error::Result, routing::CALL_TIME_MAX};

pub const NEW_DEAL: &str = "/cabinet/demo/deal";

pub struct Demo {
    /// Each one's name, and their token.
    pub users: Vec<(Words, String)>,
    /// The address of the wallet's console.
    pub console: String,
    /// The message that completes a deal with this id now.
    pub new_deal: Box<dyn Fn(Uuid) -> Delivery + Send + Sync>,
}

pub(super) async fn complete_a_deal(
    State(Cabinet { app, demo, .. }): State<Cabinet>,
    Extension(f): Extension<PageRequest>,
) -> Response {
    let id = f.value("once").parse().ok();
    let complete = async move || -> Result<Uuid> {
        let (demo, id) = demo.zip(id).ok_or_else(|| Problem::not_found("there is no such page"))?;
        let mut tx = app.service.db.lock().await?;
        app.service.consume(&mut tx, &[&(demo.new_deal)(id)], None).await?;
        Ok(tx.commit().await.map(|()| id)?)
    };
    match apart(CALL_TIME_MAX, complete).await {
        Ok(id) => f.tell(
            CABINET,
            format!("The deal {id} is completed. The developer’s manager can now confirm its commission."),
            format!("Сделка {id} завершена. Теперь менеджер застройщика может подтвердить комиссию."),
        ),
        Err(error) => f.fail(error.0),
    }
}
