//! A message with the operations that it asks for.

use kernel_messages::Mappings;
use kernel_store::{Locked, Result};
use uuid::Uuid;
use wallet_domain::{
    Item, Timestamp,
    directory::Particulars,
    rules::{Currency, Event, payout},
};
use wallet_events::{Message, Topic};

/// A batch is whatever has queued up, as a rule to this weight: 18,000 operations, or 18 MB of larger messages.
/// More would be quicker, but hold the journal's lock for longer. Each operation takes about 8 KiB of memory.
pub const BATCH_WEIGHT_MAX: usize = 18_000 * OPERATION_WEIGHT;
const OPERATION_WEIGHT: usize = 1_024;

/// Decodes a message and applies its rule, with every check that needs only the message.
#[derive(Clone, Copy, Debug, Default)]
pub struct Reader {
    pub currency: Currency,
    pub mappings: Option<&'static Mappings<Topic>>,
}

#[derive(Debug)]
pub struct Delivery {
    pub message: Message,
    /// The message's `AdjustmentId` or `Id`, if that can be read.
    pub id: Option<Uuid>,
    /// Also of a message that is refused, if its time can be read.
    pub occurred_at: Option<Timestamp>,
    pub deal: Option<Uuid>,
    pub particulars: Option<(Uuid, Particulars)>,
    pub order_kind: Option<payout::Kind>,
    pub items: Vec<Item>,
}

/// What a source hands to the writer.
pub trait Input: Sized {
    /// Picks those to post, once the lock is held. What it writes, such as offsets, commits with the facts.
    fn take<'m>(tx: &mut Locked, inputs: &'m [Self]) -> impl Future<Output = Result<Vec<&'m Self>>>;
    fn delivery(&self) -> Option<&Delivery>;
}

impl Input for Delivery {
    async fn take<'m>(_: &mut Locked, inputs: &'m [Self]) -> Result<Vec<&'m Self>> {
        Ok(inputs.iter().collect())
    }

    fn delivery(&self) -> Option<&Delivery> {
        Some(self)
    }
}

impl Reader {
    /// A mapping that is given takes the place of the one that a message was last read by.
    pub fn read(self, mut message: Message) -> Delivery {
        if let Some(mappings) =
            self.mappings.filter(|_| message.mapping.as_ref().is_none_or(|kept| !kept.is_contract()))
        {
            message.mapping = mappings.of(message.topic);
        }
        let decoded = wallet_events::decode_on_arrival(&message).map(|event| event.received_at(kernel_values::now()));
        let particulars = decoded.as_ref().ok().and_then(Event::particulars);
        let deal = decoded.as_ref().ok().and_then(Event::deal);
        let order_kind = decoded.as_ref().ok().and_then(Event::order_kind);
        let (id, occurred_at, items) = match decoded {
            Ok(event) => (event.id(), event.occurred_at(), event.items(self.currency)),
            Err(refusal) => (None, None, vec![Item::new(None, None, Err(refusal), Vec::new)]),
        };
        Delivery { message, id, occurred_at, deal, particulars, order_kind, items }
    }
}

impl Delivery {
    pub fn weight(&self) -> usize {
        weight(&self.message, self.items.len())
    }
}

/// How much of a batch a message takes up.
pub fn weight(message: &Message, operations: usize) -> usize {
    message.size().max(operations * OPERATION_WEIGHT)
}
