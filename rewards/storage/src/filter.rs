use kernel_store::Value;
use rewards_domain::{
    Day, Period,
    export::Report,
    net::{Holder, HolderKind},
};
use uuid::Uuid;

/// Of the items that keep their shares out of other orders. It is spelled as the indexes have it.
pub(crate) const HOLDING: &str = "status IN ('Draft', 'PendingPayment', 'Paid') AND return_id IS NULL";

/// Of an accrual or a referral of which something is left.
pub(crate) const STANDS: &str = "status <> 'Cancelled' AND amount > taken_back_amount";

/// Conditions on a table's rows. Its text is the program's own, and whatever comes from outside is a value.
#[derive(Clone, Debug)]
pub struct Filter {
    pub(crate) sql: String,
    pub(crate) values: Vec<Value<'static>>,
}

impl Filter {
    pub fn all() -> Self {
        Self { sql: "TRUE".into(), values: Vec::new() }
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

    /// Of deals completed on these days in Moscow, both included.
    #[must_use]
    pub fn completed(self, first: Option<Day>, last: Option<Day>) -> Self {
        self.compare("completed_at", ">=", first.map(Day::start)).compare("completed_at", "<", last.map(Day::end))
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
        self.values.push(value.into());
        let condition = format!("{column} {sign} ${}", self.values.len());
        self.also(&condition)
    }

    pub(crate) fn also(self, condition: &str) -> Self {
        Self { sql: format!("{} AND {condition}", self.sql), ..self }
    }
}
