//! Requests that wait for a second person, and the amount above which they are needed.

use askama::Template;
use axum::{extract::Path, response::Response};
use kernel_http::problem::Problem;
use kernel_sheets::{
    Cell, Lang, Words,
    report::{Sink, section},
    row,
};
use kernel_store::ReadTx;
use uuid::Uuid;
use wallet_audit::{Labels, Money, Term, Time, Worded};
use wallet_domain::{
    Kopecks,
    rules::approval::{Instruction, Reversed, Threshold, is_same_person},
};
use wallet_posting::approvals::{self, Request, RequestState};

use super::{
    adjustments::{instruct, outcome, preview},
    confirmation::Confirmation,
    report::Work,
    request::{ConsoleRequest, render},
    table::{Table, Tables},
};
use crate::{Permission, error::Result};

row! {
    Listed("request", Words("Requests", "Запросы")) {
        request_id: Uuid = ("Request", "Запрос"),
        at: Time = ("Asked (Moscow)", "Создан (МСК)"),
        actor: String = ("By", "Автор"),
        words: Worded = ("Asks to", "Что сделать"),
        amount: Option<Money> = ("Amount, ₽", "Сумма, ₽"),
        reason: String = ("Reason", "Основание"),
        state: Term = ("State", "Состояние"),
        approver: Option<String> = ("Decided by", "Кем решено"),
    }
}

impl Listed {
    fn new(request: &Request, labels: &Labels) -> Self {
        let (words, amount) = match &request.instruction {
            Instruction::Adjust(rows) => {
                let sum = Kopecks(rows.iter().map(|row| row.amount.kopecks().0).fold(0, i64::saturating_add));
                let words = match &rows[..] {
                    [only] => {
                        let [debit, credit] = [only.debit, only.credit].map(|side| labels.account(side));
                        let [english, russian] =
                            Lang::ALL.map(|lang| format!("{} → {}", debit.say(lang), credit.say(lang)));
                        Worded::new(english, russian)
                    }
                    _ => Worded::new(
                        format!("Post adjustments: {}", rows.len()),
                        format!("Провести корректировок: {}", rows.len()),
                    ),
                };
                (words, Some(Money(sum)))
            }
            Instruction::Reverse { what: Reversed::Adjustment(id), .. } => {
                (Worded::new(format!("Reverse the adjustment {id}"), format!("Сторнировать корректировку {id}")), None)
            }
            Instruction::Reverse { what: Reversed::Settlement(id), .. } => (
                Worded::new(
                    format!("Undo the settlement of letter № {id}"),
                    format!("Сторнировать проведённое по сообщению № {id}"),
                ),
                None,
            ),
            Instruction::SetThreshold { threshold, .. } => (in_words(*threshold), None),
        };
        let (actor, reason, state) =
            (request.by.actor.clone(), request.by.reason.clone(), Term(request.state().name()));
        let approver = request.decision.as_ref().map(|decision| decision.actor.clone());
        Self { request_id: request.id, at: Time(request.at), actor, words, amount, reason, state, approver }
    }
}

fn in_words(Threshold(above): Threshold) -> Worded {
    match above.map(|above| Lang::ALL.map(|lang| Cell::Money(above).shown(lang))) {
        Some([english, russian]) => Worded::new(
            format!("More than {english} ₽ by hand takes a second person."),
            format!("Больше {russian} ₽ вручную — только с подтверждением второго сотрудника."),
        ),
        None => Worded::new("No amount takes a second person.", "Подтверждение второго сотрудника не требуется."),
    }
}

#[derive(Template)]
#[template(path = "approvals.html")]
struct List {
    f: ConsoleRequest,
    threshold: Option<Worded>,
    tables: Tables,
}

#[derive(Template)]
#[template(path = "request.html")]
struct One {
    f: ConsoleRequest,
    request: Request,
    listed: Listed,
    tables: Tables,
    warnings: Vec<String>,
    /// Why it could not be approved now.
    refusal: Option<String>,
}

impl One {
    fn is_own(&self) -> bool {
        is_same_person(self.f.user(), &self.request.by.actor)
    }
}

