//! From an instruction to its facts, in a batch that its caller may commit.

use foldhash::{HashMap, HashSet};
use kernel_values::{Phrase, phrase};
use uuid::Uuid;
use wallet_domain::{
    Account, Action, ActionKind, Attribution, Code, Key, Operation, OperationKind, Origin, Permission, Refusal,
    Timestamp,
    rules::{
        adjustment::{Adjustment, Manual},
        approval::{Instruction, Reversed, credits},
        debts, reversal,
        settling::NamedLetter,
    },
};
use wallet_journal as journal;

use super::{
    answer::{Adjusted, Answer},
    shapes, warnings,
};
use crate::{
    Reader,
    batch::Batch,
    step::{Denial, Result, StepError, Why},
};

/// A request is stored and read whole, so it holds no more. Up to this many, none is written before all are decided,
/// because they may yet become a request.
pub(super) const REQUEST_ADJUSTMENTS_MAX: usize = 20_000;
/// More than that are written so many at a time, in one transaction, so that their rows need not all be in memory.
const PART_ADJUSTMENTS: usize = 5_000;

#[derive(Clone, Copy)]
pub(super) struct Asking<'a> {
    /// When the instruction was given, which is the time of an adjustment that has no other.
    pub at: Timestamp,
    /// Its giver may close a letter by settling it, and open it again by reversing that.
    pub manages_letters: bool,
    pub approver: Option<&'a str>,
    pub reader: Reader,
}

struct Work<'a> {
    batch: &'a mut Batch,
    asking: Asking<'a>,
    letters: HashMap<i64, Option<NamedLetter>>,
    adjusted: Vec<Adjusted>,
    new_accounts: HashSet<Account>,
}

pub(super) async fn carry_out(batch: &mut Batch, instruction: Instruction, asking: Asking<'_>) -> Result<Answer> {
    let (before, (letters, adjusted, new_accounts)) = (batch.head_position(), Default::default());
    let mut work = Work { batch, asking, letters, adjusted, new_accounts };
    match instruction {
        Instruction::Adjust(adjustments) => work.adjust(adjustments).await?,
        Instruction::Reverse { what, by, occurred_at } => work.reverse(what, &by, occurred_at).await?,
        Instruction::SetThreshold { threshold, by } => {
            let action = Action::new(ActionKind::RequireApprovals, &by, work.batch.now);
            work.batch.actions.push(Action { detail: Some(shapes::encode_threshold(threshold)), ..action });
        }
    }
    let Work { batch, letters, mut adjusted, new_accounts, .. } = work;
    let by_hand = batch.unwritten().len();
    batch.follow_manual_facts(&Vec::from_iter(adjusted.iter().filter(|it| it.is_new).map(|it| &it.draft))).await?;
    let letters = Vec::from_iter(letters.into_values().flatten());
    warnings::add(batch, &mut adjusted, &letters, new_accounts, before).await?;
    let mut settled: Vec<_> = letters.iter().filter_map(|letter| batch.letter(letter.id).cloned()).collect();
    settled.sort_unstable_by_key(|letter| letter.id);
    let woken = batch.unwritten()[by_hand..].iter().filter(|it| !it.fact.key.kind.is_debt_transfer()).count();
    Ok(Answer { adjusted, settled, woken, ..Answer::default() })
}

