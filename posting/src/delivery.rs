//! A message with the operations that it asks for.

use std::sync::Arc;

use kernel_messages::Mappings;
use uuid::Uuid;
use wallet_domain::{
    Item, Timestamp,
    directory::Particulars,
    rules::{Currency, Event, payout},
};
use wallet_events::{Message, Topic};

/// Messages are read ahead, and handed to a batch, in parts of at most this weight.
pub const PART_WEIGHT_MAX: usize = 8_000 * OPERATION_WEIGHT;
pub(crate) const OPERATION_WEIGHT: usize = 1_024;

/// Decodes a message and applies its rule, with every check that needs only the message.
#[derive(Clone, Copy, Debug, Default)]
pub struct Reader {
    pub currency: Currency,
    pub mappings: Option<&'static Mappings<Topic>>,
}

#[derive(Debug)]
pub struct Delivery {
    pub message: Arc<Message>,
    /// The message's `AdjustmentId` or `Id`, if that can be read.
    pub id: Option<Uuid>,
    /// Also of a message that is refused, if its time can be read.
    pub occurred_at: Option<Timestamp>,
    pub deal: Option<Uuid>,
    pub particulars: Option<(Uuid, Particulars)>,
    pub order_kind: Option<payout::Kind>,
    pub items: Vec<Item>,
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
        Delivery { message: Arc::new(message), id, occurred_at, deal, particulars, order_kind, items }
    }
}

impl Delivery {
    /// How much of a batch it takes up.
    pub fn weight(&self) -> usize {
        self.message.size().max(self.items.len() * OPERATION_WEIGHT)
    }
}
