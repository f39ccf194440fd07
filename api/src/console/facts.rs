use askama::Template;
use axum::{extract::Path, response::Response};
use uuid::Uuid;
use wallet_audit::{
    Period,
    statement::{Scope, Statement},
};
use wallet_domain::{Direction, Fact, Kopecks, Line, OperationKind, Origin};
use wallet_posting::letters;
use wallet_projections::Listed;

use super::request::{ConsoleRequest, render};
use crate::{error::Result, routes::journal};

#[derive(Template)]
#[template(path = "fact.html")]
struct FactPage<'a> {
    f: ConsoleRequest,
    fact: &'a Fact,
    lines: &'a [Line],
    hash: String,
    around: Around,
}

/// What the fact itself does not say.
#[derive(Default)]
struct Around {
    /// After each line, in the order of dates.
    in_statement: Vec<Kopecks>,
    reversal: Option<Fact>,
    letter: Option<i64>,
}

impl FactPage<'_> {
    fn ids(&self) -> Vec<(&'static str, Uuid)> {
        let (f, concerns) = (&self.f, &self.fact.concerns);
        let ids = [
            (f.t("Source id", "Идентификатор"), Some(self.fact.key.source)),
            (f.t("Fact id", "Идентификатор проводки"), Some(self.fact.id())),
            (f.t("Commission", "Комиссия"), concerns.accrual.filter(|id| *id != self.fact.key.source)),
            (f.t("Referral", "Реферал"), concerns.referral.filter(|id| *id != self.fact.key.source)),
            (f.t("Receipt", "Поступление"), concerns.receipt),
            (f.t("Payout order", "Платёжное поручение"), concerns.payout_order),
            (f.t("Agency", "Агентство"), concerns.agency),
            (f.t("Agent", "Агент"), concerns.agent),
            (f.t("In place of", "Вместо"), concerns.settles.map(|key| key.source)),
        ];
        ids.into_iter().filter_map(|(name, id)| Some((name, id?))).collect()
    }

    fn is_out_of_order(&self) -> bool {
        self.lines.iter().zip(&self.around.in_statement).any(|(line, balance)| line.balance_after != *balance)
    }

    fn can_be_reversed(&self) -> bool {
        self.fact.key.kind == OperationKind::Adjustment && self.fact.is_manual() && self.around.reversal.is_none()
    }
}

pub async fn show(mut f: ConsoleRequest, Path(position): Path<i64>) -> Result<Response> {
    let Listed { booked, hash } = journal::find(&f.app, position).await?;
    let fact = Fact::clone(&booked.fact);
    let around = f.app.read(async move |tx| {
        let mut in_statement = Vec::new();
        for entry in fact.transaction.entries() {
            let scope = Scope { account: entry.account, period: Period::new(None, None)?, known: i64::MAX };
            in_statement.push(Statement::open(tx, scope, Some((fact.booked_at(), position)), 0).await?.balance);
        }
        let reversal = wallet_journal::facts_by_key(tx, &[fact.key.correction()]).await?.pop();
        Ok(Around { in_statement, reversal, letter: letters::settled_by(tx, &fact).await?.map(|letter| letter.id) })
    });
    let (around, fact) = (around.await?, &booked.fact);
    let (it, holders) = (fact.concerns, booked.lines.iter().map(|line| line.entry.account.holder()));
    let people =
        [actor(fact), fact.origin.approver(), around.reversal.as_ref().and_then(actor)].map(|who| who?.parse().ok());
    let ids: Vec<_> =
        holders.chain([it.agency, it.agent, it.receipt, it.payout_order]).chain(people).flatten().collect();
    f.learn(ids).await?;
    Ok(render(f.status(), FactPage { f, fact, lines: &booked.lines, hash: hash.to_string(), around }))
}

pub fn actor(fact: &Fact) -> Option<&str> {
    if let Origin::Manual { actor, .. } = &*fact.origin { Some(actor) } else { None }
}
