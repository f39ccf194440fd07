use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, ensure};
use kernel_sheets::act::{Act, Party};
use kernel_values::{Cell, cells};
use serde_json::json;
use wallet_audit::{KnownAt, Period, open_account_called, titles};
use wallet_domain::{Account, AccountKind, Day};
use wallet_projections::BalanceFilter;

use crate::{
    context::Context,
    options::{ActorOption, CompanyOptions},
    output::note,
    report::KnownAtOption,
    saved_file::SavedFile,
    table::Table,
};

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("with").required(true))]
pub struct Args {
    /// The holder's account: KIND:HOLDER, or its id
    #[arg(group = "with")]
    account: Option<String>,
    /// An act for every agency, each in a file of its own
    #[arg(long, group = "with")]
    all_agencies: bool,
    /// The first day in Moscow
    #[arg(long, value_name = "DAY")]
    from: Day,
    /// The last day
    #[arg(long, value_name = "DAY")]
    to: Day,
    /// The .xlsx file to write, or with --all-agencies a folder
    #[arg(long, value_name = "PATH")]
    out: PathBuf,
    #[command(flatten)]
    known: KnownAtOption,
    #[command(flatten)]
    company: CompanyOptions,
    #[command(flatten)]
    actor: ActorOption,
}

pub async fn run(args: Args, context: &mut Context) -> Result<()> {
    let (period, company) = (Period::new(Some(args.from), Some(args.to))?, Party::from(args.company));
    let is_workbook = args.out.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("xlsx"));
    ensure!(is_workbook != args.all_agencies, "--out takes a name that ends in .xlsx, or with --all-agencies a folder");
    if company.inn.is_none() {
        note("the platform's ИНН is left blank; set WALLET_COMPANY_NAME and WALLET_COMPANY_INN");
    }
    let mut tx = context.begin_read().await?;
    let known = KnownAt::position(args.known.known_at, &mut tx).await?;
    let (accounts, whose) = match args.account {
        Some(name) => open_account_called(&mut tx, &name).await.map(|it| (vec![it.account], Cell::from(it.account)))?,
        None => {
            std::fs::create_dir_all(&args.out).with_context(|| format!("cannot make {}", args.out.display()))?;
            let agencies = BalanceFilter { kind: Some(AccountKind::AgencyCommission), ..BalanceFilter::default() };
            let found = wallet_projections::balances(&mut tx, agencies).await?;
            (found.iter().map(|found| found.account).collect(), titles::EVERY_AGENCY.into())
        }
    };
    let mut export = Some(args.actor.exporting(period.title(titles::act(whose)))?);
    let mut table = Table::new(&["Holder", "Owed at the end, ₽", "File"]);
    for account in accounts {
        let act = wallet_audit::act::read(&mut tx, account, (args.from, args.to), known, company.clone()).await?;
        let path = if args.all_agencies { file_in(&args.out, account, &act, args.to) } else { args.out.clone() };
        let mut file = SavedFile::create(&path)?;
        act.write(file.writer())?;
        if let Some(export) = export.take() {
            context.record_export(&export).await?;
        }
        file.keep()?;
        let (out, path) = (&mut context.out, path.display().to_string());
        if out.json {
            out.json_line(
                &json!({"account": account.to_string(), "closing": act.closing().to_string(), "file": path}),
            )?;
        } else {
            table.row(out, cells![&act.holder.name, act.closing(), path])?;
        }
    }
    Ok(table.finish(&mut context.out, "There are no agencies.")?)
}

/// Only a name's letters and digits go into the file's, so that it cannot lead out of the folder.
fn file_in(folder: &Path, account: Account, act: &Act, to: Day) -> PathBuf {
    let holder = account.holder().unwrap_or_default().to_string();
    let name = act.holder.name.replace(&holder, "");
    let words: Vec<_> = name.split(|it: char| !it.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    folder.join(format!("{:.40}_{holder}_{to}.xlsx", words.join("-")))
}
