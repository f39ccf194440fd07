//! What handlers share.

use std::sync::Arc;

use kernel_http::tokens::Verifier;
use rewards_service::Service;
use uuid::Uuid;

/// What handlers share.
pub struct App {
    pub service: Service,
    pub verifier: Arc<Verifier>,
    pub platform_id: Option<Uuid>,
    pub public_url: String,
    pub signing_key: Vec<u8>,
}
