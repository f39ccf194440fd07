//! The names and numbers that a report shows beside its ids.

use foldhash::HashMap;
use kernel_sheets::{Words, row};
use kernel_store::ReadTx;
use uuid::Uuid;
use wallet_domain::{Account, Fact, directory::Label};
use wallet_posting::directory;

use crate::{Result, Worded, vocabulary::russian};

row! {
    LabelRow("name", Words("Directory", "Справочник")) {
        id: Uuid = ("Id", "Идентификатор"),
        name: Option<String> = ("Name", "Наименование"),
        inn: Option<String> = ("Inn", "ИНН"),
        number: Option<String> = ("Number", "Номер"),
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

    pub fn extend(&mut self, more: Self) {
        self.0.extend(more.0);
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

    /// JSON has it as `KIND:HOLDER`, whatever the holder's name.
    pub fn account(&self, account: Account) -> Worded {
        let (kind, name) = (russian(account.kind().name()), self.name(account.holder()));
        let english = name.as_ref().map_or(account.to_string(), |name| format!("{}: {name}", account.kind()));
        let holder = name.or(account.holder().map(|holder| holder.to_string()));
        Worded::new(english, holder.map_or(kind.into(), |holder| format!("{kind}: {holder}")))
            .with_json(account.to_string())
    }
}
