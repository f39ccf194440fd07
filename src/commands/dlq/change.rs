use anyhow::Result;
use serde_json::json;
use wallet_domain::Attribution;
use wallet_operations::{HandleLetters, LetterAction};
use wallet_posting::{Reader, letters, step::Mode};

use super::{read::LetterTable, selection::Selection};
use crate::{
    context::Context,
    options::ActorOption,
    output::{counted, note},
};

/// Letters that a dry run reads at a time.
const PAGE_LETTERS: usize = 2_000;

pub async fn handle(
    request: HandleLetters,
    selection: &Selection,
    (actor, reader): (ActorOption, Reader),
    context: &mut Context,
) -> Result<()> {
    let action = request.action;
    let plan = context.take(&actor.operator()?, request, Mode::unless_dry_run(selection.dry_run), reader).await?;
    plan.passed_over.iter().for_each(|(id, state)| note(format_args!("Letter {id} is {state}, so it stays as it is.")));
    if plan.spared > 0 {
        note(format_args!("Left {} alone; --include-waiting takes those too.", counted(plan.spared, "waiting letter")));
    }
    if selection.dry_run {
        return list(&plan.taken, context).await;
    }
    let (count, open) = (plan.taken.len(), plan.open);
    let done = match action {
        LetterAction::Replay => "Replayed",
        LetterAction::Dismiss => "Dismissed",
        LetterAction::Reopen => "Reopened",
    };
    let rest = if open > 0 { format!("; {open} still open") } else { String::new() };
    context.out.needs_attention = action == LetterAction::Replay && open > 0;
    Ok(context
        .out
        .result(&json!({"letters": count, "open": open}), format_args!("{done} {}{rest}.", counted(count, "letter")))?)
}

async fn list(ids: &[i64], context: &mut Context) -> Result<()> {
    let (mut tx, mut table) = (context.begin_current_read().await?, LetterTable::new());
    for page in ids.chunks(PAGE_LETTERS) {
        letters::by_ids(&mut tx, page).await?.iter().try_for_each(|letter| table.row(&mut context.out, letter))?;
    }
    Ok(table.0.finish(&mut context.out, "No letters would change.")?)
}

pub async fn dismiss_deleted(by: &Attribution, context: &mut Context) -> Result<()> {
    let count = context.writer().await?.dismiss_deleted(by).await?.len();
    let words = format_args!("Recorded the loss of {}.", counted(count, "letter"));
    Ok(context.out.result(&json!({"letters": count, "open": 0}), words)?)
}
