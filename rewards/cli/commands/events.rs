use std::collections::BTreeMap;

use anyhow::Result;
use kernel_store::Database;
use rewards_storage::outbox::{self, Published};
use serde_json::json;

use crate::context::Context;

const PAGE_EVENTS: i64 = 5_000;

#[derive(clap::Args)]
pub struct Args {
    /// Only those past this position
    #[arg(long, value_name = "N", default_value_t = 0)]
    after: i64,
    /// Only those of the wallet's four topics, for `wallet ingest -`
    #[arg(long)]
    wallet: bool,
}

pub async fn run(Args { mut after, wallet }: Args, context: &mut Context) -> Result<()> {
    let db = context.existing_service().await?.db;
    outbox::number_all(&db).await?;
    let mut tx = db.snapshot().await?;
    loop {
        let page = outbox::read(&mut tx, after, PAGE_EVENTS).await?;
        for event @ Published { position, topic, key, payload, .. } in
            page.iter().filter(|it| !wallet || it.topic.is_the_wallets())
        {
            let headers = json!(BTreeMap::from(event.headers()));
            writeln!(
                context.out.raw(),
                r#"{{"position":{position},"topic":"{topic}","key":"{key}","headers":{headers},"payload":{payload}}}"#
            )?;
        }
        let Some(last) = page.last() else { return Ok(()) };
        after = last.position;
    }
}