impl Work<'_> {
    async fn adjust(&mut self, adjustments: Vec<Adjustment>) -> Result<()> {
        let head = self.batch.head_position();
        let last = journal::fact_at(&mut self.batch.tx, head).await?;
        let currency = self.asking.reader.currency.id.or(last.and_then(|record| record.fact.concerns.currency));
        self.new_accounts = warnings::new_accounts(self.batch, &adjustments).await?;
        self.adjusted.reserve_exact(adjustments.len());
        if adjustments.len() <= REQUEST_ADJUSTMENTS_MAX {
            return self.adjust_part(&adjustments, currency).await;
        }
        let mut rest = adjustments.into_iter();
        while rest.len() > 0 {
            self.adjust_part(&Vec::from_iter(rest.by_ref().take(PART_ADJUSTMENTS)), currency).await?;
            self.batch.write_facts().await?;
        }
        Ok(())
    }

    async fn adjust_part(&mut self, adjustments: &[Adjustment], currency: Option<Uuid>) -> Result<()> {
        self.batch.load_keys(adjustments.iter().map(Adjustment::key).collect()).await?;
        self.batch
            .load_accounts(adjustments.iter().flat_map(|it| [it.debit, it.credit]).map(Account::without_debt).collect())
            .await?;
        for id in adjustments.iter().filter_map(|adjustment| adjustment.settles).collect::<HashSet<_>>() {
            // Also for a letter that an earlier part named: this loads what that part settled.
            let letter = self.batch.named_letter(id).await?;
            // Every row sees the status that it had before the first.
            self.letters.entry(id).or_insert(letter);
        }
        for adjustment in adjustments {
            let letter = adjustment.settles.and_then(|id| self.letters[&id].as_ref());
            let letters = (letter, self.batch.letter_of(adjustment.key()));
            let decided = adjustment.decide(&self.batch.ledger, letters, currency, self.asking.at);
            self.take(decided, &adjustment.by, Some(adjustment)).await?;
        }
        Ok(())
    }

    async fn reverse(&mut self, what: Reversed, by: &Attribution, occurred_at: Option<Timestamp>) -> Result<()> {
        let originals = match what {
            Reversed::Adjustment(id) => vec![id],
            Reversed::Settlement(id) => {
                let refused = |reason: Phrase| StepError::from(Code::SourceNotPosted.because(reason));
                let letter = self.batch.named_letter(id).await?;
                let letter = letter.ok_or_else(|| refused(phrase!("there-is-no-dead-letter", id)))?;
                let adjustments = reversal::of_settlement(&self.batch.ledger, &letter.intents);
                if adjustments.is_empty() {
                    return Err(refused(phrase!("no-adjustment-has-settled-letter", id)));
                }
                adjustments.iter().map(|fact| fact.key.source).collect()
            }
        };
        for id in originals {
            let (original, now) = (Key::new(OperationKind::Adjustment, id), self.batch.now);
            self.batch.load(&[&Operation::Reverse { original, occurred_at: now }]).await?;
            let repayments = self.batch.ledger.fact(original).into_iter().flat_map(debts::repayment_keys);
            self.batch.load_keys(repayments.collect()).await?;
            self.take(reversal::by_hand(&self.batch.ledger, id, occurred_at, now), by, None).await?;
        }
        Ok(())
    }

    async fn take(
        &mut self,
        decided: Result<Manual, Refusal>,
        by: &Attribution,
        adjustment: Option<&Adjustment>,
    ) -> Result<()> {
        let Asking { manages_letters, approver, .. } = self.asking;
        let place = Some(self.adjusted.len());
        let placed = |error: StepError| error.map(|denial| Denial { place, ..denial });
        let forbidden = |why: Phrase| Err(placed(Why::Forbidden.because(why)));
        let decided = decided.map_err(|refusal| placed(refusal.into()))?;
        let (Manual::Post(draft) | Manual::PostedBefore { draft, .. }) = &decided;
        if draft.concerns.settles.is_some() && !manages_letters {
            return forbidden(phrase!("settling-needs-permission", permission = Permission::ManageLetters.name()));
        }
        let (draft, position, is_new) = match decided {
            Manual::PostedBefore { draft, position } => (draft, position, false),
            Manual::Post(draft) if approver.into_iter().chain([&*by.actor]).any(|person| credits(&draft, person)) => {
                return forbidden(phrase!("nobody-makes-or-approves-adjustment"));
            }
            Manual::Post(draft) => {
                let origin = Origin::by_hand(by, approver, adjustment.and_then(|it| it.document.as_deref()));
                let position =
                    self.batch.record_manual(draft.clone(), origin, adjustment.and_then(|it| it.settles)).await?;
                (draft, position, true)
            }
        };
        self.adjusted.push(Adjusted { draft, position, is_new, warnings: Vec::new() });
        Ok(())
    }
}
