use anyhow::Result;
use axum::http::HeaderValue;
use kernel_cli::{
    service,
    token_options::{self, SignInOptions, TokenOptions},
};
use kernel_http::{server, tokens::Settings};
use rewards_api::{CABINET, Server};
use uuid::Uuid;

use crate::context::{Context, guid};

#[derive(clap::Args)]
pub struct Args {
    #[arg(long, value_name = "ADDR", env = "REWARDS_LISTEN", default_value = service::DEFAULT_ADDRESS)]
    listen: String,
    /// PIN's own company. Only its users may call the routes under platform/ and internal/
    #[arg(long, value_name = "GUID", env = "REWARDS_PLATFORM_COMPANY_ID", value_parser = guid)]
    platform_company_id: Option<Uuid>,
    #[command(flatten)]
    sign_in: SignInOptions,
    /// Let the pages of this origin call the API, such as https://pin.example. Repeat it, or separate several by commas
    #[arg(long, value_name = "ORIGIN", env = "REWARDS_CORS_ORIGINS", value_delimiter = ',', value_parser = server::origin)]
    cors_origin: Vec<HeaderValue>,
    #[command(flatten)]
    tokens: TokenOptions,
}

pub async fn run(args: Args, context: &mut Context) -> Result<()> {
    let tokens = Settings::try_from(args.tokens)?;
    let open_id = args.sign_in.open_id(&tokens, CABINET)?;
    let (verifier, stop) = (token_options::verifier(tokens)?, service::stop_signal()?);
    if args.platform_company_id.is_none() {
        tracing::warn!("REWARDS_PLATFORM_COMPANY_ID is not set, so nobody can register a receipt");
    }
    let public_url = args.sign_in.public_url().into();
    let server = Server {
        verifier,
        platform_id: args.platform_company_id,
        public_url,
        cors_origins: args.cors_origin,
        open_id,
        demo: None,
    };
    Ok(server.run(context.service().await?, service::listen(&args.listen).await?.0, stop).await?)
}
