//! A KurrentDB server or cluster, and the ways around its official client's habits.

use std::time::Duration;

use kurrentdb::{Client, ClientSettings, Credentials, Error};
use percent_encoding::percent_decode;
use rustls::pki_types::{CertificateDer, pem::PemObject};
use tokio::{runtime, sync::oneshot, time::timeout};

use super::{MirrorError, Result};

pub(super) const CALL_TIME_MAX: Duration = Duration::from_secs(10);

pub(super) struct Server {
    settings: ClientSettings,
    /// For every call: by itself the client would send them still percent-encoded.
    pub credentials: Option<Credentials>,
    link: Option<Link>,
}

/// A client's task and connections outlive it, so it gets a runtime of its own, which ends when this is dropped.
struct Link {
    client: Client,
    _keeps_runtime: oneshot::Sender<()>,
}

impl Server {
    /// Checks the settings, and connects when it is first used.
    pub fn new(url: &str) -> Result<Self> {
        // The parser's own message may quote the password.
        let expected = "its URL must be like kurrentdb://USER:PASSWORD@HOST:2113?tls=true, with valid parameters";
        let settings: ClientSettings = url.parse().map_err(|_| MirrorError::Setting(expected.into()))?;
        let credentials = settings.default_authenticated_user().as_ref().map(|given| {
            // Serializing is the only way to read them.
            let given = serde_json::json!(given);
            let bytes = |part| serde_json::from_value::<Vec<u8>>(given[part].clone()).unwrap_or_default();
            let decoded = |part| percent_decode(&bytes(part)).collect::<Vec<_>>();
            Credentials::new(decoded("login"), decoded("password"))
        });
        Ok(Self { link: Some(Link::new(&settings)?), settings, credentials })
    }

    /// A client that has failed never dials again, or not another node, so only one that worked is kept.
    pub async fn call<T, Answer: Future<Output = Result<T, Error>>>(
        &mut self,
        call: impl Fn(Client) -> Answer,
    ) -> Result<T> {
        let link = self.link.take().map_or_else(|| Link::new(&self.settings), Ok)?;
        let at_the_leader = async {
            match call(link.client.clone()).await {
                // The client has now been told where to go.
                Err(Error::NotLeaderException(_)) => {}
                answer => return answer,
            }
            call(link.client.clone()).await
        };
        let cause = match timeout(CALL_TIME_MAX, at_the_leader).await {
            Ok(Ok(answer)) => {
                self.link = Some(link);
                return Ok(answer);
            }
            Ok(Err(Error::AccessDenied)) => "it refuses this user".into(),
            Ok(Err(Error::GrpcConnectionError(_))) if self.settings.is_secure_mode_enabled() => {
                "cannot connect over TLS; it may be down, need tlsCaFile, or need tls=false".into()
            }
            Ok(Err(Error::GrpcConnectionError(_))) => "cannot connect".into(),
            Ok(Err(error)) => error.to_string(),
            Err(_) => "it does not answer".into(),
        };
        let hosts: Vec<_> = self.settings.hosts().iter().map(|it| format!("{}:{}", it.host, it.port)).collect();
        Err(MirrorError::Down { hosts: hosts.join(","), cause })
    }
}

impl Link {
    fn new(settings: &ClientSettings) -> Result<Self> {
        let wrong = |cause: &dyn std::fmt::Display| MirrorError::Setting(cause.to_string());
        // The client panics on a broken certificate.
        if let Some(path) = settings.tls_ca_file() {
            let read = CertificateDer::pem_file_iter(path).and_then(|mut all| all.try_for_each(|one| one.map(drop)));
            read.map_err(|error| wrong(&format_args!("tlsCaFile {path}: {error}")))?;
        }
        let runtime = runtime::Builder::new_current_thread().enable_all().build().map_err(|error| wrong(&error))?;
        let (handle, (_keeps_runtime, dropped)) = (runtime.handle().clone(), oneshot::channel());
        std::thread::spawn(move || runtime.block_on(dropped));
        let client = Client::with_runtime_handle(handle, settings.clone());
        Ok(Self { client: client.map_err(|error| wrong(&format_args!("its TLS files: {error}")))?, _keeps_runtime })
    }
}
