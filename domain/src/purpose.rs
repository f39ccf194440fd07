use crate::{Account, named_enum};

named_enum! {
    /// What a manual adjustment is for.
    pub enum Purpose {
        AgencyPayment = "agency-payment",
        RevenueWithdrawal = "revenue-withdrawal",
        BankFee = "bank-fee",
        WriteOff = "write-off",
        Correction = "correction",
    }
}

impl Purpose {
    /// Says which accounts it takes, if not these.
    pub fn allows(self, debit: Account, credit: Account) -> Result<(), &'static str> {
        let (is_paid_out, sides) = (credit == Account::PlatformSettlement, [debit, credit]);
        let (fits, accounts) = match self {
            Self::AgencyPayment => (
                is_paid_out && matches!(debit, Account::Agency(_)),
                "debits an AgencyCommission and credits PlatformSettlement",
            ),
            Self::RevenueWithdrawal | Self::BankFee => (
                is_paid_out && debit == Account::PlatformRevenue,
                "debits PlatformRevenue and credits PlatformSettlement",
            ),
            Self::WriteOff => (
                sides.contains(&Account::PlatformRevenue) && sides.iter().any(|side| side.holder().is_some()),
                "moves money between a holder's account and PlatformRevenue",
            ),
            Self::Correction => (true, ""),
        };
        if fits { Ok(()) } else { Err(accounts) }
    }

    /// Money leaves the bank account.
    pub fn is_cash(self) -> bool {
        matches!(self, Self::AgencyPayment | Self::RevenueWithdrawal | Self::BankFee)
    }
}

#[cfg(test)]
mod tests {
    use uuid::Uuid;

    use super::*;
    use crate::Account::{Agency, Agent, PlatformRevenue, PlatformSettlement};

    #[test]
    fn each_purpose_allows_only_the_accounts_that_fit_it() {
        let (agency, agent) = (Agency(Uuid::max()), Agent(Uuid::max()));
        for (debit, credit, expected) in [
            (agency, PlatformSettlement, "agency-payment correction"),
            (agent, PlatformSettlement, "correction"),
            (PlatformSettlement, agency, "correction"),
            (PlatformRevenue, PlatformSettlement, "revenue-withdrawal bank-fee correction"),
            (agent, PlatformRevenue, "write-off correction"),
            (PlatformRevenue, agency, "write-off correction"),
            (agency, agent, "correction"),
        ] {
            let allowed = Purpose::ALL.into_iter().filter(|purpose| purpose.allows(debit, credit).is_ok());
            assert_eq!(allowed.map(Purpose::name).collect::<Vec<_>>().join(" "), expected);
        }
    }
}
