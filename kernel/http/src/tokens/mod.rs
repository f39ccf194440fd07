//! Bearer tokens of the platform's identity service.

mod caller;
mod error;
mod keys;
mod open_id;

use std::time::Duration;

use axum::http::{HeaderMap, header, request::Parts};
use jsonwebtoken::{Algorithm, DecodingKey, EncodingKey, Header, Validation, errors::ErrorKind};
use kernel_values::phrase;
use serde_json::{Value, json};

use self::{caller::guid, keys::KeySet};
use crate::{
    problem::{Problem, Result},
    server::log_user,
};

pub use self::{
    caller::Caller,
    error::SettingsError,
    open_id::{Granted, OpenId},
};

/// How far ahead the issuer's clock may be. An expired token gets no such allowance.
const CLOCK_SKEW_SECONDS: u64 = 30;

#[derive(Clone)]
pub struct Settings {
    pub service: &'static str,
    pub issuer: String,
    pub audience: String,
    pub secret: Option<String>,
    pub jwks_url: Option<String>,
    pub user_claim: String,
    pub company_claim: String,
    pub permissions_claim: String,
}

impl Settings {
    /// With the usual names for the claims.
    pub fn with_secret(service: &'static str, issuer: &str, audience: &str, secret: String) -> Self {
        let [issuer, audience, user_claim, company_claim, permissions_claim] =
            [issuer, audience, "sub", "tenant_id", "permissions"].map(String::from);
        let (secret, jwks_url) = (Some(secret), None);
        Self { service, issuer, audience, secret, jwks_url, user_claim, company_claim, permissions_claim }
    }

    /// A token for development, signed with the shared secret.
    pub fn mint(&self, caller: &Caller, lifetime: Duration) -> Result<String, SettingsError> {
        let expiry = jsonwebtoken::get_current_timestamp() + lifetime.as_secs();
        let mut claims = json!({"iss": self.issuer, "aud": self.audience, "exp": expiry});
        claims[&self.user_claim] = json!(caller.subject);
        claims[&self.company_claim] = json!(caller.company);
        claims[&self.permissions_claim] = json!(caller.permissions);
        let key = self.secret.as_ref().and_then(|secret| EncodingKey::from_secret(secret.as_bytes()).ok());
        let token = key.and_then(|key| jsonwebtoken::encode(&Header::default(), &claims, &key).ok());
        token.ok_or_else(|| SettingsError::NoSecret(self.service.to_uppercase()))
    }
}

pub struct Verifier {
    settings: Settings,
    secret: Option<DecodingKey>,
    key_set: Option<KeySet>,
}

impl Verifier {
    pub fn new(settings: Settings) -> Result<Self, SettingsError> {
        let prefix = || settings.service.to_uppercase();
        let secret = settings.secret.as_ref().map(|secret| DecodingKey::from_secret(secret.as_bytes()));
        let secret = secret.transpose().map_err(|_| SettingsError::NoSecret(prefix()))?;
        let key_set = settings.jwks_url.as_deref().map(|url| KeySet::new(url).ok_or(SettingsError::BadUrl(prefix())));
        let key_set = key_set.transpose()?;
        if secret.is_none() && key_set.is_none() {
            Err(SettingsError::NoKeys(prefix()))
        } else {
            Ok(Self { settings, secret, key_set })
        }
    }

    /// The identity service's keys are needed, and could not be fetched yet.
    pub fn lacks_keys(&self) -> bool {
        self.key_set.as_ref().is_some_and(KeySet::is_empty)
    }

    /// Fetches the keys if that is due.
    pub async fn keep_keys_fresh(&self) {
        if let Some(key_set) = &self.key_set {
            key_set.keep_fresh().await;
        }
    }

    /// A caller among the extensions has been verified on admission. An API never reads the pages' cookie.
    pub async fn caller_of(&self, parts: &Parts) -> Result<Caller> {
        let caller = match parts.extensions.get::<Caller>() {
            Some(signed_in) => signed_in.clone(),
            None => {
                self.verify(
                    bearer(&parts.headers).ok_or_else(|| Problem::unauthorized(phrase!("there-is-no-bearer-token")))?,
                )
                .await?
            }
        };
        log_user(&parts.extensions, &caller.subject);
        Ok(caller)
    }

    pub async fn verify(&self, token: &str) -> Result<Caller> {
        let header = jsonwebtoken::decode_header(token)
            .map_err(|_| Problem::unauthorized(phrase!("token-is-not-signed-jwt")))?;
        // The secret checks only HS256 and a published key only its own algorithms, whatever the token asks for.
        let keys = match (&self.key_set, header.alg) {
            (Some(key_set), algorithm) if algorithm != Algorithm::HS256 => {
                key_set.find(header.kid.as_deref(), algorithm).await?
            }
            (_, algorithm) => self.secret.iter().filter(|_| algorithm == Algorithm::HS256).cloned().collect(),
        };
        let mut validation = Validation::new(header.alg);
        validation.set_required_spec_claims(&["exp", "iss", "aud"]);
        validation.set_issuer(&[&self.settings.issuer]);
        validation.set_audience(&[&self.settings.audience]);
        validation.validate_nbf = true;
        validation.leeway = CLOCK_SKEW_SECONDS;
        // No leeway for `exp`. The library would also accept a token throughout that very second.
        validation.reject_tokens_expiring_in_less_than = CLOCK_SKEW_SECONDS + 1;

        let mut fault = phrase!("no-known-key-has-signed");
        for key in keys {
            match jsonwebtoken::decode::<Value>(token, &key, &validation) {
                Ok(token) => return self.caller(&token.claims),
                Err(error) if *error.kind() == ErrorKind::ExpiredSignature => fault = phrase!("token-has-expired"),
                Err(error) if *error.kind() == ErrorKind::InvalidSignature => {}
                Err(_) => fault = phrase!("tokens-issuer-audience-or-times"),
            }
        }
        Err(Problem::unauthorized(fault))
    }

    fn caller(&self, claims: &Value) -> Result<Caller> {
        let Settings { user_claim, company_claim, permissions_claim, .. } = &self.settings;
        // A name with dots, such as `realm_access.roles`, may also be a path.
        let claim = |name: &String| {
            claims.get(name).or_else(|| name.split('.').try_fold(claims, |outer, step| outer.get(step)))
        };
        let text = |name: &String| claim(name).and_then(Value::as_str).filter(|text| !text.is_empty());
        let listed = claim(permissions_claim).and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_str);
        let names = listed.chain(text(permissions_claim).into_iter().flat_map(str::split_whitespace));
        Ok(Caller {
            subject: text(user_claim).ok_or_else(|| Problem::unauthorized(phrase!("token-names-no-user")))?.into(),
            company: text(company_claim).and_then(guid),
            permissions: names.map(Into::into).collect(),
        })
    }
}

pub(crate) fn bearer(headers: &HeaderMap) -> Option<&str> {
    let (scheme, token) = headers.get(header::AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("Bearer").then_some(token.trim())
}
