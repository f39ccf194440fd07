use std::{fmt, path::PathBuf, sync::Arc, time::Duration};

use sqlx::{
    ConnectOptions, Connection, PgPool,
    postgres::{PgConnectOptions, PgPoolOptions},
};
use url::Url;

use crate::{Access, Result, StoreError, error::message_of, sqlite};

/// Past this, a store that does not answer is reported as down.
const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
const CONNECTIONS_MAX: u32 = 16;

/// A handle to a database. Displays as its URL, without the password.
#[derive(Clone)]
pub struct Store {
    pub(crate) pools: Pools,
    name: Arc<str>,
}

#[derive(Clone)]
pub(crate) enum Pools {
    /// All writes share one connection, whose page cache would be thrown away whenever another one wrote.
    Sqlite {
        writer: Arc<sqlite::Pool>,
        readers: Arc<sqlite::Pool>,
    },
    Postgres(PgPool),
}

impl Store {
    /// Connects, whether or not the database has any tables.
    pub async fn connect(url: &str, access: Access) -> Result<Self> {
        match url.split_once("://") {
            Some(("sqlite", "")) => Err(StoreError::Url("sqlite:// needs a path".into())),
            Some(("sqlite", path)) => Self::sqlite(url, path.into(), access).await,
            Some(("postgres" | "postgresql", _)) => Self::postgres(url).await,
            _ => Err(StoreError::Url("it must start with sqlite:// or postgres://".into())),
        }
    }

    async fn sqlite(name: &str, path: PathBuf, access: Access) -> Result<Self> {
        if access == Access::Read && !path.exists() {
            return Err(StoreError::Empty(format!("there is no store {name}")));
        }
        // An absolute path, so that SQLite cannot take it for `:memory:` or a `file:` URI.
        let path = std::path::absolute(path).map_err(|error| StoreError::Url(error.to_string()))?;
        let writer = sqlite::Pool::new(&path, access, 1);
        let opened = writer.begin("BEGIN").await;
        opened.map_err(|error| StoreError::Unreachable { store: name.into(), cause: error.to_string() })?;
        let readers = sqlite::Pool::new(&path, Access::Read, CONNECTIONS_MAX);
        Ok(Self { pools: Pools::Sqlite { writer, readers }, name: name.into() })
    }

    async fn postgres(url: &str) -> Result<Self> {
        let wrong = |cause: String| StoreError::Url(format!("{cause} (percent-encode signs in the password)"));
        let url = Url::parse(url).map_err(|error| wrong(error.to_string()))?;
        if url.path().contains('@') || url.fragment().is_some() {
            return Err(wrong("it has a stray @ or #".into()));
        }
        let options = PgConnectOptions::from_url(&url).map_err(|_| wrong("a parameter has a bad value".into()))?;
        let name = format!(
            "postgres://{}@{}:{}{}",
            options.get_username(),
            options.get_host(),
            options.get_port(),
            url.path()
        );
        let options = options.disable_statement_logging().options([
            // Every join here looks keys up in an index. Left alone, the planner scans a growing table per batch.
            ("enable_hashjoin", "off"),
            ("enable_mergejoin", "off"),
            ("plan_cache_mode", "force_custom_plan"),
            ("jit", "off"),
            ("client_min_messages", "warning"),
        ]);
        // The pool would retry in silence and then report only a timeout.
        let first = tokio::time::timeout(CONNECT_TIMEOUT, options.connect()).await;
        let first = first.unwrap_or_else(|elapsed| Err(sqlx::Error::Io(elapsed.into())));
        first
            .map_err(|error| StoreError::Unreachable { store: name.clone(), cause: message_of(&error) })?
            .close()
            .await?;
        let pool = PgPoolOptions::new().max_connections(CONNECTIONS_MAX).acquire_timeout(CONNECT_TIMEOUT);
        Ok(Self { pools: Pools::Postgres(pool.connect_lazy_with(options)), name: name.into() })
    }

    /// On SQLite, also folds the write-ahead log into the database file, so that a copy of the file is whole.
    pub async fn close(&self) {
        match &self.pools {
            Pools::Sqlite { writer, readers } => [readers, writer].into_iter().for_each(|pool| pool.close()),
            Pools::Postgres(pool) => pool.close().await,
        }
    }
}

impl fmt::Display for Store {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)
    }
}
