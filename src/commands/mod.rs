mod act;
mod actions;
mod adjust;
mod approvals;
mod balances;
mod bank;
mod completions;
mod demo;
mod directory;
mod dlq;
mod explain;
mod export;
mod extract;
mod ingest;
mod journal;
mod migrate;
mod notifications;
mod period;
mod postings;
mod rebuild;
mod reconcile;
mod reverse;
mod rewind;
mod seal;
mod serve;
mod simulate;
mod snapshot;
mod statement;
mod status;
mod token;
mod topics;
mod trial_balance;
mod verify;
mod worker;

use crate::context::Context;

impl Command {
    /// It keeps running, and a collector reads its logs.
    pub fn is_service(&self) -> bool {
        matches!(self, Self::Worker(_) | Self::Serve(_))
    }
}

kernel_cli::commands! {
    /// Ingest a sample history into a scratch store, verify it and show the result
    Demo(demo),
    /// Post the messages in dumps of the rewards topics
    Ingest(ingest),
    /// Post the rewards topics from Kafka, publish notifications and raise dead letters
    Worker(worker),
    /// List the Kafka topics with the settings that they need, and check or create them
    Topics(topics),
    /// Serve the API, and the console for finance and operators
    Serve(serve),
    /// Make a token for development, signed with the shared secret
    Token(token),
    /// Show the head, the lag of each partition, unpublished notifications and open letters
    Status(status),
    /// Make the workers read the topics again from the start, an offset or a time
    #[command(name = "replay")]
    Rewind(rewind),
    /// Show what each account holds, now or at some time
    Balances(balances),
    /// List the facts, or export and import them
    Journal(journal),
    /// List what holders are told: one notification for each entry on their accounts
    Notifications(notifications),
    /// Look at dead letters, and replay, dismiss or reopen them
    Dlq(dlq),
    /// Show each account's opening balance, turnover and closing balance for a period
    TrialBalance(trial_balance),
    /// Show one account's entries for a period, with a running balance
    Statement(statement),
    /// Sum up a period for the general ledger, by debit, credit and operation
    Postings(postings),
    /// Draw up an акт сверки with a holder, or with every agency
    Act(act),
    /// Close the books up to a day, reopen them, or list the closes
    Period(period),
    /// Keep the names and numbers of holders, receipts and payout orders
    Directory(directory),
    /// Say what came of any id, name or number
    Explain(explain),
    /// Compare the wallet with a bank statement, a register, a dump of the topics or rewards' balances
    Reconcile(reconcile),
    /// Save the bank's statements, compare the wallet with them, and explain their lines
    Bank(bank),
    /// Move money between two accounts by hand
    Adjust(adjust),
    /// Undo a manual adjustment, or a letter's whole settlement
    Reverse(reverse),
    /// Make large adjustments take a second person, and decide their requests
    Approvals(approvals),
    /// List what people have done that posted no fact
    Actions(actions),
    /// Write the journal's head and a period's totals to a file for the auditor
    Seal(seal),
    /// Write the journal for another accounting program
    Export(export),
    /// Write a holder's or a period's history as a dump, with all that it depends on
    Extract(extract),
    /// Replay dumps in a scratch store, and write the result or compare it with an earlier one
    Snapshot(snapshot),
    /// Replay the journal, and prove its hash chain, every balance, the log of actions and the dead letters
    Verify(verify),
    /// Fold the projections again from the journal, while writers go on
    Rebuild(rebuild),
    /// Set up an empty store, or bring one up to this program's version
    Migrate(migrate),
    /// Generate the events of a made-up rewards service
    Simulate(simulate),
    /// Print a shell's completion script
    Completions(completions),
}
