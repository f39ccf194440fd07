use wallet_domain::named_enum;

named_enum! {
    pub enum Permission {
        ViewOwn = "wallet.view-own",
        ViewAgency = "wallet.view-agency",
        Audit = "wallet.audit",
        Adjust = "wallet.adjust",
        ManageLetters = "wallet.dead-letters.manage",
    }
}
