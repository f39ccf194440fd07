//! Opening a connection: to which host, and with which settings.

use sqlx::{AssertSqlSafe, ConnectOptions, PgConnection, postgres::PgConnectOptions};
use tokio::time::timeout;

use super::{Address, Watch, address::Target};
use crate::{Result, StoreError, error::message_of};

const VERSION_MIN: i32 = 15;

/// They are set after connecting, since a pooler refuses them as start-up options.
///
/// Every join here looks keys up in an index. Left alone, the planner scans a growing table per batch.
/// The server's limits are meant for people's queries, and would fail a rebuild or a large batch. The URL's own stay.
/// A statement that waits for a lock must end when its client has gone, which only some systems can tell.
const SETTINGS: &str = "
    SET enable_hashjoin = off; SET enable_mergejoin = off; SET plan_cache_mode = force_custom_plan; SET jit = off;
    SET client_min_messages = warning;
    SELECT set_config(name, '0', false) FROM pg_settings WHERE source <> 'client' AND name IN ('statement_timeout',
        'lock_timeout', 'transaction_timeout', 'idle_session_timeout', 'idle_in_transaction_session_timeout');
    SELECT set_config('client_connection_check_interval', '5s', false) WHERE version() LIKE '%linux%';";

const GREETING: &str = "
    SELECT pg_backend_pid(), CAST(current_setting('server_version_num') AS int) / 10000, pg_is_in_recovery(),
           current_setting('transaction_read_only') = 'on'";

pub(super) struct Link {
    pub connection: PgConnection,
    pub watch: Watch,
}

struct Greeted {
    link: Link,
    /// The major one.
    version: i32,
    is_standby: bool,
    is_read_only: bool,
}

impl Link {
    /// To the first host that answers and is of the wanted kind.
    pub async fn open(address: &Address, schema: Option<&str>) -> Result<Self> {
        let Address { hosts, target, connect_timeout, name } = address;
        let takes_any = matches!(target, Target::PreferPrimary | Target::PreferStandby);
        let mut causes = Vec::new();
        let mut second_best = None;
        for host in hosts {
            let greeted = timeout(*connect_timeout, greet(host, schema)).await;
            let cause = match greeted.unwrap_or_else(|elapsed| Err(sqlx::Error::Io(elapsed.into()))) {
                Ok(Greeted { version, .. }) if version < VERSION_MIN => {
                    let cause = format!("{name} is PostgreSQL {version}; it takes {VERSION_MIN} or later");
                    return Err(StoreError::Unsupported(cause));
                }
                Ok(it) if target.accepts(it.is_standby, it.is_read_only) => return Ok(it.link),
                Ok(it) => {
                    second_best = second_best.or(takes_any.then_some(it.link));
                    format!("it is not {target}")
                }
                Err(error) => message_of(&error),
            };
            let place = format!("{}:{}", host.get_host(), host.get_port());
            causes.push(if hosts.len() > 1 { format!("{place}: {cause}") } else { cause });
        }
        second_best.ok_or_else(|| StoreError::Unreachable { store: name.clone(), cause: causes.join("; ") })
    }
}

async fn greet(host: &PgConnectOptions, schema: Option<&str>) -> sqlx::Result<Greeted> {
    let mut connection = host.connect().await?;
    let greeting = sqlx::query_as(GREETING).persistent(false);
    let (pid, version, is_standby, is_read_only) = greeting.fetch_one(&mut connection).await?;
    let search_path = schema.map(|schema| format!("SET search_path = {schema}")).unwrap_or_default();
    sqlx::raw_sql(AssertSqlSafe(format!("{SETTINGS}{search_path}"))).execute(&mut connection).await?;
    let link = Link { connection, watch: Watch::new(host.clone(), pid) };
    Ok(Greeted { link, version, is_standby, is_read_only })
}
