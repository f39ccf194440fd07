//! Closing a period, and reopening it.

use kernel_store::ReadTx;
use kernel_values::{phrase, words};
use wallet_audit::{
    Period,
    bank::{BankStatement, Terms},
    verification::Verified,
};
use wallet_domain::{Day, Permission};
use wallet_journal::actions;
use wallet_posting::{
    letters,
    periods::{self, BankProof, Close},
    step::{Result, Why},
};
use wallet_projections::{Progress, is_sound_after};

use crate::step::{Request, Step, denied};

pub struct ClosePeriod {
    pub to: Day,
    pub reason: String,
    pub accepts_open_letters: bool,
    pub accepts_unexplained_lines: bool,
    /// As for a seal, which reads the whole journal: old damage must stop the close, and not just its seal.
    pub verifies_all: bool,
}

/// Undoes the last close.
pub struct ReopenPeriod {
    /// Only if that is the close to this day.
    pub to: Option<Day>,
    pub reason: String,
}

impl Request for ClosePeriod {
    const PERMISSIONS: &[Permission] = &[Permission::Close];
    type Plan = Close;

    fn is_heavy(&self) -> bool {
        true
    }

    async fn run(self, step: Step<'_>) -> Result<Close> {
        let (by, mut tx) = (step.person.because(&self.reason)?, step.begin_read().await?);
        // Nobody should wait for a verification only to be refused.
        let plan = periods::plan_close(&mut tx, self.to, &by, self.accepts_open_letters).await?;
        let plan = Close { bank: bank_proof(&mut tx, plan.from, plan.to).await.map_err(denied)?, ..plan };
        if let Some(count @ 1..) = plan.bank.map(|it| it.unexplained).filter(|_| !self.accepts_unexplained_lines) {
            let reason = phrase!("period-has-unexplained-lines", count);
            return Err(Why::Conflict.with_code("WALLET_UNEXPLAINED_LINES", reason));
        }
        if !step.mode.commits(&plan)? {
            return Ok(plan);
        }
        if !is_sound(&mut tx, plan.to, self.verifies_all, step.progress).await? {
            return Err(Why::Conflict.with_code("WALLET_NOT_VERIFIED", words!("not-verified")));
        }
        drop(tx);
        step.writer.close_period(&plan, self.accepts_open_letters, step.mode).await
    }
}

/// `None` if no statement of those days is saved. The first close starts with the first statement.
pub async fn bank_proof(tx: &mut ReadTx, from: Option<Day>, to: Day) -> wallet_audit::Result<Option<BankProof>> {
    let period = Period::new(from, Some(to))?;
    let Some(statement) = BankStatement::saved(tx, period).await? else { return Ok(None) };
    let found = statement.compare(tx, &Terms::of(period)).await?;
    let turnover = |line| found.proof.iter().find(|row| row.line == line).map(|row| [row.money_in.0, row.money_out.0]);
    let [bank, wallet] = ["bank", "wallet"].map(|line| turnover(line).unwrap_or_default());
    Ok(Some(BankProof { from: found.from.0, unexplained: found.differences, bank, wallet }))
}

async fn is_sound(tx: &mut ReadTx, to: Day, verifies_all: bool, progress: Progress<'_>) -> Result<bool> {
    let Some(close) = periods::last_close(tx).await?.filter(|_| !verifies_all) else {
        return Ok(Verified::read(tx, progress).await?.is_clean());
    };
    let times = (close.to.end().micros(), to.end().micros());
    // Which letters that close left open is not kept, and they count in this period.
    let wrong_letters = match close.open_letters {
        0 => letters::verify_since(tx, &close.action, close.logged.position, times).await?,
        _ => letters::verify(tx).await?,
    };
    Ok(is_sound_after(tx, close.verified_to, progress).await?
        && actions::check_after(tx, close.logged).await?.is_none()
        && wrong_letters.is_empty())
}

impl Request for ReopenPeriod {
    const PERMISSIONS: &[Permission] = ClosePeriod::PERMISSIONS;
    type Plan = Close;

    async fn run(self, step: Step<'_>) -> Result<Close> {
        step.writer.reopen_period(&step.person.because(&self.reason)?, self.to, step.mode).await
    }
}
