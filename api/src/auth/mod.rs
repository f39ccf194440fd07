//! Bearer tokens of the platform's identity service.

mod keys;

use std::time::Duration;

use axum::http::StatusCode;
use jsonwebtoken::{Algorithm, DecodingKey, EncodingKey, Header, Validation, errors::ErrorKind};
use serde_json::{Map, Value, json};
use uuid::Uuid;
use wallet_domain::named_enum;

use self::keys::KeySet;
use crate::problem::{Problem, Result};

/// How far ahead the issuer's clock may be. An expired token gets no such allowance.
const CLOCK_SKEW_SECONDS: u64 = 30;

named_enum! {
    pub enum Permission {
        ViewOwn = "wallet.view-own",
        ViewAgency = "wallet.view-agency",
        Audit = "wallet.audit",
        Adjust = "wallet.adjust",
        ManageLetters = "wallet.dead-letters.manage",
    }
}

#[derive(Clone)]
pub struct Settings {
    pub issuer: String,
    pub audience: String,
    pub secret: Option<String>,
    pub jwks_url: Option<String>,
    pub user_claim: String,
    pub company_claim: String,
    pub permissions_claim: String,
}

#[derive(Debug, thiserror::Error)]
pub enum SettingsError {
    #[error("no keys to check tokens with: set WALLET_JWT_JWKS_URL or WALLET_JWT_SECRET")]
    NoKeys,
    #[error("WALLET_JWT_SECRET is not set, or cannot sign")]
    NoSecret,
    #[error("WALLET_JWT_JWKS_URL is not an http:// or https:// URL")]
    BadUrl,
}

/// Who a token says is asking.
#[derive(Clone, Debug)]
pub struct Caller {
    pub subject: String,
    pub company: Option<Uuid>,
    pub permissions: Vec<Permission>,
}

impl Settings {
    /// With the usual names for the claims.
    pub fn with_secret(issuer: &str, audience: &str, secret: String) -> Self {
        let [issuer, audience, user_claim, company_claim, permissions_claim] =
            [issuer, audience, "sub", "tenant_id", "permissions"].map(String::from);
        Self { issuer, audience, secret: Some(secret), jwks_url: None, user_claim, company_claim, permissions_claim }
    }

    /// A token for development, signed with the shared secret.
    pub fn mint(&self, caller: &Caller, lifetime: Duration) -> Result<String, SettingsError> {
        let expiry = jsonwebtoken::get_current_timestamp() + lifetime.as_secs();
        let mut claims = json!({"iss": self.issuer, "aud": self.audience, "exp": expiry});
        claims[&self.user_claim] = json!(caller.subject);
        claims[&self.company_claim] = json!(caller.company);
        claims[&self.permissions_claim] = caller.permissions.iter().map(|permission| permission.name()).collect();
        let key = self.secret.as_ref().and_then(|secret| EncodingKey::from_secret(secret.as_bytes()).ok());
        key.and_then(|key| jsonwebtoken::encode(&Header::default(), &claims, &key).ok()).ok_or(SettingsError::NoSecret)
    }
}

pub(crate) struct Verifier {
    settings: Settings,
    secret: Option<DecodingKey>,
    pub key_set: Option<KeySet>,
}

impl Verifier {
    pub fn new(settings: Settings) -> Result<Self, SettingsError> {
        let secret = settings.secret.as_ref().map(|secret| DecodingKey::from_secret(secret.as_bytes()));
        let secret = secret.transpose().map_err(|_| SettingsError::NoSecret)?;
        let key_set = settings.jwks_url.as_deref().map(KeySet::new).transpose()?;
        if secret.is_none() && key_set.is_none() {
            Err(SettingsError::NoKeys)
        } else {
            Ok(Self { settings, secret, key_set })
        }
    }

    pub async fn verify(&self, token: &str) -> Result<Caller> {
        let header = jsonwebtoken::decode_header(token).map_err(|_| unauthorized("the token is not a signed JWT"))?;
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
        (validation.leeway, validation.reject_tokens_expiring_in_less_than) = (CLOCK_SKEW_SECONDS, CLOCK_SKEW_SECONDS);

        let mut fault = "no known key has signed the token";
        for key in keys {
            match jsonwebtoken::decode::<Map<String, Value>>(token, &key, &validation) {
                Ok(token) => return self.caller(&token.claims),
                Err(error) if *error.kind() == ErrorKind::ExpiredSignature => fault = "the token has expired",
                Err(error) if *error.kind() == ErrorKind::InvalidSignature => {}
                Err(_) => fault = "the token's issuer, audience or times are wrong",
            }
        }
        Err(unauthorized(fault))
    }

    fn caller(&self, claims: &Map<String, Value>) -> Result<Caller> {
        let Settings { user_claim, company_claim, permissions_claim, .. } = &self.settings;
        let text = |name: &String| claims.get(name).and_then(Value::as_str).filter(|text| !text.is_empty());
        let listed =
            claims.get(permissions_claim).and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_str);
        let names: Vec<_> = listed.chain(text(permissions_claim).into_iter().flat_map(str::split_whitespace)).collect();
        Ok(Caller {
            subject: text(user_claim).ok_or_else(|| unauthorized("the token names no user"))?.into(),
            company: text(company_claim).and_then(guid),
            permissions: Permission::ALL.into_iter().filter(|permission| names.contains(&permission.name())).collect(),
        })
    }
}

impl Caller {
    pub(crate) fn may(&self, permission: Permission) -> bool {
        self.permissions.contains(&permission)
    }

    pub(crate) fn require(&self, permission: Permission) -> Result<()> {
        if self.may(permission) {
            Ok(())
        } else {
            Err(Problem::forbidden(format!("this needs the permission {permission}")))
        }
    }

    pub(crate) fn user(&self) -> Result<Uuid> {
        guid(&self.subject).ok_or_else(|| Problem::forbidden("the token's user is not a Guid"))
    }

    pub(crate) fn company(&self) -> Result<Uuid> {
        self.company.ok_or_else(|| Problem::forbidden("the token names no company"))
    }
}

fn guid(text: &str) -> Option<Uuid> {
    Uuid::try_parse(text).ok().filter(|id| !id.is_nil())
}

pub(crate) fn unauthorized(detail: &str) -> Problem {
    Problem::new(StatusCode::UNAUTHORIZED, detail)
}
