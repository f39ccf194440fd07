//! The names and numbers that a report shows beside its ids.

use std::sync::Arc;

use foldhash::HashMap;
use kernel_sheets::row;
use kernel_store::ReadTx;
use kernel_values::{Cell, Phrase, words};
use uuid::Uuid;
use wallet_domain::{Account, Fact, directory::Label, term};
use wallet_posting::directory;

use crate::Result;

row! {
    LabelRow("name", words!("directory")) {
        id: Uuid = "id",
        name: Option<String> = "name",
        inn: Option<String> = "inn",
        number: Option<String> = "number",
    }
}

impl From<(Uuid, Label)> for LabelRow {
    fn from((id, Label { name, inn, number }): (Uuid, Label)) -> Self {
        Self { id, name, inn, number }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Labels(HashMap<Uuid, Label>);

impl Labels {
    pub async fn of(tx: &mut ReadTx, ids: impl IntoIterator<Item = Uuid>) -> Result<Self> {
        Ok(Self(directory::labels_of(tx, ids).await?))
    }

    /// Of all that these facts name.
    pub async fn of_facts<'a>(tx: &mut ReadTx, facts: impl IntoIterator<Item = &'a Fact>) -> Result<Self> {
        let mut ids = Vec::new();
        for Fact { transaction, concerns, .. } in facts {
            let holders = transaction.entries().iter().map(|entry| entry.account.holder());
            ids.extend(holders.chain([concerns.receipt, concerns.payout_order]).flatten());
        }
        Self::of(tx, ids).await
    }

    fn field(&self, id: Option<Uuid>, pick: fn(&Label) -> &Option<String>) -> Option<String> {
        pick(self.0.get(&id?)?).clone()
    }

    pub fn name(&self, id: Option<Uuid>) -> Option<String> {
        self.field(id, |label| &label.name)
    }

    pub fn inn(&self, id: Option<Uuid>) -> Option<String> {
        self.field(id, |label| &label.inn)
    }

    pub fn number(&self, id: Option<Uuid>) -> Option<String> {
        self.field(id, |label| &label.number)
    }

    /// The number of a fact's own document, or of its receipt or order.
    pub fn document(&self, fact: &Fact) -> Option<String> {
        fact.origin
            .document()
            .map(Into::into)
            .or_else(|| self.number(fact.concerns.receipt.or(fact.concerns.payout_order)))
    }

    pub fn account(&self, account: Account) -> NamedAccount {
        NamedAccount(account, self.name(account.holder()).map(Into::into))
    }
}

/// JSON has it as `KIND:HOLDER`, whatever the holder's name.
#[derive(Clone, Debug)]
pub struct NamedAccount(Account, Option<Arc<str>>);

impl utoipa::PartialSchema for NamedAccount {
    fn schema() -> utoipa::openapi::RefOr<utoipa::openapi::Schema> {
        String::schema()
    }
}

impl utoipa::ToSchema for NamedAccount {}

impl serde::Serialize for NamedAccount {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&self.0)
    }
}

impl From<NamedAccount> for Cell {
    fn from(NamedAccount(account, name): NamedAccount) -> Self {
        name.map_or(account.into(), |name| Phrase::verbatim(name).at(term(account.kind())).into())
    }
}
