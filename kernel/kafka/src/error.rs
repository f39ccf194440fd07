use kernel_store::StoreError;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("a Kafka setting is wrong: {0}")]
    Setting(String),
    #[error("Kafka: {0}")]
    Kafka(String),
    /// Not a failure: the publisher goes on by itself.
    #[error("a batch was too large for its topic's max.message.bytes; smaller ones will be sent")]
    BatchTooLarge,
    #[error("the thread that reads {0} has ended")]
    FetcherEnded(String),
    #[error("{0}")]
    Refused(String),
    #[error(transparent)]
    Store(#[from] StoreError),
}

pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// No retry can help.
    pub fn needs_a_person(&self) -> bool {
        matches!(self, Self::Setting(_) | Self::FetcherEnded(_))
            || matches!(self, Self::Store(error) if error.is_fatal())
    }
}

impl From<rdkafka::error::KafkaError> for Error {
    fn from(error: rdkafka::error::KafkaError) -> Self {
        Self::Kafka(error.to_string())
    }
}
