use uuid::Uuid;
use wallet_domain::{Code, Kopecks, named_enum};

use super::money::Money;
use crate::json::{Field, Read};

named_enum! {
    enum Recipient {
        Platform = "Platform",
        Agency = "Agency",
        Agent = "Agent",
    }
}

const ROW: &[&str; 3] = &["RecipientType", "RecipientUserId", "Amount"];

/// A list of distribution rows: exactly one for each recipient.
pub(super) struct Shares<'a> {
    pub agent_id: Uuid,
    pub platform: Kopecks,
    pub agency: Kopecks,
    pub agent: Kopecks,
    pub money: [Money<'a>; 3],
}

impl<'a> Shares<'a> {
    pub fn read(list: Field<'a>) -> Read<Self> {
        let wrong = || list.refuse(Code::UnknownEnum, "must have exactly one Platform, one Agency and one Agent row");
        let mut rows = [None; 3];
        for row in list.list(rows.len())?.filter(|found| found.len() == rows.len()).ok_or_else(wrong)? {
            let [recipient, user, amount] = row.fields(ROW)?;
            rows[recipient.choice::<Recipient>()? as usize] = Some((user, amount));
        }
        let [Some((_, platform)), Some((_, agency)), Some((user, agent))] = rows else { return Err(wrong()) };
        if user.is_absent() {
            return Err(user.refuse(Code::UnknownEnum, "is missing from the Agent row"));
        }
        let money = [Money::read(platform)?, Money::read(agency)?, Money::read(agent)?];
        let (platform, agency, agent) = (money[0].kopecks()?, money[1].kopecks()?, money[2].kopecks()?);
        Ok(Self { agent_id: user.guid()?, platform, agency, agent, money })
    }

    pub fn total(&self) -> Kopecks {
        Kopecks(self.platform.0 + self.agency.0 + self.agent.0)
    }
}

/// Whoever a message that cannot be read as a whole seems to name.
pub(super) fn holders(tenant: Field<'_>, list: Field<'_>) -> Vec<Uuid> {
    let rows = list.list(super::payout::ITEMS_MAX).ok().flatten().unwrap_or_default();
    let users = rows.into_iter().filter_map(|row| row.fields(&["RecipientUserId"]).ok()?[0].guid().ok());
    users.chain(tenant.guid()).collect()
}
