//! Saving a bank's statement, and deciding about its lines.

use kernel_values::{phrase, text::one_line};
use uuid::Uuid;
use wallet_audit::{
    Period,
    bank::{self, BankStatement, Picked},
};
use wallet_domain::{
    Day, Permission,
    bank::{Decision, Ruling},
    directory::searchable,
};
use wallet_posting::{
    bank::statements::Saved,
    step::{Plan, Result, digest_of},
};

use crate::step::{Request, Step, denied};

/// A shorter rule would set aside lines that only happen to have its letters.
const RULE_CHARS: std::ops::RangeInclusive<usize> = 3..=200;

pub struct SaveStatement {
    pub statement: BankStatement,
    /// Days that it covers, beyond those that it names itself.
    pub period: Period,
}

pub struct ForgetStatements {
    pub days: [Day; 2],
    pub reason: String,
}

pub struct DecideLines {
    pub what: AboutLines,
    pub reason: String,
}

/// A line is named as `lineId` of a comparison has it. The wallet's may be named by its `id`, if that has one payment.
pub enum AboutLines {
    Match(Vec<String>),
    SetAside(Vec<String>),
    Rule(String),
}

pub struct UndoDecisions {
    pub ids: Vec<Uuid>,
    pub reason: String,
}

pub struct Ruled {
    pub id: Uuid,
    pub ruling: Ruling,
    pub picked: Vec<Picked>,
}

impl Plan for Ruled {
    fn digest(&self) -> Uuid {
        digest_of((&self.ruling, &self.picked))
    }
}

impl Request for SaveStatement {
    const PERMISSIONS: &[Permission] = &[Permission::Adjust];
    type Plan = Saved;

    fn is_heavy(&self) -> bool {
        true
    }

    async fn run(self, step: Step<'_>) -> Result<Saved> {
        let statement = self.statement.into_saved(self.period)?;
        step.writer.save_statement(&statement, &step.person.because("from the bank")?, step.mode).await
    }
}

impl Request for ForgetStatements {
    const PERMISSIONS: &[Permission] = SaveStatement::PERMISSIONS;
    type Plan = Saved;

    async fn run(self, step: Step<'_>) -> Result<Saved> {
        Period::new(Some(self.days[0]), Some(self.days[1])).map_err(denied)?;
        step.writer.forget_statements(self.days, &step.person.because(&self.reason)?, step.mode).await
    }
}

impl Request for DecideLines {
    const PERMISSIONS: &[Permission] = SaveStatement::PERMISSIONS;
    type Plan = Ruled;

    async fn run(self, step: Step<'_>) -> Result<Ruled> {
        let by = step.person.because(&self.reason)?;
        let (ruling, picked) = match &self.what {
            AboutLines::Rule(text) => (rule(text)?, Vec::new()),
            AboutLines::Match(ids) | AboutLines::SetAside(ids) => {
                let is_match = matches!(self.what, AboutLines::Match(_));
                bank::ruling(&mut step.begin_read().await?, ids, is_match).await.map_err(denied)?
            }
        };
        let plan = Ruled { id: Uuid::nil(), ruling, picked };
        let id = step.writer.decide_on_bank(&plan.ruling, &by, step.mode.commits(&plan)?).await?;
        Ok(Ruled { id, ..plan })
    }
}

fn rule(text: &str) -> Result<Ruling> {
    let text =
        one_line(text, *RULE_CHARS.end()).ok().filter(|text| RULE_CHARS.contains(&searchable(text).chars().count()));
    let fault = phrase!("rule-length", least = RULE_CHARS.start(), most = RULE_CHARS.end());
    Ok(Ruling::Rule(text.ok_or(fault)?))
}

impl Request for UndoDecisions {
    const PERMISSIONS: &[Permission] = SaveStatement::PERMISSIONS;
    type Plan = Vec<Decision>;

    async fn run(self, step: Step<'_>) -> Result<Vec<Decision>> {
        if self.ids.is_empty() {
            return Err(phrase!("no-decision-is-chosen").into());
        }
        step.writer.undo_on_bank(&self.ids, &step.person.because(&self.reason)?, step.mode).await
    }
}
