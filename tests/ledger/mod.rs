//! From a file of events to verified balances.

mod acceptance;
mod backlog;
mod clocks;
mod command_line;
mod contract;
mod damaged_letters;
mod files;
mod format;
mod guards;
mod inserts;
mod letters;
mod mappings;
mod messages;
mod ordering;
mod pipeline;
mod plans;
mod waiting;
