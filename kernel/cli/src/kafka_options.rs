//! How to reach Kafka.

use std::{path::PathBuf, sync::Arc};

use anyhow::{Context as _, Result};
use clap::Args;
use kernel_kafka::Connection;

use crate::name::{name, variable};

#[derive(Args)]
#[command(next_help_heading = "Kafka")]
pub struct BrokerOptions {
    /// HOST:PORT of one or more brokers, separated by commas
    #[arg(long, value_name = "HOSTS", env = variable("BROKERS"))]
    pub brokers: Option<String>,
    /// Connect over TLS. Naming any of the three files below implies it
    #[arg(long, env = variable("KAFKA_TLS"), value_parser = clap::builder::BoolishValueParser::new())]
    kafka_tls: bool,
    /// The brokers' certificate authority, in PEM [default: the system's]
    #[arg(long, value_name = "FILE", env = variable("KAFKA_CA"))]
    kafka_ca: Option<PathBuf>,
    /// This client's certificate, in PEM
    #[arg(long, value_name = "FILE", env = variable("KAFKA_CERTIFICATE"), requires = "kafka_key")]
    kafka_certificate: Option<PathBuf>,
    /// This client's private key, in PEM
    #[arg(long, value_name = "FILE", env = variable("KAFKA_KEY"), requires = "kafka_certificate")]
    kafka_key: Option<PathBuf>,
    /// Sign in by SASL
    #[arg(long, value_name = "NAME", env = variable("KAFKA_USERNAME"), requires = "kafka_password")]
    kafka_username: Option<String>,
    /// Prefer the environment, where other users cannot see it
    #[arg(
        long,
        value_name = "TEXT",
        env = variable("KAFKA_PASSWORD"),
        hide_env_values = true,
        requires = "kafka_username"
    )]
    kafka_password: Option<String>,
    #[arg(long, value_name = "NAME", env = variable("KAFKA_SASL_MECHANISM"), default_value = "SCRAM-SHA-512")]
    #[arg(value_parser = ["SCRAM-SHA-512", "SCRAM-SHA-256", "PLAIN"], ignore_case = true)]
    kafka_sasl_mechanism: String,
    /// Any librdkafka property. Repeat it, or separate several by semicolons
    #[arg(long, short = 'X', value_name = "NAME=VALUE", value_delimiter = ';')]
    #[arg(env = variable("KAFKA_PROPERTIES"), hide_env_values = true)]
    kafka_property: Vec<String>,
    /// Put this before each group's name
    #[arg(long, value_name = "TEXT", env = variable("GROUP_PREFIX"))]
    pub group_prefix: Option<String>,
}

impl BrokerOptions {
    pub fn connection(&self) -> Result<Connection> {
        let brokers = self.brokers.as_deref().filter(|brokers| !brokers.trim().is_empty());
        let brokers =
            brokers.with_context(|| format!("say where Kafka is, with --brokers or {}", variable("BROKERS")))?;
        Ok(Connection::new(name(), brokers, self.properties()?)?)
    }

    pub fn group(&self, name: &str) -> Arc<str> {
        format!("{}{name}", self.group_prefix.as_deref().unwrap_or_default()).into()
    }

    fn properties(&self) -> Result<Vec<(String, String)>> {
        let path = |path: &Option<PathBuf>| path.as_ref().map(|path| path.display().to_string());
        let is_tls = self.kafka_tls || self.kafka_ca.is_some() || self.kafka_key.is_some();
        let sasl = if self.kafka_username.is_some() { "sasl_" } else { "" };
        let named = [
            ("security.protocol", Some(format!("{sasl}{}", if is_tls { "ssl" } else { "plaintext" }))),
            ("ssl.ca.location", path(&self.kafka_ca)),
            ("ssl.certificate.location", path(&self.kafka_certificate)),
            ("ssl.key.location", path(&self.kafka_key)),
            ("sasl.mechanism", self.kafka_username.as_ref().map(|_| self.kafka_sasl_mechanism.to_uppercase())),
            ("sasl.username", self.kafka_username.clone()),
            ("sasl.password", self.kafka_password.clone()),
        ];
        let mut properties: Vec<_> =
            named.into_iter().filter_map(|(name, value)| Some((name.into(), value?))).collect();
        for property in self.kafka_property.iter().filter(|property| !property.trim().is_empty()) {
            let (name, value) = property.split_once('=').context("a Kafka property must be written as NAME=VALUE")?;
            properties.push((name.trim().into(), value.into()));
        }
        Ok(properties)
    }
}
