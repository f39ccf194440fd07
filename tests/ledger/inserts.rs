//! An insert does not wait for PostgreSQL's answer, and no transaction may commit without its rows.

use kernel_store::{Access, Rows, Store, values};

use crate::support::*;

/// Several pieces of a COPY.
const MANY: i64 = 50_000;

fn numbers(numbers: impl Iterator<Item = i64>) -> Rows<'static> {
    Rows::of("number", numbers.map(|number| values![number]))
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs PostgreSQL"]
async fn rows_that_are_refused_or_given_up_fail_their_transaction() {
    let app = App::on_postgres().await;
    app.sql("CREATE TABLE numbers (number bigint PRIMARY KEY)").await;
    let store = Store::connect(&app.url, Access::Write).await.unwrap();
    let with_a_repeat = numbers([1].into_iter().chain(1..=MANY));

    let mut tx = store.begin().await.unwrap();
    tx.insert("numbers", &with_a_repeat).await.unwrap();
    assert!(tx.commit().await.unwrap_err().blames_the_rows());

    let mut tx = store.begin().await.unwrap();
    tx.insert("numbers", &with_a_repeat).await.unwrap();
    assert!(tx.now().await.unwrap_err().blames_the_rows());
    tx.commit().await.unwrap_err();

    let mut tx = store.begin().await.unwrap();
    let mut unfinished = tx.start_insert("numbers", "number").await.unwrap();
    unfinished.add(&numbers(1..=MANY)).await.unwrap();
    drop(unfinished);
    tx.commit().await.unwrap_err();

    let mut dropped = store.begin().await.unwrap();
    dropped.insert("numbers", &numbers(1..=MANY)).await.unwrap();
    drop(dropped);

    let mut tx = store.begin().await.unwrap();
    tx.insert("numbers", &numbers(1..=MANY)).await.unwrap();
    tx.commit().await.unwrap();
    assert_eq!(app.number("SELECT count(*) FROM numbers").await, MANY);
}
