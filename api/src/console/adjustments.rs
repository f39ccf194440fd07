//! Moving money by hand: what a form would post, and posting it.

use axum::{extract::Path, response::Response};
use kernel_pages::guids;
use kernel_sheets::{
    Words,
    report::{Sink, TOTAL, section},
    row,
};
use uuid::Uuid;
use wallet_audit::{Labels, Money, Term, Worded};
use wallet_domain::{
    Day, Key, Kopecks, OperationKind,
    rules::approval::{Instruction, Reversed},
};
use wallet_posting::{Adjusted, Answer, Authority, letters, periods};

use super::{
    adjustment_form, confirmation::Confirmation, request::ConsoleRequest, table::Tables, wording::day_in_words,
};
use crate::{
    Permission,
    error::{Error, Result},
};

/// A file may have a warning for every row.
const WARNINGS_MAX: usize = 50;

row! {
    Planned("planned", Words("Adjustments", "Корректировки")) {
        day: Worded = ("Day", "Дата"),
        debit: Worded = ("Debit", "Дебет"),
        credit: Worded = ("Credit", "Кредит"),
        amount: Money = ("Amount, ₽", "Сумма, ₽"),
        purpose: Option<Term> = ("Purpose", "Назначение"),
        position: Option<i64> = ("Posted before", "Проведено ранее"),
    }
}

row! {
    PlannedTotal("total", TOTAL) {
        amount: Money = ("Amount, ₽", "Сумма, ₽"),
    }
}

/// `rows` are the numbers by which an error names each adjustment.
pub async fn instruct(f: &ConsoleRequest, instruction: Instruction, rows: Vec<u64>, dry_run: bool) -> Result<Answer> {
    let (authority, reader) =
        (Authority { is_proven: true, manages_letters: f.may(Permission::ManageLetters) }, f.app.reader);
    let names_rows = rows.len() > 1 || f.input.file.is_some();
    f.app
        .write(async move |writer| {
            writer.instruct(instruction, authority, reader, dry_run).await.map_err(|error| {
                let (row, Error(problem)) =
                    (error.place().and_then(|place| rows.get(place)).filter(|_| names_rows), error.into());
                Error(row.map_or(problem.clone(), |row| problem.with_context(format_args!("row {row}"))))
            })
        })
        .await
}

/// The rows of an answer, and its warnings in the reader's language.
pub async fn preview(f: &mut ConsoleRequest, answer: &Answer) -> Result<(Tables, Vec<String>)> {
    let planned = |Adjusted { draft, position, is_new, .. }: &Adjusted| {
        let mut entries: Vec<_> = draft.transaction.entries().into();
        entries.sort_by_key(|entry| entry.change());
        let [debit, credit] = [0, 1].map(|side| Labels::default().account(entries[side].account));
        let [english, russian] = kernel_sheets::Lang::ALL.map(|lang| day_in_words(draft.occurred_at.day(), lang));
        let (amount, purpose) = (Money(draft.transaction.total()), draft.concerns.purpose.map(|it| Term(it.name())));
        Planned {
            day: Worded::new(english, russian),
            debit,
            credit,
            amount,
            purpose,
            position: (!is_new).then_some(*position),
        }
    };
    let mut tables = Tables::new(f);
    section(&mut tables, &answer.adjusted.iter().map(planned).collect::<Vec<_>>())?;
    if answer.adjusted.len() > 1 {
        let amounts = answer.adjusted.iter().map(|it| it.draft.transaction.total().0);
        tables.row(&PlannedTotal { amount: Money(Kopecks(amounts.fold(0, i64::saturating_add))) })?;
    }
    let mut warnings: Vec<_> =
        answer.adjusted.iter().flat_map(|it| &it.warnings).map(|warning| &warning.words).collect();
    warnings.dedup();
    let more = warnings
        .len()
        .checked_sub(WARNINGS_MAX + 1)
        .map(|more| format!("{} {}", f.t("More warnings:", "Ещё предупреждений:"), more + 1));
    warnings.truncate(WARNINGS_MAX);
    f.learn(warnings.iter().flat_map(|words| guids(words)).map(|(_, id)| id).chain(tables.ids()).collect::<Vec<_>>())
        .await?;
    Ok((tables, warnings.iter().map(|words| f.message(words)).chain(more).collect()))
}

async fn ask(
    mut f: ConsoleRequest,
    title: &'static str,
    button: &'static str,
    answer: &Answer,
    mut lines: Vec<String>,
) -> Result<Response> {
    let (tables, warnings) = preview(&mut f, answer).await?;
    if !answer.adjusted.iter().any(|it| it.is_new) {
        let title = f.t("This has been posted already", "Это уже проведено");
        return Confirmation { title, warnings, tables, ..Confirmation::default() }.show(f).await;
    }
    for (name, label) in [("reason", f.t("Reason:", "Основание:")), ("document", f.t("Document:", "Документ:"))]
    {
        lines.extend(f.input.get(name).map(|text| format!("{label} {text}")));
    }
    for letter in &answer.settled {
        let state = f.name(letter.status.name()).to_lowercase();
        lines.push(format!("{} {} {} {state}.", f.t("Letter №", "Сообщение №"), letter.id, f.t("will be:", "станет:")));
    }
    if answer.woken > 0 {
        lines.push(format!(
            "{} {}.",
            f.t("Waiting operations that will post after it:", "Следом проведутся ожидающие операции:"),
            answer.woken
        ));
    }
    if answer.needs_approval {
        lines
            .push(f.t("This amount takes a second person.", "Такую сумму должен подтвердить второй сотрудник.").into());
    }
    let button = Some(if answer.needs_approval {
        f.t("Send for approval", "Отправить на подтверждение")
    } else {
        button
    });
    Confirmation { title, lines, warnings, tables, button }.show(f).await
}

