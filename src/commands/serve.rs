use anyhow::Result;
use kernel_http::tokens::Settings;
use kernel_store::Access;
use wallet_api::Server;

use crate::{
    context::Context,
    options::{CompanyOptions, CurrencyOption},
    service,
    token_options::TokenOptions,
};

/// HS256 is only as strong as its secret, which can be guessed offline from any one token.
const SECRET_BYTES_ADVISED: usize = 32;

#[derive(clap::Args)]
pub struct Args {
    #[arg(long, value_name = "ADDR", env = "WALLET_LISTEN", default_value = service::DEFAULT_ADDRESS)]
    listen: String,
    #[command(flatten)]
    currency: CurrencyOption,
    #[command(flatten)]
    company: CompanyOptions,
    #[command(flatten)]
    tokens: TokenOptions,
}

pub async fn run(args: Args, context: &mut Context) -> Result<()> {
    let tokens = Settings::try_from(args.tokens)?;
    if tokens.secret.as_ref().is_some_and(|secret| secret.len() < SECRET_BYTES_ADVISED) {
        tracing::warn!("WALLET_JWT_SECRET is shorter than {SECRET_BYTES_ADVISED} bytes");
    }
    let (server, stop) = (Server::new(tokens, args.company.into(), None)?, service::stop_signal()?);
    let books = wallet_projections::Books::open(&context.store_url, Access::Write).await?;
    Ok(server.run(books, args.currency.reader(), service::listen(&args.listen).await?.0, stop).await?)
}
