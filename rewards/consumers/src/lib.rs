//! Where messages come from: dumps of the topics, and Kafka.

pub mod file;
pub mod worker;
