//! Signing a person in through the identity service: OpenID Connect's code flow, with PKCE.

use std::{fmt::Display, time::Duration};

use kernel_values::phrase;
use openidconnect::{
    AuthorizationCode, ClientId, ClientSecret, CsrfToken, EndpointMaybeSet, EndpointNotSet, EndpointSet, HttpRequest,
    HttpResponse, IssuerUrl, Nonce, OAuth2TokenResponse, PkceCodeChallenge, PkceCodeVerifier,
    ProviderMetadataWithLogout, RedirectUrl, RefreshToken, RequestTokenError, Scope, TokenResponse,
    core::{CoreAuthPrompt, CoreAuthenticationFlow, CoreClient, CoreErrorResponseType, CoreTokenResponse},
};
use serde::{Deserialize, Serialize};

use super::{Settings, SettingsError};
use crate::problem::{Problem, Result};

const CALL_TIME_MAX: Duration = Duration::from_secs(10);

type Client =
    CoreClient<EndpointSet, EndpointNotSet, EndpointNotSet, EndpointNotSet, EndpointMaybeSet, EndpointMaybeSet>;

pub struct OpenId {
    issuer: IssuerUrl,
    client_id: ClientId,
    secret: Option<ClientSecret>,
    callback: RedirectUrl,
    scopes: Vec<Scope>,
    http: reqwest::Client,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Granted {
    pub access_token: String,
    pub refresh_token: Option<String>,
    /// It names the session to end at the identity service.
    pub id_token: Option<String>,
}

impl From<CoreTokenResponse> for Granted {
    fn from(answer: CoreTokenResponse) -> Self {
        let refresh_token = answer.refresh_token().map(|token| token.secret().clone());
        let id_token = answer.id_token().map(ToString::to_string);
        Self { access_token: answer.access_token().secret().clone(), refresh_token, id_token }
    }
}

impl Granted {
    /// A token that an answer does not replace stays as it was.
    fn or(self, old: Self) -> Self {
        Self {
            refresh_token: self.refresh_token.or(old.refresh_token),
            id_token: self.id_token.or(old.id_token),
            ..self
        }
    }
}

fn refused(cause: impl Display) -> Problem {
    tracing::warn!("a sign-in failed: {cause}");
    Problem::unauthorized(phrase!("identity-service-did-not-sign"))
}

impl OpenId {
    /// The `state` with which the browser comes back from signing out.
    pub const SIGNED_OUT: &str = "signed-out";

    /// `callback` is the address to which the identity service sends the browser back.
    pub fn new(
        tokens: &Settings,
        client_id: String,
        secret: Option<String>,
        callback: String,
        scopes: &[String],
    ) -> Result<Self, SettingsError> {
        let http =
            reqwest::Client::builder().timeout(CALL_TIME_MAX).redirect(reqwest::redirect::Policy::none()).build();
        // The library asks for that one itself.
        let scopes = scopes.iter().filter(|scope| !["", "openid"].contains(&scope.as_str()));
        let scopes = scopes.cloned().map(Scope::new).collect();
        match (IssuerUrl::new(tokens.issuer.clone()), RedirectUrl::new(callback), http) {
            (Ok(issuer), Ok(callback), Ok(http)) => Ok(Self {
                issuer,
                client_id: ClientId::new(client_id),
                secret: secret.map(ClientSecret::new),
                callback,
                scopes,
                http,
            }),
            _ => Err(SettingsError::NoSignIn(tokens.service.to_uppercase())),
        }
    }

    pub fn is_secure(&self) -> bool {
        self.callback.url().scheme() == "https"
    }

    /// Where to send the browser, and what it must keep and bring back. With `afresh`, the person is asked who they are
    /// even if the identity service remembers them.
    pub async fn start(&self, afresh: bool) -> Result<(String, String)> {
        let (client, (challenge, verifier)) = (self.client().await?, PkceCodeChallenge::new_random_sha256());
        let request =
            client.authorize_url(CoreAuthenticationFlow::AuthorizationCode, CsrfToken::new_random, Nonce::new_random);
        let request = if afresh { request.add_prompt(CoreAuthPrompt::Login) } else { request };
        let (address, state, nonce) = request.add_scopes(self.scopes.clone()).set_pkce_challenge(challenge).url();
        Ok((address.into(), format!("{}.{}.{}", state.secret(), nonce.secret(), verifier.secret())))
    }

