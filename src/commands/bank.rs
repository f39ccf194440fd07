use std::path::PathBuf;

use anyhow::Result;
use clap::Subcommand;
use kernel_sheets::report::section;
use serde_json::json;
use uuid::Uuid;
use wallet_audit::bank::{BankStatement, DecisionRow, Terms};
use wallet_domain::Day;
use wallet_operations::{AboutLines, DecideLines, ForgetStatements, Request, SaveStatement, UndoDecisions};
use wallet_posting::{
    Reader,
    bank::{decisions, statements::Saved},
    step::Mode,
};

use crate::{
    bank_file::{self, StatementOptions},
    context::Context,
    input::SheetOptions,
    manual::PersonOptions,
    output::{counted, note},
    report::{PeriodOptions, ReportOptions},
};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(Subcommand)]
enum Action {
    /// Save a statement. A payment that is saved already is not added again. If it names no period, give that
    Save {
        /// 1CClientBankExchange, CSV or XLSX; `-` is standard input
        file: PathBuf,
        /// The heading of the signed amounts, if it is not a usual one
        #[arg(long, value_name = "HEADING")]
        amount_column: Option<String>,
        #[command(flatten)]
        sheet: SheetOptions,
        #[command(flatten)]
        period: PeriodOptions,
        #[command(flatten)]
        person: PersonOptions,
        #[command(flatten)]
        statement: StatementOptions,
    },
    /// Compare the wallet's cash with the saved statements, as a close does
    Compare {
        #[command(flatten)]
        period: PeriodOptions,
        #[command(flatten)]
        report: ReportOptions,
    },
    /// Match saved lines with the wallet's payments by hand. Their sums must be equal
    Match {
        /// As `compare` shows them under "Saved line", or under "Id" for the wallet's side of a row
        #[arg(value_name = "ID", required = true)]
        ids: Vec<String>,
        #[command(flatten)]
        why: Why,
    },
    /// Set saved lines aside, as none of the wallet's business
    SetAside {
        /// As `compare` shows them under "Saved line"
        #[arg(value_name = "ID", required_unless_present = "text", conflicts_with = "text")]
        ids: Vec<String>,
        /// Instead, keep a rule: set aside every line whose purpose or counterparty has this text
        #[arg(long)]
        text: Option<String>,
        #[command(flatten)]
        why: Why,
    },
    /// List the matches by hand, the lines that are set aside, and the rules
    Decisions {
        #[command(flatten)]
        report: ReportOptions,
    },
    /// Undo some of those
    Undo {
        /// As `decisions` shows them
        #[arg(value_name = "DECISION", required = true)]
        ids: Vec<Uuid>,
        #[command(flatten)]
        why: Why,
    },
    /// Delete what is saved of some open days, such as a wrong file
    Forget {
        /// The first of those days
        #[arg(long, value_name = "DAY")]
        from: Day,
        /// The last
        #[arg(long, value_name = "DAY")]
        to: Day,
        #[command(flatten)]
        why: Why,
    },
}

#[derive(clap::Args)]
struct Why {
    /// Why, for the record
    #[arg(long)]
    reason: String,
    #[command(flatten)]
    person: PersonOptions,
}

pub async fn run(args: Args, context: &mut Context) -> Result<()> {
    match args.action {
        Action::Save { file, amount_column, sheet, period, person, statement } => {
            let request =
                SaveStatement { statement: statement.read(&file, amount_column, &sheet)?, period: period.period()? };
            let Saved { from, to, lines, known, absent } = take(request, person, context).await?;
            if absent > 0 {
                note(format_args!(
                    "It lacks {} of those days. If they are wrong, see `bank forget`.",
                    counted(absent, "saved payment")
                ));
            }
            let words =
                format_args!("Saved {from} to {to}: {}, and {known} saved before.", counted(lines, "new payment"));
            let days = [from, to].map(|day| day.to_string());
            Ok(context.out.result(&json!({"from": days[0], "to": days[1], "added": lines, "known": known}), words)?)
        }
        Action::Compare { period, report } => {
            let (period, mut tx) = (period.period()?, context.begin_read().await?);
            let statement = BankStatement::saved(&mut tx, period).await?.ok_or_else(BankStatement::none_saved)?;
            let result = statement.compare(&mut tx, &Terms::of(period)).await?;
            drop(tx);
            bank_file::show(&result, &report, context).await
        }
        Action::Match { ids, why } => decide(AboutLines::Match(ids), why, context).await,
        Action::SetAside { ids, text, why } => {
            decide(text.map_or(AboutLines::SetAside(ids), AboutLines::Rule), why, context).await
        }
        Action::Decisions { report } => {
            let all = decisions::standing(&mut context.begin_read().await?).await?;
            let rows: Vec<_> = all.into_iter().map(DecisionRow::from).collect();
            report
                .write(context, DecisionRow::SECTION.title, async |sink| {
                    Ok(section(sink, &rows).and_then(|()| sink.finish())?)
                })
                .await
        }
        Action::Undo { ids, why: Why { reason, person } } => {
            let count = take(UndoDecisions { ids, reason }, person, context).await?.len();
            Ok(context.out.result(&json!({"undone": count}), format_args!("Undid {}.", counted(count, "decision")))?)
        }
        Action::Forget { from, to, why: Why { reason, person } } => {
            let count = take(ForgetStatements { days: [from, to], reason }, person, context).await?.lines;
            Ok(context
                .out
                .result(&json!({"deleted": count}), format_args!("Deleted {}.", counted(count, "saved payment")))?)
        }
    }
}

async fn take<R: Request>(request: R, person: PersonOptions, context: &mut Context) -> Result<R::Plan> {
    context.take(&person.identify().await?, request, Mode::AT_ONCE, Reader::default()).await
}

async fn decide(what: AboutLines, Why { reason, person }: Why, context: &mut Context) -> Result<()> {
    let ruled = take(DecideLines { what, reason }, person, context).await?;
    let words = format_args!("Decision {}: {}.", ruled.id, decisions::in_words(&ruled.ruling));
    Ok(context.out.result(&json!({"decisionId": ruled.id}), words)?)
}
