use std::{fmt, str::FromStr};

use uuid::Uuid;

use crate::{ID_NAMESPACE, UnknownName, named_enum};

named_enum! {
    pub enum AccountKind {
        AgentCommission = "AgentCommission",
        ReferralCommission = "ReferralCommission",
        AgencyCommission = "AgencyCommission",
        PlatformRevenue = "PlatformRevenue",
        PlatformSettlement = "PlatformSettlement",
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
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadAccount {
    #[error("unknown account kind: {0}")]
    Kind(#[from] UnknownName),
    #[error("{0} needs its holder's Guid, as in {0}:HOLDER")]
    NeedsHolder(AccountKind),
    #[error("{0} has no holder")]
    HasNoHolder(AccountKind),
}

impl Account {
    pub fn new(kind: AccountKind, holder: Option<Uuid>) -> Result<Self, BadAccount> {
        let held = || holder.filter(|holder| !holder.is_nil()).ok_or(BadAccount::NeedsHolder(kind));
        let system = |account| if holder.is_none() { Ok(account) } else { Err(BadAccount::HasNoHolder(kind)) };
        match kind {
            AccountKind::AgentCommission => held().map(Self::Agent),
            AccountKind::ReferralCommission => held().map(Self::Referral),
            AccountKind::AgencyCommission => held().map(Self::Agency),
            AccountKind::PlatformRevenue => system(Self::PlatformRevenue),
            AccountKind::PlatformSettlement => system(Self::PlatformSettlement),
        }
    }

    pub fn kind(self) -> AccountKind {
        match self {
            Self::Agent(_) => AccountKind::AgentCommission,
            Self::Referral(_) => AccountKind::ReferralCommission,
            Self::Agency(_) => AccountKind::AgencyCommission,
            Self::PlatformRevenue => AccountKind::PlatformRevenue,
            Self::PlatformSettlement => AccountKind::PlatformSettlement,
        }
    }

    pub fn holder(self) -> Option<Uuid> {
        match self {
            Self::Agent(holder) | Self::Referral(holder) | Self::Agency(holder) => Some(holder),
            Self::PlatformRevenue | Self::PlatformSettlement => None,
        }
    }

    pub fn may_be_negative(self) -> bool {
        self == Self::PlatformSettlement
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
    type Err = BadAccount;

    fn from_str(name: &str) -> Result<Self, BadAccount> {
        let Some((kind, holder)) = name.split_once(':') else { return Self::new(name.parse()?, None) };
        let kind = kind.parse()?;
        Self::new(kind, Some(holder.parse().map_err(|_| BadAccount::NeedsHolder(kind))?))
    }
}
