//! The command `topics`.

use anyhow::Result;
use kernel_kafka::{
    Connection,
    topics::{Keeps, Needs, Topics},
};
use kernel_values::cells;
use serde_json::{Map, json};

use crate::{output::Output, table::Table};

const CREATED: &str = "created";

#[derive(clap::Args)]
pub struct TopicsOptions {
    /// Ask the broker whether each is there and will do. It exits with 1 if one is not
    #[arg(long)]
    check: bool,
    /// Create those that are missing, and check the others
    #[arg(long)]
    create: bool,
    /// Of each new topic
    #[arg(long, value_name = "N", default_value_t = 3, requires = "create", value_parser = clap::value_parser!(i32).range(1..))]
    partitions: i32,
    /// Of each new topic [default: the broker's]
    #[arg(long, value_name = "N", requires = "create", value_parser = clap::value_parser!(i32).range(1..))]
    replicas: Option<i32>,
}

impl TopicsOptions {
    pub async fn run(
        &self,
        all: &[Needs],
        connection: impl Fn() -> Result<Connection>,
        out: &mut Output,
    ) -> Result<()> {
        let topics = if self.check || self.create { Some(Topics::new(&connection()?)?) } else { None };
        let headings = ["Topic", "Use", "May be compacted", "Settings", "On the broker"];
        let mut table = Table::new(&headings[..headings.len() - usize::from(topics.is_none())]);
        for needs in all {
            let state = match &topics {
                Some(topics) => Some(self.state(topics, needs).await?),
                None => None,
            };
            out.needs_attention |= matches!(state, Some(Err(_)));
            let usage = if needs.is_written { "writes" } else { "reads" };
            let may_be_compacted = needs.keeps != Keeps::Everything;
            let settings = needs.settings().into_iter();
            if out.json {
                let settings: Map<_, _> = settings.map(|(name, value)| (name.into(), value.into())).collect();
                out.json_line(&json!({
                    "topic": &*needs.topic, "use": usage, "mayBeCompacted": may_be_compacted, "settings": settings,
                    "created": state == Some(Ok(CREATED)), "fault": state.and_then(Result::err),
                }))?;
            } else {
                let settings = Vec::from_iter(settings.map(|(name, value)| format!("{name}={value}"))).join(" ");
                let state = state.map(|state| state.map_or_else(|fault| fault, String::from)).unwrap_or_default();
                let may_be_compacted = if may_be_compacted { "yes" } else { "no" };
                table.row(out, cells![needs.topic.to_string(), usage, may_be_compacted, settings, state])?;
            }
        }
        Ok(table.finish(out, "")?)
    }

    /// A word for a topic that will do, or else why it will not.
    async fn state(&self, topics: &Topics, needs: &Needs) -> Result<Result<&'static str, String>> {
        if self.create && topics.create(needs, self.partitions, self.replicas).await? {
            return Ok(Ok(CREATED));
        }
        Ok(match topics.settings(std::slice::from_ref(&needs.topic)).await?.pop().flatten() {
            Some(found) => needs.fault(&found).map_or(Ok("in order"), Err),
            None => Err("it is missing, or this user may not see its settings".into()),
        })
    }
}
