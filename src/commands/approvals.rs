use anyhow::Result;
use clap::Subcommand;
use kernel_sheets::sheet::read_amount;
use kernel_values::{Cell, Lang, cells};
use serde_json::json;
use uuid::Uuid;
use wallet_api::views::RequestView;
use wallet_domain::{Kopecks, Person, rules::approval::Threshold};
use wallet_operations::{Decide, Decided, SetThreshold, Withdraw};
use wallet_posting::{
    Answer, Reader,
    requests::{self, Request, RequestState},
    step::{Denial, Mode},
};

use crate::{
    context::Context,
    manual::{self, PersonOptions, TokenOption, and_woken},
    options::ReaderOptions,
    output::{Output, counted},
    table::Table,
};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(Subcommand)]
enum Action {
    /// Make an adjustment, batch or reversal above an amount take a second person. Raising it takes one too
    Require {
        /// In rubles; 0 for every one
        #[arg(long, value_name = "AMOUNT", value_parser = read_amount, allow_hyphen_values = true)]
        above: Kopecks,
        #[command(flatten)]
        change: Change,
    },
    /// Ask a second person to turn approvals off
    Off(Change),
    /// Show the amount above which approvals are needed
    Threshold,
    /// List the pending requests, oldest first
    List {
        /// Requests in this state instead: approved, declined or withdrawn
        #[arg(long, default_value = "pending", hide_default_value = true)]
        state: RequestState,
    },
    /// Show one request, with what approving it would post
    Show { id: Uuid },
    /// Carry out another person's request
    Approve {
        id: Uuid,
        /// Why, for the record
        #[arg(long, default_value = "approved")]
        reason: String,
        #[command(flatten)]
        reading: ReaderOptions,
        #[command(flatten)]
        token: TokenOption,
    },
    /// Turn down another person's request
    Decline {
        id: Uuid,
        /// Why, for the record
        #[arg(long, default_value = "declined")]
        reason: String,
        #[command(flatten)]
        token: TokenOption,
    },
    /// Take back your own request
    Withdraw {
        id: Uuid,
        /// Why, for the record
        #[arg(long, default_value = "withdrawn")]
        reason: String,
        #[command(flatten)]
        token: TokenOption,
    },
}

#[derive(clap::Args)]
struct Change {
    /// Why, for the record
    #[arg(long, default_value = "the threshold is changed")]
    reason: String,
    #[command(flatten)]
    person: PersonOptions,
}

pub async fn run(args: Args, context: &mut Context) -> Result<()> {
    match args.action {
        Action::Require { above, change } => set(Threshold(Some(above)), change, context).await,
        Action::Off(change) => set(Threshold(None), change, context).await,
        Action::Threshold => {
            let threshold = requests::threshold(&mut context.begin_read().await?).await?;
            tell(&mut context.out, threshold)
        }
        Action::List { state } => list(state, context).await,
        Action::Show { id } => {
            let (request, preview) = context.writer().await?.preview(id, Reader::default()).await?;
            show(&mut context.out, &request, &preview)
        }
        Action::Approve { id, reason, reading, token } => {
            decide(Decide { id, approves: true, reason: Some(reason) }, token, reading.reader(), context).await
        }
        Action::Decline { id, reason, token } => {
            decide(Decide { id, approves: false, reason: Some(reason) }, token, Reader::default(), context).await
        }
        Action::Withdraw { id, reason, token } => {
            decide(Withdraw { id, reason: Some(reason) }, token, Reader::default(), context).await
        }
    }
}

async fn decide(
    request: impl wallet_operations::Request<Plan = Decided>,
    token: TokenOption,
    reader: Reader,
    context: &mut Context,
) -> Result<()> {
    let nobody = Person { name: String::new(), permissions: None };
    let decided = context.take(&token.person().await?.unwrap_or(nobody), request, Mode::AT_ONCE, reader).await?;
    let (view, answer) = (RequestView::from(&decided), &decided.answer);
    manual::warn(answer);
    let posted = counted(answer.new_facts().count(), "fact");
    let said = match decided.request.state() {
        RequestState::Approved => format!("Approved: {}. Posted {posted}{}.", view.words, and_woken(answer)),
        RequestState::Withdrawn => format!("Withdrawn: {}.", view.words),
        RequestState::Declined | RequestState::Pending => format!("Declined: {}.", view.words),
    };
    Ok(context.out.result(&view, said)?)
}

async fn set(threshold: Threshold, Change { reason, person }: Change, context: &mut Context) -> Result<()> {
    let request = SetThreshold { threshold, reason };
    match context.take(&person.identify().await?, request, Mode::AT_ONCE, Reader::default()).await? {
        answer if answer.needs_approval => manual::report(&mut context.out, &answer, false, ""),
        _ => tell(&mut context.out, threshold),
    }
}

fn tell(out: &mut Output, Threshold(above): Threshold) -> Result<()> {
    let needed =
        |above| format!("More than {} ₽ by hand needs a second person's approval.", Cell::Money(above).shown(Lang::En));
    Ok(out
        .result(&json!({"above": above.map(|it| it.to_string())}), above.map_or("Approvals are off.".into(), needed))?)
}

async fn list(state: RequestState, context: &mut Context) -> Result<()> {
    let requests = requests::in_state(&mut context.begin_read().await?, state).await?;
    let (out, mut table) = (&mut context.out, Table::new(&["Request", "Moscow time", "By", "Asks to", "Reason"]));
    for request in requests {
        let view = RequestView::new(&request, Vec::new());
        if out.json {
            out.json_line(&view)?;
        } else {
            table.row(out, cells![request.id, request.at, request.by.actor, view.words, request.by.reason])?;
        }
    }
    Ok(table.finish(out, &format!("No {state} requests."))?)
}

fn show(out: &mut Output, request: &Request, preview: &Result<Answer, Denial>) -> Result<()> {
    let view = RequestView::previewed(request, preview);
    if out.json {
        return Ok(out.json_line(&view)?);
    }
    out.line(format_args!("{} asks to {}: {}", request.by.actor, view.words, request.by.reason))?;
    view.letter_ids.iter().try_for_each(|id| out.line(format_args!("It is about letter {id}.")))?;
    view.documents.iter().try_for_each(|document| out.line(format_args!("Document: {document}")))?;
    if view.accepts_difference {
        out.line("It is meant to differ from the letter's message.")?;
    }
    if let Ok(answer) = preview {
        manual::list(out, answer)?;
        manual::warn(answer);
    }
    Ok(out.line(match (&request.decision, &view.refused_because) {
        (Some(decision), _) => format!("It was {} by {}: {}", request.state(), decision.actor, decision.reason),
        (None, Some(cause)) => format!("It is pending, and would now be refused: {cause}"),
        (None, None) => "It is pending.".into(),
    })?)
}
