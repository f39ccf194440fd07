use rewards_messages::Mappings;

#[derive(clap::Args)]
pub struct MappingOption {
    /// A TOML file that says how the producers' messages differ from the contract
    #[arg(long, value_name = "FILE", env = "REWARDS_MAPPING", value_parser = Mappings::read)]
    pub mapping: Option<&'static Mappings>,
}
