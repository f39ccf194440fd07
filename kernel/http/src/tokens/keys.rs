//! The identity service's published keys.

use std::{
    sync::{PoisonError, RwLock},
    time::{Duration, Instant},
};

use jsonwebtoken::{
    Algorithm, AlgorithmFamily, DecodingKey, Validation,
    jwk::{Jwk, PublicKeyUse},
};
use kernel_values::phrase;
use reqwest::{Client, Url};
use serde::Deserialize;
use tokio::sync::Mutex;

use crate::problem::{Problem, Result};

/// However many tokens name a key that is not known, the keys are fetched no more often than this.
const FETCH_PAUSE: Duration = Duration::from_secs(5);
/// A key that is withdrawn stops working within this time.
const REFRESH_PERIOD: Duration = Duration::from_secs(300);
const FETCH_TIME_MAX: Duration = Duration::from_secs(5);

pub(crate) struct KeySet {
    url: Url,
    client: Client,
    keys: RwLock<Vec<(Jwk, DecodingKey)>>,
    /// Held during a fetch, so that those who need it share one.
    fetched_at: Mutex<Option<Instant>>,
}

impl KeySet {
    /// `None` unless it is an HTTP or HTTPS address.
    pub fn new(url: &str) -> Option<Self> {
        let url = Url::parse(url).ok().filter(|url| ["http", "https"].contains(&url.scheme()))?;
        let client = Client::builder().timeout(FETCH_TIME_MAX).build().ok()?;
        Some(Self { url, client, keys: RwLock::default(), fetched_at: Mutex::default() })
    }

    pub fn is_empty(&self) -> bool {
        self.keys.read().unwrap_or_else(PoisonError::into_inner).is_empty()
    }

    pub async fn find(&self, id: Option<&str>, algorithm: Algorithm) -> Result<Vec<DecodingKey>> {
        if self.known(id, algorithm).is_empty() {
            self.fetch_if_older_than(FETCH_PAUSE).await;
        }
        if self.is_empty() {
            Err(Problem::unavailable(phrase!("identity-services-keys-cannot-be-fetched")))
        } else {
            Ok(self.known(id, algorithm))
        }
    }

    fn known(&self, id: Option<&str>, algorithm: Algorithm) -> Vec<DecodingKey> {
        let fits = |(jwk, key): &&(Jwk, DecodingKey)| {
            id.is_none_or(|id| jwk.common.key_id.as_deref() == Some(id))
                && Validation::new_for_family(key.family()).algorithms.contains(&algorithm)
                && jwk
                    .common
                    .key_algorithm
                    .as_ref()
                    .is_none_or(|stated| stated.to_string().parse().ok() == Some(algorithm))
        };
        self.keys
            .read()
            .unwrap_or_else(PoisonError::into_inner)
            .iter()
            .filter(fits)
            .map(|(_, key)| key.clone())
            .collect()
    }

    pub async fn keep_fresh(&self) {
        self.fetch_if_older_than(if self.is_empty() { FETCH_PAUSE } else { REFRESH_PERIOD }).await;
    }

    /// A fetch that fails leaves the keys as they were.
    async fn fetch_if_older_than(&self, age: Duration) {
        let mut fetched_at = self.fetched_at.lock().await;
        if fetched_at.is_some_and(|at| at.elapsed() < age) {
            return;
        }
        // Set before too, or a caller who hangs up would let the next one fetch again.
        *fetched_at = Some(Instant::now());
        match self.fetch().await {
            Ok(keys) => *self.keys.write().unwrap_or_else(PoisonError::into_inner) = keys,
            Err(error) => tracing::warn!("cannot fetch the identity service's keys: {}", error.without_url()),
        }
        *fetched_at = Some(Instant::now());
    }

    /// A key of a kind that is not known does not hide the others. A published secret is no secret.
    async fn fetch(&self) -> reqwest::Result<Vec<(Jwk, DecodingKey)>> {
        #[derive(Deserialize)]
        struct Published {
            keys: Vec<serde_json::Value>,
        }
        let published: Published = self.client.get(self.url.clone()).send().await?.error_for_status()?.json().await?;
        let usable = |json| {
            let jwk: Jwk = serde_json::from_value(json).ok()?;
            let key = DecodingKey::from_jwk(&jwk).ok()?;
            (key.family() != AlgorithmFamily::Hmac && jwk.common.public_key_use != Some(PublicKeyUse::Encryption))
                .then_some((jwk, key))
        };
        Ok(published.keys.into_iter().filter_map(usable).collect())
    }
}
