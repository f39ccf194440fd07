use anyhow::{Result, bail};
use kernel_store::ReadTx;
use uuid::Uuid;
use wallet_domain::{Code, letter::State};
use wallet_events::{Topic, TopicNames};
use wallet_posting::letters::{self, Letter, LetterFilter, Listing};

#[derive(clap::Args, Default, PartialEq)]
#[command(next_help_heading = "Filters")]
pub struct Filters {
    /// The topic's full name, or commissions, payouts, referrals or adjustments
    #[arg(long, value_parser = |name: &str| TopicNames::default().parse(name))]
    topic: Option<Topic>,
    /// Such as WALLET_CURRENCY_MISMATCH
    #[arg(long)]
    code: Option<Code>,
    /// The field at fault, as `dlq summary` shows it
    #[arg(long, value_name = "PATH")]
    field: Option<String>,
    /// A user or company that the message names
    #[arg(long, value_name = "GUID")]
    holder: Option<Uuid>,
    /// The id of the item or the message
    #[arg(long, value_name = "GUID")]
    source: Option<Uuid>,
    /// Letters that a later, corrected message has made needless
    #[arg(long)]
    accepted: bool,
    /// Reconciliation issues: conflicts, drifts, part settlements, damaged letters, and those that wait in vain
    #[arg(long)]
    issues: bool,
    /// Only the oldest N
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
}

impl Filters {
    pub fn filter(&self, state: State) -> LetterFilter {
        let Self { topic, code, holder, source, accepted, .. } = *self;
        let field = self.field.clone();
        LetterFilter { state: Some(state), topic, code, field, holder, source, accepted, issues_only: self.issues }
    }

    pub async fn each(&self, tx: &mut ReadTx, state: State, mut each: impl FnMut(&Letter) -> Result<()>) -> Result<()> {
        let mut listing = Listing::new(tx, self.filter(state), 0).await?;
        let mut left = self.limit.unwrap_or(usize::MAX);
        while left > 0
            && let Some(page) = listing.next_page(tx).await?
        {
            page.iter().take(left).try_for_each(&mut each)?;
            left = left.saturating_sub(page.len());
        }
        Ok(())
    }
}

#[derive(clap::Args)]
pub struct Selection {
    /// The letters' numbers, instead of filters
    #[arg(value_name = "ID")]
    pub ids: Vec<i64>,
    /// Every letter, where no filter is wanted
    #[arg(long)]
    all: bool,
    /// List the letters, and change nothing
    #[arg(long)]
    pub dry_run: bool,
    #[command(flatten)]
    filters: Filters,
}

impl Selection {
    /// Goes through the letters named, whatever their state, or else those in `state` that the filters pick.
    pub async fn each(&self, tx: &mut ReadTx, state: State, each: impl FnMut(&Letter) -> Result<()>) -> Result<()> {
        match (self.ids.is_empty(), self.all || self.filters != Filters::default()) {
            (true, true) => self.filters.each(tx, state, each).await,
            (true, false) => bail!("say which letters: give their numbers, a filter, or --all"),
            (false, true) => bail!("give the letters' numbers or filters, not both"),
            (false, false) => named(tx, &self.ids).await?.iter().try_for_each(each),
        }
    }
}

pub async fn named(tx: &mut ReadTx, ids: &[i64]) -> Result<Vec<Letter>> {
    let found = letters::by_ids(tx, ids).await?;
    match ids.iter().find(|id| found.binary_search_by_key(*id, |letter| letter.id).is_err()) {
        Some(missing) => bail!("there is no dead letter {missing}"),
        None => Ok(found),
    }
}
