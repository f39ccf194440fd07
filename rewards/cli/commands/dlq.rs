use anyhow::Result;
use kernel_cli::{actor::Actor, output::counted, table::Table};
use kernel_store::Database;
use kernel_values::cells;
use rewards_domain::{Refusal, given::Because};
use rewards_service::Author;
use rewards_storage::letters::{self, Letter, LetterStatus};
use serde_json::json;

use crate::{context::Context, mapping_option::MappingOption};

const PAGE_LETTERS: u16 = 5_000;
/// In one transaction, which holds their deals.
const REPLAYED_AT_ONCE: usize = 2_000;

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// List the open letters, oldest first
    List {
        /// Letters in this state instead: resolved or dismissed
        #[arg(long, default_value = "open", hide_default_value = true)]
        state: LetterStatus,
    },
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
        reading: MappingOption,
        #[command(flatten)]
        actor: Actor,
    },
    /// Let a conflicting message hold: cancel what contradicts it, and price its deal anew
    Accept {
        id: i64,
        /// Why, for the record
        #[arg(long)]
        reason: String,
        #[command(flatten)]
        actor: Actor,
    },
    /// Undo a dismissal, and consume the messages again
    Reopen {
        #[arg(required = true, value_name = "ID")]
        ids: Vec<i64>,
        #[command(flatten)]
        reading: MappingOption,
        #[command(flatten)]
        actor: Actor,
    },
    /// Close letters for good: their messages do nothing if they come again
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
        Command::List { state } => list(state, context).await,
        Command::Show { id } => show(id, context).await,
        Command::Replay { mut ids, all, reading, actor } => {
            if all {
                let add = |letter: Letter, _: &mut _| {
                    ids.push(letter.id);
                    Ok(())
                };
                for_each(LetterStatus::Open, context, add).await?;
            }
            replay(ids, LetterStatus::Open, &reading, &actor.name()?, context).await
        }
        Command::Reopen { ids, reading, actor } => {
            replay(ids, LetterStatus::Dismissed, &reading, &actor.name()?, context).await
        }
        Command::Accept { id, reason, actor } => {
            let (service, given) = (context.existing_service().await?, Because { reason: Some(reason) });
            service
                .carry_out(&author(&actor)?, async |work| rewards_service::letters::accept(work, id, &given).await)
                .await?;
            Ok(context.out.result(&json!({"accepted": id}), format_args!("Accepted letter {id}."))?)
        }
        Command::Dismiss { mut ids, reason, actor } => {
            ids.sort_unstable();
            ids.dedup();
            let (service, given) = (context.existing_service().await?, Because { reason: Some(reason) });
            service
                .carry_out(&author(&actor)?, async |work| rewards_service::letters::dismiss(work, &ids, &given).await)
                .await?;
            let words = format_args!("Dismissed {}.", counted(ids.len(), "letter"));
            Ok(context.out.result(&json!({"dismissed": ids}), words)?)
        }
    }
}

fn author(actor: &Actor) -> Result<Author> {
    Ok(Author { actor: actor.name()?, traceparent: None })
}

async fn for_each(
    status: LetterStatus,
    context: &mut Context,
    mut each: impl FnMut(Letter, &mut Context) -> Result<()>,
) -> Result<()> {
    let (mut tx, mut after) = (context.begin_read().await?, 0);
    loop {
        let page = letters::list(&mut tx, status, after, PAGE_LETTERS.into()).await?;
        let Some(last) = page.last() else { return Ok(()) };
        after = last.id;
        page.into_iter().try_for_each(|letter| each(letter, context))?;
    }
}

async fn list(status: LetterStatus, context: &mut Context) -> Result<()> {
    let mut table = Table::new(&["Id", "Refused, Moscow", "Topic", "Place", "Code", "Reason"]);
    let print = |Letter { id, topic, place, refusal: Refusal { code, reason }, refused_at, deal_id, .. },
                 Context { out, .. }: &mut _| {
        Ok(if out.json {
            let (code, topic) = (code.name(), topic.name());
            out.json_line(&json!({"id": id, "code": code, "reason": reason, "topic": topic, "place": place, "dealId": deal_id, "refusedAt": refused_at}))
        } else {
            table.row(out, cells![id, refused_at, topic.short_name(), place, code.name(), reason])
        }?)
    };
    for_each(status, context, print).await?;
    Ok(table.finish(&mut context.out, &format!("No {} dead letters.", status.name().to_lowercase()))?)
}

async fn show(id: i64, context: &mut Context) -> Result<()> {
    let found = letters::find(&mut context.begin_read().await?, id).await?;
    let (_, message) = found.ok_or_else(|| anyhow::anyhow!("there is no letter {id}"))?;
    let [key, payload] = [&message.key, &message.value].map(|bytes| bytes.as_deref().map(String::from_utf8_lossy));
    Ok(context.out.json_line(&json!({"topic": message.topic.name(), "key": key, "payload": payload}))?)
}

async fn replay(
    mut ids: Vec<i64>,
    status: LetterStatus,
    reading: &MappingOption,
    actor: &str,
    context: &mut Context,
) -> Result<()> {
    let service = context.existing_service().await?;
    ids.sort_unstable();
    ids.dedup();
    // A mistyped id is found before anything is done.
    let mut tx = service.db.begin_read().await?;
    for part in ids.chunks(PAGE_LETTERS.into()) {
        let found = letters::by_ids(&mut tx, part).await?;
        let fits = |id: &&i64| found.binary_search_by_key(*id, |it| it.id).is_ok_and(|at| found[at].status == status);
        if let Some(id) = part.iter().find(|id| !fits(id)) {
            rewards_service::letters::find(&mut tx, *id, status).await?;
        }
    }
    drop(tx);
    for part in ids.chunks(REPLAYED_AT_ONCE) {
        for Letter { id, status, refusal, .. } in service.replay((part, status), reading.mapping, actor).await? {
            let refusal = (status != LetterStatus::Resolved).then_some(refusal);
            context.out.needs_attention |= refusal.is_some();
            let (code, reason) = refusal.as_ref().map(|it| (it.code.name(), &it.reason)).unzip();
            let words = refusal.as_ref().map_or("has passed".into(), |refusal| format!("is still refused: {refusal}"));
            let json = json!({"id": id, "resolved": refusal.is_none(), "code": code, "reason": reason});
            context.out.result(&json, format_args!("Letter {id} {words}."))?;
        }
    }
    Ok(())
}
