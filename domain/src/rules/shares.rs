//! How a commission is split: exactly one row each for the platform, the agency and the agent.

use kernel_values::phrase;
use uuid::Uuid;

use super::{Money, Transfer};
use crate::{Account, Code, Entry, FieldPath, Kopecks, Refusal, Stated, Transaction, named_enum};

named_enum! {
    pub enum Recipient {
        Platform = "Platform",
        Agency = "Agency",
        Agent = "Agent",
    }
}

/// The rows as a message lists them.
#[derive(Clone, Debug)]
pub struct Distribution {
    pub at: FieldPath,
    pub rows: Stated<Vec<Stated<ShareRow>>>,
}

#[derive(Clone, Debug)]
pub struct ShareRow {
    pub recipient: Stated<Recipient>,
    pub user: Option<Stated<Uuid>>,
    pub amount: Stated<Money>,
}

pub(super) struct Shares<'a> {
    pub agent_id: Uuid,
    pub platform: Kopecks,
    pub agency: Kopecks,
    pub agent: Kopecks,
    pub money: [&'a Money; 3],
}

impl Distribution {
    pub(super) fn shares(&self) -> Result<Shares<'_>, Refusal> {
        let wrong = || Code::UnknownEnum.at(self.at, phrase!("must-have-exactly-one-platform"));
        let (listed, mut rows) = (self.rows.as_ref()?, [None; 3]);
        if listed.len() != rows.len() {
            return Err(wrong());
        }
        for (index, row) in listed.iter().enumerate() {
            let row = row.as_ref()?;
            rows[row.recipient.clone()? as usize] = Some((index, row));
        }
        let [Some((_, platform)), Some((_, agency)), Some((index, agent))] = rows else { return Err(wrong()) };
        let Some(user) = &agent.user else {
            let at = self.at.element(index).field(&"RecipientUserId");
            return Err(Code::UnknownEnum.at(at, phrase!("is-missing-from-agent-row")));
        };
        let money = [platform.amount.as_ref()?, agency.amount.as_ref()?, agent.amount.as_ref()?];
        let (platform, agency, agent) = (money[0].value.clone()?, money[1].value.clone()?, money[2].value.clone()?);
        Ok(Shares { agent_id: user.clone()?, platform, agency, agent, money })
    }

    /// The user and the share of the agent, if there is exactly one such row.
    pub(super) fn agent_row(&self) -> (Option<Uuid>, Option<Kopecks>) {
        let mut rows = self.rows.iter().flatten().flatten().filter(|row| row.recipient == Ok(Recipient::Agent));
        let only = rows.next().filter(|_| rows.next().is_none());
        (only.and_then(ShareRow::user), only.and_then(|row| Money::stated(&row.amount)))
    }

    /// What it would credit, as far as that can be read. It goes by the rows, since the total does not say whose the
    /// money is.
    pub(super) fn credits(&self, agency: &Stated<Uuid>, total: &Stated<Money>) -> Vec<Transfer> {
        let share = |row: &ShareRow| {
            let credit = row.recipient.as_ref().ok().and_then(|recipient| match recipient {
                Recipient::Platform => Some(Account::PlatformRevenue),
                Recipient::Agency => agency.clone().ok().map(Account::Agency),
                Recipient::Agent => row.user().map(Account::Agent),
            });
            Transfer::new([Account::PlatformSettlement], credit, &row.amount)
        };
        let rows = self.rows.iter().flatten();
        let mut transfers: Vec<_> = rows.map(|row| row.as_ref().map(share).unwrap_or_default()).collect();
        let sum = transfers.iter().try_fold(Kopecks::ZERO, |sum, transfer| sum.checked_add(transfer.amount?));
        if transfers.len() != Recipient::ALL.len() && sum != Money::stated(total) {
            // The rest belongs to a row that is missing.
            transfers.push(Transfer::default());
        }
        transfers
    }

    /// Whoever its rows seem to name, and the agency.
    pub(super) fn holders(&self, agency: &Stated<Uuid>) -> Vec<Uuid> {
        let users = self.rows.iter().flatten().flatten().filter_map(|row| row.user.as_ref());
        users.chain([agency]).flatten().copied().collect()
    }
}

impl ShareRow {
    pub(super) fn user(&self) -> Option<Uuid> {
        self.user.clone()?.ok()
    }
}

impl Shares<'_> {
    pub fn total(&self) -> Kopecks {
        Kopecks(self.platform.0 + self.agency.0 + self.agent.0)
    }

    /// Each share, out of `PlatformSettlement`.
    pub fn credited(&self, agency: Uuid) -> Result<Transaction, Refusal> {
        let changes = [
            (Account::PlatformSettlement, Kopecks(-self.total().0)),
            (Account::PlatformRevenue, self.platform),
            (Account::Agency(agency), self.agency),
            (Account::Agent(self.agent_id), self.agent),
        ];
        // A share of zero is no amount, and so makes no entry.
        let entries = changes.into_iter().filter_map(|(account, change)| Entry::changing(account, change).ok());
        Ok(Transaction::new(entries.collect())?)
    }
}
