use std::sync::Arc;

use kernel_values::Words;
use rewards_messages::Delivery;
use uuid::Uuid;

use super::map::Map;
use crate::app::App;

/// What handlers share.
#[derive(Clone)]
pub struct Cabinet {
    pub app: Arc<App>,
    pub map: Arc<Map>,
    pub demo: Option<Arc<Demo>>,
}

pub struct Demo {
    /// Each one's name, and their token.
    pub users: Vec<(Words, String)>,
    /// The address of the wallet's console.
    pub console: String,
    /// The message that completes a deal with this id now.
    pub new_deal: Box<dyn Fn(Uuid) -> Delivery + Send + Sync>,
}
