//! What is kept of other services' data. Only the holder of the consumers' lock writes it.

use std::collections::{BTreeMap, HashMap};

use kernel_store::{Locked, ReadTx, Result, values};
use rewards_domain::incoming::{Bond, Fixation, Layout, Membership};
use uuid::Uuid;

use crate::columns::{self, Columns, OnConflict, by};

pub trait Replica: Columns + Copy + PartialEq {
    const TABLE: &str;
    /// The columns that tell one from another. The first holds its `id`.
    const KEY: &str;

    fn id(&self) -> Uuid;
}

macro_rules! replicas {
    ($($type:ty, $table:literal, $key:literal, $id:ident;)+) => {$(
        impl Replica for $type {
            const TABLE: &str = $table;
            const KEY: &str = $key;

            fn id(&self) -> Uuid {
                self.$id
            }
        }
    )+};
}

replicas! {
    Bond, "bonds", "id", id;
    Fixation, "fixations", "id", id;
    Membership, "memberships", "agent_id", agent_id;
    Layout, "layouts", "id, kind", id;
}

pub async fn find<T: Replica>(tx: &mut ReadTx, ids: impl IntoIterator<Item = Uuid>) -> Result<Vec<T>> {
    by(tx, (T::TABLE, T::KEY.split(',').next().unwrap_or_default()), &columns::ids(ids), "").await
}

pub async fn save<'a, T: Replica + 'a>(tx: &mut Locked, all: impl IntoIterator<Item = &'a T>) -> Result<()> {
    columns::write(tx, T::TABLE, all, OnConflict::Replace(T::KEY)).await
}

/// Stores each, `merged` with what is known under its id.
pub async fn merge<T: Replica>(tx: &mut Locked, news: &[T], merged: fn(T, T) -> T) -> Result<()> {
    let known: Vec<T> = find(tx, news.iter().map(T::id)).await?;
    let known: HashMap<_, _> = known.into_iter().map(|it| (it.id(), it)).collect();
    let mut all = BTreeMap::new();
    for it in known.values().chain(news) {
        all.entry(it.id()).and_modify(|earlier| *earlier = merged(*earlier, *it)).or_insert(*it);
    }
    let changed = all.values().filter(|it| known.get(&it.id()).is_some_and(|before| before != *it));
    let new = all.values().filter(|it| !known.contains_key(&it.id()));
    columns::save(tx, (T::TABLE, T::KEY), changed, new).await
}

pub async fn bonds_of(tx: &mut ReadTx, investors: impl IntoIterator<Item = Uuid>) -> Result<Vec<Bond>> {
    by(tx, (Bond::TABLE, "investor_id"), &columns::ids(investors), "").await
}

pub async fn fixations_of(tx: &mut ReadTx, agent_id: Uuid) -> Result<i64> {
    tx.fetch_one("SELECT count(*) FROM fixations WHERE agent_id = $1", &values![agent_id]).await?.get(0)
}
