use anyhow::Result;
use axum::http::HeaderValue;
use kernel_http::{
    server,
    tokens::{OpenId, Settings},
};
use kernel_store::Access;
use wallet_api::{CALLBACK, Server};
use wallet_projections::Books;

use crate::{
    context::Context,
    options::{CompanyOptions, ReaderOptions},
    service,
    token_options::{self, TokenOptions},
};

#[derive(clap::Args)]
pub struct Args {
    #[arg(long, value_name = "ADDR", env = "WALLET_LISTEN", default_value = service::DEFAULT_ADDRESS)]
    listen: String,
    /// The console's client at the identity service, to sign in with OpenID Connect
    #[arg(long, value_name = "ID", env = "WALLET_OIDC_CLIENT_ID")]
    oidc_client_id: Option<String>,
    /// That client's secret, if it has one. Prefer the environment, where other users cannot see it
    #[arg(long, value_name = "TEXT", env = "WALLET_OIDC_CLIENT_SECRET", hide_env_values = true)]
    oidc_client_secret: Option<String>,
    /// The address at which browsers reach this server, such as https://wallet.example.com
    #[arg(long, value_name = "URL", env = "WALLET_PUBLIC_URL")]
    public_url: Option<String>,
    /// Let the pages of this origin call the API, such as https://pin.example. Repeat it, or separate several by commas
    #[arg(long, value_name = "ORIGIN", env = "WALLET_CORS_ORIGINS", value_delimiter = ',', value_parser = server::origin)]
    cors_origin: Vec<HeaderValue>,
    #[command(flatten)]
    reading: ReaderOptions,
    #[command(flatten)]
    company: CompanyOptions,
    #[command(flatten)]
    tokens: TokenOptions,
}

pub async fn run(args: Args, context: &mut Context) -> Result<()> {
    let tokens = Settings::try_from(args.tokens)?;
    let callback = args.public_url.unwrap_or_default().trim_end_matches('/').to_owned() + CALLBACK;
    let secret = args.oidc_client_secret.filter(|secret| !secret.is_empty());
    let open_id = args
        .oidc_client_id
        .filter(|id| !id.is_empty())
        .map(|id| OpenId::new(&tokens, id, secret, callback))
        .transpose()?;
    let (verifier, stop) = (token_options::verifier(tokens)?, service::stop_signal()?);
    let books = Books::open(&context.store_url, Access::Write).await?;
    let standby = match &context.read_store_url {
        Some(url) => Some(Books::open(url, Access::Read).await?),
        None => None,
    };
    let server =
        Server { verifier, company: args.company.into(), open_id, demo: None, standby, cors_origins: args.cors_origin };
    Ok(server.run(books, args.reading.reader(), service::listen(&args.listen).await?.0, stop).await?)
}
