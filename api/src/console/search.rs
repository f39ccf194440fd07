use askama::Template;
use axum::response::{IntoResponse, Redirect, Response};
use kernel_sheets::report::Sink;
use kernel_store::ReadTx;
use wallet_audit::{account_called, explain, vocabulary::meant};
use wallet_domain::{Account, AccountKind, directory::searchable_number};
use wallet_posting::directory;

use super::{
    report::Work,
    request::ConsoleRequest,
    table::{Table, Tables},
};
use crate::error::Result;

#[derive(Template)]
#[template(path = "search.html")]
struct Found {
    f: ConsoleRequest,
    tables: Tables,
}

pub async fn show(f: ConsoleRequest) -> Result<Response> {
    let (text, lang) = (f.value("q").to_owned(), f.lang);
    if let Some(page) = page_of(&f, text.clone()).await? {
        return Ok(Redirect::to(&format!("/console/{page}")).into_response());
    }
    let write = async move |tx: &mut ReadTx, sink: &mut dyn Sink| Ok(explain::search(tx, &text, lang, sink).await?);
    f.report(("search", Work::Heavy), write, |f, tables, _| Found { f, tables }).await
}

/// Where the text is an account, a kind of account, or a fact's position that is nobody's number.
async fn page_of(f: &ConsoleRequest, text: String) -> Result<Option<String>> {
    f.app
        .read(async move |tx| {
            let (first, holder) = text.split_once(':').unwrap_or((&text, ""));
            let head = wallet_journal::stated_head(tx).await?.position;
            let position = text.trim_start_matches(['№', ' ']).parse().ok().filter(|at| (1..=head).contains(at));
            Ok(match (meant(first, AccountKind::ALL), position) {
                (Some(kind), _) if holder.is_empty() && Account::new(kind, None).is_err() => {
                    Some(format!("accounts?kind={kind}"))
                }
                (Some(_), _) => account_called(tx, &text).await.ok().map(|account| format!("accounts/{account}")),
                (None, Some(position)) => {
                    let alike = directory::numbered(tx, &[searchable_number(&text)].into()).await?;
                    alike.iter().all(|(_, number)| *number != text).then(|| format!("facts/{position}"))
                }
                (None, None) => None,
            })
        })
        .await
}
