use std::collections::BTreeMap;

use foldhash::HashMap;
use kernel_store::{Locked, Result, Snapshot};
use uuid::Uuid;
use wallet_domain::{
    Key,
    letter::{State, Status},
};
use wallet_events::Message;

use crate::letters::{self, Fingerprint, Letter, table};

/// The letters that one transaction has read, changed or made.
pub(super) struct LetterSet<'m> {
    last_stored_id: i64,
    last_id: i64,
    letters: HashMap<i64, Box<Letter>>,
    /// A subject is here once its letters have been read, even if it has none.
    by_subject: HashMap<Uuid, Vec<i64>>,
    by_fingerprint: HashMap<Fingerprint, i64>,
    writes: BTreeMap<i64, Write>,
    messages: HashMap<[u8; 32], &'m Message>,
}

/// How much of a letter's row is out of date. Each takes in those before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Write {
    Resolved,
    Status,
    Whole,
}

impl<'m> LetterSet<'m> {
    pub async fn open(tx: &mut Snapshot) -> Result<Self> {
        let last_id = letters::last_id(tx).await?;
        let (letters, by_subject, by_fingerprint, writes, messages) = Default::default();
        Ok(Self { last_stored_id: last_id, last_id, letters, by_subject, by_fingerprint, writes, messages })
    }

    pub async fn load(&mut self, tx: &mut Snapshot, mut subjects: Vec<Uuid>) -> Result<()> {
        subjects.retain(|subject| self.last_stored_id > 0 && !self.by_subject.contains_key(subject));
        if subjects.is_empty() {
            return Ok(());
        }
        subjects.sort_unstable();
        subjects.dedup();
        self.by_subject.extend(subjects.iter().map(|subject| (*subject, Vec::new())));
        table::by_subjects(tx, &subjects).await?.into_iter().for_each(|letter| self.index(letter));
        Ok(())
    }

    fn index(&mut self, letter: Letter) {
        self.by_subject.entry(letter.subject).or_default().push(letter.id);
        self.by_fingerprint.insert(letter.fingerprint, letter.id);
        self.letters.insert(letter.id, Box::new(letter));
    }

    pub fn get(&self, id: i64) -> Option<&Letter> {
        self.letters.get(&id).map(Box::as_ref)
    }

    pub fn any_about(&self, subject: Uuid) -> bool {
        self.by_subject.get(&subject).is_some_and(|ids| !ids.is_empty())
    }

    pub fn find(&self, fingerprint: Fingerprint) -> Option<&Letter> {
        self.get(*self.by_fingerprint.get(&fingerprint)?)
    }

    pub fn of_key(&self, key: Key) -> impl Iterator<Item = &Letter> {
        let ids = self.by_subject.get(&key.source).into_iter().flatten();
        ids.filter_map(|id| self.get(*id)).filter(move |letter| letter.key() == Some(key))
    }

    /// Says whether the transition applied.
    pub fn change(&mut self, id: i64, transition: impl FnOnce(&mut Status) -> bool) -> bool {
        let Some(letter) = self.letters.get_mut(&id) else { return false };
        let applies = transition(&mut letter.status);
        if applies {
            let write = if letter.status.state() == State::Resolved { Write::Resolved } else { Write::Status };
            self.writes.entry(id).and_modify(|earlier| *earlier = write.max(*earlier)).or_insert(write);
        }
        applies
    }

    pub fn next_id(&mut self) -> i64 {
        self.last_id += 1;
        self.last_id
    }

    /// Adds a letter, or replaces the one with its id.
    pub fn put(&mut self, letter: Letter, message: &'m Message) {
        if let Some(old) = self.letters.get(&letter.id) {
            self.by_fingerprint.remove(&old.fingerprint);
            self.by_subject.entry(old.subject).or_default().retain(|id| *id != letter.id);
        }
        self.messages.insert(letter.message_hash, message);
        self.writes.insert(letter.id, Write::Whole);
        self.index(letter);
    }

    /// Returns the ids of the letters that it wrote as closed.
    pub async fn save(self, tx: &mut Locked) -> Result<Vec<i64>> {
        let written = |how| {
            let ids = self.writes.iter().filter(move |(_, write)| **write == how);
            ids.filter_map(|(id, _)| self.get(*id)).collect::<Vec<_>>()
        };
        let whole = written(Write::Whole);
        let replaced: Vec<_> = whole.iter().map(|letter| letter.id).filter(|id| *id <= self.last_stored_id).collect();
        table::delete(tx, &replaced).await?;
        table::insert(tx, &whole).await?;
        table::insert_messages(tx, &self.messages.values().copied().collect::<Vec<_>>()).await?;
        table::update_status(tx, &written(Write::Status)).await?;
        table::mark_resolved(tx, &written(Write::Resolved)).await?;
        Ok(self
            .writes
            .keys()
            .copied()
            .filter(|id| self.get(*id).is_some_and(|letter| !letter.status.is_open()))
            .collect())
    }
}
