//! Forms that have been sent, and what came of them, kept for a while under an id in the page's address.
//!
//! So Back, a reload or another language shows the same page again, a file included, and no amount is in an address.

use std::{
    collections::VecDeque,
    sync::{Mutex, PoisonError},
    time::{Duration, Instant},
};

use uuid::Uuid;

use crate::{Notice, input::Input};

const KEPT_FOR: Duration = Duration::from_hours(8);
const KEPT_BYTES_MAX: usize = 64 << 20;
/// What a draft counts for besides its texts, which also limits how many there are.
const OVERHEAD_BYTES: usize = 16 << 10;

#[derive(Clone, Default)]
pub struct Draft {
    pub input: Input,
    pub notice: Option<Notice>,
}

struct Kept {
    id: Uuid,
    owner: String,
    since: Instant,
    bytes: usize,
    draft: Draft,
}

/// Oldest first.
#[derive(Default)]
pub struct Drafts(Mutex<VecDeque<Kept>>);

impl Drafts {
    pub(crate) fn keep(&self, owner: &str, draft: Draft) -> Uuid {
        let texts: usize = draft.input.fields.iter().map(|(name, text)| name.len() + text.len()).sum();
        let bytes = OVERHEAD_BYTES + texts + draft.input.file.as_ref().map_or(0, |file| file.bytes.len());
        let (id, mut all) = (Uuid::new_v4(), self.0.lock().unwrap_or_else(PoisonError::into_inner));
        all.push_back(Kept { id, owner: owner.into(), since: Instant::now(), bytes, draft });
        let mut total: usize = all.iter().map(|kept| kept.bytes).sum();
        while let Some(old) = all.pop_front_if(|old| total > KEPT_BYTES_MAX || old.since.elapsed() > KEPT_FOR) {
            total -= old.bytes;
        }
        id
    }

    pub fn find(&self, owner: &str, id: Uuid) -> Option<Draft> {
        let all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let kept = all.iter().find(|kept| kept.id == id && kept.owner == owner && kept.since.elapsed() < KEPT_FOR);
        kept.map(|kept| kept.draft.clone())
    }
}
