mod balances;
mod demo;
mod directory;
mod dlq;
mod events;
mod ingest;
mod migrate;
mod rebuild;
mod rewind;
mod serve;
mod simulate;
mod status;
mod token;
mod topics;
mod verify;
mod worker;

use crate::context::Context;

kernel_cli::commands! {
    /// Take sample deals through rewards and the wallet, in scratch stores
    Demo(demo),
    /// Consume the messages in dumps of the topics that rewards reads
    Ingest(ingest),
    /// Consume the topics from Kafka, and publish the outbox
    Worker(worker),
    /// List the Kafka topics with the settings that they need, and check or create them
    Topics(topics),
    /// Serve the API and the cabinet, and make exports
    Serve(serve),
    /// Make a token for development, signed with the shared secret
    Token(token),
    /// Show the lag of each partition, unpublished events and open letters
    Status(status),
    /// Make the workers read the topics again from the start, an offset or a time
    #[command(name = "replay")]
    Rewind(rewind),
    /// Print the outbox's events, in order
    Events(events),
    /// Show what each of the wallet's accounts should hold
    Balances(balances),
    /// Look at refused messages, and replay or dismiss them
    Dlq(dlq),
    /// Keep the names of companies, people and layouts, for the cabinet
    Directory(directory),
    /// Check the money rules and the life cycle of every stored entity
    Verify(verify),
    /// Fold the agents' statistics again from the stored events, while writers go on
    Rebuild(rebuild),
    /// Set up an empty store, or bring one up to this program's version
    Migrate(migrate),
    /// Generate the deals of a made-up market
    Simulate(simulate),
}
