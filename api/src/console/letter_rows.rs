//! Dead letters as the rows of a table.

use kernel_sheets::row;
use kernel_values::{Phrase, words};
use uuid::Uuid;
use wallet_audit::{Money, Term, Time};
use wallet_domain::letter::State;
use wallet_posting::letters::Letter;

row! {
    Listed("letter", words!("dead-letters")) {
        id: i64 = "letters-letter",
        state: Term = "state",
        occurred_at: Option<Time> = "occurred-moscow",
        made_at: Time = "arrived-moscow",
        source_id: Option<Uuid> = "source-id",
        amount: Option<Money> = "amount-rubles",
        cause: Phrase = "cause",
        dismissed_by: Option<String> = "dismissed-by",
    }
}

impl From<&Letter> for Listed {
    fn from(letter: &Letter) -> Self {
        let dismissal = letter.status.dismissal().filter(|_| letter.status.state() == State::Dismissed);
        Self {
            id: letter.id,
            state: Term(letter.status.name()),
            occurred_at: letter.occurred_at.map(Time),
            made_at: Time(letter.made_at),
            source_id: letter.source_id,
            amount: letter.draft().map(|draft| Money(draft.transaction.total())),
            cause: letter.refusal().cause(),
            dismissed_by: dismissal.map(|it| it.by.actor.clone()),
        }
    }
}
