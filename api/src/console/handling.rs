//! Dismissing, replaying and reopening letters: one, or a group.

use axum::{
    extract::{Path, Query},
    response::Response,
};
use kernel_http::problem::Problem;
use kernel_sheets::report::section;
use wallet_domain::letter::State;
use wallet_posting::letters::{self, Letter};

use super::{confirmation::Confirmation, letters::Listed, request::ConsoleRequest, table::Tables};
use crate::{
    Permission,
    error::Result,
    routes::letters::{self as api, Action, LetterQuery},
};

/// Letters that one press of a group's button takes, oldest first.
const GROUP_STEP_LETTERS: i64 = 20_000;

fn action(f: &ConsoleRequest) -> Result<Action> {
    let by = |default| f.by(Permission::ManageLetters, default);
    match f.value("action") {
        "replay" => Ok(Action::Replay(by("replayed")?)),
        "reopen" => Ok(Action::Reopen(by("reopened")?)),
        "dismiss" => Ok(Action::Dismiss(by("")?, f.input.has("letter"))),
        _ => Err(by("none").err().unwrap_or(Problem::bad_request("there is no such action").into())),
    }
}

/// The letter that the form names, or else those of the group that its reader could have seen.
async fn chosen(f: &ConsoleRequest, query: &LetterQuery) -> Result<Vec<Letter>> {
    if let Some(id) = f.input.number("letter", "letter")? {
        return Ok(vec![api::find(&f.app, id).await?.0]);
    }
    let (filter, seen) = (query.filter()?, f.input.number("up_to", "letter")?.unwrap_or(i64::MAX));
    let mut found = f.app.read(async |tx| api::gather(tx, filter, 0, GROUP_STEP_LETTERS).await).await?;
    found.retain(|letter| letter.id <= seen);
    Ok(found)
}

fn applies(action: &Action, letter: &Letter) -> bool {
    match action {
        Action::Replay(_) => letter.status.is_open(),
        Action::Reopen(_) => letter.status.state() == State::Dismissed,
        Action::Dismiss(_, waiting_too) => letter.status.is_open() && (*waiting_too || !letter.status.is_waiting()),
    }
}

pub async fn confirm(f: ConsoleRequest, Query(query): Query<LetterQuery>) -> Result<Response> {
    f.require_draft()?;
    let (action, all) = (action(&f)?, chosen(&f, &query).await?);
    let taken: Vec<_> = all.iter().filter(|letter| applies(&action, letter)).map(Listed::from).collect();
    let (title, effect, button) = match action {
        Action::Dismiss(..) => (
            f.t("Dismiss?", "Отклонить?"),
            f.t(
                "Their money will not post unless they are reopened.",
                "Их деньги не будут проведены, пока сообщения не откроют заново.",
            ),
            f.t("Dismiss", "Отклонить"),
        ),
        Action::Replay(_) | Action::Reopen(_) => (
            f.t("Read again?", "Прочитать заново?"),
            f.t("Those that now pass will post at once.", "Те, что теперь проходят проверки, будут сразу проведены."),
            f.t("Read again", "Прочитать заново"),
        ),
    };
    if let ([letter], []) = (&all[..], &taken[..])
        && f.input.has("letter")
    {
        return Ok(overtaken(&f, letter));
    }
    let mut lines = vec![format!("{} {}. {effect}", f.t("Letters:", "Сообщений:"), taken.len())];
    lines.extend(f.input.get("reason").map(|reason| format!("{} {reason}", f.t("Reason:", "Основание:"))));
    if all.len() > taken.len() {
        lines.push(format!(
            "{} {}.",
            f.t(
                "Left alone, since they wait and will post by themselves:",
                "Останутся, потому что ждут и проведутся сами:"
            ),
            all.len() - taken.len()
        ));
    }
    let mut tables = Tables::new(&f);
    section(&mut tables, &taken)?;
    Confirmation { title, lines, tables, button: taken.first().map(|_| button), ..Confirmation::default() }
        .show(f)
        .await
}

/// Someone else has dealt with it meanwhile.
fn overtaken(f: &ConsoleRequest, letter: &Letter) -> Response {
    let page = format!("/console/letters/{}", letter.id);
    match letter.status.dismissal().filter(|_| letter.status.state() == State::Dismissed).map(|it| &it.by.actor) {
        Some(actor) => f.regret(
            &page,
            format!("Nothing was changed: {actor} had already dismissed it."),
            format!("Ничего не изменено: сообщение уже отклонил(а) {actor}."),
        ),
        None => f.regret(
            &page,
            "Nothing was changed: the letter is no longer as you saw it.",
            "Ничего не изменено: состояние сообщения уже другое.",
        ),
    }
}

pub async fn act_on_one(mut f: ConsoleRequest, Path(id): Path<i64>) -> Result<Response> {
    f.input.set("letter", id);
    act(f, Query(LetterQuery::default())).await
}

pub async fn act(f: ConsoleRequest, Query(query): Query<LetterQuery>) -> Result<Response> {
    let (action, before) = (action(&f)?, chosen(&f, &query).await?);
    let dismisser = if let Action::Dismiss(by, _) = &action { Some(by.clone()) } else { None };
    let is_one = f.input.has("letter");
    let ids: Vec<_> =
        before.iter().filter(|letter| is_one || applies(&action, letter)).map(|letter| letter.id).collect();
    api::act(&f.app, ids.clone(), action).await?;
    let after = f.app.read(async move |tx| Ok(letters::by_ids(tx, &ids).await?)).await?;

    let page =
        after.first().filter(|_| is_one).map_or("/console/letters".into(), |it| format!("/console/letters/{}", it.id));
    let is_mine = |it: &&Letter| {
        it.status.state() == State::Dismissed && it.status.dismissal().map(|it| &it.by) == dismisser.as_ref()
    };
    let (mine, open) = (after.iter().filter(is_mine).count(), after.iter().filter(|it| it.status.is_open()).count());
    let closed = after.len() - open;
    Ok(match (dismisser.is_some(), is_one) {
        (true, true) if mine == 0 => overtaken(&f, &after[0]),
        (true, _) if mine == 0 => f.regret(
            &page,
            "Nothing was changed: these letters are no longer open.",
            "Ничего не изменено: эти сообщения уже закрыты.",
        ),
        (true, _) => f.tell(&page, format!("Letters dismissed: {mine}."), format!("Отклонено сообщений: {mine}.")),
        (false, true) if open > 0 => f.regret(
            &page,
            "It was read again, and still cannot be posted.",
            "Сообщение прочитано заново, но провести его по-прежнему нельзя.",
        ),
        (false, _) => f.tell(
            &page,
            format!("Read again. Closed: {closed}. Still open: {open}."),
            format!("Прочитано заново. Закрыто: {closed}. Осталось открытыми: {open}."),
        ),
    })
}
