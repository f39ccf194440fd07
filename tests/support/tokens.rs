use jsonwebtoken::{EncodingKey, Header};
use serde_json::{Value, json};
use tokio::process::Command;
use uuid::Uuid;

pub const SECRET: &str = "a secret that is only ever used by tests";
pub const PLATFORM: &str = "/api/v1/platform/wallet";
pub const EVERYTHING: [&str; 8] = [
    "wallet.view-own",
    "wallet.view-agency",
    "wallet.audit",
    "wallet.adjust",
    "wallet.approve",
    "wallet.dead-letters.manage",
    "wallet.close",
    "wallet.directory.manage",
];

pub fn with_tokens(mut command: Command) -> Command {
    command.envs([("WALLET_JWT_SECRET", SECRET), ("WALLET_JWT_ISSUER", "identity"), ("WALLET_JWT_AUDIENCE", "wallet")]);
    command
}

pub fn claims(user: Uuid, company: Uuid, permissions: &[&str]) -> Value {
    let expiry = jsonwebtoken::get_current_timestamp() + 600;
    json!({"iss": "identity", "aud": "wallet", "exp": expiry, "sub": user, "tenant_id": company,
           "permissions": permissions})
}

pub fn signed(claims: &Value) -> String {
    jsonwebtoken::encode(&Header::default(), claims, &EncodingKey::from_secret(SECRET.as_bytes()).unwrap()).unwrap()
}

pub fn token(user: Uuid, company: Uuid) -> String {
    signed(&claims(user, company, &EVERYTHING))
}
