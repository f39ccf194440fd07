use kernel_values::named_enum;

named_enum! {
    /// One that is consumed.
    pub enum Topic {
        DealCompleted = "pin.crm.deal-completed.v1",
        DealCancelled = "pin.crm.deal-cancelled.v1",
        Bonds = "pin.referral.bonds.v1",
        Fixations = "pin.crm.fixation-approved.v1",
        Memberships = "pin.identity.agent-membership-changed.v1",
        Layouts = "pin.chessboard.layout-upserted.v1",
        LayoutGroups = "pin.chessboard.layout-group-upserted.v1",
        Wallet = "pin.wallet.transaction-recorded.v1",
    }
}

named_enum! {
    pub enum OutTopic {
        ActiveRules = "pin.rewards.commission-rules.v1",
        RuleChanged = "pin.rewards.reward-rule-changed.v1",
        AccrualCreated = "pin.rewards.commission-accrual-created.v1",
        AccrualMoved = "pin.rewards.commission-accrual-status-changed.v1",
        MoneyReceived = "pin.rewards.commission-money-received.v1",
        Resplit = "pin.rewards.commission-distribution-adjusted.v1",
        Referrals = "pin.rewards.referral-accruals.v1",
        Orders = "pin.rewards.payout-order-status-changed.v1",
        Compensations = "pin.rewards.compensations.v1",
        Returns = "pin.rewards.payout-returns.v1",
    }
}

impl Topic {
    /// The third part of its name, such as `deal-completed`.
    pub fn short_name(self) -> &'static str {
        self.name().split('.').nth(2).unwrap_or_default()
    }

    /// By its full or its short name.
    pub fn find(name: &str) -> Result<Self, String> {
        let found = name.parse().ok().or_else(|| Self::ALL.into_iter().find(|topic| topic.short_name() == name));
        found.ok_or_else(|| format!("{:.250} is not one of the topics that rewards reads", format!("{name:?}")))
    }

    /// Those whose last message for a key says all that there is to know can be compacted.
    pub fn must_keep_all(self) -> bool {
        matches!(self, Self::DealCompleted | Self::DealCancelled | Self::Bonds | Self::Fixations | Self::Wallet)
    }
}

impl OutTopic {
    pub fn is_the_wallets(self) -> bool {
        matches!(
            self,
            Self::MoneyReceived | Self::Resplit | Self::Referrals | Self::Orders | Self::Compensations | Self::Returns
        )
    }
}
