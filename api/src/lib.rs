//! The wallet over HTTP.

pub mod probes;
