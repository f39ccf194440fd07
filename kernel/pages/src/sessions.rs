//! Who is signed in. Their tokens are kept in the store, so every server shares them and signing out ends them.
//!
//! The cookie holds only a random key. The store has that key's hash, and the tokens encrypted with it, so neither a
//! backup nor an auditor's role lets anyone sign in.

use std::time::Duration;

use aws_lc_rs::{
    aead::{AES_256_GCM, Aad, NONCE_LEN, Nonce, RandomizedNonceKey},
    digest::{SHA256, digest},
    error::Unspecified,
};
use kernel_http::{
    problem::{Problem, Result},
    tokens::{Granted, OpenId},
};
use kernel_store::{Store, values};

use crate::storing::{SECOND_MICROS, write};

/// Since its tokens were last renewed.
const KEPT_MICROS: i64 = 24 * 3_600 * SECOND_MICROS;
/// Beyond this, a user's own oldest go.
const SESSIONS_OF_A_USER_MAX: i64 = 100;
/// A request that has been renewing the tokens for this long may have died.
const RENEWAL_MICROS_MAX: i64 = 35 * SECOND_MICROS;
const RENEWAL_PAUSE: Duration = Duration::from_millis(100);

#[derive(Clone, Copy)]
struct Key([u8; 32]);

impl Key {
    fn hash(self) -> Vec<u8> {
        digest(&SHA256, &self.0).as_ref().to_vec()
    }

    fn encrypt(self, granted: &Granted) -> Result<Vec<u8>> {
        let mut bytes = serde_json::to_vec(granted).expect("tokens are plain data");
        let cipher = RandomizedNonceKey::new(&AES_256_GCM, &self.0).map_err(Problem::internal)?;
        let nonce = cipher.seal_in_place_append_tag(Aad::empty(), &mut bytes).map_err(Problem::internal)?;
        Ok([nonce.as_ref(), &bytes[..]].concat())
    }

    fn decrypt(self, stored: &[u8]) -> Result<Granted, Unspecified> {
        let (nonce, bytes) = stored.split_first_chunk::<NONCE_LEN>().ok_or(Unspecified)?;
        let mut bytes = bytes.to_vec();
        let cipher = RandomizedNonceKey::new(&AES_256_GCM, &self.0)?;
        let plain = cipher.open_in_place(Nonce::from(nonce), Aad::empty(), &mut bytes)?;
        serde_json::from_slice(plain).map_err(|_| Unspecified)
    }
}

#[derive(Clone)]
pub(crate) struct Session {
    key: Key,
    pub owner: String,
    pub granted: Granted,
    renewed_at: i64,
}

impl Session {
    /// Gives the cookie's value.
    pub async fn begin(store: &Store, owner: String, granted: &Granted) -> Result<String> {
        let mut key = Key([0; 32]);
        aws_lc_rs::rand::fill(&mut key.0).map_err(Problem::internal)?;
        let tokens = key.encrypt(granted)?;
        write(store, async move |tx, now| {
            let insert = "INSERT INTO sessions (key_hash, owner, tokens, renewed_at) VALUES ($1, $2, $3, $4)";
            tx.execute(insert, &values![&key.hash()[..], owner.as_str(), &tokens[..], now]).await?;
            let lapsed = "DELETE FROM sessions WHERE renewed_at < $1 OR owner = $2 AND renewed_at <= (
                SELECT renewed_at FROM sessions WHERE owner = $2 ORDER BY renewed_at DESC LIMIT 1 OFFSET $3)";
            tx.execute(lapsed, &values![now - KEPT_MICROS, owner.as_str(), SESSIONS_OF_A_USER_MAX]).await?;
            Ok(hex::encode(key.0))
        })
        .await
    }

    pub async fn find(store: &Store, cookie: &str) -> Result<Option<Self>> {
        let mut key = Key([0; 32]);
        match hex::decode_to_slice(cookie, &mut key.0) {
            Ok(()) => Self::read(store, key).await,
            Err(_) => Ok(None),
        }
    }

    async fn read(store: &Store, key: Key) -> Result<Option<Self>> {
        let sql = "SELECT owner, tokens, renewed_at FROM sessions WHERE key_hash = $1 AND renewed_at >= $2";
        let since = kernel_values::now().micros() - KEPT_MICROS;
        let mut tx = store.begin_read().await?;
        let Some(row) = tx.fetch_optional(sql, &values![&key.hash()[..], since]).await? else { return Ok(None) };
        let Ok(granted) = key.decrypt(row.get(1)?) else { return Ok(None) };
        Ok(Some(Self { key, owner: row.get(0)?, granted, renewed_at: row.get(2)? }))
    }

    /// A refresh token may be good only once, so one request uses it, and the others take what it gets.
    pub async fn renew(self, store: &Store, open_id: &OpenId) -> Result<Option<Self>> {
        while !self.claim_renewal(store).await? {
            tokio::time::sleep(RENEWAL_PAUSE).await;
            let current = Self::read(store, self.key).await?;
            if current.as_ref().is_none_or(|current| current.renewed_at != self.renewed_at) {
                return Ok(current);
            }
        }
        let renewed = open_id.refresh(self.granted.clone()).await.ok();
        let tokens = renewed.as_ref().map(|granted| self.key.encrypt(granted)).transpose()?;
        let key = self.key;
        write(store, async move |tx, now| {
            let sql = "UPDATE sessions SET tokens = coalesce($2, tokens), renewed_at = coalesce($3, renewed_at),
                       claimed_at = NULL WHERE key_hash = $1";
            let renewed_at = tokens.is_some().then_some(now);
            tx.execute(sql, &values![&key.hash()[..], tokens.as_deref(), renewed_at]).await
        })
        .await?;
        Self::read(store, key).await
    }

    async fn claim_renewal(&self, store: &Store) -> Result<bool> {
        let Self { key, renewed_at, .. } = *self;
        write(store, async move |tx, now| {
            let sql = "UPDATE sessions SET claimed_at = $3
                       WHERE key_hash = $1 AND renewed_at = $2 AND coalesce(claimed_at, 0) < $4";
            Ok(tx.execute(sql, &values![&key.hash()[..], renewed_at, now, now - RENEWAL_MICROS_MAX]).await? > 0)
        })
        .await
    }

    pub async fn end(&self, store: &Store) -> Result<()> {
        let key = self.key;
        let sql = "DELETE FROM sessions WHERE key_hash = $1";
        write(store, async move |tx, _| tx.execute(sql, &values![&key.hash()[..]]).await.map(drop)).await
    }
}
