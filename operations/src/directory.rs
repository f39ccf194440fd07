use wallet_domain::{Permission, directory::LabelChange};
use wallet_posting::{directory::Changed, step::Result};

use crate::step::{Request, Step};

/// All of them, in their order, or none.
pub struct ChangeDirectory {
    pub changes: Vec<LabelChange>,
    /// Names are personal data, so the log of actions takes no reason that a person has typed.
    pub reason: &'static str,
}

impl Request for ChangeDirectory {
    const PERMISSIONS: &[Permission] = &[Permission::ManageDirectory];
    type Plan = Changed;

    async fn run(self, step: Step<'_>) -> Result<Changed> {
        step.writer.change_directory(&self.changes, &step.person.because(self.reason)?, step.mode).await
    }
}
