//! Where messages come from: files, and the worker that reads Kafka. Both hand them to the writer.

pub mod file;
pub mod worker;
