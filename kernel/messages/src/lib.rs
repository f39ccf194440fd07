//! Messages as both services read and write them: JSON field by field, a producer's mapping, headers, and dumps.

pub mod dump;
mod headers;
pub mod json;
mod mapping;
mod money;
mod payload;
mod position;

pub use headers::{Header, header, kept_text, traceparent};
pub use mapping::{Mapped, Mapping, Mappings};
pub use money::Money;
pub use payload::json_of;
pub use position::{message_id, position_in};

kernel_values::catalog!();
