use std::sync::{Arc, Mutex};

use axum::{Json, Router, routing::get};
use jsonwebtoken::{Algorithm, jwk::Jwk};

use super::*;

const MY_WALLET: &str = "/api/v1/my/wallet";

#[tokio::test(flavor = "multi_thread")]
async fn only_a_current_token_of_our_issuer_for_our_audience_passes() {
    let app = App::on_sqlite();
    let (api, now) = (Api::start(&app).await, jsonwebtoken::get_current_timestamp());
    for (claim, value, status) in [
        ("permissions", json!("wallet.view-own"), 200),
        ("aud", json!(["other", "wallet"]), 200),
        ("nbf", json!(now + 5), 200),
        ("exp", json!(now), 401),
        ("nbf", json!(now + 600), 401),
        ("iss", json!("other"), 401),
        ("aud", json!("other"), 401),
        ("exp", Value::Null, 401),
        ("iss", Value::Null, 401),
        ("aud", Value::Null, 401),
        ("sub", Value::Null, 401),
        ("sub", json!("not a Guid"), 403),
        ("permissions", json!("wallet.view-own-not"), 403),
    ] {
        let mut claims = claims(AGENT, AGENCY, &EVERYTHING);
        claims[claim] = value;
        claims.as_object_mut().unwrap().retain(|_, value| !value.is_null());
        assert_eq!(api.get(MY_WALLET, &signed(&claims)).await.0, status, "{claims}");
    }

    let sound = claims(AGENT, AGENCY, &EVERYTHING);
    let sign = |algorithm, secret: &str| {
        jsonwebtoken::encode(&Header::new(algorithm), &sound, &EncodingKey::from_secret(secret.as_bytes()).unwrap())
    };
    let unsigned = format!("eyJhbGciOiJub25lIn0.{}.", signed(&sound).split('.').nth(1).unwrap());
    for token in
        [unsigned, sign(Algorithm::HS256, &SECRET.to_uppercase()).unwrap(), sign(Algorithm::HS384, SECRET).unwrap()]
    {
        assert_eq!(api.get(MY_WALLET, &token).await.0, 401);
    }
    let minted = Run::from(with_tokens(app.command(&format!("token --sub {AGENT}"))).output().await.unwrap()).exits(0);
    api.ok(MY_WALLET, minted.stdout.trim()).await;
}

#[tokio::test]
async fn serve_refuses_to_start_with_no_keys() {
    let app = App::on_sqlite();
    app.run("serve --jwt-issuer identity --jwt-audience wallet").await.exits(2).says("no keys to check tokens with");
}

async fn new_key(name: &str) -> (Value, String) {
    let made =
        Command::new("sh").args(["-c", "openssl genrsa 2048 | openssl rsa -outform DER -traditional"]).output().await;
    let key = EncodingKey::from_rsa_der(&made.unwrap().stdout);
    let mut published = json!(Jwk::from_encoding_key(&key, Algorithm::RS256).unwrap());
    published["kid"] = name.into();
    let header = Header { kid: Some(name.into()), ..Header::new(Algorithm::RS256) };
    (published, jsonwebtoken::encode(&header, &claims(AGENT, AGENCY, &EVERYTHING), &key).unwrap())
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs openssl"]
async fn published_keys_rotate_without_a_fetch_for_each_bad_token() {
    let ((old_key, old_token), (new_key, new_token)) = (new_key("old").await, new_key("new").await);
    let identity = Arc::new(Mutex::new((json!({"keys": [{"kty": "future"}, old_key]}), 0)));
    let served = Arc::clone(&identity);
    let keys = get(async move || {
        let mut identity = served.lock().unwrap();
        identity.1 += 1;
        Json(identity.0.clone())
    });
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let app = App::on_sqlite();
    let mut command =
        with_tokens(app.command(&format!("serve --jwt-jwks-url http://{}/keys", listener.local_addr().unwrap())));
    tokio::spawn(axum::serve(listener, Router::new().route("/keys", keys)).into_future());
    command.env_remove("WALLET_JWT_SECRET");
    let api = Api(Service::start(&app, command).await);
    api.ok(MY_WALLET, &old_token).await;

    let public_as_secret = EncodingKey::from_secret(text(&old_key["n"]).as_bytes()).unwrap();
    let header = Header { kid: Some("old".into()), ..Header::default() };
    let swapped = jsonwebtoken::encode(&header, &claims(AGENT, AGENCY, &EVERYTHING), &public_as_secret).unwrap();
    for token in [&swapped, &new_token].repeat(20) {
        assert_eq!(api.get(MY_WALLET, token).await.0, 401);
    }
    assert!(identity.lock().unwrap().1 < 10);

    identity.lock().unwrap().0 = json!({"keys": [new_key]});
    eventually("the new key is taken", async || api.get(MY_WALLET, &new_token).await.0 == 200).await;
    assert_eq!(api.get(MY_WALLET, &old_token).await.0, 401);
}
