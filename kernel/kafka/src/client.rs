//! What every client shares: its settings, and the last thing that went wrong.

use std::sync::{Arc, Mutex, PoisonError};

use rdkafka::{
    ClientConfig, ClientContext,
    config::{FromClientConfigAndContext, RDKafkaLogLevel},
    consumer::ConsumerContext,
    error::{KafkaError, RDKafkaErrorCode},
};

use crate::{Error, Result};

/// Nothing is lost or doubled only so long as these are the service's to set.
const OWN_PROPERTIES: [&str; 15] = [
    "acks",
    "auto.offset.reset",
    "delivery.timeout.ms",
    "enable.auto.commit",
    "enable.auto.offset.store",
    "enable.gapless.guarantee",
    "enable.idempotence",
    "enable.partition.eof",
    "group.id",
    "group.protocol",
    "isolation.level",
    "message.timeout.ms",
    "partition.assignment.strategy",
    "request.required.acks",
    "transactional.id",
];

/// It holds passwords, so it cannot be printed.
#[derive(Clone)]
pub struct Connection {
    service: &'static str,
    properties: Vec<(String, String)>,
}

pub(super) type Properties<'a> = &'a [(&'a str, &'a str)];

impl Connection {
    /// Takes librdkafka's properties.
    pub fn new(service: &'static str, brokers: &str, mut properties: Vec<(String, String)>) -> Result<Self> {
        // This turns off the cleanup of OpenSSL at exit, which crashes the thread of a client that is still closing.
        openssl_sys::init();
        let is_ours = |(name, value): &&(String, String)| match name.trim_start_matches("topic.") {
            "partitioner" => value == "random",
            name => OWN_PROPERTIES.contains(&name),
        };
        if let Some((name, _)) = properties.iter().find(is_ours) {
            return Err(Error::Setting(format!("the {service} sets {name} itself")));
        }
        properties.insert(0, ("bootstrap.servers".into(), brokers.into()));
        let connection = Self { service, properties };
        connection.config(&[]).create_native_config().map_err(setting_error)?;
        Ok(connection)
    }

    /// Lets a producer send messages of some megabytes, which it packs so that a topic's usual limit takes them.
    #[must_use]
    pub fn with_large_messages(mut self) -> Self {
        let defaults = [("compression.type", "zstd"), ("message.max.bytes", "16777216")];
        self.properties.splice(..0, defaults.map(|(name, value)| (name.into(), value.into())));
        self
    }

    pub(crate) fn sends_zstd(&self) -> bool {
        let codec = self
            .properties
            .iter()
            .rfind(|(name, _)| ["compression.type", "compression.codec"].contains(&name.as_str()));
        codec.is_some_and(|(_, codec)| codec == "zstd")
    }

    fn config(&self, defaults: Properties<'_>) -> ClientConfig {
        let mut config = ClientConfig::new();
        config.set("client.id", self.service);
        config.set("socket.keepalive.enable", "true").set("socket.nagle.disable", "true");
        config.set("reconnect.backoff.ms", "400").set("reconnect.backoff.max.ms", "2000");
        config.set_log_level(RDKafkaLogLevel::Debug);
        config.extend(defaults.iter().map(|&(name, value)| (name.into(), value.into())));
        config.extend(self.properties.iter().cloned());
        config
    }

    pub(super) fn client<C: ClientContext, T: FromClientConfigAndContext<C>>(
        &self,
        defaults: Properties<'_>,
        context: C,
    ) -> Result<T> {
        self.config(defaults).create_with_context(context).map_err(setting_error)
    }

    pub(super) fn consumer<C: ConsumerContext, T: FromClientConfigAndContext<C>>(
        &self,
        group: &str,
        defaults: Properties<'_>,
        context: C,
    ) -> Result<T> {
        let common = [
            ("group.id", group),
            ("enable.auto.commit", "false"),
            ("enable.auto.offset.store", "false"),
            ("auto.offset.reset", "error"),
            ("isolation.level", "read_committed"),
            ("enable.partition.eof", "true"),
        ];
        self.client(&[&common, defaults].concat(), context)
    }
}

/// The library's own message would quote the value, which may be a password.
fn setting_error(error: KafkaError) -> Error {
    Error::Setting(if let KafkaError::ClientConfig(_, cause, ..) = error { cause } else { error.to_string() })
}

/// Keeps the cause of a failure. A call that fails says only that it timed out.
#[derive(Clone, Default)]
pub(super) struct Trouble(Arc<Mutex<Option<String>>>);

impl Trouble {
    pub fn explain(&self, error: impl ToString) -> Error {
        Error::Kafka(self.0.lock().unwrap_or_else(PoisonError::into_inner).clone().unwrap_or_else(|| error.to_string()))
    }

    fn keep(&self, cause: &str) {
        // Without its timings, the same cause reads the same each time.
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = cause.split(" (after ").next().map(Into::into);
    }

    pub fn clear(&self) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).take();
    }
}

impl ClientContext for Trouble {
    fn log(&self, _: RDKafkaLogLevel, facility: &str, message: &str) {
        tracing::debug!(facility, "{message}");
        if facility == "FAIL" {
            self.keep(message.split_once("]: ").map_or(message, |(_thread, cause)| cause));
        }
    }

    fn error(&self, error: KafkaError, reason: &str) {
        if error.rdkafka_error_code() != Some(RDKafkaErrorCode::AllBrokersDown) {
            self.keep(reason);
        }
    }
}

impl ConsumerContext for Trouble {}

/// The client reconnects by itself after these, and they say nothing about a partition.
pub(super) fn is_connection_error(error: &KafkaError) -> bool {
    use RDKafkaErrorCode::{AllBrokersDown, Authentication, BrokerTransportFailure, OperationTimedOut, Resolve, SSL};
    matches!(
        error.rdkafka_error_code(),
        Some(AllBrokersDown | Authentication | BrokerTransportFailure | OperationTimedOut | Resolve | SSL)
    )
}
