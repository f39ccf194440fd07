use anyhow::{Context as _, Result};
use clap::{Args, builder::NonEmptyStringValueParser};
use kernel_http::tokens::Settings;

#[derive(Args)]
#[command(next_help_heading = "Tokens")]
pub struct TokenOptions {
    /// Where the identity service publishes its keys
    #[arg(long, value_name = "URL", env = "WALLET_JWT_JWKS_URL")]
    jwt_jwks_url: Option<String>,
    /// A shared secret for HS256. Prefer the environment, where other users cannot see it
    #[arg(long, value_name = "TEXT", env = "WALLET_JWT_SECRET", hide_env_values = true)]
    jwt_secret: Option<String>,
    /// The `iss` that every token must have
    #[arg(long, value_name = "TEXT", env = "WALLET_JWT_ISSUER", value_parser = NonEmptyStringValueParser::new())]
    jwt_issuer: Option<String>,
    /// The `aud` that every token must have
    #[arg(long, value_name = "TEXT", env = "WALLET_JWT_AUDIENCE", value_parser = NonEmptyStringValueParser::new())]
    jwt_audience: Option<String>,
    #[arg(long, value_name = "NAME", env = "WALLET_JWT_USER_CLAIM", default_value = "sub")]
    jwt_user_claim: String,
    #[arg(long, value_name = "NAME", env = "WALLET_JWT_COMPANY_CLAIM", default_value = "tenant_id")]
    jwt_company_claim: String,
    #[arg(long, value_name = "NAME", env = "WALLET_JWT_PERMISSIONS_CLAIM", default_value = "permissions")]
    jwt_permissions_claim: String,
}

impl TryFrom<TokenOptions> for Settings {
    type Error = anyhow::Error;

    fn try_from(options: TokenOptions) -> Result<Self> {
        Ok(Self {
            service: wallet_api::SERVICE,
            issuer: options.jwt_issuer.context("tokens need --jwt-issuer (WALLET_JWT_ISSUER)")?,
            audience: options.jwt_audience.context("tokens need --jwt-audience (WALLET_JWT_AUDIENCE)")?,
            secret: options.jwt_secret.filter(|secret| !secret.is_empty()),
            jwks_url: options.jwt_jwks_url.filter(|url| !url.is_empty()),
            user_claim: options.jwt_user_claim,
            company_claim: options.jwt_company_claim,
            permissions_claim: options.jwt_permissions_claim,
        })
    }
}
