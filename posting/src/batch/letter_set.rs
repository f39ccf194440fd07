use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use foldhash::{HashMap, HashSet};
use kernel_store::{Locked, ReadTx, Result};
use uuid::Uuid;
use wallet_domain::{
    Key,
    letter::{State, Status},
};
use wallet_events::Message;

use crate::{
    Delivery,
    letters::{
        Fingerprint, Letter, PART_LETTERS,
        reread::{Rereader, held_against},
        table,
    },
};

/// The letters that one transaction has read, changed or made.
pub(super) struct LetterSet {
    last_stored_id: i64,
    last_id: i64,
    letters: HashMap<i64, Box<Letter>>,
    /// A subject is here once its letters have been read, even if it has none.
    by_subject: HashMap<Uuid, BTreeSet<i64>>,
    /// The subjects whose letters have had a settlement. It saves going through a large order's for each of its items.
    settled: HashSet<Uuid>,
    by_fingerprint: HashMap<Fingerprint, i64>,
    writes: BTreeMap<i64, Write>,
    messages: HashMap<[u8; 32], Arc<Message>>,
    /// The subjects of the letters that are settled in part, or were during this batch.
    in_part: HashSet<Uuid>,
    rereader: Rereader,
    /// Whether each letter that has been held against its message is sound.
    checked: HashMap<i64, bool>,
}

/// How much of a letter's row is out of date. Each takes in those before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Write {
    Resolved,
    Status,
    Whole,
}

impl LetterSet {
    pub async fn open(tx: &mut ReadTx) -> Result<Self> {
        let last_id = table::last_made(tx).await?;
        let in_part = if last_id > 0 { table::subjects_in_part(tx).await? } else { Vec::new() }.into_iter().collect();
        let (letters, by_subject, settled, by_fingerprint, writes, messages, rereader, checked) = Default::default();
        Ok(Self {
            last_stored_id: last_id,
            last_id,
            letters,
            by_subject,
            settled,
            by_fingerprint,
            writes,
            messages,
            in_part,
            rereader,
            checked,
        })
    }

    pub async fn load(&mut self, tx: &mut ReadTx, mut subjects: Vec<Uuid>) -> Result<()> {
        subjects.retain(|subject| self.last_stored_id > 0 && !self.by_subject.contains_key(subject));
        if subjects.is_empty() {
            return Ok(());
        }
        subjects.sort_unstable();
        subjects.dedup();
        self.by_subject.extend(subjects.iter().map(|subject| (*subject, BTreeSet::new())));
        for part in subjects.chunks(PART_LETTERS) {
            for letter in table::by_subjects(tx, part).await? {
                if let Some(fault) = letter.unreadable.filter(|_| letter.status.is_open()) {
                    tracing::error!(letter = letter.id, fault, "letter-damaged");
                    self.writes.insert(letter.id, Write::Status);
                }
                self.index(letter);
            }
        }
        Ok(())
    }

    /// Holds these letters against their messages, and sets aside those that are damaged.
    pub async fn check(&mut self, tx: &mut ReadTx, ids: impl IntoIterator<Item = i64>) -> Result<()> {
        let unchecked = ids.into_iter().filter(|id| !self.checked.contains_key(id));
        let mut ids: Vec<_> = unchecked.filter(|id| self.letters.contains_key(id)).collect();
        ids.sort_unstable();
        for part in ids.chunks(PART_LETTERS) {
            let letters: Vec<_> = part.iter().map(|id| &*self.letters[id]).collect();
            for (&id, verdict) in part.iter().zip(self.rereader.verdicts(tx, &letters).await?) {
                self.checked.insert(id, verdict.is_ok());
                match verdict {
                    Ok(operation) => _ = self.letters.entry(id).and_modify(|it| it.operation = operation.map(Box::new)),
                    Err(fault) => self.set_aside(id, fault),
                }
            }
        }
        Ok(())
    }

    /// Spares a letter its [check](Self::check) if a message that is at hand bears it out.
    pub fn confirm(&mut self, id: i64, Delivery { message, items, .. }: &Delivery) {
        if let Some(letter) = self.letters.get_mut(&id).filter(|_| !self.checked.contains_key(&id))
            && letter.mapping == message.mapping_text()
            && let Ok(operation) = held_against(letter, message, items)
        {
            letter.operation = operation.map(Box::new);
            self.checked.insert(id, true);
        }
    }

    pub fn set_aside(&mut self, id: i64, fault: &str) {
        if self.change(id, |status| status.set_aside(fault)) {
            tracing::error!(letter = id, fault, "letter-damaged");
        }
    }

    /// The letter, if its message has been seen to bear it out.
    pub fn sound(&self, id: i64) -> Option<&Letter> {
        self.get(id).filter(|_| self.checked.get(&id) == Some(&true))
    }

