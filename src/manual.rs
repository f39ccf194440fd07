//! What the commands that move money by hand share: who is asking, and telling them what came of it.

use anyhow::Result;
use clap::Args;
use kernel_http::tokens::Verifier;
use kernel_values::cells;
use wallet_api::views::{AdjustedView, RequestView};
use wallet_domain::Person;
use wallet_posting::{Adjusted, Answer};

use crate::{
    options::ActorOption,
    output::{Output, counted, note},
    table::Table,
    token_options::TokenOptions,
};

#[derive(Args)]
pub struct TokenOption {
    /// Your token from the identity service, which approvals need. Prefer the environment, where others cannot see it
    #[arg(long, value_name = "JWT", env = "WALLET_TOKEN", hide_env_values = true)]
    token: Option<String>,
    #[command(flatten)]
    settings: TokenOptions,
}

impl TokenOption {
    /// The token's user, if there is a token.
    pub async fn person(self) -> Result<Option<Person>> {
        let Some(token) = self.token.filter(|token| !token.is_empty()) else { return Ok(None) };
        let verifier = Verifier::new(self.settings.try_into()?)?;
        verifier.keep_keys_fresh().await;
        let caller =
            verifier.verify(token.trim().trim_start_matches("Bearer ")).await.map_err(|problem| problem.detail)?;
        Ok(Some(wallet_api::person_of(caller)))
    }
}

#[derive(Args)]
pub struct PersonOptions {
    #[command(flatten)]
    actor: ActorOption,
    #[command(flatten)]
    token: TokenOption,
}

impl PersonOptions {
    /// A token overrules `--actor`.
    pub async fn identify(self) -> Result<Person> {
        self.token.person().await?.map_or_else(|| self.actor.operator(), Ok)
    }
}

/// `done` says in words what was posted, unless this was a dry run or made a request.
pub fn report(out: &mut Output, answer: &Answer, dry_run: bool, done: &str) -> Result<()> {
    let mut views = AdjustedView::all_of(answer, dry_run);
    out.needs_attention = answer.request.is_some();
    match &answer.request {
        Some(request) if out.json => return Ok(out.json_line(&RequestView::new(request, views.collect()))?),
        None if out.json => return Ok(views.try_for_each(|view| out.json_line(&view))?),
        Some(_) | None => {}
    }
    if dry_run || answer.needs_approval {
        list(out, answer)?;
    }
    warn(answer);
    match &answer.request {
        Some(request) => out
            .line(format_args!("Nothing is done until another person runs: wallet approvals approve {}", request.id))?,
        None if answer.needs_approval => out.line(format_args!("{done} That needs a second person's approval."))?,
        None => out.line(done)?,
    }
    let verb = if dry_run || answer.needs_approval { "would be" } else { "is" };
    Ok(answer
        .settled
        .iter()
        .try_for_each(|it| out.line(format_args!("Letter {} {verb} {}.", it.id, it.status.name())))?)
}

/// ` and 2 operations that had been waiting`, if there are any.
pub fn and_woken(answer: &Answer) -> String {
    if answer.woken > 0 {
        format!(" and {} that had been waiting", counted(answer.woken, "operation"))
    } else {
        String::new()
    }
}

pub fn list(out: &mut Output, answer: &Answer) -> Result<()> {
    let mut table = Table::new(&["Id", "Debit", "Credit", "Amount, ₽", "Moscow time", "Purpose", "Settles", "Note"]);
    for view in AdjustedView::all_of(answer, true) {
        let (settles, note) = (view.settles.as_deref(), view.duplicate.then_some("posted before"));
        table.row(
            out,
            cells![
                view.source_id,
                &*view.debit,
                &*view.credit,
                view.amount.0,
                view.occurred_at.0,
                view.purpose,
                settles,
                note
            ],
        )?;
    }
    Ok(if answer.adjusted.is_empty() { Ok(()) } else { table.finish(out, "") }?)
}

pub fn warn(answer: &Answer) {
    for Adjusted { draft, warnings, .. } in answer.adjusted.iter().filter(|it| !it.warnings.is_empty()) {
        let which = if answer.adjusted.len() > 1 { format!("{}: ", draft.key.source) } else { String::new() };
        warnings.iter().for_each(|it| note(format_args!("warning: {which}{} ({})", it.words, it.doubt)));
    }
}
