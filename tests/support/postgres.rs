use sqlx::{AssertSqlSafe, Connection, PgConnection};
use url::Url;
use uuid::Uuid;

/// A database made for one test, and dropped after it.
pub struct Database {
    server: String,
    name: String,
}

pub fn shared_server() -> String {
    std::env::var("WALLET_TEST_POSTGRES").expect("WALLET_TEST_POSTGRES is not set; scripts/test sets it")
}

pub async fn execute(url: &str, sql: &str) -> sqlx::Result<()> {
    let mut connection = PgConnection::connect(url).await?;
    sqlx::raw_sql(AssertSqlSafe(sql)).execute(&mut connection).await?;
    connection.close().await
}

impl Database {
    pub async fn create(server: String) -> Self {
        let name = format!("wallet_test_{}", Uuid::new_v4().simple());
        execute(&server, &format!("CREATE DATABASE {name}")).await.unwrap();
        Self { server, name }
    }

    pub fn url(&self) -> String {
        let mut url = Url::parse(&self.server).unwrap();
        url.set_path(&self.name);
        url.into()
    }
}

impl Drop for Database {
    fn drop(&mut self) {
        let sql = format!("DROP DATABASE {} WITH (FORCE)", self.name);
        // A server that the test has stopped takes the database with it.
        tokio::task::block_in_place(|| tokio::runtime::Handle::current().block_on(execute(&self.server, &sql))).ok();
    }
}
