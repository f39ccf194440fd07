//! What each operation posts. One file for each, from its typed input to a decision.
//!
//! | Operation | Debit | Credit |
//! |---|---|---|
//! | [`commission`] | `PlatformSettlement` | `PlatformRevenue`, the agency and the agent, each with its share |
//! | [`payout`] | the agent, or the partner's referral account | `PlatformSettlement` |
//! | [`referral`] | `PlatformSettlement` | the partner's referral account |
//! | [`resplit`] | whichever of agency and agent loses | the other |
//! | [`compensation`] | `PlatformRevenue`, the agency and the agent; or the partner | `PlatformSettlement` |
//! | [`payout_return`] | `PlatformSettlement` | whoever was paid |
//! | [`adjustment`] | as a person says | as a person says |
//! | [`reversal`] | what the original credited | what it debited |
//!
//! A rule works in two steps. First, every check that needs only the message gives an [`Operation`](crate::Operation).
//! Then [`decide`] holds that against the ledger. What a holder's balance does not cover becomes one of their [`debts`].
//!
//! What a person posts must also fit the letter that it settles ([`settling`]), may need a second person
//! ([`approval`]), and may draw [`warnings`].

pub mod adjustment;
pub mod approval;
pub mod commission;
pub mod compensation;
pub mod debts;
mod decide;
mod event;
#[cfg(test)]
pub(crate) mod examples;
mod intent;
mod money;
pub mod payout;
pub mod payout_return;
pub mod referral;
pub mod resplit;
pub mod reversal;
pub mod settling;
mod shares;
pub mod undoing;
pub mod warnings;

pub use self::{
    decide::decide,
    event::Event,
    intent::{Intent, Transfer},
    money::{Currency, CurrencyCode, Money},
    shares::{Distribution, Recipient, ShareRow},
};
