//! The log of actions.

use axum::response::Response;
use kernel_sheets::{Cell, Lang, Words, report::Sink, row};
use kernel_store::ReadTx;
use uuid::Uuid;
use wallet_audit::{Term, Time, Worded, in_russian, vocabulary};
use wallet_domain::{Action, ActionKind, Kopecks};
use wallet_journal::actions::{self, Logged};

use super::{report::Work, reports::Report, request::ConsoleRequest};
use crate::error::Result;

row! {
    Listed("action", Words("The log of actions", "Журнал действий")) {
        at: Time = ("Time (Moscow)", "Время (МСК)"),
        action: Term = ("Action", "Действие"),
        actor: String = ("By", "Автор"),
        letter_id: Option<i64> = ("Letter", "Сообщение"),
        request_id: Option<Uuid> = ("Request", "Запрос"),
        why: Worded = ("Reason", "Основание"),
        outcome: Option<Worded> = ("Outcome", "Итог"),
    }
}

/// In Russian too, if it is one of the wallet's own phrases.
fn worded(text: &str) -> Worded {
    Worded::new(text, in_russian(text).unwrap_or(text.into()))
}

fn outcome(kind: ActionKind, detail: &str) -> Worded {
    let amount =
        Kopecks::parse_rubles(detail).ok().map(|above| Lang::ALL.map(|lang| Cell::Money(above).shown(lang) + " ₽"));
    match (kind, amount, vocabulary::name(detail)) {
        (ActionKind::RequireApprovals, Some([english, russian]), _) => Worded::new(english, russian),
        (ActionKind::RequireApprovals, None, _) => Worded::new("off", "выключено"),
        (ActionKind::ReopenPeriod, ..) => Worded::new(detail, detail.replace("to ", "по ")),
        (.., Some(Words(english, russian))) => Worded::new(english, russian),
        _ => worded(detail),
    }
}

impl From<&Logged> for Listed {
    fn from(logged: &Logged) -> Self {
        let Action { kind, at, actor, reason, letter, about, detail } = &logged.action;
        Self {
            at: Time(*at),
            action: Term(kind.name()),
            actor: actor.clone(),
            letter_id: *letter,
            request_id: about.filter(|_| letter.is_none()),
            why: worded(reason),
            outcome: detail.as_ref().filter(|_| *kind != ActionKind::Request).map(|detail| outcome(*kind, detail)),
        }
    }
}

pub async fn list(f: ConsoleRequest) -> Result<Response> {
    let write = async |tx: &mut ReadTx, sink: &mut dyn Sink| {
        let mut after = 0;
        sink.begin(Listed::SECTION)?;
        while let page @ [.., last] = &actions::page(tx, after).await?[..] {
            page.iter().try_for_each(|logged| sink.row(&Listed::from(logged)))?;
            after = last.number;
        }
        Ok(())
    };
    f.report(("actions", Work::Light), write, Report::titled(Listed::SECTION.title)).await
}
