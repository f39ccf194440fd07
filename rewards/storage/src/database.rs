use kernel_store::{Access, Database, Lock, Locked, ReadTx, Result, Schema, Store, StoreError, Tx, migration, values};
use uuid::Uuid;

use crate::{directory, totals};

/// A released migration is never edited.
pub const SCHEMA: Schema = Schema {
    program: "rewards",
    table: "service",
    migrations: &[
        migration!("0001_rewards.sql", "83ecf61923cc7eba7ba79d7625306aa472c2fa7ab2488a728a7fa71a9a5ec711"),
        migration!("0002_returns.sql", "1bd6bb6be21d2ff07ca3842b37925db7a27e4dfeb3e6ea655f354dffc8b07e3e"),
        migration!("0003_deals.sql", "bfcbbc5490a30af8bb5d01fcbcd5ca65bcc6bb24b43876dd5fed0d535fedcb7b"),
        migration!("0004_drafts.sql", "da3bfaa0c476bba50833548f40f99097ad00fb95bfafc87028d3472b36b19a18"),
        migration!("0005_orders.sql", "1053800862f6dd9e25a53944248fea7076f070f7126ae4384a0eba9e257267ed"),
        migration!("0006_totals.sql", "57015e687299c5dda44b1e5caa21a6f03275789dcc0d220fc9474184bde3ec74"),
    ],
};

/// The first version that has totals, and the words of names. SQL cannot work those out.
const WITH_TOTALS: i64 = 6;

/// Of offsets, replicas and the letters of messages. Requests never take it.
const CONSUMING: Lock = Lock { key: 0x5257_0001, name: "consumer" };

/// A store whose transactions first check that its schema is this program's.
#[derive(Clone)]
pub struct Db {
    store: Store,
}

impl Db {
    /// A store that is empty is set up for a writer, and an error for a reader.
    pub async fn open(url: &str, access: Access) -> Result<Self> {
        let db = Self::connect(url, access).await?;
        let exists = SCHEMA.exists(&mut db.store.begin_read().await?).await?;
        match access {
            _ if exists => {}

            Access::Read => return Err(empty(&db.store)),
            Access::Write => _ = db.migrate().await?,
        }
        db.begin_read().await.map(|_| db)
    }

    /// Whatever its schema.
    pub async fn connect(url: &str, access: Access) -> Result<Self> {
        let store = match Store::connect_to_schema(url, access, Some("rewards")).await {
            Err(StoreError::Empty(_)) => return Err(empty(url)),
            store => store?,
        };
        if store.begin_read().await?.tables().await?.iter().any(|table| table == "journal") {
            return Err(StoreError::Unsupported(format!("{store} is a wallet; rewards needs a file of its own")));
        }
        Ok(Self { store })
    }

    /// Returns the version that the store had.
    pub async fn migrate(&self) -> Result<i64> {
        let mut tx = self.store.lock(CONSUMING).await?;
        let before = SCHEMA.upgrade(&mut tx).await?;
        if before < WITH_TOTALS {
            totals::fill(&mut tx).await?;
            directory::fill_words(&mut tx).await?;
        }
        let key = [Uuid::new_v4().into_bytes(), Uuid::new_v4().into_bytes()].concat();
        tx.execute("UPDATE service SET signing_key = $1 WHERE signing_key IS NULL", &values![&*key]).await?;
        tx.commit().await.map(|()| before)
    }

    pub async fn begin(&self) -> Result<Tx> {
        let mut tx = self.store.begin().await?;
        SCHEMA.require_current(&mut tx).await.map(|()| tx)
    }
}

fn empty(store: impl std::fmt::Display) -> StoreError {
    StoreError::Empty(format!(
        "rewards has no tables in {store}; `rewards migrate`, `ingest`, `serve` or `worker` sets them up"
    ))
}

impl Database for Db {
    fn store(&self) -> &Store {
        &self.store
    }

    async fn begin_read(&self) -> Result<ReadTx> {
        let mut tx = self.store.begin_read().await?;
        SCHEMA.require_current(&mut tx).await.map(|()| tx)
    }

    async fn lock(&self) -> Result<Locked> {
        let mut tx = self.store.lock(CONSUMING).await?;
        SCHEMA.require_current(&mut tx).await.map(|()| tx)
    }
}
