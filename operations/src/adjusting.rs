//! Moving money by hand, and taking that back.

use std::sync::Arc;

use foldhash::HashMap;
use kernel_sheets::sheet::row_called;
use kernel_store::ReadTx;
use kernel_values::{Phrase, Words, phrase, words};
use uuid::Uuid;
use wallet_audit::{account_called, account_called_quietly};
use wallet_domain::{
    Account, AccountKind, Amount, Attribution, Permission, Person, Purpose, Timestamp,
    rules::{
        adjustment::Adjustment,
        approval::{Instruction, Reversed, is_same_person},
    },
};
use wallet_posting::{
    Answer,
    step::{Denial, Result, Why},
};

use crate::{
    letters::HandleLetters,
    step::{Request, Step, denied},
};

/// All of them, in their order, or none.
pub struct Adjust {
    pub adjustments: Vec<NewAdjustment>,
    pub places: Places,
}

/// How an error says which adjustment is at fault.
pub enum Places {
    /// By their order, if there are several.
    Counted,
    /// By the number of each one's row.
    Rows(Vec<u64>),
}

impl Places {
    /// The fault of one of `count` adjustments, by its place from 0.
    pub fn place(&self, fault: Phrase, place: usize, count: usize) -> Phrase {
        match self {
            Self::Rows(numbers) => fault.at(numbers.get(place).copied().map(row_called)),
            Self::Counted if count > 1 => fault.at(phrase!("adjustment-number", number = place + 1)),
            Self::Counted => fault,
        }
    }
}

/// The rows of a file mostly share their texts.
#[derive(Clone, Debug)]
pub struct NewAdjustment {
    pub id: Uuid,
    /// Each in any way that [`account_called`] takes.
    pub debit: Arc<str>,
    pub credit: Arc<str>,
    pub amount: Amount,
    pub reason: Arc<str>,
    /// Only an operator may name another than themselves.
    pub actor: Option<Arc<str>>,
    pub occurred_at: Option<Timestamp>,
    /// Its id, name or ИНН.
    pub agency: Option<Arc<str>>,
    pub settles: Option<i64>,
    pub accepts_difference: bool,
    pub purpose: Option<Purpose>,
    pub document: Option<String>,
}

pub struct Reverse {
    pub what: Reversed,
    pub reason: String,
    pub occurred_at: Option<Timestamp>,
}

impl Request for Adjust {
    const PERMISSIONS: &[Permission] = &[Permission::Adjust];
    type Plan = Answer;

    fn is_heavy(&self) -> bool {
        matches!(self.places, Places::Rows(_))
    }

    async fn run(self, step: Step<'_>) -> Result<Answer> {
        if self.adjustments.iter().any(|it| it.settles.is_some()) {
            Step::admit::<HandleLetters>(step.person)?;
        }
        let count = self.adjustments.len();
        let placed = |denial: Denial, place: Option<usize>| match place {
            Some(place) => Denial { reason: self.places.place(denial.reason, place, count), ..denial },
            None => denial,
        };
        let mut names =
            Names { tx: step.begin_read().await?, person: step.person, accounts: HashMap::default(), by: None };
        let mut adjustments = Vec::with_capacity(count);
        for (place, new) in self.adjustments.into_iter().enumerate() {
            adjustments.push(names.resolve(new).await.map_err(|error| error.map(|it| placed(it, Some(place))))?);
        }
        drop(names);
        let answer = step.writer.instruct(Instruction::Adjust(adjustments), step.person, step.reader, step.mode).await;
        answer.map_err(|error| error.map(|denial| placed(denial.clone(), denial.place)))
    }
}

impl Request for Reverse {
    const PERMISSIONS: &[Permission] = Adjust::PERMISSIONS;
    type Plan = Answer;

    async fn run(self, step: Step<'_>) -> Result<Answer> {
        let by = step.person.because(&self.reason)?;
        let instruction = Instruction::Reverse { what: self.what, by, occurred_at: self.occurred_at };
        step.writer.instruct(instruction, step.person, step.reader, step.mode).await
    }
}

/// Resolves each name once.
struct Names<'a> {
    tx: ReadTx,
    person: &'a Person,
    accounts: HashMap<Arc<str>, Account>,
    /// That of the adjustment before.
    by: Option<Arc<Attribution>>,
}

impl Names<'_> {
    async fn resolve(&mut self, new: NewAdjustment) -> Result<Adjustment> {
        let NewAdjustment { id, amount, occurred_at, settles, accepts_difference, purpose, .. } = new;
        let debit = self.account(new.debit, words!("debit")).await?;
        let credit = self.account(new.credit, words!("credit")).await?;
        let agency = match new.agency {
            Some(agency) if Uuid::try_parse(&agency).is_ok() => agency.parse().ok(),
            Some(agency) => self
                .account(format!("{}: {agency}", AccountKind::AgencyCommission).into(), words!("agency"))
                .await?
                .holder(),
            None => None,
        };
        let by = self.attribution(new.actor.as_deref(), &new.reason)?;
        let document = new.document.map(|text| text.trim().to_owned()).filter(|text| !text.is_empty());
        Ok(Adjustment {
            id,
            debit,
            credit,
            amount,
            by,
            occurred_at,
            agency,
            settles,
            accepts_difference,
            purpose,
            document,
        })
    }

    async fn account(&mut self, text: Arc<str>, field: Words) -> Result<Account> {
        if let Some(account) = self.accounts.get(&text) {
            return Ok(*account);
        }
        let found = match self.person.may(&[Permission::Audit]) {
            true => account_called(&mut self.tx, &text).await,
            false => account_called_quietly(&mut self.tx, &text).await,
        };
        let of_field =
            |it: Denial| if it.why == Why::Unreadable { Denial { reason: it.reason.at(field), ..it } } else { it };
        let account = found.map_err(|error| denied(error).map(of_field))?;
        self.accounts.insert(text, account);
        Ok(account)
    }

    fn attribution(&mut self, actor: Option<&str>, reason: &str) -> Result<Arc<Attribution>, Phrase> {
        let actor = actor.unwrap_or(&self.person.name);
        if self.person.is_proven() && !is_same_person(actor, &self.person.name) {
            return Err(phrase!("actor-is-not-tokens-user"));
        }
        let by = Attribution::new(actor, reason)?;
        let shared = self.by.take().filter(|before| **before == by).unwrap_or_else(|| by.into());
        Ok(Arc::clone(self.by.insert(shared)))
    }
}
