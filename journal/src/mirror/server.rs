//! A KurrentDB server or cluster, and the ways around its official client's habits.

use std::time::Duration;

use kurrentdb::{Client, ClientSettings, Error, NodePreference};
use percent_encoding::percent_decode;
use rustls::pki_types::{CertificateDer, pem::PemObject};
use tokio::{runtime, sync::oneshot, time::timeout};

use super::{MirrorError, Result};

pub(super) const CALL_TIME_MAX: Duration = Duration::from_secs(10);

pub(super) struct Server {
    settings: ClientSettings,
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
        let settings = corrected(&settings).ok_or_else(|| MirrorError::Setting(expected.into()))?;
        Ok(Self { link: Some(Link::new(&settings)?), settings })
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

/// The client would send the user and password still percent-encoded, and let a follower answer with what it has so
/// far. Serializing is the only way into its settings.
fn corrected(settings: &ClientSettings) -> Option<ClientSettings> {
    let mut fields = serde_json::to_value(settings).ok()?;
    for part in fields["default_user_name"].as_object_mut().into_iter().flat_map(|parts| parts.values_mut()) {
        let encoded: Vec<u8> = serde_json::from_value(part.take()).ok()?;
        *part = percent_decode(&encoded).decode_utf8().ok()?.into();
    }
    fields["preference"] = serde_json::to_value(NodePreference::Leader).ok()?;
    fields.as_object_mut()?.retain(|_, value| !value.is_null());
    // It reads a duration only from a signed number, which is what TOML has.
    fields.as_object_mut()?.values_mut().filter(|it| it.is_u64() && !it.is_i64()).for_each(|it| *it = i64::MAX.into());
    toml::Value::try_from(fields).ok()?.try_into().ok()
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
