use std::time::Duration;

use anyhow::{Context as _, Result};
use clap::{Args, builder::NonEmptyStringValueParser};
use kernel_http::tokens::{Caller, OpenId, Settings, Verifier};

use crate::{
    name::{name, variable},
    output::Output,
};

/// HS256 is only as strong as its secret, which can be guessed offline from any one token.
const SECRET_BYTES_ADVISED: usize = 32;

#[derive(Args)]
#[command(next_help_heading = "Tokens")]
pub struct TokenOptions {
    /// Where the identity service publishes its keys
    #[arg(long, value_name = "URL", env = variable("JWT_JWKS_URL"))]
    jwt_jwks_url: Option<String>,
    /// A shared secret for HS256. Prefer the environment, where other users cannot see it
    #[arg(long, value_name = "TEXT", env = variable("JWT_SECRET"), hide_env_values = true)]
    jwt_secret: Option<String>,
    /// The `iss` that every token must have
    #[arg(long, value_name = "TEXT", env = variable("JWT_ISSUER"), value_parser = NonEmptyStringValueParser::new())]
    jwt_issuer: Option<String>,
    /// The `aud` that every token must have
    #[arg(long, value_name = "TEXT", env = variable("JWT_AUDIENCE"), value_parser = NonEmptyStringValueParser::new())]
    jwt_audience: Option<String>,
    #[arg(long, value_name = "NAME", env = variable("JWT_USER_CLAIM"), default_value = "sub")]
    jwt_user_claim: String,
    #[arg(long, value_name = "NAME", env = variable("JWT_COMPANY_CLAIM"), default_value = "tenant_id")]
    jwt_company_claim: String,
    #[arg(long, value_name = "NAME", env = variable("JWT_PERMISSIONS_CLAIM"), default_value = "permissions")]
    jwt_permissions_claim: String,
}

impl TryFrom<TokenOptions> for Settings {
    type Error = anyhow::Error;

    fn try_from(options: TokenOptions) -> Result<Self> {
        Ok(Self {
            service: name(),
            issuer: options
                .jwt_issuer
                .with_context(|| format!("tokens need --jwt-issuer ({})", variable("JWT_ISSUER")))?,
            audience: options
                .jwt_audience
                .with_context(|| format!("tokens need --jwt-audience ({})", variable("JWT_AUDIENCE")))?,
            secret: options.jwt_secret.filter(|secret| !secret.is_empty()),
            jwks_url: options.jwt_jwks_url.filter(|url| !url.is_empty()),
            user_claim: options.jwt_user_claim,
            company_claim: options.jwt_company_claim,
            permissions_claim: options.jwt_permissions_claim,
        })
    }
}

pub fn verifier(settings: Settings) -> Result<Verifier> {
    if settings.secret.as_ref().is_some_and(|secret| secret.len() < SECRET_BYTES_ADVISED) {
        tracing::warn!("{} is shorter than {SECRET_BYTES_ADVISED} bytes", variable("JWT_SECRET"));
    }
    Ok(Verifier::new(settings)?)
}

#[derive(Args)]
pub struct SignInOptions {
    /// This server's client at the identity service, for signing in to its pages with OpenID Connect
    #[arg(long, value_name = "ID", env = variable("OIDC_CLIENT_ID"))]
    oidc_client_id: Option<String>,
    /// That client's secret, if it has one. Prefer the environment, where other users cannot see it
    #[arg(long, value_name = "TEXT", env = variable("OIDC_CLIENT_SECRET"), hide_env_values = true)]
    oidc_client_secret: Option<String>,
    /// Scopes to ask for besides `openid`, separated by spaces, such as `offline_access`
    #[arg(long, value_name = "NAMES", env = variable("OIDC_SCOPES"), value_delimiter = ' ')]
    oidc_scopes: Vec<String>,
    /// The address at which browsers reach this server, such as https://pin.example
    #[arg(long, value_name = "URL", env = variable("PUBLIC_URL"))]
    public_url: Option<String>,
}

impl SignInOptions {
    /// Empty if it is not given.
    pub fn public_url(&self) -> &str {
        self.public_url.as_deref().unwrap_or_default().trim_end_matches('/')
    }

    /// For the pages under `root`.
    pub fn open_id(&self, tokens: &Settings, root: &str) -> Result<Option<OpenId>> {
        let callback = format!("{}{root}{}", self.public_url(), kernel_pages::CALLBACK);
        let [id, secret] =
            [&self.oidc_client_id, &self.oidc_client_secret].map(|it| it.clone().filter(|it| !it.is_empty()));
        Ok(id.map(|id| OpenId::new(tokens, id, secret, callback, &self.oidc_scopes)).transpose()?)
    }
}

/// Those of the command `token`, but for its permissions.
#[derive(Args)]
pub struct MintOptions {
    /// The user's id
    #[arg(long, value_name = "ID", alias = "user")]
    sub: String,
    /// The user's company
    #[arg(long, value_name = "GUID", alias = "tenant-id")]
    tenant: Option<uuid::Uuid>,
    /// How long it is good for
    #[arg(long, value_name = "N", default_value_t = 60)]
    minutes: u32,
    #[command(flatten)]
    tokens: TokenOptions,
}

impl MintOptions {
    pub fn print(self, permissions: &[impl ToString], out: &mut Output) -> Result<()> {
        let permissions = permissions.iter().map(ToString::to_string).collect();
        let caller = Caller { subject: self.sub, company: self.tenant, permissions };
        let token = Settings::try_from(self.tokens)?.mint(&caller, Duration::from_mins(self.minutes.into()))?;
        Ok(out.result(&serde_json::json!({"token": token}), &token)?)
    }
}
