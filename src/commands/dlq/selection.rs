use anyhow::{Result, bail};
use uuid::Uuid;
use wallet_domain::{Code, letter::State};
use wallet_events::{Topic, TopicNames};
use wallet_operations::{ChosenLetters, HandleLetters, LetterAction};
use wallet_posting::letters::LetterFilter;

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

    pub fn most(&self) -> usize {
        self.limit.unwrap_or(usize::MAX)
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
    pub fn request(&self, action: LetterAction, reason: String, waiting_too: bool) -> Result<HandleLetters> {
        let (filter, most) = (self.filters.filter(action.applies_to()), self.filters.most());
        let chosen = match (self.ids.is_empty(), self.all || self.filters != Filters::default()) {
            (true, true) => ChosenLetters::Matching { filter, most, last: i64::MAX, waiting_too },
            (true, false) => bail!("say which letters: give their numbers, a filter, or --all"),
            (false, true) => bail!("give the letters' numbers or filters, not both"),
            (false, false) => ChosenLetters::Named(self.ids.clone()),
        };
        Ok(HandleLetters { action, chosen, reason: Some(reason) })
    }
}
