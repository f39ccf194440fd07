use std::{io::Write, path::PathBuf};

use anyhow::Result;
use clap::{ValueEnum, value_parser};
use kernel_kafka::{Outgoing, Producer};
use platform_fixtures::{Options, Order, Simulation};
use wallet_ingest::worker::KafkaSettings;

use crate::{
    context::Context,
    kafka_options::KafkaOptions,
    output::{counted, note},
    saved_file::SavedFile,
};

#[derive(clap::Args)]
pub struct Args {
    /// How many deals are closed
    #[arg(long, value_name = "N", default_value_t = Options::default().deals)]
    deals: u64,
    /// How many agents close them, twenty to an agency
    #[arg(long, value_name = "N", default_value_t = 50, value_parser = value_parser!(u32).range(1..=1_000_000))]
    agents: u32,
    /// The same seed gives the same history
    #[arg(long, value_name = "N", default_value_t = Options::default().seed)]
    seed: u64,
    /// Deliver the messages out of order
    #[arg(long, value_name = "HOW", num_args = 0..=1, default_missing_value = "shuffled")]
    disorder: Option<Disorder>,
    /// Deliver this share of the messages twice
    #[arg(long, value_name = "PERCENT", default_value_t = 0, value_parser = value_parser!(u32).range(..=100))]
    #[arg(num_args = 0..=1, default_missing_value = "5")]
    duplicates: u32,
    /// Add this share of messages that must be refused
    #[arg(long, value_name = "PERCENT", default_value_t = 0, value_parser = value_parser!(u32).range(..=100))]
    #[arg(num_args = 0..=1, default_missing_value = "1")]
    poison: u32,
    /// Write to this file instead of standard output
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Produce to WALLET_BROKERS instead, as --brokers does. This is made-up money: never point it at production
    #[arg(long, conflicts_with = "out")]
    to_kafka: bool,
    #[command(flatten)]
    kafka: KafkaOptions,
}

#[derive(Clone, Copy, ValueEnum)]
enum Disorder {
    Shuffled,
    PayoutsFirst,
}

pub async fn run(args: Args, context: &mut Context) -> Result<()> {
    let Args { deals, seed, duplicates, poison, .. } = args;
    let order = match args.disorder {
        None => Order::AsItHappened,
        Some(Disorder::Shuffled) => Order::Shuffled,
        Some(Disorder::PayoutsFirst) => Order::PayoutsFirst,
    };
    let mut simulation =
        Simulation::new(Options { seed, deals, agents: args.agents as usize, order, duplicates, poison });
    // Brokers that only the environment names may be production's.
    let to_kafka = args.to_kafka || args.kafka.broker.brokers.is_some() && std::env::var_os("WALLET_BROKERS").is_none();
    match &args.out {
        None if to_kafka => produce(&mut simulation, &args.kafka.settings()?).await?,
        Some(path) => {
            let mut file = SavedFile::create(path)?;
            write(&mut simulation, file.writer())?;
            file.keep()?;
        }
        None => write(&mut simulation, context.out.raw())?,
    }
    let totals = simulation.totals();
    let (facts, accounts) = (counted(totals.facts, "fact"), counted(totals.balances.len(), "account"));
    note(format_args!("This history must give {facts}, {accounts} and {}.", counted(totals.poison, "dead letter")));
    Ok(())
}

fn write(simulation: &mut Simulation, out: &mut dyn Write) -> std::io::Result<()> {
    simulation.try_for_each(|event| event.write_line(out))?;
    out.flush()
}

async fn produce(simulation: &mut Simulation, kafka: &KafkaSettings) -> Result<()> {
    /// Well within what the client will queue.
    const IN_FLIGHT: usize = 10_000;
    let producer = Producer::new(&kafka.connection, true)?;
    loop {
        let mut sent = Vec::new();
        for event in simulation.by_ref().take(IN_FLIGHT) {
            let (topic, key) = (kafka.topics.of(event.topic.parse()?), event.key.to_string());
            let (key, value) = (Some(key.as_bytes()), Some(event.payload.as_bytes()));
            sent.push((
                topic,
                producer.send(Outgoing { topic, key, value, headers: &[("ContractVersion", Some(b"1"))] }),
            ));
        }
        if sent.is_empty() {
            return Ok(());
        }
        for (topic, sent) in sent {
            producer.confirm(topic, vec![sent], &Err).await?;
        }
    }
}
