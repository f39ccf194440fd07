//! Dead letters by their cause, and in lists.

use askama::Template;
use axum::{extract::Query, response::Response};
use kernel_pages::encoded;
use kernel_sheets::{Words, report::Sink, row};
use kernel_store::ReadTx;
use uuid::Uuid;
use wallet_audit::{Money, Term, Time, Worded, vocabulary};
use wallet_domain::{Code, letter::State};
use wallet_posting::letters::{self, Group, Letter, Listing};

use super::{
    report::Work,
    reports::Report,
    request::{ConsoleRequest, render},
};
use crate::{error::Result, routes::letters::LetterQuery};

row! {
    Listed("letter", Words("Dead letters", "Непроведённые сообщения")) {
        id: i64 = ("Letter", "Номер"),
        state: Term = ("State", "Состояние"),
        occurred_at: Option<Time> = ("Occurred (Moscow)", "Дата (МСК)"),
        made_at: Time = ("Arrived (Moscow)", "Получено (МСК)"),
        source_id: Option<Uuid> = ("Source id", "Идентификатор"),
        amount: Option<Money> = ("Amount, ₽", "Сумма, ₽"),
        cause: Worded = ("Cause", "Причина"),
        dismissed_by: Option<String> = ("Dismissed by", "Кем отклонено"),
    }
}

impl From<&Letter> for Listed {
    fn from(letter: &Letter) -> Self {
        let dismissal = letter.status.dismissal().filter(|_| letter.status.state() == State::Dismissed);
        Self {
            id: letter.id,
            state: Term(letter.status.name()),
            occurred_at: letter.occurred_at.map(Time),
            made_at: Time(letter.made_at),
            source_id: letter.source_id,
            amount: letter.draft().map(|draft| Money(draft.transaction.total())),
            cause: vocabulary::reason(letter.refusal()),
            dismissed_by: dismissal.map(|it| it.by.actor.clone()),
        }
    }
}

#[derive(Template)]
#[template(path = "letter_groups.html")]
struct Groups {
    f: ConsoleRequest,
    state: State,
    groups: Vec<Group>,
}

impl Groups {
    /// The query that picks a group's letters.
    fn query(&self, group: &Group) -> String {
        let field = encoded(group.field.as_deref().unwrap_or_default());
        format!("state={}&topic={}&code={}&field={field}", self.state, group.topic.short_name(), group.code)
    }
}

pub async fn groups(f: ConsoleRequest, Query(query): Query<LetterQuery>) -> Result<Response> {
    let filter = query.filter()?;
    let state = filter.state.unwrap_or(State::Open);
    let groups = f.app.read(async |tx| Ok(letters::summary(tx, filter).await?)).await?;
    Ok(render(f.status(), Groups { f, state, groups }))
}

pub async fn list(f: ConsoleRequest, Query(query): Query<LetterQuery>) -> Result<Response> {
    let filter = query.filter()?;
    let title = filter.code.and_then(|code| vocabulary::name(code.name())).unwrap_or(Listed::SECTION.title);
    let write = async |tx: &mut ReadTx, sink: &mut dyn Sink| {
        let mut listing = Listing::new(tx, filter, 0).await?;
        sink.begin(Listed::SECTION)?;
        while let Some(page) = listing.next_page(tx).await? {
            page.iter().try_for_each(|letter| sink.row(&Listed::from(letter)))?;
        }
        Ok(())
    };
    f.report(("dead letters", Work::Light), write, Report::titled(title)).await
}

/// What to do about a code.
pub fn remedy(code: Code) -> Words {
    match code {
        Code::Uncovered | Code::SourceNotPosted => Words(
            "It posts by itself as soon as what it waits for arrives. Look for a refused credit before anything else.",
            "Проведётся само, как только придёт недостающее. Прежде всего поищите непроведённое начисление.",
        ),
        Code::DuplicateConflict | Code::ReferralDrift => Words(
            "Rewards and the wallet disagree about posted money. Decide who is right, adjust if need be, then dismiss.",
            "Сервис начислений и кошелёк расходятся. Решите, кто прав, при необходимости скорректируйте и отклоните.",
        ),
        Code::Damaged | Code::NotStored => Words(
            "Nothing was posted. An operator must look at the database first; then replay it.",
            "Ничего не проведено. Сначала оператор должен проверить базу данных; затем повторите.",
        ),
        Code::UnknownEnum
        | Code::SumMismatch
        | Code::CurrencyMismatch
        | Code::InvalidAmount
        | Code::Malformed
        | Code::SettlementDiffers
        | Code::PeriodClosed => Words(
            "Nothing was posted. Ask rewards for a corrected message, or post the money by hand.",
            "Ничего не проведено. Запросите исправленное сообщение или проведите сумму вручную.",
        ),
    }
}
