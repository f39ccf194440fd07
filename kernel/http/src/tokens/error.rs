/// Each names the environment's variable, whose prefix it holds.
#[derive(Debug, thiserror::Error)]
pub enum SettingsError {
    #[error("no keys to check tokens with: set {0}_JWT_JWKS_URL or {0}_JWT_SECRET")]
    NoKeys(String),
    #[error("{0}_JWT_SECRET is not set, or cannot sign")]
    NoSecret(String),
    #[error("{0}_JWT_JWKS_URL is not an http:// or https:// URL")]
    BadUrl(String),
    #[error("to sign in through the identity service, {0}_JWT_ISSUER and {0}_PUBLIC_URL must be URLs")]
    NoSignIn(String),
}
