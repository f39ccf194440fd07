use anyhow::Result;
use serde_json::json;
use wallet_domain::{Attribution, letter::State};
use wallet_posting::{
    Reader, Writer,
    letters::{self, Letter},
};

use super::{read::LetterTable, selection::Selection};
use crate::{
    context::Context,
    output::{counted, note},
};

pub async fn replay(selection: &Selection, reader: Reader, by: &Attribution, context: &mut Context) -> Result<()> {
    let Some((mut writer, ids)) = choose(selection, State::Open, |_| true, context).await? else { return Ok(()) };
    writer.replay(&ids, reader, by).await?;
    context.out.needs_attention = report("Replayed", &writer, ids, context).await?;
    Ok(())
}

pub async fn reopen(selection: &Selection, reader: Reader, by: &Attribution, context: &mut Context) -> Result<()> {
    let Some((mut writer, ids)) = choose(selection, State::Dismissed, |_| true, context).await? else { return Ok(()) };
    writer.reopen(&ids, reader, by).await?;
    report("Reopened", &writer, ids, context).await.map(drop)
}

pub async fn dismiss(
    selection: &Selection,
    by: &Attribution,
    include_waiting: bool,
    context: &mut Context,
) -> Result<()> {
    let (waiting_too, mut spared) = (include_waiting || !selection.ids.is_empty(), 0);
    let is_wanted = |letter: &Letter| {
        let is_spared = letter.status.is_waiting() && !waiting_too;
        spared += u64::from(is_spared);
        !is_spared
    };
    let chosen = choose(selection, State::Open, is_wanted, context).await?;
    if spared > 0 {
        note(format_args!("Left {} alone; --include-waiting takes those too.", counted(spared, "waiting letter")));
    }
    let Some((mut writer, ids)) = chosen else { return Ok(()) };
    writer.dismiss(&ids, by, waiting_too).await?;
    report("Dismissed", &writer, ids, context).await.map(drop)
}

pub async fn dismiss_deleted(by: &Attribution, context: &mut Context) -> Result<()> {
    let count = context.writer().await?.dismiss_deleted(by).await?.len();
    let words = format_args!("Recorded the loss of {}.", counted(count, "letter"));
    Ok(context.out.result(&json!({"letters": count, "open": 0}), words)?)
}

/// The letters to act on, or `None` after listing them for a dry run.
async fn choose(
    selection: &Selection,
    state: State,
    mut is_wanted: impl FnMut(&Letter) -> bool,
    context: &mut Context,
) -> Result<Option<(Writer, Vec<i64>)>> {
    let writer = if selection.dry_run { None } else { Some(context.writer().await?) };
    let mut tx = context.begin_current_read().await?;
    let (mut ids, mut table) = (Vec::new(), LetterTable::new());
    let take = |letter: &Letter| {
        if letter.status.state() != state {
            note(format_args!("Letter {} is {}, so it stays as it is.", letter.id, letter.status.state()));
        } else if is_wanted(letter) {
            ids.push(letter.id);
            if selection.dry_run {
                table.row(&mut context.out, letter)?;
            }
        }
        Ok(())
    };
    selection.each(&mut tx, state, take).await?;
    if selection.dry_run {
        table.0.finish(&mut context.out, "No letters would change.")?;
    }
    Ok(writer.map(|writer| (writer, ids)))
}

/// Says whether any of the letters is open.
async fn report(done: &str, writer: &Writer, ids: Vec<i64>, context: &mut Context) -> Result<bool> {
    let count = ids.len();
    let open = letters::count_open(&mut writer.db().begin_read().await?, ids).await?;
    let rest = if open > 0 { format!("; {open} still open") } else { String::new() };
    let words = format_args!("{done} {}{rest}.", counted(count, "letter"));
    context.out.result(&json!({"letters": count, "open": open}), words)?;
    Ok(open > 0)
}
