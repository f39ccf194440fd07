//! The worker, against a real broker.

mod connecting;
mod consuming;
mod mock;
mod monitoring;
mod offsets;
mod outages;
mod raising;
mod topics;
