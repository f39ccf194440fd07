//! A register: an id and an amount on each row.

use foldhash::{HashMap, HashSet};
use kernel_sheets::sheet::{self, Column, Hidden, Reading, Record, Totals, WrongTotal, at_row, is_total_label};
use kernel_store::ReadTx;
use kernel_values::{phrase, words};
use uuid::Uuid;
use wallet_domain::{Fact, Key, Kopecks, OperationKind};
use wallet_events::Topic;
use wallet_posting::letters::Letter;
use wallet_projections::{spans_of_days, spans_of_ids};

use super::{
    differences::{Finding, Mismatch, Reconciliation},
    letters::each_letter,
    sums::{Sort, each_amount, sums},
};
use crate::{Error, Period, Result, error::add};

const ID_NAMES: &[&str] =
    &["Id", "Идентификатор", "Ид", "Guid", "Source id", "Идентификатор операции", "Идентификатор начисления"];
const AMOUNT_NAMES: &[&str] =
    &["Amount", "Сумма", "Сумма операции", "Сумма платежа", "Сумма выплаты", "Сумма начисления"];

/// The columns' headings, where they are not the usual ones.
#[derive(Clone, Debug, Default)]
pub struct Headings {
    pub id: Option<String>,
    pub amount: Option<String>,
}

#[derive(Debug, Default)]
pub struct Register {
    ids: HashMap<Uuid, Listed>,
    pub reading: Reading,
    wrong_totals: Vec<WrongTotal>,
}

#[derive(Debug)]
struct Listed {
    amount: Kopecks,
    first_row: u64,
    second_row: Option<u64>,
}

impl Register {
    pub fn read(file: &[u8], options: &sheet::Options, headings: &Headings) -> Result<Self> {
        let (id, amount) = (headings.id.as_deref().map(|name| [name]), headings.amount.as_deref().map(|name| [name]));
        let names = [id.as_ref().map_or(ID_NAMES, |name| name), amount.as_ref().map_or(AMOUNT_NAMES, |name| name)];
        let (mut register, mut totals) = (Self::default(), Totals::default());
        let columns = names.map(Column::required);
        let reading = sheet::read(file, options, (&columns, Hidden::Read), |record| {
            let Record { number, cells: [id, amount], is_labelled_total, has_guid, .. } = record;
            match Uuid::try_parse(&id) {
                Ok(id) => {
                    let amount = amount.amount().map_err(|fault| at_row(number, phrase!("amount", fault)))?;
                    let listed = register.ids.entry(id).or_insert(Listed {
                        amount: Kopecks::ZERO,
                        first_row: number,
                        second_row: None,
                    });
                    listed.second_row = listed.second_row.or(Some(number).filter(|_| number != listed.first_row));
                    add(&mut listed.amount, amount)
                        .map_err(|_| at_row(number, words!("total-is-too-large-to-hold")))?;
                    totals.add_row(amount);
                }
                Err(_) if !has_guid && is_labelled_total && (id.is_empty() || is_total_label(&id)) => {
                    if amount.contains(|character: char| character.is_ascii_digit()) {
                        let total = amount.amount().map_err(|fault| at_row(number, phrase!("total", fault)))?;
                        totals.add_total(number, total);
                    }
                }
                Err(_) if !has_guid && id.is_empty() && amount.amount().is_ok_and(|it| totals.is_sum_so_far(it)) => {}
                Err(_) if !has_guid && !amount.contains(|character: char| character.is_ascii_digit()) => {
                    register.reading.passed_over.push(number)
                }
                Err(_) => {
                    return Err(at_row(
                        number,
                        if id.is_empty() { phrase!("id-is-empty") } else { phrase!("id-is-not-guid") },
                    ));
                }
            }
            Ok(())
        })?;
        if register.ids.is_empty() {
            Err(Error::Input(phrase!("it-has-no-rows-with-id")))
        } else {
            Ok(Self {
                reading: Reading { passed_over: register.reading.passed_over, ..reading },
                wrong_totals: totals.wrong(),
                ..register
            })
        }
    }

