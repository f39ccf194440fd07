use kernel_store::Value;
use rewards_domain::{
    DatedBy, Dates, Day, Period,
    export::Report,
    net::{Holder, HolderKind},
};
use uuid::Uuid;

use crate::columns::Cell;

/// Of the items that keep their shares out of other orders. It is spelled as the indexes have it.
pub(crate) const HOLDING: &str = "status IN ('Draft', 'PendingPayment', 'Paid') AND return_id IS NULL";

/// Of an accrual or a referral of which something is left.
pub(crate) const STANDS: &str = "status <> 'Cancelled' AND amount > taken_back_amount";

/// Conditions on a table's rows. Its text is the program's own, and whatever comes from outside is a value.
#[derive(Clone, Debug)]
pub struct Filter {
    pub(crate) sql: String,
    cells: Vec<Cell<'static>>,
}

impl Filter {
    pub fn all() -> Self {
        Self { sql: "TRUE".into(), cells: Vec::new() }
    }

    pub fn by(column: &'static str, value: impl Into<Value<'static>>) -> Self {
        Self::all().and(column, value)
    }

    /// PIN may also be an agency, and then has both kinds.
    pub fn exports(company_id: Uuid, are_the_platforms: bool) -> Self {
        let reports = Report::ALL.into_iter().filter(|report| report.is_the_platforms() == are_the_platforms);
        let names: Vec<_> = reports.map(|report| format!("'{report}'")).collect();
        Self::by("company_id", company_id).also(&format!("report IN ({})", names.join(", ")))
    }

    pub fn compensations_of(Holder { kind, id }: Holder) -> Self {
        match kind {
            HolderKind::Agent => Self::by("recipient_id", id).also("agency_id IS NOT NULL"),
            HolderKind::Partner => Self::by("recipient_id", id).also("agency_id IS NULL"),
            HolderKind::Agency => Self::by("agency_id", id),
        }
    }

    /// The compensations that a receipt could net.
    #[must_use]
    pub fn awaiting_settlement(self) -> Self {
        let netted = "SELECT 1 FROM receipt_compensations netted
                      WHERE compensation_id = compensations.id AND netted.status <> 'Cancelled'";
        self.also(&format!("status = 'Open' AND NOT EXISTS ({netted})"))
    }

    #[must_use]
    pub fn and(self, column: &'static str, value: impl Into<Value<'static>>) -> Self {
        self.compare(column, "=", Some(value))
    }

    #[must_use]
    pub fn and_if(self, column: &'static str, value: Option<impl Into<Value<'static>>>) -> Self {
        self.compare(column, "=", value)
    }

    /// A name is written out, so that the database can tell which index suits it.
    #[must_use]
    pub fn named(self, column: &'static str, name: Option<&'static str>) -> Self {
        name.into_iter().fold(self, |filter, name| filter.also(&format!("{column} = '{name}'")))
    }

    #[must_use]
    pub fn dated(self, Dates { by, first, last }: Dates) -> Self {
        let column = match by {
            DatedBy::Completed => "completed_at",
            DatedBy::Received => "received_at",
            DatedBy::Paid => "paid_at",
        };
        self.compare(column, ">=", first.map(Day::start)).compare(column, "<", last.map(Day::end))
    }

    #[must_use]
    pub fn completed_in(self, period: Period) -> Self {
        self.compare("completed_at", ">=", Some(period.effective_from)).compare(
            "completed_at",
            "<",
            period.effective_to,
        )
    }

    /// Nor wholly taken back.
    #[must_use]
    pub fn not_cancelled(self) -> Self {
        self.also(STANDS)
    }

    /// The accruals or referrals that are held, or the others.
    #[must_use]
    pub fn held(self, is_held: bool) -> Self {
        self.also(if is_held { "hold IS NOT NULL" } else { "hold IS NULL" })
    }

    /// The accruals that a receipt could take.
    #[must_use]
    pub fn awaiting_receipt(self) -> Self {
        let held = "SELECT 1 FROM receipt_items WHERE accrual_id = accruals.id AND receipt_items.status <> 'Cancelled'";
        self.also(&format!("status = 'Confirmed' AND NOT EXISTS ({held})"))
    }

    /// The accruals that an order could take, or the others.
    #[must_use]
    pub fn payable_accruals(self, is_payable: bool) -> Self {
        self.payable(
            is_payable,
            "status = 'MoneyReceived' AND agent_amount > taken_back_agent",
            "accrual_id = accruals.id",
        )
    }

    #[must_use]
    pub fn payable_referrals(self, is_payable: bool) -> Self {
        self.payable(is_payable, "status = 'Approved' AND taken_back_amount = 0", "referral_id = referrals.id")
    }

    fn payable(self, is_payable: bool, is_due: &str, is_its_item: &str) -> Self {
        let not = if is_payable { "" } else { "NOT" };
        self.also(&format!(
            "{not} ({is_due} AND hold IS NULL AND NOT EXISTS (SELECT 1 FROM order_items WHERE {is_its_item} AND order_items.{HOLDING}))"
        ))
    }

    pub(crate) fn compare(mut self, column: &str, sign: &str, value: Option<impl Into<Value<'static>>>) -> Self {
        let Some(value) = value else { return self };
        let condition = format!("{column} {sign} {}", self.bind(value));
        self.also(&condition)
    }

    /// Gives the value's placeholder.
    pub(crate) fn bind(&mut self, value: impl Into<Value<'static>>) -> String {
        self.cells.push(Cell::Value(value.into()));
        format!("${}", self.cells.len())
    }

    pub(crate) fn bind_text(&mut self, text: impl ToString) -> String {
        self.cells.push(Cell::Text(text.to_string()));
        format!("${}", self.cells.len())
    }

    pub(crate) fn values(&self) -> Vec<Value<'_>> {
        self.cells.iter().map(Cell::value).collect()
    }

    pub(crate) fn also(self, condition: &str) -> Self {
        Self { sql: format!("{} AND {condition}", self.sql), ..self }
    }
}

/// A table that is searched by its deals: its name, and the columns of the deal and of the person.
#[derive(Clone, Copy)]
pub struct Among(pub(crate) &'static str, pub(crate) &'static str, pub(crate) &'static str);

pub const ACCRUALS: Among = Among("accruals", "deal_id", "agent_id");
pub const REFERRALS: Among = Among("referrals", "deal_id", "partner_id");
pub const DEALS: Among = Among("deals", "id", "agent_id");
