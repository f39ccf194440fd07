//! What handlers share.

use std::sync::Arc;

use kernel_http::tokens::Verifier;
use rewards_service::Service;
use tokio::sync::{Semaphore, SemaphorePermit};
use uuid::Uuid;

pub const CHANGES_OF_A_PARTY_AT_ONCE: usize = 3;

/// What handlers share.
pub struct App {
    pub service: Service,
    pub verifier: Arc<Verifier>,
    pub platform_id: Option<Uuid>,
    pub public_url: String,
    pub signing_key: Vec<u8>,
    /// Parties share these out by their ids.
    pub turns: [Semaphore; 256],
}

impl App {
    /// Changes that wait for a locked row hold a connection each, so one party may not have them all.
    pub async fn turn(&self, party: Uuid) -> Option<SemaphorePermit<'_>> {
        self.turns[usize::from(party.as_bytes().iter().fold(0, |sum, byte| sum ^ byte))].acquire().await.ok()
    }
}
