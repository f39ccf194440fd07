use serde::{Deserialize, Serialize};
use wallet_journal::PortableFact;

use super::{actions::PortableAction, state::Values};

pub(super) const VERSION: u32 = 2;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub(super) enum Line {
    WalletJournal {
        version: u32,
        with_state: bool,
    },
    Fact(Box<PortableFact>),
    Action(Box<PortableAction>),
    Row {
        table: String,
        values: Values,
    },
    /// A copy cut short has none.
    End {
        position: i64,
        hash: String,
        state_hash: String,
        /// Of the last action. Version 1 has no actions.
        #[serde(default)]
        actions_hash: Option<String>,
    },
}