    pub fn is_settled_in_part(&self, subject: Uuid) -> bool {
        self.in_part.contains(&subject)
    }

    pub fn has_keyless_settlement(&self, subject: Uuid) -> bool {
        self.settled.contains(&subject)
            && self.about(subject).any(|letter| letter.key().is_none() && letter.status.is_held_against_a_settlement())
    }

    /// A message that comes again is written again, in case the store's copy has been edited.
    pub fn mend(&mut self, subject: Uuid, message: &Arc<Message>) {
        let is_its_own = |it: &Letter| it.status.state() != State::Resolved && it.message_hash == message.hash();
        if self.any_about(subject)
            && !self.messages.contains_key(&message.hash())
            && self.about(subject).any(is_its_own)
        {
            self.messages.insert(message.hash(), Arc::clone(message));
        }
    }

    /// Takes in a letter that its subject does not find, since that cannot be read.
    pub fn add_unfiled(&mut self, letter: Letter) {
        self.letters.entry(letter.id).or_insert_with(|| Box::new(letter));
    }

    fn index(&mut self, letter: Letter) {
        self.by_subject.entry(letter.subject).or_default().insert(letter.id);
        self.settled.extend(letter.status.is_held_against_a_settlement().then_some(letter.subject));
        self.by_fingerprint.insert(letter.fingerprint, letter.id);
        self.letters.insert(letter.id, Box::new(letter));
    }

    pub fn get(&self, id: i64) -> Option<&Letter> {
        self.letters.get(&id).map(Box::as_ref)
    }

    pub fn len(&self) -> usize {
        self.letters.len()
    }

    pub fn any_stored(&self) -> bool {
        self.last_stored_id > 0
    }

    pub fn any_about(&self, subject: Uuid) -> bool {
        self.by_subject.get(&subject).is_some_and(|ids| !ids.is_empty())
    }

    pub fn find(&self, fingerprint: Fingerprint) -> Option<&Letter> {
        self.get(*self.by_fingerprint.get(&fingerprint)?)
    }

    pub fn about(&self, subject: Uuid) -> impl Iterator<Item = &Letter> {
        self.by_subject.get(&subject).into_iter().flatten().filter_map(|id| self.get(*id))
    }

    pub fn of_key(&self, key: Key) -> impl Iterator<Item = &Letter> {
        self.about(key.source).filter(move |letter| letter.key() == Some(key))
    }

    /// Says whether the transition applied.
    pub fn change(&mut self, id: i64, transition: impl FnOnce(&mut Status) -> bool) -> bool {
        let Some(letter) = self.letters.get_mut(&id) else { return false };
        let applies = transition(&mut letter.status);
        if applies {
            self.settled.extend(letter.status.is_held_against_a_settlement().then_some(letter.subject));
            self.in_part.extend(letter.status.is_settled_in_part().then_some(letter.subject));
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
    pub fn put(&mut self, letter: Letter, message: &Arc<Message>) {
        if let Some(old) = self.letters.get(&letter.id) {
            self.by_fingerprint.remove(&old.fingerprint);
            self.by_subject.entry(old.subject).or_default().remove(&letter.id);
        }
        self.messages.insert(letter.message_hash, Arc::clone(message));
        self.writes.insert(letter.id, Write::Whole);
        self.checked.insert(letter.id, true);
        self.index(letter);
    }

    /// Returns the ids of the letters that it wrote as closed.
    pub async fn save(mut self, tx: &mut Locked) -> Result<Vec<i64>> {
        self.rereader = Rereader::default();
        let written = |how| {
            let ids = self.writes.iter().filter(move |(_, write)| **write == how);
            ids.filter_map(|(id, _)| self.get(*id)).collect::<Vec<_>>()
        };
        let whole = written(Write::Whole);
        let replaced: Vec<_> = whole.iter().map(|letter| letter.id).filter(|id| *id <= self.last_stored_id).collect();
        table::delete(tx, &replaced).await?;
        for part in whole.chunks(PART_LETTERS) {
            table::insert(tx, part).await?;
        }
        if self.last_id > self.last_stored_id {
            table::note_last_made(tx, self.last_id).await?;
        }
        table::insert_messages(tx, &self.messages.values().map(Arc::as_ref).collect::<Vec<_>>()).await?;
        for part in written(Write::Status).chunks(PART_LETTERS) {
            table::update_status(tx, part).await?;
        }
        table::mark_resolved(tx, &written(Write::Resolved)).await?;
        Ok(self
            .writes
            .keys()
            .copied()
            .filter(|id| self.get(*id).is_some_and(|letter| !letter.status.is_open()))
            .collect())
    }
}