    pub async fn compare(&self, tx: &mut ReadTx, period: Period) -> Result<Reconciliation> {
        let mut result = Reconciliation::new()?;
        let sorts = Vec::from_iter(self.compare_listed(tx, period, &mut result).await?);
        let note_if_unlisted = |fact: &Fact, sort, id, amount| match sorts.iter().position(|listed| *listed == sort) {
            Some(sort) if period.contains(fact.occurred_at) && !self.ids.contains_key(&id) => {
                result.note_unlisted(id, sort as i64, amount)
            }
            _ => Ok(()),
        };
        let of_days = spans_of_days(tx, period.micros(), 1..=i64::MAX).await?;
        each_amount(tx, of_days, note_if_unlisted).await?;
        result.add_unlisted()?;
        for &WrongTotal { row, stated, sum } in &self.wrong_totals {
            let note = Some(phrase!("rows-add-up", row, sum));
            result.add(Mismatch {
                id: None,
                finding: Finding::TotalDiffers,
                file: Some(stated),
                wallet: None,
                note,
            })?;
        }
        result.with_numbers(tx).await
    }

    /// Returns the sorts of id that the file lists.
    async fn compare_listed(
        &self,
        tx: &mut ReadTx,
        period: Period,
        result: &mut Reconciliation,
    ) -> Result<HashSet<Sort>> {
        let with_cancellation = |id: &Uuid| [*id, Key::new(OperationKind::ReferralCredit, *id).fact_id()];
        let of_ids = spans_of_ids(tx, self.ids.keys().flat_map(with_cancellation)).await?;
        let held = sums(tx, (period, of_ids), |id| self.ids.contains_key(&id)).await?;
        let (mut sorts, mut unposted) = (HashSet::default(), HashSet::default());
        let mut in_order: Vec<_> = self.ids.iter().collect();
        in_order.sort_unstable_by_key(|(_, listed)| listed.first_row);
        for (&id, listed) in in_order {
            // Rewards may use one Guid for two sorts of thing. The file means the one that agrees, if any does.
            let found = Sort::all().filter_map(|sort| Some((sort, *held.get(&(sort, id))?)));
            let found = found.min_by_key(|(_, sum)| (sum.in_period != Some(listed.amount), sum.in_period.is_none()));
            sorts.extend(found.map(|(sort, _)| sort));
            unposted.extend(found.is_none().then_some(id));
            let wallet = found.and_then(|(_, sum)| sum.in_period);
            let (finding, note) = match (listed.second_row, wallet) {
                (Some(second), _) => {
                    (Finding::RepeatedInFile, Some(phrase!("rows-first-second", first = listed.first_row, second)))
                }
                (None, _) if wallet.unwrap_or_default() == listed.amount => {
                    result.matched += 1;
                    continue;
                }
                (None, Some(_)) => (Finding::AmountDiffers, None),
                (None, None) => (
                    Finding::MissingInWallet,
                    found.map(|(_, sum)| phrase!("posted-outside-period-on", day = sum.first_at.day())),
                ),
            };
            result.add(Mismatch { id: Some(id), finding, file: Some(listed.amount), wallet, note })?;
        }
        let name = |id, letter: &Letter| {
            if let Some(sort) = sort_in(letter, id)
                && unposted.remove(&id)
            {
                sorts.insert(sort);
            }
            if self.ids.contains_key(&id) { result.name_letter(id, letter) } else { Ok(()) }
        };
        each_letter(tx, period, name).await.map(|()| sorts)
    }
}

fn sort_in(letter: &Letter, id: Uuid) -> Option<Sort> {
    match letter.topic {
        Topic::Commissions if letter.source_id == Some(id) => Some(Sort::Accrual),
        Topic::Commissions => Some(Sort::Receipt),
        Topic::Payouts if letter.key().is_some_and(|key| key.source == id) => Some(Sort::Item),
        Topic::Payouts => Some(Sort::Order),
        Topic::Referrals => Some(Sort::Referral),
        Topic::Compensations => Some(Sort::Compensation),
        Topic::Resplits | Topic::Returns => None,
    }
}
