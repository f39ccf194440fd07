//! A period's manual facts as rows. One file may have posted very many, so the facts are not kept beside them.

use foldhash::HashMap;
use kernel_store::ReadTx;
use uuid::Uuid;
use wallet_domain::{Account, Fact, OperationKind, Origin};

use super::ManualFact;
use crate::{Labels, Money, NamedAccount, Result, Term, Time};

#[derive(Default)]
pub(super) struct ManualRows {
    rows: Vec<ManualFact>,
    /// Of each row's fact.
    ids: Vec<Uuid>,
    /// Rows share their accounts' names.
    names: HashMap<Account, NamedAccount>,
    /// Their positions, by the id of the fact that each undoes.
    reversals: HashMap<Uuid, i64>,
}

impl ManualRows {
    /// Takes a manual fact of any period.
    pub fn note_reversal(&mut self, Fact { key, position, .. }: &Fact) {
        self.reversals.extend((key.kind == OperationKind::Correction).then_some((key.source, *position)));
    }

    pub async fn add(&mut self, tx: &mut ReadTx, facts: Vec<Fact>) -> Result<()> {
        let labels = Labels::of_facts(tx, &facts).await?;
        for fact in &facts {
            let (Origin::Manual { actor, reason, approver, document }, [debit, credit]) =
                (Origin::clone(&fact.origin), fact.transaction.entries())
            else {
                continue;
            };
            let mut name = |account| self.names.entry(account).or_insert_with(|| labels.account(account)).clone();
            self.ids.push(fact.id());
            self.rows.push(ManualFact {
                occurred_at: Time(fact.occurred_at),
                position: fact.position,
                kind: Term(fact.key.kind.name()),
                source_id: fact.key.source,
                debit: name(debit.account),
                credit: name(credit.account),
                amount: Money(fact.transaction.total()),
                actor,
                reason,
                purpose: fact.concerns.purpose.map(|purpose| Term(purpose.name())),
                document,
                approver,
                reversed_at: None,
                reversed: false,
            });
        }
        Ok(())
    }

    pub fn finish(mut self) -> Vec<ManualFact> {
        for (row, id) in self.rows.iter_mut().zip(&self.ids) {
            row.reversed_at = self.reversals.get(id).copied();
            row.reversed = row.reversed_at.is_some();
        }
        self.rows
    }
}
