use kernel_store::StoreError;
use wallet_domain::Overdraft;

/// The first place at which the journal is not what was written.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the journal is damaged at position {position}: {fault}")]
pub struct Damage {
    pub position: i64,
    pub fault: String,
}

impl Damage {
    pub fn at(position: i64, fault: impl ToString) -> Self {
        Self { position, fault: fault.to_string() }
    }
}

impl From<Overdraft> for Damage {
    fn from(Overdraft { account, position, .. }: Overdraft) -> Self {
        Self::at(position, format!("it overdraws {account}"))
    }
}

impl From<Damage> for StoreError {
    fn from(damage: Damage) -> Self {
        Self::Damaged(Box::new(damage))
    }
}
