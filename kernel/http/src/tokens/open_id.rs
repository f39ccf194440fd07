//! Signing a person in through the identity service: OpenID Connect's code flow, with PKCE.

use std::{fmt::Display, time::Duration};

use kernel_values::phrase;
use openidconnect::{
    AuthorizationCode, ClientId, ClientSecret, CsrfToken, EndpointMaybeSet, EndpointNotSet, EndpointSet, HttpRequest,
    HttpResponse, IssuerUrl, Nonce, OAuth2TokenResponse, PkceCodeChallenge, PkceCodeVerifier, RedirectUrl,
    RefreshToken, TokenResponse,
    core::{CoreAuthPrompt, CoreAuthenticationFlow, CoreClient, CoreProviderMetadata, CoreTokenResponse},
};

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
    http: reqwest::Client,
}

pub struct Granted {
    pub access_token: String,
    pub refresh_token: Option<String>,
}

impl From<CoreTokenResponse> for Granted {
    fn from(answer: CoreTokenResponse) -> Self {
        let refresh_token = answer.refresh_token().map(|token| token.secret().clone());
        Self { access_token: answer.access_token().secret().clone(), refresh_token }
    }
}

fn refused(cause: impl Display) -> Problem {
    tracing::warn!("a sign-in failed: {cause}");
    Problem::unauthorized(phrase!("identity-service-did-not-sign"))
}

impl OpenId {
    /// `callback` is the address to which the identity service sends the browser back.
    pub fn new(
        tokens: &Settings,
        client_id: String,
        secret: Option<String>,
        callback: String,
    ) -> Result<Self, SettingsError> {
        let http =
            reqwest::Client::builder().timeout(CALL_TIME_MAX).redirect(reqwest::redirect::Policy::none()).build();
        match (IssuerUrl::new(tokens.issuer.clone()), RedirectUrl::new(callback), http) {
            (Ok(issuer), Ok(callback), Ok(http)) => Ok(Self {
                issuer,
                client_id: ClientId::new(client_id),
                secret: secret.map(ClientSecret::new),
                callback,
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
        let (address, state, nonce) = request.set_pkce_challenge(challenge).url();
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
        id_token.claims(&client.id_token_verifier(), &Nonce::new(nonce.into())).map_err(refused)?;
        Ok(answer.into())
    }

    pub async fn refresh(&self, token: &str) -> Result<Granted> {
        let (client, token, http) =
            (self.client().await?, RefreshToken::new(token.into()), |request| self.call(request));
        Ok(client.exchange_refresh_token(&token).map_err(refused)?.request_async(&http).await.map_err(refused)?.into())
    }

    /// Found out each time, so that a change of the service's keys needs no restart.
    async fn client(&self) -> Result<Client> {
        let found = CoreProviderMetadata::discover_async(self.issuer.clone(), &|request| self.call(request)).await;
        let found =
            found.inspect_err(|cause| tracing::warn!("the identity service's settings cannot be fetched: {cause}"));
        let found = found.map_err(|_| Problem::unavailable(phrase!("identity-service-does-not-answer")))?;
        let client = CoreClient::from_provider_metadata(found, self.client_id.clone(), self.secret.clone());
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
