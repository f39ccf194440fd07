use anyhow::Result;
use kernel_cli::{actor::Actor, output::counted, table::Table};
use kernel_sheets::cells;
use kernel_store::Database;
use rewards_domain::Refusal;
use rewards_storage::letters::{self, Letter};
use serde_json::json;

use crate::context::Context;

const PAGE_LETTERS: i64 = 5_000;

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// List the open letters, oldest first
    List,
    /// Print a letter's message as it arrived. It may hold amounts
    Show { id: i64 },
    /// Consume their messages again, by today's rules and terms
    Replay {
        #[arg(required_unless_present = "all", value_name = "ID")]
        ids: Vec<i64>,
        /// Every open letter
        #[arg(long, conflicts_with = "ids")]
        all: bool,
        #[command(flatten)]
        actor: Actor,
    },
    /// Close letters that will never pass
    Dismiss {
        #[arg(required = true, value_name = "ID")]
        ids: Vec<i64>,
        /// Why, for the record
        #[arg(long)]
        reason: String,
        #[command(flatten)]
        actor: Actor,
    },
}

pub async fn run(Args { command }: Args, context: &mut Context) -> Result<()> {
    match command {
        Command::List => list(context).await,
        Command::Show { id } => show(id, context).await,
        Command::Replay { ids, all, actor } => replay(ids, all, &actor.name()?, context).await,
        Command::Dismiss { mut ids, reason, actor } => {
            ids.sort_unstable();
            ids.dedup();
            context.existing_service().await?.dismiss(&ids, &actor.name()?, &reason).await?;
            Ok(context
                .out
                .result(&json!({"dismissed": ids}), format_args!("Dismissed {}.", counted(ids.len(), "letter")))?)
        }
    }
}

async fn for_each_open(context: &mut Context, mut each: impl FnMut(Letter, &mut Context) -> Result<()>) -> Result<()> {
    let (mut tx, mut after) = (context.snapshot().await?, 0);
    loop {
        let page = letters::open(&mut tx, after, PAGE_LETTERS).await?;
        let Some(last) = page.last() else { return Ok(()) };
        after = last.id;
        page.into_iter().try_for_each(|letter| each(letter, context))?;
    }
}

async fn list(context: &mut Context) -> Result<()> {
    let mut table = Table::new(&["Id", "Refused, Moscow", "Topic", "Place", "Code", "Reason"]);
    let print = |Letter { id, topic, place, refusal: Refusal { code, reason }, refused_at, .. },
                 Context { out, .. }: &mut _| {
        Ok(if out.json {
            let (code, topic) = (code.name(), topic.name());
            out.json_line(&json!({"id": id, "code": code, "reason": reason, "topic": topic, "place": place, "refusedAt": refused_at}))
        } else {
            table.row(out, cells![id, refused_at, topic.short_name(), place, code.name(), reason])
        }?)
    };
    for_each_open(context, print).await?;
    Ok(table.finish(&mut context.out, "No open dead letters.")?)
}

async fn show(id: i64, context: &mut Context) -> Result<()> {
    let found = letters::find(&mut context.snapshot().await?, id).await?;
    let (_, message) = found.ok_or_else(|| anyhow::anyhow!("there is no letter {id}"))?;
    let [key, payload] = [&message.key, &message.value].map(|bytes| bytes.as_deref().map(String::from_utf8_lossy));
    Ok(context.out.json_line(&json!({"topic": message.topic.name(), "key": key, "payload": payload}))?)
}

async fn replay(mut ids: Vec<i64>, all: bool, actor: &str, context: &mut Context) -> Result<()> {
    let service = context.existing_service().await?;
    if all {
        for_each_open(context, |letter, _| {
            ids.push(letter.id);
            Ok(())
        })
        .await?;
    }
    ids.sort_unstable();
    ids.dedup();
    // A mistyped id is found before anything is done.
    let mut tx = service.db.snapshot().await?;
    for id in &ids {
        rewards_service::letters::open(&mut tx, *id).await?;
    }
    drop(tx);
    for id in ids {
        let refusal = service.replay(id, actor).await?;
        context.out.needs_attention |= refusal.is_some();
        let (code, reason) = refusal.as_ref().map(|it| (it.code.name(), &it.reason)).unzip();
        let words = refusal.as_ref().map_or("has passed".into(), |refusal| format!("is still refused: {refusal}"));
        let json = json!({"id": id, "resolved": refusal.is_none(), "code": code, "reason": reason});
        context.out.result(&json, format_args!("Letter {id} {words}."))?;
    }
    Ok(())
}
