//! A PostgreSQL URL as libpq reads it: perhaps several hosts, and which kind of server is wanted among them.

use std::time::Duration;

use kernel_values::named_enum;
use sqlx::{ConnectOptions, postgres::PgConnectOptions};
use url::Url;

use crate::{Access, Result, StoreError};

/// Past this, a server that does not answer is reported as down.
const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
/// Those that the driver reads.
const PARAMETERS: &str = "sslmode ssl-mode sslrootcert ssl-root-cert ssl-ca sslcert ssl-cert sslkey ssl-key host hostaddr port \
                          dbname user password application_name options statement-cache-capacity";

named_enum! {
    pub enum Target {
        Any = "any",
        ReadWrite = "read-write",
        ReadOnly = "read-only",
        Primary = "primary",
        Standby = "standby",
        PreferPrimary = "prefer-primary",
        PreferStandby = "prefer-standby",
    }
}

pub(crate) struct Address {
    pub hosts: Vec<PgConnectOptions>,
    pub target: Target,
    pub connect_timeout: Duration,
    /// Without the password.
    pub name: String,
}

impl Target {
    pub fn accepts(self, is_standby: bool, is_read_only: bool) -> bool {
        match self {
            Self::Any => true,
            Self::ReadWrite => !is_read_only,
            Self::ReadOnly => is_read_only,
            Self::Primary | Self::PreferPrimary => !is_standby,
            Self::Standby | Self::PreferStandby => is_standby,
        }
    }
}

impl Address {
    pub fn parse(text: &str, access: Access) -> Result<Self> {
        let wrong = |cause: &str| StoreError::Url(format!("{cause} (percent-encode signs in the password)"));
        let (scheme, rest) = text.split_once("://").unwrap_or_default();
        let (authority, tail) = rest.split_at(rest.find(['/', '?', '#']).unwrap_or(rest.len()));
        let (user, hosts) = authority.split_at(authority.rfind('@').map_or(0, |at| at + 1));
        let urls = hosts.split(',').map(|host| Url::parse(&format!("{scheme}://{user}{host}{tail}")));
        let mut urls = urls.collect::<Result<Vec<_>, _>>().map_err(|error| wrong(&error.to_string()))?;
        if urls[0].path().contains('@') || urls[0].fragment().is_some() {
            return Err(wrong("it has a stray @ or #"));
        }
        let mut target = match access {
            _ if urls.len() == 1 => Target::Any,
            Access::Write => Target::ReadWrite,
            Access::Read => Target::PreferPrimary,
        };
        let (mut connect_timeout, mut passed_on) = (CONNECT_TIMEOUT, Vec::new());
        for (name, value) in urls[0].query_pairs().into_owned() {
            let bad = |fault: &dyn std::fmt::Display| StoreError::Url(format!("{name}: {fault}"));
            match name.as_str() {
                "target_session_attrs" => target = value.parse().map_err(|fault| bad(&fault))?,
                "connect_timeout" => {
                    connect_timeout = Duration::from_secs(value.parse::<u64>().map_err(|fault| bad(&fault))?.max(2))
                }
                "host" | "port" if value.contains(',') => {
                    return Err(bad(&"list several hosts before the path, as in HOST:PORT,HOST:PORT/DATABASE"));
                }
                _ if name.starts_with("options[") || PARAMETERS.split(' ').any(|known| known == name) => {
                    passed_on.push((name, value))
                }
                _ => {
                    tracing::warn!("the store's URL has the parameter {name}, which is not supported and has no effect")
                }
            }
        }
        let options = |url: &mut Url| {
            url.query_pairs_mut().clear().extend_pairs(&passed_on);
            let options = PgConnectOptions::from_url(url).map_err(|_| wrong("a parameter has a bad value"))?;
            // The driver would send that as a start-up option, which a pooler refuses.
            Ok(options.disable_statement_logging().extra_float_digits(None))
        };
        let hosts = urls.iter_mut().map(options).collect::<Result<Vec<_>>>()?;
        let places: Vec<_> = hosts.iter().map(|host| format!("{}:{}", host.get_host(), host.get_port())).collect();
        let name = format!("postgres://{}@{}{}", hosts[0].get_username(), places.join(","), urls[0].path());
        Ok(Self { hosts, target, connect_timeout, name })
    }
}