pub async fn list(f: ConsoleRequest) -> Result<Response> {
    let write = async |tx: &mut ReadTx, sink: &mut dyn Sink| {
        let mut all = Vec::new();
        for state in RequestState::ALL {
            all.extend(approvals::requests(tx, state).await?);
        }
        all.sort_by_key(|request| (request.decision.is_some(), -request.number));
        let rows = all
            .iter()
            .filter_map(|it| if let Instruction::Adjust(rows) = &it.instruction { rows.first() } else { None });
        let labels = Labels::of(tx, rows.flat_map(|row| [row.debit.holder(), row.credit.holder()]).flatten()).await?;
        section(sink, &all.iter().map(|request| Listed::new(request, &labels)).collect::<Vec<_>>())?;
        Ok(in_words(approvals::threshold(tx).await?))
    };
    f.report(("requests", Work::Light), write, |f, tables, threshold| List { f, threshold, tables }).await
}

pub async fn show(mut f: ConsoleRequest, Path(id): Path<Uuid>) -> Result<Response> {
    let reader = f.app.reader;
    let (request, answer) = f.app.write(async move |writer| Ok(writer.preview(id, reader).await?)).await?;
    // A refusal starts with its code.
    let refusal = answer.as_ref().err().map(|cause| {
        cause.split_once(": ").filter(|_| cause.starts_with("WALLET_")).map_or(cause.clone(), |(_, words)| words.into())
    });
    let ((tables, warnings), listed) =
        (preview(&mut f, &answer.unwrap_or_default()).await?, Listed::new(&request, &Labels::default()));
    let texts = [listed.words.say(f.lang), &listed.actor, listed.approver.as_deref().unwrap_or_default()].join(" ");
    f.learn(kernel_pages::guids(&texts).map(|(_, id)| id).collect::<Vec<_>>()).await?;
    Ok(render(f.status(), One { f, request, listed, tables, warnings, refusal }))
}

pub async fn decide(f: ConsoleRequest, Path(id): Path<Uuid>) -> Result<Response> {
    let (is_approved, reader) = (f.value("decision") == "approve", f.app.reader);
    let by = f.by(Permission::Approve, if is_approved { "approved" } else { "declined" })?;
    let request = f.app.write(async move |writer| {
        Ok(if is_approved { writer.approve(id, &by, reader).await?.0 } else { writer.decline(id, &by).await? })
    });
    let (decider, page) =
        (request.await?.decision.map(|it| it.actor).unwrap_or_default(), format!("/console/approvals/{id}"));
    Ok(match is_approved {
        _ if decider != f.user() => {
            f.regret(&page, format!("{decider} had already decided it."), format!("Решение уже принял(а) {decider}."))
        }
        true => f.tell(&page, "Approved, and carried out.", "Подтверждено и выполнено."),
        false => f.tell(&page, "Declined. Nothing was done.", "Отклонено. Ничего не сделано."),
    })
}

fn new_threshold(f: &ConsoleRequest) -> Result<(Threshold, Instruction)> {
    let permission = if f.may(Permission::Approve) { Permission::Approve } else { Permission::Adjust };
    let (by, threshold) = (f.by(permission, "")?, Threshold(f.input.amount("above")?));
    if threshold.0.is_some_and(|above| above < Kopecks::ZERO) {
        return Err(Problem::bad_request("the amount is negative").into());
    }
    Ok((threshold, Instruction::SetThreshold { threshold, by }))
}

pub async fn confirm_threshold(f: ConsoleRequest) -> Result<Response> {
    f.require_draft()?;
    let (threshold, instruction) = new_threshold(&f)?;
    let (rule, button) = match instruct(&f, instruction, Vec::new(), true).await?.needs_approval {
        true => (
            f.t("Loosening the rule takes a second person.", "Ослабить правило можно только с подтверждением."),
            f.t("Send for approval", "Отправить на подтверждение"),
        ),
        false => (
            f.t(
                "Loosening it again will take a second person.",
                "Ослабить его потом можно будет только с подтверждением.",
            ),
            f.t("Set it", "Установить"),
        ),
    };
    let (title, lines) =
        (f.t("Change the threshold?", "Изменить порог?"), vec![f.say(&in_words(threshold)), rule.into()]);
    Confirmation { title, lines, button: Some(button), ..Confirmation::default() }.show(f).await
}

pub async fn set_threshold(f: ConsoleRequest) -> Result<Response> {
    let answer = instruct(&f, new_threshold(&f)?.1, Vec::new(), false).await?;
    Ok(if answer.needs_approval {
        outcome(&f, &answer, None)
    } else {
        f.tell("/console/approvals", "The threshold is set.", "Порог установлен.")
    })
}
