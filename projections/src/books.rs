use std::sync::Arc;

use tokio::task::spawn_blocking;
use wallet_domain::Booked;
use wallet_journal::{
    self as journal, Chain, Result, StoreError, schema,
    store::{Access, Store, Tx},
    values,
};

use crate::{
    PROJECTIONS, Projection,
    fold::{Fold, finished},
};

/// A store, and the projections that this program keeps in it. Every transaction first checks that both agree.
#[derive(Clone)]
pub struct Books {
    pub store: Store,
    pub projections: &'static [Projection],
}

impl Books {
    pub async fn open(url: &str, access: Access) -> Result<Self> {
        let books = Self::connect(url, access).await?;
        books.snapshot().await?;
        Ok(books)
    }

    /// Opens a store whatever its versions. One that is empty is set up for a writer, and an error for a reader.
    pub async fn connect(url: &str, access: Access) -> Result<Self> {
        let books = Self { store: Store::connect(url, access).await?, projections: PROJECTIONS };
        let exists = schema::exists(&mut books.store.journal_snapshot().await?).await?;
        match access {
            _ if exists => {}
            Access::Read => return Err(StoreError::Empty(books.store.to_string())),
            Access::Write => books.set_up().await?,
        }
        Ok(books)
    }

    async fn set_up(&self) -> Result<()> {
        let mut tx = self.store.lock().await?;
        if schema::exists(&mut tx).await? {
            return Ok(());
        }
        schema::upgrade(&mut tx).await?;
        for projection in self.projections {
            let (create, finish) = projection.definition(projection.name, tx.dialect());
            tx.run(&format!("{create}; {}", finish.unwrap_or_default())).await?;
            record_version(&mut tx, projection).await?;
        }
        tx.commit().await
    }

    /// Takes the journal's lock.
    pub async fn lock(&self) -> Result<Tx> {
        self.checked(self.store.lock().await?).await
    }

    pub async fn snapshot(&self) -> Result<Tx> {
        self.checked(self.store.snapshot().await?).await
    }

    async fn checked(&self, mut tx: Tx) -> Result<Tx> {
        schema::require_current(&mut tx).await?;
        match self.outdated(&mut tx).await?.first() {
            Some(projection) => Err(StoreError::Outdated(format!("projection `{}`", projection.name))),
            None => Ok(tx),
        }
    }

    /// Those that the store has in an older version or not at all. One that is newer is an error.
    pub(crate) async fn outdated(&self, tx: &mut Tx) -> Result<Vec<&'static Projection>> {
        let stored: Vec<(String, i64)> =
            tx.fetch("SELECT name, version FROM projections", &[], |row| Ok((row.get(0)?, row.get(1)?))).await?;
        for (name, version) in &stored {
            if !self.projections.iter().any(|ours| ours.name == name && ours.version >= *version) {
                return Err(StoreError::Newer(format!("projection `{name}` (version {version})")));
            }
        }
        let is_current = |ours: &Projection| stored.iter().any(|(name, v)| ours.name == name && ours.version == *v);
        Ok(self.projections.iter().filter(|ours| !is_current(ours)).collect())
    }

    /// Appends facts that continue `chain`, and folds them into every projection. The caller holds the journal's lock.
    pub async fn append(&self, tx: &mut Tx, chain: Chain, facts: Arc<[Booked]>) -> Result<Chain> {
        if facts.is_empty() {
            return Ok(chain);
        }
        let (projections, to_fold) = (self.projections, Arc::clone(&facts));
        let changes_of = move |projection| {
            let mut fold = Fold::new(projection);
            fold.add(&to_fold);
            fold.rows()
        };
        // On another thread, while the store is busy with the journal's rows.
        let folding = spawn_blocking(move || projections.iter().map(changes_of).collect::<Vec<_>>());
        let chain = journal::append(tx, chain, &facts).await?;
        for (projection, rows) in projections.iter().zip(finished(folding).await) {
            projection.apply(tx, projection.name, &rows).await?;
        }
        Ok(chain)
    }
}

pub(crate) async fn record_version(tx: &mut Tx, projection: &Projection) -> Result<()> {
    let sql = "INSERT INTO projections VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET version = excluded.version";
    tx.execute(sql, &values![projection.name, projection.version]).await.map(drop)
}
