//! Reading a sample as it would be read, with no store.

use std::collections::BTreeMap;

use wallet_domain::{Code, Operation, Origin};
use wallet_events::Topic;
use wallet_posting::Delivery;

#[derive(Debug, Default)]
pub struct Trial {
    pub messages: u64,
    /// Operations that pass every check that needs only the message.
    pub readable: u64,
    pub ignored: u64,
    /// By topic, code, and field without its numbers.
    pub refusals: BTreeMap<(Topic, Code, String), Refused>,
}

#[derive(Debug)]
pub struct Refused {
    pub count: u64,
    /// Of the first.
    pub reason: String,
    pub place: String,
}

impl Trial {
    pub fn add(&mut self, Delivery { message, items, .. }: &Delivery) {
        self.messages += 1;
        for item in items {
            match &item.operation {
                Operation::Invalid { refusal, .. } => {
                    let field =
                        refusal.field.as_deref().unwrap_or_default().replace(|it: char| it.is_ascii_digit(), "");
                    let place = Origin::envelope(&message.origin).map(|it| it.place.to_string()).unwrap_or_default();
                    let first = Refused { count: 0, reason: refusal.reason.to_string(), place };
                    self.refusals.entry((message.topic, refusal.code, field)).or_insert(first).count += 1;
                }
                Operation::Ignore | Operation::Zero(_) | Operation::ReferralPaid { .. } => self.ignored += 1,
                Operation::Post(_)
                | Operation::Resplit(..)
                | Operation::Compensate(_)
                | Operation::Undo(..)
                | Operation::Reverse { .. } => self.readable += 1,
            }
        }
    }
}
