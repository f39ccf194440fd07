//! Workbooks that are made as they are asked for. They hold names, so none is given out before that is on record.

use kernel_sheets::{
    report::{Sink, TOTAL, Xlsx, section},
    row,
};
use kernel_store::Database;
use kernel_values::{Lang, phrase, text::alphabetical, words};
use rewards_domain::{
    Code, Day, Kopecks,
    order::{Order, OrderKind, OrderStatus},
    receivable::Receivable,
};
use rewards_storage::{audit, directory, receivables};
use uuid::Uuid;

use crate::{Result, Service, act, names};

row! {
    Payment("payments", words!("register")) {
        name: String = "recipient",
        inn: String = "inn",
        amount: Kopecks = "amount",
        purpose: String = "purpose",
        id: Uuid = "recipients-id",
    }
}

row! {
    AllPayments("total", TOTAL) {
        amount: Kopecks = "amount",
    }
}

row! {
    Debtor("receivables", words!("receivables")) {
        name: String = "developer",
        day: Day = "at-the-end-of",
        amount: Kopecks = "owes",
        up_to_30: Kopecks = "up-to-30-days",
        up_to_60: Kopecks = "up-to-60-days",
        up_to_90: Kopecks = "up-to-90-days",
        over_90: Kopecks = "over-90-days",
        id: Option<Uuid> = "developers-id",
    }
}

/// Of [`Receivable::figures`].
pub const RECEIVABLE_HEADINGS: [kernel_values::Words; 5] =
    [words!("owes"), words!("up-to-30-days"), words!("up-to-60-days"), words!("up-to-90-days"), words!("over-90-days")];

fn workbook(lang: Lang, write: impl FnOnce(&mut dyn Sink) -> kernel_sheets::Result<()>) -> Result<Vec<u8>> {
    let mut file = Vec::new();
    let mut sheet = Xlsx::new(&mut file, lang);
    write(&mut sheet).and_then(|()| sheet.finish())?;
    drop(sheet);
    Ok(file)
}

impl Service {
    /// What the bank is to pay each recipient of an order. The purpose is for the bank, and so is in Russian.
    pub async fn register(&self, order: &Order, lang: Lang, actor: &str) -> Result<Vec<u8>> {
        let is_fixed = matches!(order.status, OrderStatus::PendingPayment | OrderStatus::Paid);
        Code::InvalidState.unless(is_fixed, phrase!("only-approved-order-has-register"))?;
        let sums = order.by_recipient();
        let mut labels = directory::labels(&mut self.db.begin_read().await?, sums.keys().copied()).await?;
        let number = order.number.clone().unwrap_or_else(|| order.meta.id.to_string());
        let purpose = match order.kind {
            OrderKind::AgencyCommission => phrase!("purpose-of-commission", number),
            OrderKind::ReferralReward => phrase!("purpose-of-referral", number),
        };
        let payment = |(id, [_, amount]): (Uuid, [Kopecks; 2])| {
            let label = labels.remove(&id).unwrap_or_default();
            Payment { name: label.name, inn: label.inn, amount, purpose: purpose.shown(Lang::Ru), id }
        };
        let mut rows: Vec<_> = sums.into_iter().map(payment).filter(|it| it.amount > Kopecks::ZERO).collect();
        rows.sort_by_cached_key(|it| alphabetical(&it.name));
        let file = workbook(lang, |sheet| {
            sheet.begin(Payment::SECTION)?;
            rows.iter().try_for_each(|row| sheet.row(row))?;
            sheet.row(&AllPayments { amount: order.amount })
        })?;
        self.record_file("Register", order.meta.id, actor).await.map(|()| file)
    }

    pub async fn receivables(&self, platform_id: Uuid, day: Day, lang: Lang, actor: &str) -> Result<Vec<u8>> {
        let mut tx = self.db.begin_read().await?;
        let all = receivables::on(&mut tx, day, None).await?;
        let mut names =
            names::of(&mut tx, &Vec::from_iter(all.iter().map(|it| it.developer_id)), None, lang.into()).await?;
        drop(tx);
        let row = |name, id, [amount, up_to_30, up_to_60, up_to_90, over_90]: [Kopecks; 5]| Debtor {
            name,
            day,
            amount,
            up_to_30,
            up_to_60,
            up_to_90,
            over_90,
            id,
        };
        let own = |it: &Receivable| {
            row(names.remove(&it.developer_id).unwrap_or_default(), Some(it.developer_id), it.figures())
        };
        let mut rows: Vec<_> = all.iter().map(own).collect();
        rows.sort_by_cached_key(|it| alphabetical(&it.name));
        rows.push(row(
            lang.say(TOTAL),
            None,
            std::array::from_fn(|at| Kopecks(all.iter().map(|it| it.figures()[at].0).sum())),
        ));
        let file = workbook(lang, |sheet| section(sheet, &rows))?;
        self.record_file("Receivables", platform_id, actor).await.map(|()| file)
    }

    /// `parties` are PIN and the developer.
    pub async fn act(&self, parties: [Uuid; 2], days: (Day, Day), actor: &str) -> Result<Vec<u8>> {
        Code::InvalidValue.unless(days.0 <= days.1, phrase!("days-are-backwards"))?;
        let mut file = Vec::new();
        act::read(&mut self.db.begin_read().await?, parties, days).await?.write(&mut file)?;
        self.record_file("Act", parties[1], actor).await.map(|()| file)
    }

    async fn record_file(&self, kind: &str, subject_id: Uuid, actor: &str) -> Result<()> {
        let mut tx = self.db.begin().await?;
        audit::record_file(&mut tx, kind, subject_id, &actor.replace('\0', "\u{fffd}")).await?;
        tx.commit().await?;
        tracing::info!(target: "rewards::export", kind, subject = %subject_id, actor, "ExportSensitive");
        Ok(())
    }
}
