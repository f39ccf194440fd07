use std::{fmt, path::PathBuf, sync::Arc};

use crate::{Access, Dialect, Result, StoreError, postgres, sqlite};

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
    Postgres(Arc<postgres::Pool>),
}

impl Store {
    /// Connects, whether or not the database has any tables.
    pub async fn connect(url: &str, access: Access) -> Result<Self> {
        Self::connect_to_schema(url, access, None).await
    }

    /// On PostgreSQL, every table is then in that schema, which a writer makes if it is not there.
    pub async fn connect_to_schema(url: &str, access: Access, schema: Option<&'static str>) -> Result<Self> {
        match url.split_once("://") {
            Some(("sqlite", "")) => Err(StoreError::Url("sqlite:// needs a path".into())),
            Some(("sqlite", path)) => Self::sqlite(url, path.into(), access).await,
            Some(("postgres" | "postgresql", _)) => Self::postgres(url, access, schema).await,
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

    async fn postgres(url: &str, access: Access, schema: Option<&'static str>) -> Result<Self> {
        let address = postgres::Address::parse(url, access)?;
        let pool = postgres::Pool::open(address, schema, CONNECTIONS_MAX).await?;
        let store = Self { name: pool.address.name.as_str().into(), pools: Pools::Postgres(pool) };
        // Asking to make one that exists would still take the right to.
        if let Some(schema) = schema.filter(|_| access == Access::Write)
            && !store
                .begin_read()
                .await?
                .exists("SELECT 1 FROM pg_namespace WHERE nspname = $1", &[schema.into()])
                .await?
        {
            let mut tx = store.begin().await?;
            tx.wait_for(schema).await?;
            tx.run(&format!("CREATE SCHEMA IF NOT EXISTS {schema}")).await?;
            tx.commit().await?;
        }
        Ok(store)
    }

    pub fn dialect(&self) -> Dialect {
        if matches!(self.pools, Pools::Sqlite { .. }) { Dialect::Sqlite } else { Dialect::Postgres }
    }

    /// Whether any write would have to wait for another of this process.
    pub fn is_busy(&self) -> bool {
        matches!(&self.pools, Pools::Sqlite { writer, .. } if writer.is_busy())
    }

    /// Between one writer's transactions. SQLite keeps no queue for its lock, so the others must find it free.
    pub async fn give_way(&self) {
        if self.dialect() == Dialect::Sqlite {
            tokio::time::sleep(sqlite::LOCK_POLL_PERIOD * 2).await;
        }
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
