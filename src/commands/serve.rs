use anyhow::Result;
use axum::http::HeaderValue;
use kernel_http::{server, tokens::Settings};
use kernel_store::Access;
use wallet_api::{CONSOLE, Demo, Server};
use wallet_projections::WalletDb;

use crate::{
    context::Context,
    options::{CompanyOptions, ReaderOptions},
    service,
    token_options::{self, SignInOptions, TokenOptions},
};

#[derive(clap::Args)]
pub struct Args {
    #[arg(long, value_name = "ADDR", env = "WALLET_LISTEN", default_value = service::DEFAULT_ADDRESS)]
    listen: String,
    #[command(flatten)]
    sign_in: SignInOptions,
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
    let open_id = args.sign_in.open_id(&tokens, CONSOLE)?;
    let (verifier, stop) = (token_options::verifier(tokens)?, service::stop_signal()?);
    let db = WalletDb::open(&context.store_url, Access::Write).await?;
    let standby = match &context.read_store_url {
        Some(url) => Some(WalletDb::open(url, Access::Read).await?),
        None => None,
    };
    let server = Server {
        verifier,
        company: args.company.into(),
        open_id,
        demo: Demo::default(),
        standby,
        cors_origins: args.cors_origin,
    };
    Ok(server.run(db, args.reading.reader(), service::listen(&args.listen).await?.0, stop).await?)
}
