use anyhow::Result;
use axum::http::HeaderValue;
use kernel_cli::{
    service,
    token_options::{self, TokenOptions},
};
use kernel_http::{server, tokens::Settings};
use rewards_api::Server;
use uuid::Uuid;

use crate::context::{Context, guid};

#[derive(clap::Args)]
pub struct Args {
    #[arg(long, value_name = "ADDR", env = "REWARDS_LISTEN", default_value = service::DEFAULT_ADDRESS)]
    listen: String,
    /// PIN's own company. Only its users may call the routes under platform/ and internal/
    #[arg(long, value_name = "GUID", env = "REWARDS_PLATFORM_COMPANY_ID", value_parser = guid)]
    platform_company_id: Option<Uuid>,
    /// The address at which browsers reach this server [default: an export's url is only a path]
    #[arg(long, value_name = "URL", env = "REWARDS_PUBLIC_URL")]
    public_url: Option<String>,
    /// Let the pages of this origin call the API, such as https://pin.example. Repeat it, or separate several by commas
    #[arg(long, value_name = "ORIGIN", env = "REWARDS_CORS_ORIGINS", value_delimiter = ',', value_parser = server::origin)]
    cors_origin: Vec<HeaderValue>,
    #[command(flatten)]
    tokens: TokenOptions,
}

pub async fn run(args: Args, context: &mut Context) -> Result<()> {
    let (verifier, stop) = (token_options::verifier(Settings::try_from(args.tokens)?)?, service::stop_signal()?);
    if args.platform_company_id.is_none() {
        tracing::warn!("REWARDS_PLATFORM_COMPANY_ID is not set, so nobody can register a receipt");
    }
    let public_url = args.public_url.unwrap_or_default().trim_end_matches('/').into();
    let server = Server { verifier, platform_id: args.platform_company_id, public_url, cors_origins: args.cors_origin };
    Ok(server.run(context.service().await?, service::listen(&args.listen).await?.0, stop).await?)
}
