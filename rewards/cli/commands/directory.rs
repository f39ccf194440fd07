use std::path::PathBuf;

use anyhow::{Context as _, Result};
use kernel_cli::{
    input::{self, SheetOptions},
    output::counted,
    table::Table,
};
use kernel_values::cells;
use rewards_domain::directory::{Entry, Label};
use serde_json::json;
use uuid::Uuid;

use crate::context::Context;

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Set names from a table. An empty name erases its entry
    Import {
        /// CSV or XLSX, with the column Id, and any of Name, Number, Inn and Kind; `-` is standard input
        file: PathBuf,
        #[command(flatten)]
        sheet: SheetOptions,
    },
    /// List the names
    List {
        /// Only those with this in them
        text: Option<String>,
    },
    /// Erase the names of these ids
    Erase {
        #[arg(value_name = "GUID", required = true)]
        ids: Vec<Uuid>,
    },
}

pub async fn run(Args { action }: Args, context: &mut Context) -> Result<()> {
    let entries: Vec<_> = match action {
        Action::List { text } => return list(&text.unwrap_or_default(), context).await,
        Action::Erase { ids } => ids.into_iter().map(|id| Entry::named(id, String::new())).collect(),
        Action::Import { file, sheet } => {
            let read = rewards_service::directory::read(&input::read_table(&file)?, &sheet.options());
            let (entries, reading) = read.with_context(|| file.display().to_string())?;
            input::tell_of(file.display(), &reading);
            entries
        }
    };
    context.service().await?.name(&entries).await?;
    let named = entries.iter().filter(|entry| entry.applied_to(Label::default()).is_some()).count();
    let words =
        format_args!("Set {}, and left {} with none.", counted(named, "name"), counted(entries.len() - named, "id"));
    Ok(context.out.result(&json!({"named": named, "unnamed": entries.len() - named}), words)?)
}

async fn list(text: &str, context: &mut Context) -> Result<()> {
    let found = rewards_storage::directory::find(&mut context.begin_read().await?, text, i64::MAX).await?;
    let (out, mut table) = (&mut context.out, Table::new(&["Id", "Name", "Number", "ИНН"]));
    for (id, Label { name, number, inn, .. }) in found {
        if out.json {
            out.json_line(&json!({"id": id, "name": name, "number": number, "inn": inn}))
        } else {
            table.row(out, cells![id, name, number, inn])
        }?;
    }
    Ok(table.finish(out, "No names.")?)
}
