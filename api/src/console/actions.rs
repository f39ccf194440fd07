//! The log of actions.

use axum::response::Response;
use kernel_pages::Page;
use kernel_sheets::{report::Sink, row};
use kernel_store::ReadTx;
use kernel_values::{Cell, words};
use uuid::Uuid;
use wallet_audit::{Term, Time};
use wallet_domain::Action;
use wallet_journal::actions::{self, Logged};

use super::{report::Work, request::ConsoleRequest};
use crate::{error::Result, views::ActionView};

row! {
    Listed("action", words!("log-of-actions")) {
        at: Time = "time-moscow",
        action: Term = "action",
        actor: String = "by",
        letter_id: Option<i64> = "letter",
        request_id: Option<Uuid> = "request",
        why: Cell = "reason",
        outcome: Option<Cell> = "outcome",
    }
}

impl From<&Logged> for Listed {
    fn from(logged: &Logged) -> Self {
        let Action { kind, at, actor, letter, about, .. } = &logged.action;
        Self {
            at: Time(*at),
            action: Term(kind.name()),
            actor: actor.clone(),
            letter_id: *letter,
            request_id: about.filter(|_| letter.is_none()),
            why: ActionView::reason(&logged.action),
            outcome: ActionView::outcome(&logged.action),
        }
    }
}

pub async fn list(r: ConsoleRequest) -> Result<Response> {
    let write = async |_: &ConsoleRequest, tx: &mut ReadTx, sink: &mut dyn Sink| {
        let mut after = 0;
        sink.begin(Listed::SECTION)?;
        while let page @ [.., last] = &actions::page(tx, after).await?[..] {
            page.iter().try_for_each(|logged| sink.row(&Listed::from(logged)))?;
            after = last.number;
        }
        Ok(())
    };
    r.report((Listed::SECTION.title, Work::Light), write, |r, cards, _| {
        r.listing(Page::new(Listed::SECTION.title), cards)
    })
    .await
}
