use wallet_domain::{Account, Code, Concerns, Draft, Key, Kopecks, Operation, OperationKind, named_enum};

use super::{Reader, Reading, item, money::Money, transfer};
use crate::json::{Field, Read};

named_enum! {
    enum Status {
        Pending = "Pending",
        Approved = "Approved",
        Paid = "Paid",
        Cancelled = "Cancelled",
    }
}

enum Step {
    Approve,
    TakeBack,
    Pay,
    Nothing,
}

pub(super) fn read(message: Field<'_>, reader: Reader) -> Read<Reading<'_>> {
    let [id, partner, amount, status, from, to, changed_at, version] = message.fields(&[
        "Id",
        "PartnerUserId",
        "Amount",
        "Status",
        "FromStatus",
        "ToStatus",
        "ChangedAt",
        "ContractVersion",
    ])?;
    let credit = id.guid().map(|id| Key::new(OperationKind::ReferralCredit, id));
    let approve = || {
        let money = Money::read(amount)?;
        if money.kopecks()? == Kopecks::ZERO {
            return Ok(Operation::Ignore);
        }
        let (currency, key) = (reader.currency(&money, [])?, credit.clone()?);
        Ok(Operation::Post(Draft {
            key,
            occurred_at: changed_at.time()?,
            transaction: transfer(Account::Settlement, Account::Referral(partner.guid()?), money.amount()?)?,
            concerns: Concerns { currency: Some(currency), referral: Some(key.source), ..Concerns::default() },
        }))
    };
    let take_back = || Ok(Operation::Reverse { original: credit.clone()?, occurred_at: changed_at.time()? });
    let pay = || {
        let amount = Money::read(amount).and_then(|money| reader.currency(&money, []).and_then(|_| money.kopecks()));
        Ok(Operation::ReferralPaid { credit: credit.clone()?, amount })
    };
    let readable = credit.clone().ok();
    let (key, operation) = match step(status, from, to) {
        Ok(Step::Approve) => (readable, approve()),
        Ok(Step::TakeBack) => (readable.map(Key::correction), take_back()),
        Ok(Step::Pay) => (None, pay()),
        Ok(Step::Nothing) => (None, Ok(Operation::Ignore)),
        Err(refusal) => (None, Err(refusal)),
    };
    let id = readable.map(|key| key.source);
    let items = vec![item(id, key, operation, || partner.guid().into_iter().collect())];
    Ok(Reading { id, contract_version: version.given(), items })
}

fn step(status: Field<'_>, from: Field<'_>, to: Field<'_>) -> Read<Step> {
    use Status::{Approved, Cancelled, Paid, Pending};
    let is_created_event = to.is_absent() && status.choice() == Ok(Pending);
    if is_created_event {
        return Ok(Step::Nothing);
    }
    let after = to.choice()?;
    let before = match from.choice() {
        Err(refusal) if refusal.code == Code::Malformed && after != Cancelled => None,
        read => Some(read?),
    };
    match (before, after) {
        (None | Some(Pending), Approved) => Ok(Step::Approve),
        (None | Some(Approved), Paid) => Ok(Step::Pay),
        (Some(Approved), Cancelled) => Ok(Step::TakeBack),
        (None, Pending | Cancelled) | (Some(Pending), Cancelled) => Ok(Step::Nothing),
        (Some(before), _) => {
            Err(to.refuse(Code::UnknownEnum, format_args!("is {after}, which cannot follow {before}")))
        }
    }
}
