use kernel_values::{Words, words};

use crate::{Account, named_enum};

named_enum! {
    /// What a manual adjustment is for.
    pub enum Purpose {
        AgencyPayment = "agency-payment",
        RevenueWithdrawal = "revenue-withdrawal",
        BankFee = "bank-fee",
        WriteOff = "write-off",
        Correction = "correction",
        AgentPayment = "agent-payment",
        PartnerPayment = "partner-payment",
        DebtRepayment = "debt-repayment",
        DeveloperAdvance = "developer-advance",
        DeveloperRefund = "developer-refund",
        OpeningBalance = "opening-balance",
    }
}

impl Purpose {
    /// Says which accounts it takes, if not these.
    pub fn allows(self, debit: Account, credit: Account) -> Result<(), Words> {
        let is_paid_in = debit == Account::PlatformSettlement;
        let is_paid_out = credit == Account::PlatformSettlement;
        let sides = [debit, credit];
        let (fits, accounts) = match self {
            Self::AgencyPayment => (
                is_paid_out && matches!(debit.without_debt(), Account::Agency(_)),
                words!("debits-agencycommission-and-credits-platformsettlement"),
            ),
            Self::RevenueWithdrawal | Self::BankFee => (
                is_paid_out && debit == Account::PlatformRevenue,
                words!("debits-platformrevenue-and-credits-platformsettlement"),
            ),
            Self::WriteOff => (
                sides.contains(&Account::PlatformRevenue) && sides.iter().any(|side| side.holder().is_some()),
                words!("moves-money-between-holders-account"),
            ),
            Self::Correction => return Ok(()),
            Self::AgentPayment => (
                is_paid_out && matches!(debit.without_debt(), Account::Agent(_)),
                words!("debits-agentcommission-and-credits-platformsettlement"),
            ),
            Self::PartnerPayment => (
                is_paid_out && matches!(debit.without_debt(), Account::Referral(_)),
                words!("debits-referralcommission-and-credits-platformsettlement"),
            ),
            Self::DebtRepayment => (
                is_paid_in && credit.without_debt().debt().is_some(),
                words!("debits-platformsettlement-and-credits-holders"),
            ),
            Self::DeveloperAdvance => (
                is_paid_in && matches!(credit, Account::DeveloperAdvance(_)),
                words!("debits-platformsettlement-and-credits-developeradvance"),
            ),
            Self::DeveloperRefund => (
                is_paid_out && matches!(debit, Account::DeveloperAdvance(_)),
                words!("debits-developeradvance-and-credits-platformsettlement"),
            ),
            Self::OpeningBalance => (is_paid_in || is_paid_out, words!("has-platformsettlement-on-one-side")),
        };
        if fits { Ok(()) } else { Err(accounts) }
    }

    /// That of a payment from this account to its holder.
    pub fn of_payment(account: Account) -> Option<Self> {
        let payments = [Self::AgencyPayment, Self::AgentPayment, Self::PartnerPayment, Self::DeveloperRefund];
        let fits = |purpose: &Self| purpose.allows(account, Account::PlatformSettlement).is_ok();
        payments.into_iter().find(fits).filter(|_| !account.kind().is_debt())
    }

    pub(crate) fn pays_a_holder(self) -> bool {
        matches!(self, Self::AgencyPayment | Self::AgentPayment | Self::PartnerPayment)
    }

    /// Money comes into the bank account, or leaves it.
    pub fn is_cash(self) -> bool {
        !matches!(self, Self::WriteOff | Self::Correction | Self::OpeningBalance)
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
            (agency, PlatformSettlement, "agency-payment correction opening-balance"),
            (agent, PlatformSettlement, "correction agent-payment opening-balance"),
            (PlatformSettlement, agency, "correction debt-repayment opening-balance"),
            (PlatformRevenue, PlatformSettlement, "revenue-withdrawal bank-fee correction opening-balance"),
            (agent, PlatformRevenue, "write-off correction"),
            (PlatformRevenue, agency, "write-off correction"),
            (agency, agent, "correction"),
        ] {
            let allowed = Purpose::ALL.into_iter().filter(|purpose| purpose.allows(debit, credit).is_ok());
            assert_eq!(allowed.map(Purpose::name).collect::<Vec<_>>().join(" "), expected);
        }
    }
}
