use wallet_domain::named_enum;

named_enum! {
    pub enum Permission {
        ViewOwn = "wallet.view-own",
        ViewAgency = "wallet.view-agency",
        Audit = "wallet.audit",
        Adjust = "wallet.adjust",
        Approve = "wallet.approve",
        Close = "wallet.close",
        ManageDirectory = "wallet.directory.manage",
        ManageLetters = "wallet.dead-letters.manage",
    }
}