    /// `kept` is what [`Self::start`] gave this browser.
    pub async fn finish(&self, kept: &str, state: &str, code: &str) -> Result<Granted> {
        let [expected, nonce, verifier] = kept.split('.').collect::<Vec<_>>()[..] else {
            return Err(refused("it was not started here"));
        };
        if state != expected || code.is_empty() {
            return Err(refused("its state is another, or it has no code"));
        }
        let (client, http) = (self.client().await?, |request| self.call(request));
        let request = client.exchange_code(AuthorizationCode::new(code.into())).map_err(refused)?;
        let answer = request
            .set_pkce_verifier(PkceCodeVerifier::new(verifier.into()))
            .request_async(&http)
            .await
            .map_err(refused)?;
        let id_token = answer.id_token().ok_or_else(|| refused("there is no ID token"))?;
        // It may name other audiences too, so long as it was issued to this client.
        let verifier = client.id_token_verifier().set_other_audience_verifier_fn(|_| true);
        let claims = id_token.claims(&verifier, &Nonce::new(nonce.into())).map_err(refused)?;
        if claims.authorized_party().is_some_and(|party| *party != self.client_id) {
            return Err(refused("the ID token was issued to another client"));
        }
        Ok(answer.into())
    }

    pub async fn refresh(&self, old: Granted) -> Result<Granted> {
        let token = RefreshToken::new(old.refresh_token.clone().unwrap_or_default());
        let client = self.client().await?;
        let request = client.exchange_refresh_token(&token).map_err(refused)?;
        match request.request_async(&|request| self.call(request)).await {
            Ok(answer) => Ok(Granted::from(answer).or(old)),
            // Asking again would not help.
            Err(RequestTokenError::ServerResponse(refusal))
                if *refusal.error() == CoreErrorResponseType::InvalidGrant =>
            {
                Ok(Granted { refresh_token: None, ..old })
            }
            Err(cause) => Err(refused(cause)),
        }
    }

    /// Where to send the browser to end its session at the identity service, if that has such a page.
    pub async fn sign_out_address(&self, id_token: &str) -> Result<Option<String>> {
        let found = self.metadata().await?;
        let Some(endpoint) = &found.additional_metadata().end_session_endpoint else { return Ok(None) };
        let mut address = endpoint.url().clone();
        address.query_pairs_mut().extend_pairs([
            ("id_token_hint", id_token),
            ("client_id", self.client_id.as_str()),
            ("post_logout_redirect_uri", self.callback.as_str()),
            ("state", Self::SIGNED_OUT),
        ]);
        Ok(Some(address.into()))
    }

    /// Found out each time, so that a change of the service's keys needs no restart.
    async fn metadata(&self) -> Result<ProviderMetadataWithLogout> {
        let found =
            ProviderMetadataWithLogout::discover_async(self.issuer.clone(), &|request| self.call(request)).await;
        let found =
            found.inspect_err(|cause| tracing::warn!("the identity service's settings cannot be fetched: {cause}"));
        found.map_err(|_| Problem::unavailable(phrase!("identity-service-does-not-answer")))
    }

    async fn client(&self) -> Result<Client> {
        let client =
            CoreClient::from_provider_metadata(self.metadata().await?, self.client_id.clone(), self.secret.clone());
        Ok(client.set_redirect_uri(self.callback.clone()))
    }

    fn call(&self, request: HttpRequest) -> impl Future<Output = reqwest::Result<HttpResponse>> + Send + use<> {
        let http = self.http.clone();
        async move {
            let answer = http.execute(request.try_into()?).await?;
            let (status, headers) = (answer.status(), answer.headers().clone());
            let mut response = HttpResponse::new(answer.bytes().await?.into());
            (*response.status_mut(), *response.headers_mut()) = (status, headers);
            Ok(response)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_refresh_token_is_kept_unless_a_new_one_comes() {
        let with = |token: Option<&str>| Granted { refresh_token: token.map(Into::into), ..Granted::default() };
        for (new, expected) in [(Some("new"), "new"), (None, "old")] {
            assert_eq!(with(new).or(with(Some("old"))).refresh_token.as_deref(), Some(expected));
        }
    }
}
