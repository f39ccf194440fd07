use std::{fmt, str::FromStr};

use sha2::{Digest, Sha256};
use wallet_domain::{Fact, Timestamp};

use crate::{Damage, stored};

/// SHA-256 of the previous fact's hash followed by this fact's stored bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Hash(pub [u8; 32]);

/// The end of a journal. An empty one ends at position 0, with a hash of zeros.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Head {
    pub position: i64,
    pub hash: Hash,
}

/// A fact as the journal holds it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    pub fact: Fact,
    pub hash: Hash,
    pub body: Vec<u8>,
}

/// Walks a journal forwards, making or checking each link.
#[derive(Clone, Copy, Debug)]
pub struct Chain {
    pub head: Head,
    pub recorded_at: Timestamp,
}

impl Chain {
    pub const START: Self = Self { head: Head { position: 0, hash: Hash([0; 32]) }, recorded_at: Timestamp::EPOCH };

    pub fn ending_in(Record { fact, hash, .. }: &Record) -> Self {
        Self { head: Head { position: fact.position, hash: *hash }, recorded_at: fact.recorded_at }
    }

    /// Adds a fact with these stored bytes, and returns its hash.
    pub fn extend(&mut self, fact: &Fact, body: &[u8]) -> Result<Hash, Damage> {
        let position = self.head.position + 1;
        if fact.position > position {
            return Err(Damage::at(position, "the fact is missing"));
        }
        if fact.position < position {
            return Err(Damage::at(fact.position, "the fact does not belong here"));
        }
        if fact.recorded_at < self.recorded_at {
            return Err(Damage::at(position, "it was recorded earlier than the fact before it"));
        }
        let hash = Hash(Sha256::new().chain_update(self.head.hash.0).chain_update(body).finalize().into());
        *self = Self { head: Head { position, hash }, recorded_at: fact.recorded_at };
        Ok(hash)
    }

    pub fn check(&mut self, record: &Record) -> Result<(), Damage> {
        if self.extend(&record.fact, &record.body)? == record.hash {
            Ok(())
        } else {
            Err(Damage::at(record.fact.position, "its hash does not follow from its bytes and the hash before it"))
        }
    }

    /// Checks that the walk has ended where the journal is said to end.
    pub fn check_end(&self, stated: Head) -> Result<(), Damage> {
        let Head { position, hash } = self.head;
        if position < stated.position {
            Err(Damage::at(position + 1, format!("the fact is missing; the head is at {}", stated.position)))
        } else if position > stated.position {
            Err(Damage::at(stated.position + 1, "the fact lies beyond the head, so the wallet did not write it"))
        } else if hash != stated.hash {
            Err(Damage::at(position, "its hash is not the head's"))
        } else {
            Ok(())
        }
    }
}

impl Record {
    pub fn decode(position: i64, hash: Hash, body: Vec<u8>) -> Result<Self, Damage> {
        let fact = stored::decode_fact(&body).map_err(|fault| Damage::at(position, fault))?;
        if fact.position != position {
            return Err(Damage::at(position, format!("it holds the fact of position {}", fact.position)));
        }
        Ok(Self { fact, hash, body })
    }
}

impl fmt::Display for Hash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&hex::encode(self.0))
    }
}

impl FromStr for Hash {
    type Err = hex::FromHexError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        hex::FromHex::from_hex(text).map(Self)
    }
}
