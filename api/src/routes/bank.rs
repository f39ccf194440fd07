use axum::{
    Json,
    body::Bytes,
    extract::{FromRequest, Query, Request, State},
};
use kernel_http::problem::Problem;
use kernel_sheets::sheet;
use serde::Deserialize;
use utoipa::IntoParams;
use wallet_audit::{
    Period,
    bank::{BankHeadings, BankReconciliation, BankStatement, Terms},
};
use wallet_domain::{Day, bank::Flow};

use crate::{
    app::App,
    error::Result,
    extract::{Auditor, typed},
};

#[derive(Default, Deserialize, IntoParams)]
#[serde(rename_all = "camelCase", default)]
#[into_params(parameter_in = Query)]
pub struct BankQuery {
    /// The first day in Moscow. The default is the statement's.
    #[serde(deserialize_with = "typed")]
    #[param(value_type = Option<String>, format = Date)]
    from: Option<Day>,
    #[serde(deserialize_with = "typed")]
    #[param(value_type = Option<String>, format = Date)]
    to: Option<Day>,
    /// How far apart a line and what it matches by amount may be. The default is 5.
    #[serde(deserialize_with = "typed")]
    days: Option<u16>,
    /// Texts, separated by `|`. A line whose purpose or counterparty has one is set aside.
    set_aside: Option<String>,
    /// Statuses that are not known, separated by `|`, of payments that were carried out.
    carried_out: Option<String>,
    not_carried_out: Option<String>,
    /// What a minus means where every debit has one: `in` or `out`.
    #[serde(deserialize_with = "typed")]
    #[param(value_type = Option<String>)]
    debit_minus: Option<Flow>,
    /// Such as `windows-1251`.
    encoding: Option<String>,
    sheet: Option<String>,
}

/// Compares the wallet's cash with a bank statement: 1CClientBankExchange, CSV or XLSX, of up to 16 MiB
#[utoipa::path(post, path = "/bank-reconciliation", tag = "Audit", params(BankQuery),
    request_body(content = String, content_type = "application/octet-stream"),
    responses((status = 200, body = BankReconciliation)))]
pub async fn reconcile(
    _: Auditor,
    State(app): State<App>,
    Query(query): Query<BankQuery>,
    request: Request,
) -> Result<Json<BankReconciliation>> {
    let encoding = query.encoding.as_deref().map(sheet::encoding).transpose()?;
    let list = |texts: Option<String>| texts.iter().flat_map(|texts| texts.split('|')).map(Into::into).collect();
    let [set_aside, carried_out, not_carried_out] =
        [query.set_aside, query.carried_out, query.not_carried_out].map(list);
    let headings =
        BankHeadings { carried_out, not_carried_out, debit_minus: query.debit_minus, ..BankHeadings::default() };
    let terms =
        Terms { period: Period::new(query.from, query.to)?, days: query.days.unwrap_or(Terms::DAYS), set_aside };
    let (file, turn) = app.uploads.receive(Bytes::from_request(request, &())).await?;
    let file = file.map_err(|refusal| Problem::unreadable(refusal.status(), refusal.body_text()))?;
    app.read_heavy(async move |tx| {
        let (_turn, options) = (turn, sheet::Options { encoding, sheet: query.sheet });
        Ok(Json(BankStatement::read(&file, &options, &headings)?.compare(tx, &terms).await?.into()))
    })
    .await
}
