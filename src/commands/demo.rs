use std::{path::PathBuf, time::Duration};

use anyhow::{Result, ensure};
use kernel_http::tokens::{Caller, Settings, Verifier};
use kernel_messages::dump::Input;
use kernel_store::Access;
use kernel_values::words;
use serde_json::json;
use uuid::Uuid;
use wallet_api::{Demo, SERVICE, Server};
use wallet_domain::{Day, Kopecks, OperationKind, Permission, Person, Purpose, rules::approval::Threshold};
use wallet_ingest::file::{self, Format};
use wallet_operations::{Adjust, ChangeDirectory, NewAdjustment, Places, SetThreshold, directory_file};
use wallet_posting::{Reader, step::Mode};

use super::{
    balances, dlq, ingest,
    journal::{self, Selection},
    verify,
};
use crate::{context::Context, options::CompanyOptions, output::note, saved_file::SavedFile, service};

const FINANCE: &str = "demo";
const CHIEF: &str = "demo-chief";

#[derive(clap::Args)]
pub struct Args {
    /// Keep the store as this new SQLite file, to try other commands on
    #[arg(long, value_name = "FILE")]
    keep: Option<PathBuf>,
    /// Also write a sample bank statement for March 2026 to this file
    #[arg(long, value_name = "FILE")]
    bank_statement: Option<PathBuf>,
    /// Then serve the console and the API on it
    #[arg(long)]
    serve: bool,
    /// Where to serve them. Whoever can reach it can sign in
    #[arg(long, value_name = "ADDR", default_value = service::DEFAULT_ADDRESS, requires = "serve")]
    listen: String,
}

pub async fn run(args: Args, context: &mut Context) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let path = args.keep.clone().unwrap_or_else(|| scratch.path().join("demo.db"));
    ensure!(!path.exists(), "{} exists; the demo writes only to a new store", path.display());
    // Never the stores that the options or the environment name: those may be real.
    context.use_scratch_store(format!("sqlite://{}", path.display()));

    let samples = [("demo.jsonl", platform_fixtures::DEMO), ("returns.jsonl", platform_fixtures::DEMO_RETURNS)];
    let samples = samples.map(|(name, text)| Ok(Input { name: name.into(), bytes: Box::new(text.as_bytes()) }));
    let summary = file::ingest(&mut context.writer().await?, samples.into_iter(), Format::default(), note).await?;
    let (labels, _) = directory_file::read(platform_fixtures::DEMO_DIRECTORY.as_bytes(), &Default::default())?;
    let naming = ChangeDirectory { changes: labels, reason: "made-up labels" };
    context.take(&Person { name: "demo".into(), permissions: None }, naming, Mode::AT_ONCE, Reader::default()).await?;
    if let Some(path) = &args.bank_statement {
        let mut file = SavedFile::create(path)?;
        file.writer().write_all(&bank_statement())?;
        file.keep()?;
    }
    if args.serve {
        serve(&args.listen, context).await?;
        context.close().await;
        return Ok(());
    }
    heading(context, "wallet ingest demo.jsonl returns.jsonl")?;
    ingest::report(&mut context.out, summary, None)?;
    for kind in [OperationKind::Compensation, OperationKind::PayoutReturn] {
        heading(context, &format!("wallet journal --kind {kind}"))?;
        journal::list::run(Selection::of_kind(kind), context).await?;
    }
    heading(context, "wallet balances")?;
    balances::run(balances::Args::default(), context).await?;
    heading(context, "wallet dlq summary")?;
    dlq::summary(dlq::open_letters(), context).await?;
    heading(context, "wallet verify")?;
    verify::run(verify::Args::default(), context).await?;
    if !context.out.json {
        context.out.line("")?;
        context.out.line(match args.keep {
            Some(_) => format!("Go on with: wallet --store {} journal --limit 5", context.store_url),
            None => {
                "Next: `wallet demo --serve` opens the console, and `wallet demo --keep wallet.db` keeps the store."
                    .into()
            }
        })?;
    }
    context.close().await;
    Ok(())
}

async fn serve(address: &str, context: &mut Context) -> Result<()> {
    let tokens = Settings::with_secret(SERVICE, "demo", "wallet", Uuid::new_v4().to_string());
    let user = |subject: &str| {
        let permissions = Permission::ALL.map(|permission| permission.to_string()).into();
        tokens.mint(&Caller { subject: subject.into(), company: None, permissions }, Duration::from_hours(24))
    };
    let (token, approver_token) = (user(FINANCE)?, user(CHIEF)?);
    ask_for_an_approval(context).await?;
    let (stop, (listener, address)) = (service::stop_signal()?, service::listen(address).await?);
    let (console, docs) = (format!("http://{address}/console"), format!("http://{address}/docs/"));
    if context.out.json {
        context
            .out
            .json_line(&json!({"console": console, "docs": docs, "token": token, "approverToken": approver_token}))?;
    } else {
        let lines = [
            format!("Console   {console}"),
            format!("API docs  {docs}"),
            format!("Token     {token}"),
            "Ctrl-C stops it.".into(),
        ];
        lines.iter().try_for_each(|line| context.out.line(line))?;
    }
    context.out.flush()?;
    let db = context.db(Access::Write).await?;
    let users = vec![(words!("enter-as-finance"), token), (words!("enter-as-chief-accountant"), approver_token)];
    let demo = Demo { users, bank_statement: Some(bank_statement().into()) };
    let server = Server {
        verifier: Verifier::new(tokens)?,
        company: CompanyOptions::default().into(),
        open_id: None,
        demo,
        standby: None,
        cors_origins: Vec::new(),
    };
    Ok(server.run(db, Reader::default(), listener, stop).await?)
}

/// An agency's payment that the sample statement has, above a threshold, for the second user to approve.
async fn ask_for_an_approval(context: &mut Context) -> Result<()> {
    let person = |name: &str| Person { name: name.into(), permissions: Some(vec![Permission::Adjust.to_string()]) };
    let threshold = SetThreshold {
        threshold: Threshold(Some(Kopecks(30_000_000))), reason: "Учётная политика".into()
    };
    context.take(&person(CHIEF), threshold, Mode::AT_ONCE, Reader::default()).await?;
    let payment = NewAdjustment {
        id: Uuid::new_v4(),
        debit: "AgencyCommission:bb343ad3-31b9-43b6-885f-26a39b9f7e63".into(),
        credit: "PlatformSettlement".into(),
        amount: "334235.27".parse()?,
        reason: "Вознаграждение за февраль".into(),
        actor: None,
        occurred_at: Some("12.03.2026".parse::<Day>()?.start()),
        agency: None,
        settles: None,
        accepts_difference: false,
        purpose: Some(Purpose::AgencyPayment),
        document: Some("ПП-41".into()),
    };
    let adjust = Adjust { adjustments: vec![payment], places: Places::Counted };
    context.take(&person(FINANCE), adjust, Mode::AT_ONCE, Reader::default()).await?;
    Ok(())
}

/// As a bank would save it.
fn bank_statement() -> Vec<u8> {
    encoding_rs::WINDOWS_1251.encode(&platform_fixtures::DEMO_BANK_STATEMENT.replace('\n', "\r\n")).0.into()
}

fn heading(context: &mut Context, command: &str) -> Result<()> {
    if !context.out.json {
        context.out.line("")?;
        context.out.line(format_args!("$ {command}"))?;
    }
    Ok(())
}
