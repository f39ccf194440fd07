//! Signing in through a real Keycloak, whose tokens are long, short-lived, and nest their roles.

use std::time::Duration;

use super::*;

/// Long enough for a busy machine to use a token that it has just been given.
const TOKEN_LIFE: Duration = Duration::from_secs(10);

const CABINET_ROLES: [&str; 2] = ["rewards.receipts.manage", "offline_access"];

async fn granted(keycloak: &str, realm: &str, [client, secret, user]: [&str; 3]) -> String {
    let form = [
        ("grant_type", "password"),
        ("client_id", client),
        ("client_secret", secret),
        ("username", user),
        ("password", user),
    ];
    let request = http().post(format!("{keycloak}/realms/{realm}/protocol/openid-connect/token")).form(&form);
    let answer: Value = request.send().await.unwrap().json().await.unwrap();
    answer["access_token"].as_str().unwrap_or_else(|| panic!("{answer}")).into()
}

async fn administer(keycloak: &str, path: &str, body: Value) {
    let token = granted(keycloak, "master", ["admin-cli", "", "admin"]).await;
    let request =
        http().post(format!("{keycloak}/admin/realms{path}")).timeout(PATIENCE).bearer_auth(token).json(&body);
    request.send().await.unwrap().error_for_status().unwrap();
}

fn realm(console: &str, cabinet: &str) -> Value {
    let others = (0..100).map(|number| format!("platform.another-service.permission-{number}"));
    let roles: Vec<_> = others.chain(EVERYTHING.into_iter().chain(CABINET_ROLES).map(String::from)).collect();
    let user = |name: &str, roles: &[String]| {
        json!({"username": name, "enabled": true, "email": format!("{name}@example.com"), "firstName": name, "lastName": name,
               "credentials": [{"type": "password", "value": name}], "realmRoles": roles, "attributes": {"tenant_id": [PIN]}})
    };
    let audience = json!({"name": "wallet", "protocol": "openid-connect", "protocolMapper": "oidc-audience-mapper",
                          "config": {"included.custom.audience": "wallet", "access.token.claim": "true", "id.token.claim": "true"}});
    let company = json!({"name": "tenant_id", "protocol": "openid-connect", "protocolMapper": "oidc-usermodel-attribute-mapper",
        "config": {"user.attribute": "tenant_id", "claim.name": "tenant_id", "access.token.claim": "true"}});
    json!({
        "realm": "pin", "enabled": true, "revokeRefreshToken": true, "accessTokenLifespan": TOKEN_LIFE.as_secs(),
        "roles": {"realm": roles.iter().map(|name| json!({"name": name})).collect::<Vec<_>>()},
        "users": [user("finance", &roles), user("agent", &roles[..1])],
        "clients": [{"clientId": "console", "secret": "secret", "directAccessGrantsEnabled": true, "protocolMappers": [audience, company],
                     "redirectUris": [format!("{console}/console/sign-in/callback"), format!("{cabinet}/cabinet/sign-in/callback")],
                     "attributes": {"pkce.code.challenge.method": "S256"}}],
    })
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs Chromium and Keycloak"]
async fn a_person_signs_in_stays_in_and_is_told_when_that_ends() {
    let (app, server) = (App::on_sqlite(), Server::start("keycloak"));
    let (keycloak, listen) = (format!("http://{}", server.address()), format!("127.0.0.1:{}", free_port()));
    let rewards_listen = format!("127.0.0.1:{}", free_port());
    let cabinet = format!("http://{rewards_listen}");
    let (issuer, base) = (format!("{keycloak}/realms/pin"), format!("http://{listen}"));
    administer(&keycloak, "", realm(&base, &cabinet)).await;
    app.ingest([payout(1, 5)]).await.exits(1);
    let serve = |listen: &str| {
        format!(
            "serve --listen {listen} --public-url http://{listen} --oidc-client-id console --oidc-client-secret secret \
             --jwt-issuer {issuer} --jwt-audience wallet --jwt-jwks-url {issuer}/protocol/openid-connect/certs \
             --jwt-permissions-claim realm_access.roles"
        )
    };
    let _serving = app.command(&serve(&listen)).spawn().unwrap();
    let mut rewards = Rewards::beside(&app).command(&serve(&rewards_listen));
    let _rewards = rewards.env("REWARDS_OIDC_SCOPES", "openid offline_access").spawn().unwrap();
    eventually("it listens", async || std::net::TcpStream::connect(&listen).is_ok()).await;
    for (user, status) in [("agent", 403), ("finance", 200)] {
        let token = granted(&keycloak, "pin", ["console", "secret", user]).await;
        assert_eq!(token.len() > 4_096, user == "finance");
        assert_eq!(answer(http().get(format!("{base}{PLATFORM}/status")).bearer_auth(token)).await.0, status);
    }

    let browser = Browser::start(&app).await;
    let sign_in = async |user: &str| {
        browser.press("Sign in with the platform").await;
        // Keycloak's page must be there before it can be asked whether it remembers someone.
        browser.value("#password").await;
        if let Ok(another) = browser.client.find(fantoccini::Locator::Id("reset-login")).await {
            another.click().await.unwrap();
        }
        browser.fill("#username", user).await;
        browser.fill("#password", &format!("{user}{ENTER}")).await;
    };
    browser.open(&format!("{base}/console/sign-in/callback?state=forged&code=x")).await;
    browser.sees("did not sign you in").await;
    browser.open(&format!("{base}/console/letters/1")).await;
    sign_in("agent").await;
    browser.sees("needs the permission wallet.audit").await;
    sign_in("finance").await;
    browser.sees("Letter № 1").await;

    tokio::time::sleep(TOKEN_LIFE).await;
    let cookie = browser.client.get_named_cookie("wallet_session").await.unwrap().stripped().to_string();
    let tab = async |cookie: &str| {
        http().get(format!("{base}/console")).header("cookie", cookie).send().await.unwrap().status()
    };
    assert_eq!(futures_util::future::join_all([tab(&cookie), tab(&cookie), tab(&cookie)]).await, [200; 3]);
    browser.fill("#handle [name=reason]", &format!("A test{ENTER}")).await;
    browser.sees("Dismiss?").await;
    administer(&keycloak, "/pin/logout-all", json!({})).await;
    tokio::time::sleep(TOKEN_LIFE).await;
    browser.click("#confirmation button").await;
    browser.sees("Your sign-in has expired. Nothing was posted.").await;
    assert_eq!(app.letters().await.len(), 1);
    sign_in("finance").await;
    browser.click("#confirmation button").await;
    browser.sees("Letters dismissed: 1.").await;
    let cookie = browser.client.get_named_cookie("wallet_session").await.unwrap().stripped().to_string();
    browser.press("Sign out").await;
    browser.sees("Your platform token").await;
    assert_eq!(tab(&cookie).await, 303);

    // Keycloak has forgotten them too, and so asks for a password.
    browser.open(&format!("{cabinet}/cabinet")).await;
    browser.press("Sign in with the platform").await;
    browser.value("#password").await;
    assert!(browser.address().await.contains("scope=openid+offline_access"));
    browser.fill("#username", "finance").await;
    browser.fill("#password", &format!("finance{ENTER}")).await;
    browser.sees("Receipts").await;
}
