use anyhow::{Context as _, Result};

use crate::name::variable;

#[derive(clap::Args, Default)]
pub struct Actor {
    /// Who is doing this, for the record [default: your login name]
    #[arg(long, value_name = "NAME", env = variable("ACTOR"))]
    actor: Option<String>,
}

impl Actor {
    pub fn name(&self) -> Result<String> {
        self.actor.clone().map_or_else(|| whoami::username().context("cannot tell who you are; give --actor"), Ok)
    }
}
