//! A report that is made in the background, and kept for a week.

use chrono::Months;
use kernel_values::{phrase, words};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use uuid::Uuid;

use crate::{
    Change, Code, DatedBy, Dates, Day, Meta, Result, Timestamp,
    given::{Date, require},
    term,
};

pub const ROWS_MAX: usize = 100_000;
pub const KEPT_MICROS: i64 = 7 * 24 * 3_600 * 1_000_000;
const UNFINISHED_MAX: usize = 2;

names! {
    /// The first two are an agency's, and the others PIN's.
    Report {
        ByEmployeePerDeal = "ByEmployeePerDeal", PeriodSummary = "PeriodSummary", ReferralsByPartner = "ReferralsByPartner",
        ReferralPeriodSummary = "ReferralPeriodSummary"
    }
    ExportStatus { Pending = "Pending", Ready = "Ready", Failed = "Failed" }
}

kernel_values::named_enum! {
    #[derive(Serialize, Deserialize, ToSchema)]
    #[serde(rename_all = "lowercase")]
    pub enum Language {
        Ru = "ru",
        En = "en",
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Export {
    #[serde(flatten)]
    pub meta: Meta,
    #[serde(skip)]
    pub company_id: Uuid,
    pub report: Report,
    #[serde(rename = "from")]
    pub first_day: Day,
    #[serde(rename = "to")]
    pub last_day: Day,
    #[serde(rename = "by")]
    pub dated_by: DatedBy,
    pub lang: Language,
    pub status: ExportStatus,
    /// Why it failed.
    pub failure: Option<String>,
    pub kept_until: Option<Timestamp>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct GivenExport {
    pub report: Report,
    pub from: Date,
    pub to: Date,
    /// By default `Completed`, which is all that a report of referrals takes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub by: Option<DatedBy>,
    /// By default `ru`.
    pub lang: Option<Language>,
}

impl Report {
    pub fn is_the_platforms(self) -> bool {
        matches!(self, Self::ReferralsByPartner | Self::ReferralPeriodSummary)
    }
}

impl Export {
    pub fn new(
        id: Uuid,
        (company_id, is_platform): (Uuid, bool),
        given: &GivenExport,
        unfinished: usize,
        change: &mut Change,
    ) -> Result<Self> {
        let GivenExport { report, from: Date(first_day), to: Date(last_day), by, lang } = *given;
        let dated_by = by.unwrap_or(DatedBy::Completed);
        require(
            report.is_the_platforms() == is_platform,
            "report",
            phrase!("is-not-one-of-this-collections", report = term(report)),
        )?;
        require(!is_platform || dated_by == DatedBy::Completed, "by", phrase!("must-be-completed-for-referrals"))?;
        require(first_day <= last_day, "to", phrase!("is-before-from"))?;
        Code::InvalidValue
            .unless(last_day.date() - Months::new(12) < first_day.date(), words!("period-is-longer-than-year"))?;
        Code::TooMany
            .unless(unfinished < UNFINISHED_MAX, phrase!("company-has-unfinished-exports", most = UNFINISHED_MAX))?;
        let (meta, lang) = (change.create(id, None), lang.unwrap_or(Language::Ru));
        Ok(Self {
            meta,
            company_id,
            report,
            first_day,
            last_day,
            dated_by,
            lang,
            status: ExportStatus::Pending,
            failure: None,
            kept_until: None,
        })
    }

    pub fn dates(&self) -> Dates {
        Dates { by: self.dated_by, first: Some(self.first_day), last: Some(self.last_day) }
    }

    pub fn finish(&mut self, failure: Option<String>, change: &mut Change) {
        self.status = if failure.is_some() { ExportStatus::Failed } else { ExportStatus::Ready };
        self.kept_until = Timestamp::from_micros(change.at.micros() + KEPT_MICROS).filter(|_| failure.is_none());
        change.record(&mut self.meta, self.status.name(), failure.clone());
        self.failure = failure;
    }
}
