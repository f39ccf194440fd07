use std::{fmt, str::FromStr};

use kernel_values::{Cell, Phrase, phrase};
use uuid::Uuid;

use crate::{ID_NAMESPACE, UnknownName, named_enum, term};

named_enum! {
    pub enum AccountKind {
        AgentCommission = "AgentCommission",
        ReferralCommission = "ReferralCommission",
        AgencyCommission = "AgencyCommission",
        PlatformRevenue = "PlatformRevenue",
        PlatformSettlement = "PlatformSettlement",
        AgentDebt = "AgentDebt",
        ReferralDebt = "ReferralDebt",
        AgencyDebt = "AgencyDebt",
        DeveloperAdvance = "DeveloperAdvance",
    }
}

const WITH_DEBTS: [(AccountKind, AccountKind); 3] = [
    (AccountKind::AgentCommission, AccountKind::AgentDebt),
    (AccountKind::ReferralCommission, AccountKind::ReferralDebt),
    (AccountKind::AgencyCommission, AccountKind::AgencyDebt),
];

impl AccountKind {
    pub fn is_debt(self) -> bool {
        WITH_DEBTS.iter().any(|(_, debt)| *debt == self)
    }

    pub fn is_a_companys(self) -> bool {
        matches!(self, Self::AgencyCommission | Self::AgencyDebt | Self::DeveloperAdvance)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Account {
    Agent(Uuid),
    Referral(Uuid),
    Agency(Uuid),
    PlatformRevenue,
    /// The other side of money that comes in or is paid out. Its balance is minus what the platform holds.
    PlatformSettlement,
    /// What the holder owes, as a balance below zero. Only [the wallet's own transfers](crate::rules::debts) change it.
    AgentDebt(Uuid),
    ReferralDebt(Uuid),
    AgencyDebt(Uuid),
    /// What a developer has paid beyond its receipts.
    DeveloperAdvance(Uuid),
}

fn needs_holder(kind: AccountKind) -> Phrase {
    phrase!("needs-holder", kind = term(kind))
}

impl From<Account> for Cell {
    fn from(account: Account) -> Self {
        let kind = term(account.kind());
        match account.holder() {
            Some(holder) => phrase!("held-account", kind, holder).into(),
            None => kind,
        }
    }
}

impl Account {
    pub fn new(kind: AccountKind, holder: Option<Uuid>) -> Result<Self, Phrase> {
        let held = || holder.filter(|holder| !holder.is_nil()).ok_or_else(|| needs_holder(kind));
        let system =
            |account| if holder.is_none() { Ok(account) } else { Err(phrase!("has-no-holder", kind = term(kind))) };
        match kind {
            AccountKind::AgentCommission => held().map(Self::Agent),
            AccountKind::ReferralCommission => held().map(Self::Referral),
            AccountKind::AgencyCommission => held().map(Self::Agency),
            AccountKind::PlatformRevenue => system(Self::PlatformRevenue),
            AccountKind::PlatformSettlement => system(Self::PlatformSettlement),
            AccountKind::AgentDebt => held().map(Self::AgentDebt),
            AccountKind::ReferralDebt => held().map(Self::ReferralDebt),
            AccountKind::AgencyDebt => held().map(Self::AgencyDebt),
            AccountKind::DeveloperAdvance => held().map(Self::DeveloperAdvance),
        }
    }

    pub fn kind(self) -> AccountKind {
        match self {
            Self::Agent(_) => AccountKind::AgentCommission,
            Self::Referral(_) => AccountKind::ReferralCommission,
            Self::Agency(_) => AccountKind::AgencyCommission,
            Self::PlatformRevenue => AccountKind::PlatformRevenue,
            Self::PlatformSettlement => AccountKind::PlatformSettlement,
            Self::AgentDebt(_) => AccountKind::AgentDebt,
            Self::ReferralDebt(_) => AccountKind::ReferralDebt,
            Self::AgencyDebt(_) => AccountKind::AgencyDebt,
            Self::DeveloperAdvance(_) => AccountKind::DeveloperAdvance,
        }
    }

    pub fn holder(self) -> Option<Uuid> {
        match self {
            Self::Agent(holder) | Self::Referral(holder) | Self::Agency(holder) => Some(holder),
            Self::AgentDebt(holder) | Self::ReferralDebt(holder) | Self::AgencyDebt(holder) => Some(holder),
            Self::DeveloperAdvance(holder) => Some(holder),
            Self::PlatformRevenue | Self::PlatformSettlement => None,
        }
    }

    /// The account of its holder's debt, if it is one that can have a debt.
    pub fn debt(self) -> Option<Self> {
        let (_, debt) = WITH_DEBTS.into_iter().find(|(own, _)| *own == self.kind())?;
        Self::new(debt, self.holder()).ok()
    }

    /// The account whose debt this is, or else itself.
    #[must_use]
    pub fn without_debt(self) -> Self {
        let pair = WITH_DEBTS.into_iter().find(|(_, debt)| *debt == self.kind());
        pair.and_then(|(own, _)| Self::new(own, self.holder()).ok()).unwrap_or(self)
    }

    /// Every account that a holder could have.
    pub fn all_of(holder: Uuid) -> impl Iterator<Item = Self> {
        AccountKind::ALL.into_iter().filter_map(move |kind| Self::new(kind, Some(holder)).ok())
    }

    /// A debit of it needs no cover.
    pub fn may_be_negative(self) -> bool {
        self == Self::PlatformSettlement || self.kind().is_debt()
    }

    pub fn id(self) -> Uuid {
        Uuid::new_v5(&ID_NAMESPACE, self.to_string().as_bytes())
    }
}

/// `KIND:HOLDER`, or `KIND` alone for the two system accounts.
impl fmt::Display for Account {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.holder() {
            Some(holder) => write!(f, "{}:{holder}", self.kind()),
            None => self.kind().fmt(f),
        }
    }
}

impl FromStr for Account {
    type Err = Phrase;

    fn from_str(name: &str) -> Result<Self, Phrase> {
        let unknown = |fault: UnknownName| phrase!("unknown-account-kind", fault = Phrase::from(fault));
        let Some((kind, holder)) = name.split_once(':') else { return Self::new(name.parse().map_err(unknown)?, None) };
        let kind = kind.parse().map_err(unknown)?;
        Self::new(kind, Some(holder.parse().map_err(|_| needs_holder(kind))?))
    }
}
