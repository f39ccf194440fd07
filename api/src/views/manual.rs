use std::collections::BTreeSet;

use kernel_values::{Door, Phrase};
use serde::Serialize;
use utoipa::ToSchema;
use uuid::Uuid;
use wallet_audit::{Date, Money, Time};
use wallet_domain::{
    Account, Direction,
    rules::{approval::Instruction, warnings::Warning},
};
use wallet_operations::Decided;
use wallet_posting::{Adjusted, Answer, requests::Request, step::Denial};

#[derive(Debug, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct AdjustedView {
    /// The fact's id.
    id: Uuid,
    pub source_id: Uuid,
    position: i64,
    /// `false` if it had been posted before, in a dry run, and in a request.
    posted: bool,
    pub duplicate: bool,
    pub debit: String,
    pub credit: String,
    pub amount: Money,
    pub occurred_at: Time,
    /// `KIND:SOURCE` of the key that it settles or frees.
    pub settles: Option<String>,
    pub purpose: Option<&'static str>,
    /// It passes the threshold, alone or with its batch, and so waits for a second person.
    needs_approval: bool,
    warnings: Vec<WarningView>,
}

#[derive(Debug, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct WarningView {
    /// `new-account`, `negative-in-the-past`, `open-letter`, `future`, `no-key` or `reversed`.
    code: &'static str,
    words: Phrase,
    account: Option<String>,
    day: Option<Date>,
    letter_id: Option<i64>,
}

impl AdjustedView {
    pub fn all_of(answer: &Answer, dry_run: bool) -> impl Iterator<Item = Self> {
        let view = move |Adjusted { draft, position, is_new, warnings }: &Adjusted| {
            let side = |direction| {
                let entry = draft.transaction.entries().iter().find(|entry| entry.direction == direction);
                entry.map(|entry| entry.account.to_string()).unwrap_or_default()
            };
            Self {
                id: draft.key.fact_id(),
                source_id: draft.key.source,
                position: *position,
                posted: *is_new && !dry_run && !answer.needs_approval,
                duplicate: !is_new,
                debit: side(Direction::Debit),
                credit: side(Direction::Credit),
                amount: Money(draft.transaction.total()),
                occurred_at: Time(draft.occurred_at),
                settles: draft.concerns.settles.map(|key| key.to_string()),
                purpose: draft.concerns.purpose.map(|purpose| purpose.name()),
                needs_approval: *is_new && answer.needs_approval,
                warnings: warnings.iter().map(Into::into).collect(),
            }
        };
        answer.adjusted.iter().map(view)
    }
}

impl From<&Warning> for WarningView {
    fn from(Warning { doubt, words, account, day, letter }: &Warning) -> Self {
        let account = account.as_ref().map(Account::to_string);
        Self { code: doubt.name(), words: words.clone(), account, day: day.map(Date), letter_id: *letter }
    }
}

/// Something that waits for a second person, or has waited.
#[derive(Debug, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct RequestView {
    id: Uuid,
    /// `pending`, `approved`, `declined` or `withdrawn`.
    state: &'static str,
    /// `adjustment`, `reversal` or `threshold`.
    kind: &'static str,
    /// What is asked for.
    pub words: Phrase,
    /// The dead letters that it settles, or whose settlement it reverses.
    pub letter_ids: Vec<i64>,
    pub documents: BTreeSet<String>,
    /// A settlement in it is meant to differ from its letter.
    pub accepts_difference: bool,
    requested_by: String,
    requested_at: Time,
    reason: String,
    decided_by: Option<String>,
    decided_at: Option<Time>,
    decided_for: Option<String>,
    /// What it would post now, or what its approval has just posted. A list of requests leaves this empty.
    adjustments: Vec<AdjustedView>,
    /// Why it could not be approved now.
    pub refused_because: Option<String>,
}

impl RequestView {
    pub fn new(request: &Request, adjustments: Vec<AdjustedView>) -> Self {
        let kind = match &request.instruction {
            Instruction::Adjust(_) => "adjustment",
            Instruction::Reverse { .. } => "reversal",
            Instruction::SetThreshold { .. } => "threshold",
        };
        let decision = request.decision.as_ref();
        Self {
            id: request.id,
            state: request.state().name(),
            kind,
            words: request.instruction.words(|amount| amount.to_string().into()),
            letter_ids: request.letters().into_iter().collect(),
            documents: request.adjustments().iter().filter_map(|it| it.document.clone()).collect(),
            accepts_difference: request.adjustments().iter().any(|it| it.accepts_difference),
            requested_by: request.by.actor.clone(),
            requested_at: Time(request.at),
            reason: request.by.reason.clone(),
            decided_by: decision.map(|it| it.actor.clone()),
            decided_at: decision.map(|it| Time(it.at)),
            decided_for: decision.map(|it| it.reason.clone()),
            adjustments,
            refused_because: None,
        }
    }

    /// With what it would do if it were approved now.
    pub fn previewed(request: &Request, preview: &Result<Answer, Denial>) -> Self {
        let adjustments =
            preview.as_ref().map(|answer| AdjustedView::all_of(answer, true).collect()).unwrap_or_default();
        Self {
            refused_because: preview.as_ref().err().map(|denial| denial.shown(Door::Api)),
            ..Self::new(request, adjustments)
        }
    }
}

impl From<&Decided> for RequestView {
    fn from(Decided { request, answer }: &Decided) -> Self {
        Self::new(request, AdjustedView::all_of(answer, false).collect())
    }
}
