use std::path::PathBuf;

use anyhow::{Context as _, Result};
use clap::Subcommand;
use uuid::Uuid;
use wallet_api::views::ChangedView;
use wallet_audit::{LabelRow, titles};
use wallet_domain::directory::LabelChange;
use wallet_operations::{ChangeDirectory, directory_file};
use wallet_posting::{
    Reader,
    directory::{self, Changed},
    step::Mode,
};

use crate::{
    context::Context,
    input::{self, SheetOptions},
    options::ActorOption,
    output::note,
    report::ReportOptions,
};

const PAGE_ROWS: i64 = 5_000;

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(Subcommand)]
enum Action {
    /// Set names and numbers from a table. An empty cell erases its field, and a missing column changes nothing
    Import {
        /// CSV or XLSX, with the column Id and any of Name, Inn and Number; `-` is standard input
        file: PathBuf,
        #[command(flatten)]
        sheet: SheetOptions,
        #[command(flatten)]
        actor: ActorOption,
    },
    /// List the directory. With --out, as a file that `import` reads
    List {
        /// Only those with this in their name, or with this ИНН or number
        text: Option<String>,
        #[command(flatten)]
        report: ReportOptions,
    },
    /// Erase all that the directory has for these ids
    Erase {
        #[arg(value_name = "GUID", required = true)]
        ids: Vec<Uuid>,
        #[command(flatten)]
        actor: ActorOption,
    },
}

pub async fn run(args: Args, context: &mut Context) -> Result<()> {
    match args.action {
        Action::Import { file, sheet, actor } => {
            let name = file.display();
            let read = directory_file::read(&input::read_table(&file)?, &sheet.options());
            let (changes, reading) = read.with_context(|| name.to_string())?;
            input::tell_of(&name, &reading);
            reading
                .unknown_headings
                .iter()
                .for_each(|heading| note(format_args!("{name}: the column {heading:?} was not read")));
            change(ChangeDirectory { changes, reason: "from a file" }, &actor, context).await
        }
        Action::Erase { ids, actor } => {
            let changes = ids.into_iter().map(LabelChange::erasing).collect();
            change(ChangeDirectory { changes, reason: "erased" }, &actor, context).await
        }
        Action::List { text, report } => {
            let (mut tx, mut after) = (context.begin_read().await?, Uuid::nil());
            let list = async |sink: &mut dyn kernel_sheets::report::Sink| {
                sink.begin(LabelRow::SECTION)?;
                while let page @ [.., (last, _)] =
                    &directory::find(&mut tx, text.as_deref(), after, PAGE_ROWS).await?[..]
                {
                    page.iter().try_for_each(|row| sink.row(&LabelRow::from(row.clone())))?;
                    after = *last;
                }
                Ok(sink.finish()?)
            };
            report.write(context, titles::DIRECTORY, list).await
        }
    }
}

async fn change(request: ChangeDirectory, actor: &ActorOption, context: &mut Context) -> Result<()> {
    let counts @ Changed { added, changed, erased, unchanged, .. } =
        &context.take(&actor.operator()?, request, Mode::AT_ONCE, Reader::default()).await?;
    let words = format_args!("Added {added}, changed {changed}, erased {erased}; {unchanged} as they were.");
    Ok(context.out.result(&ChangedView::from(counts), words)?)
}
