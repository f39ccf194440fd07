use std::{collections::BTreeMap, io::Write};

use anyhow::Result;
use kernel_store::Database;
use rewards_storage::{
    Db,
    outbox::{self, Published},
};
use serde_json::json;

use crate::context::Context;

const PAGE_EVENTS: i64 = 5_000;

#[derive(clap::Args)]
pub struct Args {
    /// Only those past this position
    #[arg(long, value_name = "N", default_value_t = 0)]
    after: i64,
    /// Only those of the wallet's topics, for `wallet ingest -`
    #[arg(long)]
    wallet: bool,
}

pub async fn run(Args { after, wallet }: Args, context: &mut Context) -> Result<()> {
    write(&context.existing_service().await?.db, after, wallet, context.out.raw()).await.map(drop)
}

/// Says which position it has come to.
pub async fn write(db: &Db, mut after: i64, wallet: bool, out: &mut (dyn Write + Send)) -> Result<i64> {
    outbox::number_all(db).await?;
    let mut tx = db.begin_read().await?;
    loop {
        let page = outbox::read(&mut tx, after, PAGE_EVENTS).await?;
        for event @ Published { position, topic, key, payload, .. } in
            page.iter().filter(|it| !wallet || it.topic.is_the_wallets())
        {
            let headers = json!(BTreeMap::from(event.headers()));
            writeln!(
                out,
                r#"{{"position":{position},"topic":"{topic}","key":"{key}","headers":{headers},"payload":{payload}}}"#
            )?;
        }
        let Some(last) = page.last() else { return Ok(after) };
        after = last.position;
    }
}
