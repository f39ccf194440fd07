use std::io;

use anyhow::Result;
use wallet_audit::{Cell, cells, views::VerificationView};
use wallet_domain::Kopecks;
use wallet_projections::{PROJECTIONS, Verification};

use crate::{
    context::Context,
    output::{Output, counted},
    progress,
    table::Table,
};

#[derive(clap::Args, Default)]
pub struct Args {}

pub async fn run(_: Args, context: &mut Context) -> Result<()> {
    let mut tx = context.snapshot().await?;
    let all: Vec<_> = PROJECTIONS.iter().collect();
    let found = wallet_projections::verify(&mut tx, &all, &progress::facts("Verifying")).await?;
    let out = &mut context.out;
    out.needs_attention = !found.is_clean();
    if out.json {
        return Ok(out.json_line(&VerificationView::from(&found))?);
    }
    print_faults(out, &found)?;
    if found.is_clean() {
        let (facts, accounts) = (counted(found.head.position, "fact"), counted(found.accounts, "account"));
        out.line(format_args!("Verified {facts} and {accounts}: every balance equals Σ credits − Σ debits."))?;
        out.line(format_args!("The hash chain is whole, and ends in {}.", found.head.hash))?;
    } else if found.damage.is_none() {
        out.line("The journal is whole, so `wallet rebuild` will put this right.")?;
    }
    Ok(())
}

pub fn print_faults(out: &mut Output, found: &Verification) -> io::Result<()> {
    if let Some(damage) = &found.damage {
        out.line(format_args!("The journal is damaged at position {}: {}.", damage.position, damage.fault))?;
        out.line("No rebuild can mend that: restore the journal from a backup or an export.")?;
    }
    if !found.wrong_balances.is_empty() {
        let mut table = Table::new(&["Wrong balance of", "Stored, ₽", "Replayed, ₽"]);
        for wrong in &found.wrong_balances {
            let money = |money: Option<Kopecks>| money.map_or("none".into(), Cell::from);
            let account = wrong.account.map_or(Cell::from(wrong.id), Cell::from);
            table.row(out, cells![account, money(wrong.stored), money(wrong.replayed)])?;
        }
        table.finish(out, "")?;
    }
    found.wrong_rows.iter().try_for_each(|wrong| out.line(format_args!("Wrong in {wrong}.")))
}
