use kernel_values::Catalog;

/// The words of every crate of the wallet, in which a stored phrase is looked up.
pub static CATALOGS: [&Catalog; 7] = [
    &crate::WORDS,
    &wallet_audit::WORDS,
    &wallet_domain::WORDS,
    &wallet_events::WORDS,
    &wallet_operations::WORDS,
    &wallet_posting::WORDS,
    &kernel_messages::WORDS,
];
