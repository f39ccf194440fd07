use std::{
    io,
    path::{Path, PathBuf},
};

use anyhow::{Context as _, Result};
use kernel_sheets::report::Row;
use kernel_values::{Cell, Lang, cells};
use wallet_api::views::VerificationView;
use wallet_audit::{
    seal::{Seal, SealCheck},
    trial_balance::LateFact,
    verification::Verified,
};
use wallet_domain::{Kopecks, Overdraft};
use wallet_journal::{
    Damage,
    mirror::{self, Lag},
};
use wallet_projections::Verification;

use crate::{
    context::Context,
    output::{Output, counted},
    progress,
    table::Table,
};

#[derive(clap::Args, Default)]
pub struct Args {
    /// Also check that this is the journal that was sealed, and list facts since dated into the sealed period
    #[arg(long, value_name = "FILE")]
    seal: Option<PathBuf>,
}

pub async fn run(args: Args, context: &mut Context) -> Result<()> {
    let read_seal = |path: &Path| anyhow::Ok(Seal::parse(&std::fs::read_to_string(path)?)?);
    let seal = args
        .seal
        .map(|path| read_seal(&path).with_context(|| format!("cannot read {}", path.display())))
        .transpose()?;
    let db = context.db_to_inspect().await?;
    let mirrored = match context.mirror.stream()? {
        Some(mut stream) => {
            let end = mirror::compare(&mut stream, &db.store, &progress::facts("Comparing")).await;
            Some(Lag::new(&stream, &db.store, end).await?)
        }
        None => None,
    };
    let mut tx = db.begin_read().await?;
    let found = Verified::read(&mut tx, &progress::facts("Verifying")).await?;
    let sealed = match seal {
        Some(seal) => Some(seal.check(&mut tx).await?),
        None => None,
    };

    let out = &mut context.out;
    out.needs_attention = !found.is_clean()
        || sealed.as_ref().is_some_and(|it| it.fault.is_some() || !it.late_facts.is_empty())
        || mirrored.as_ref().is_some_and(|it| it.fault.is_some());
    if out.json {
        let mut json = serde_json::to_value(VerificationView::from(&found))?;
        (json["ok"], json["seal"]) = ((!out.needs_attention).into(), serde_json::to_value(sealed)?);
        mirrored.iter().for_each(|lag| json["eventStore"] = serde_json::json!(lag));
        return Ok(out.json_line(&json)?);
    }
    print_verdict(out, &found)?;
    mirrored.map_or(Ok(()), |lag| print_mirror(out, lag, &found.books))?;
    sealed.map_or(Ok(()), |sealed| print_seal(out, &sealed))
}

fn print_mirror(out: &mut Output, Lag { stream, position, lag, fault }: Lag, found: &Verification) -> io::Result<()> {
    let rest = if lag > 0 { format!("; the last {lag} are not mirrored yet") } else { String::new() };
    out.line(match fault {
        Some(fault) if found.damage.is_some() => {
            format!("The stream may be the sound copy, to refill an empty store from. As compared: {fault}.")
        }
        Some(fault) => format!("The event store does not bear the journal out: {fault}."),
        None => format!("The stream {stream} holds the same {}{rest}.", counted(position, "fact")),
    })
}

fn print_seal(out: &mut Output, SealCheck { fault, late_facts }: &SealCheck) -> Result<()> {
    if let Some(fault) = fault {
        return Ok(out.line(format_args!("The seal is broken: {fault}."))?);
    }
    out.line("The seal holds: every sealed fact is as it was.")?;
    if !late_facts.is_empty() {
        out.line(format_args!("Since then, {} dated into the sealed period:", counted(late_facts.len(), "fact")))?;
    }
    let headings: Vec<_> = LateFact::SECTION.columns.iter().map(|(_, heading)| Lang::En.say(*heading)).collect();
    let mut table = Table::new(&headings);
    late_facts.iter().try_for_each(|fact| table.row(out, fact.cells()))?;
    Ok(table.finish(out, "Nothing has since been dated into the sealed period.")?)
}

fn print_verdict(out: &mut Output, verified: &Verified) -> Result<()> {
    let found = &verified.books;
    print_faults(out, found)?;
    if let Some(fault) = &verified.actions_fault {
        out.line(format_args!("The log of actions is damaged: {fault}."))?;
    }
    verified.wrong_letters.iter().try_for_each(|wrong| out.line(format_args!("Wrong in {wrong}.")))?;
    if verified.is_clean() {
        let (facts, accounts) = (counted(found.head.position, "fact"), counted(found.accounts, "account"));
        out.line(format_args!("Verified {facts} and {accounts}: every balance equals Σ credits − Σ debits."))?;
        out.line(format_args!("The hash chain is whole, and ends in {}.", found.head.hash))?;
    } else if found.is_clean() {
        out.line(
            "The journal and the balances are whole. The runbook's “Damaged letters and actions” says what to do.",
        )?;
    } else if found.damage.is_none() {
        out.line("The journal is whole, so `wallet rebuild` will put this right.")?;
    }
    Ok(())
}

pub fn print_faults(out: &mut Output, found: &Verification) -> io::Result<()> {
    if let Some(damage) = &found.damage {
        out.line(format_args!("The journal is damaged at position {}: {}.", damage.position, damage.fault))?;
        out.line(if found.overdrafts.iter().any(|overdraft| Damage::from(*overdraft) == *damage) {
            "Credit the account back to zero with `wallet adjust`, then rebuild: see “An overdraft” in the runbook."
        } else {
            "No rebuild can mend that: restore the journal from a backup or an export."
        })?;
    }
    for Overdraft { account, position, made_good_at } in &found.overdrafts {
        if let Some(later) = made_good_at {
            out.line(format_args!(
                "Position {position} overdrew {account}, and the adjustment at {later} made that good."
            ))?;
        }
    }
    if !found.wrong_balances.is_empty() {
        let mut table = Table::new(&["Wrong balance of", "Stored, ₽", "Replayed, ₽"]);
        for wrong in &found.wrong_balances {
            let money = |money: Option<Kopecks>| money.map_or("none".into(), Cell::from);
            let account = wrong.account.map_or(wrong.id.to_string(), |account| account.to_string());
            table.row(out, cells![account, money(wrong.stored), money(wrong.expected)])?;
        }
        table.finish(out, "")?;
    }
    found.wrong_rows.iter().try_for_each(|wrong| out.line(format_args!("Wrong in {wrong}.")))
}
