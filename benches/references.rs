//! What the same database does without the wallet, in commissions a second.

use std::time::{Duration, Instant};

use futures_util::future::join_all;
use kernel_store::{Access, Rows, Store, values};
use sqlx::{Connection, PgConnection};
use uuid::Uuid;

use crate::{
    measure::{AGENTS, settle},
    support::App,
};

const FACTS_PER_COMMIT: usize = 4_000;
const BULK_TABLES: &str = "
    CREATE TABLE facts (position bigint PRIMARY KEY, kind bigint, source uuid, hash bytea, body bytea,
                        UNIQUE (kind, source));
    CREATE TABLE lines (account bigint, position bigint, amount bigint, balance bigint,
                        PRIMARY KEY (account, position))";

struct Finished {
    position: i64,
    source: Uuid,
    accounts: [i64; 4],
}

/// Rows that need no parsing, deciding or hashing: one for the fact and four for its entries.
pub async fn bulk_rows(app: &App, commissions: u32) -> f64 {
    let finished = |position| {
        let agent = i64::from(rand::random_range(0..AGENTS));
        Finished { position, source: Uuid::new_v4(), accounts: [-1, -2, -3 - agent / 20, agent] }
    };
    let facts: Vec<_> = (0..i64::from(commissions)).map(finished).collect();
    let (hash, body) = (rand::random::<[u8; 32]>(), rand::random::<[u8; 200]>());
    settle(app).await;
    let started = Instant::now();
    if app.is_postgres() {
        copy(app, &facts, &hash, &body).await
    } else {
        insert(app, &facts, &hash, &body).unwrap()
    }
    f64::from(commissions) / started.elapsed().as_secs_f64()
}

async fn copy(app: &App, facts: &[Finished], hash: &[u8], body: &[u8]) {
    app.sql(BULK_TABLES).await;
    let store = Store::connect(&app.url, Access::Write).await.unwrap();
    for batch in facts.chunks(FACTS_PER_COMMIT) {
        let facts = batch.iter().map(|fact| values![fact.position, 1, fact.source, hash, body]);
        let lines = batch.iter().flat_map(|it| it.accounts.map(|id| values![id, it.position, 123_456, it.position]));
        let mut tx = store.begin().await.unwrap();
        tx.insert("facts", &Rows::of("position, kind, source, hash, body", facts)).await.unwrap();
        tx.insert("lines", &Rows::of("account, position, amount, balance", lines)).await.unwrap();
        tx.commit().await.unwrap();
    }
}

fn insert(app: &App, facts: &[Finished], hash: &[u8], body: &[u8]) -> rusqlite::Result<()> {
    let mut database = rusqlite::Connection::open(app.path("wallet.db"))?;
    database.execute_batch("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA cache_size = -131072")?;
    database.execute_batch(&format!("{BULK_TABLES} WITHOUT ROWID"))?;
    for batch in facts.chunks(FACTS_PER_COMMIT) {
        let tx = database.transaction()?;
        let mut fact = tx.prepare("INSERT INTO facts VALUES (?, 1, ?, ?, ?)")?;
        let mut line = tx.prepare("INSERT INTO lines VALUES (?, ?2, 123456, ?2)")?;
        for Finished { position, source, accounts } in batch {
            fact.execute((position, source.as_bytes(), hash, body))?;
            accounts.iter().try_for_each(|account| line.execute((account, position)).map(drop))?;
        }
        drop((fact, line));
        tx.commit()?;
    }
    Ok(())
}

/// The conventional design: one transaction for each commission, which locks and updates its four accounts.
pub async fn row_locks(app: &App) -> f64 {
    const TIME: Duration = Duration::from_secs(4);
    app.sql(
        "CREATE TABLE accounts AS SELECT generate_series(-1002, 19999) AS id, CAST(0 AS bigint) AS balance;
         ALTER TABLE accounts ADD PRIMARY KEY (id);
         CREATE TABLE facts (id bigserial PRIMARY KEY, kind int, source uuid, UNIQUE (kind, source));
         CREATE TABLE lines (account int, fact bigint, amount bigint, balance bigint, PRIMARY KEY (account, fact));
         CREATE FUNCTION post(agent int) RETURNS void LANGUAGE plpgsql AS $$
         DECLARE fact bigint; account int; amount bigint; after bigint;
         BEGIN
             INSERT INTO facts (kind, source) VALUES (1, gen_random_uuid()) RETURNING id INTO fact;
             FOREACH account IN ARRAY ARRAY[-1, -2, -3 - agent / 20, agent] LOOP
                 amount := CASE account WHEN -1 THEN -300 ELSE 100 END;
                 UPDATE accounts SET balance = balance + amount WHERE id = account RETURNING balance INTO after;
                 INSERT INTO lines VALUES (account, fact, amount, after);
             END LOOP;
         END $$",
    )
    .await;
    let client = async || {
        let mut connection = PgConnection::connect(&app.url).await.unwrap();
        let (started, mut posted) = (Instant::now(), 0.0);
        while started.elapsed() < TIME {
            let agent = rand::random_range(0..AGENTS).cast_signed();
            sqlx::query("SELECT post($1)").bind(agent).execute(&mut connection).await.unwrap();
            posted += 1.0;
        }
        posted / TIME.as_secs_f64()
    };
    client().await.max(join_all([(); 4].map(|()| client())).await.into_iter().sum())
}
