//! Where messages come from: files, and the worker that reads Kafka. One pipeline posts both.

pub mod file;
pub mod pipeline;
pub mod worker;
