//! What deals are priced by. Changes that could clash with each other take turns.

pub mod policies;
pub mod rules;
pub mod scoped;
