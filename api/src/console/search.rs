use axum::response::{IntoResponse, Redirect, Response};
use kernel_pages::{Page, Value};
use kernel_sheets::report::Sink;
use kernel_store::ReadTx;
use kernel_values::words;
use wallet_audit::{account_called, explain, meant};
use wallet_domain::{Account, AccountKind, directory::searchable_number};
use wallet_posting::directory;

use super::{report::Work, request::ConsoleRequest};
use crate::error::Result;

pub async fn show(r: ConsoleRequest) -> Result<Response> {
    let text = r.value("q").to_owned();
    if let Some(page) = r.app.read(async move |tx| page_of(tx, &text).await).await? {
        return Ok(Redirect::to(&format!("/console/{page}")).into_response());
    }
    let write = async |r: &ConsoleRequest, tx: &mut ReadTx, sink: &mut dyn Sink| {
        // A kind before a part of a name narrows nothing.
        let named = r.value("q").split_once(':').filter(|(kind, _)| meant(kind, AccountKind::ALL).is_some());
        Ok(explain::search(tx, named.map_or(r.value("q"), |(_, holder)| holder), sink).await?)
    };
    let page = |r: &ConsoleRequest, cards, is_found: Option<bool>| {
        let nothing = words!("nothing-was-found");
        let page = Page::new(words!("what-came-of-it")).about(Value::code(r.value("q")));
        page.notice("", (is_found == Some(false)).then_some(nothing)).cards(cards)
    };
    r.report((words!("title-search"), Work::Heavy), write, page).await
}

/// Where the text is an account, a kind of account, or a fact's position that is nobody's number.
async fn page_of(tx: &mut ReadTx, text: &str) -> Result<Option<String>> {
    let (first, holder) = text.split_once(':').unwrap_or((text, ""));
    let head = wallet_journal::stated_head(tx).await?.position;
    let position = text.trim_start_matches(['№', ' ']).parse().ok().filter(|at| (1..=head).contains(at));
    Ok(match (meant(first, AccountKind::ALL), position) {
        (Some(kind), _) if holder.is_empty() && Account::new(kind, None).is_err() => {
            Some(format!("accounts?kind={kind}"))
        }
        (Some(_), _) => account_called(tx, text).await.ok().map(|account| format!("accounts/{account}")),
        (None, Some(position)) => {
            let alike = directory::numbered(tx, &[searchable_number(text)].into()).await?;
            alike.iter().all(|(_, number)| *number != text).then(|| format!("facts/{position}"))
        }
        (None, None) => None,
    })
}
