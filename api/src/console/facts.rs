//! Finding and reading facts.

use askama::Template;
use axum::{
    Extension,
    extract::{Path, Query, State},
    response::{IntoResponse, Redirect, Response},
};
use serde::Deserialize;
use uuid::Uuid;
use wallet_audit::{AccountName, explain};
use wallet_domain::{Direction, Fact, Line, OperationKind, Origin};
use wallet_projections::Listed;

use super::{
    frame::{Frame, render},
    table::Tables,
};
use crate::{app::App, error::Result, extract::Auditor, routes::journal};

#[derive(Deserialize)]
pub struct Search {
    #[serde(default)]
    q: String,
}

#[derive(Template)]
#[template(path = "search.html")]
struct Found {
    f: Frame,
    wanted: String,
    tables: Tables,
}

#[derive(Template)]
#[template(path = "fact.html")]
struct FactPage<'a> {
    f: Frame,
    fact: &'a Fact,
    lines: &'a [Line],
    hash: String,
}

impl FactPage<'_> {
    fn ids(&self) -> Vec<(&'static str, Uuid)> {
        let (f, concerns) = (&self.f, &self.fact.concerns);
        let ids = [
            (f.t("Source id", "Идентификатор"), Some(self.fact.key.source)),
            (f.t("Fact id", "Номер проводки"), Some(self.fact.id())),
            (f.t("Commission", "Комиссия"), concerns.accrual.filter(|id| *id != self.fact.key.source)),
            (f.t("Referral", "Реферал"), concerns.referral.filter(|id| *id != self.fact.key.source)),
            (f.t("Receipt", "Поступление"), concerns.receipt),
            (f.t("Payout order", "Платёжное поручение"), concerns.payout_order),
            (f.t("Agency", "Агентство"), concerns.agency),
            (f.t("Agent", "Агент"), concerns.agent),
            (f.t("In place of", "Вместо"), concerns.settles.map(|key| key.source)),
        ];
        ids.into_iter().filter_map(|(name, id)| Some((name, id?))).collect()
    }

    fn can_be_reversed(&self) -> bool {
        self.f.may_adjust() && self.fact.key.kind == OperationKind::Adjustment && self.fact.is_manual()
    }
}

pub async fn search(
    _: Auditor,
    Extension(f): Extension<Frame>,
    State(app): State<App>,
    Query(Search { q }): Query<Search>,
) -> Result<Response> {
    let (wanted, mut tables, lang) = (q.trim().to_owned(), Tables::new(&f), f.lang);
    match (wanted.parse(), wanted.parse::<i64>()) {
        (Ok(AccountName::Named(account)), _) => {
            return Ok(Redirect::to(&format!("/console/accounts/{account}")).into_response());
        }
        (Ok(AccountName::Id(_)) | Err(_), position) => {
            let text = wanted.clone();
            tables = app
                .read_heavy(async move |tx| Ok(explain::search(tx, &text, lang, &mut tables).await.map(|_| tables)?))
                .await?;
            if let (Ok(position), true) = (position, tables.all.is_empty()) {
                return Ok(Redirect::to(&format!("/console/facts/{position}")).into_response());
            }
        }
    }
    render(Found { f, wanted, tables })
}

pub async fn show(
    _: Auditor,
    Extension(f): Extension<Frame>,
    State(app): State<App>,
    Path(position): Path<i64>,
) -> Result<Response> {
    let Listed { booked, hash } = journal::find(&app, position).await?;
    render(FactPage { f, fact: &booked.fact, lines: &booked.lines, hash: hash.to_string() })
}