pub async fn confirm(f: ConsoleRequest) -> Result<Response> {
    f.require_draft()?;
    let (read, reading) = adjustment_form::read(&f).await?;
    let (rows, adjustments) = read.into_iter().unzip();
    let answer = instruct(&f, Instruction::Adjust(adjustments), rows, true).await?;
    let mut lines = f.of_reading(&reading);
    if f.input.has("acceptDifference") {
        lines.push(
            f.t(
                "You have marked that it is meant to differ from the message.",
                "Вы отметили, что отличие от сообщения намеренное.",
            )
            .into(),
        );
    }
    if f.input.has("letter") && !f.input.has("settles") {
        lines.push(
            f.t(
                "It does not take the letter’s place, so the letter stays open and may still post.",
                "Это не заменяет сообщение: оно останется открытым и ещё может провестись.",
            )
            .into(),
        );
    }
    if f.input.has("letter") && !f.input.has("occurredAt") {
        lines.push(
            f.t(
                "The day is empty, so it counts today and not in the message’s month.",
                "Дата не указана, поэтому сумма будет учтена сегодня, а не в месяце сообщения.",
            )
            .into(),
        );
    }
    let (title, button) = (f.t("Post this?", "Провести?"), f.t("Post", "Провести"));
    ask(f, title, button, &answer, lines).await
}

pub async fn post(f: ConsoleRequest) -> Result<Response> {
    let (rows, adjustments) = adjustment_form::read(&f).await?.0.into_iter().unzip();
    let answer = instruct(&f, Instruction::Adjust(adjustments), rows, false).await?;
    Ok(outcome(&f, &answer, f.input.number("letter", "letter")?))
}

/// An adjustment that settles a letter is reversed with the rest of its settlement, each on its own day.
async fn reversal(f: &ConsoleRequest, id: Uuid) -> Result<(Instruction, Option<i64>)> {
    let (by, key) = (f.by(Permission::Adjust, "")?, Key::new(OperationKind::Adjustment, id));
    let letter =
        f.app.read(async move |tx| match &wallet_journal::facts_by_key(tx, &[key, key.correction()]).await?[..] {
            [standing] => Ok(letters::settled_by(tx, standing).await?.map(|letter| letter.id)),
            _ => Ok(None),
        });
    let (letter, occurred_at) = (letter.await?, f.input.parse::<Day>("occurredAt", "date")?.map(Day::start));
    let what = letter.map_or(Reversed::Adjustment(id), Reversed::Settlement);
    Ok((Instruction::Reverse { what, by, occurred_at }, letter))
}

pub async fn confirm_reversal(f: ConsoleRequest, Path(id): Path<Uuid>) -> Result<Response> {
    f.require_draft()?;
    let (instruction, letter) = reversal(&f, id).await?;
    let mut answer = instruct(&f, instruction, Vec::new(), true).await?;
    answer.adjusted.retain(|it| it.is_new || letter.is_none());
    let whole = letter.map(|id| {
        format!(
            "{} {id}.",
            f.t(
                "This undoes the whole settlement, and opens again letter №",
                "Сторнируется всё, что проведено вместо сообщения, и снова откроется сообщение №"
            )
        )
    });
    let closed = f.app.read(async |tx| Ok(periods::closed(tx).await?)).await?.0;
    let is_moved = answer.adjusted.iter().any(|it| Some(it.draft.occurred_at) == closed.map(Day::end));
    let moved = is_moved.then(|| {
        f.t(
            "What is in a closed period is reversed on the first open day.",
            "То, что относится к закрытому периоду, сторнируется первым открытым днём.",
        )
        .into()
    });
    let (title, button) = (f.t("Reverse this?", "Сторнировать?"), f.t("Reverse", "Сторнировать"));
    ask(f, title, button, &answer, whole.into_iter().chain(moved).collect()).await
}

pub async fn reverse(f: ConsoleRequest, Path(id): Path<Uuid>) -> Result<Response> {
    let (instruction, letter) = reversal(&f, id).await?;
    Ok(outcome(&f, &instruct(&f, instruction, Vec::new(), false).await?, letter))
}

pub fn outcome(f: &ConsoleRequest, answer: &Answer, letter: Option<i64>) -> Response {
    if let Some(request) = &answer.request {
        let page = format!("/console/approvals/{}", request.id);
        return f.tell(
            &page,
            "Sent for approval. Nothing is done until another person approves it.",
            "Отправлено на подтверждение. Пока его нет, ничего не сделано.",
        );
    }
    let fact = answer.adjusted.last().map_or("/console".into(), |last| format!("/console/facts/{}", last.position));
    let page = letter.map_or(fact, |id| format!("/console/letters/{id}"));
    match answer.adjusted.iter().filter(|it| it.is_new).count() {
        0 => f.regret(
            &page,
            "This had been posted before, so nothing more was posted now.",
            "Это уже было проведено раньше, поэтому сейчас ничего не проведено.",
        ),
        count => f.tell(&page, format!("Posted. Facts: {count}."), format!("Проведено. Проводок: {count}.")),
    }
}
