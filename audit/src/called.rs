//! Finding an account by the words that reports show for it, such as `Комиссия агентства: Север`.

use kernel_store::ReadTx;
use kernel_values::text::guid_in;
use uuid::Uuid;
use wallet_domain::{Account, AccountKind, directory::searchable};
use wallet_posting::directory;

use crate::{AccountName, Error, Result, explain, vocabulary::meant};

const CANDIDATES_MAX: i64 = 100;

/// It takes a kind, a holder, or both. A holder is an id, a name or an ИНН.
pub async fn account_called(tx: &mut ReadTx, text: &str) -> Result<Account> {
    if let Ok(AccountName::Named(account)) = text.parse() {
        return Ok(account);
    }
    let (first, rest) = text.split_once(':').unwrap_or((text, ""));
    let (kind, holder) = meant(first, AccountKind::ALL).map_or((None, text), |kind| (Some(kind), rest.trim()));
    let id = guid_in(holder);
    if let Some(kind) = kind.filter(|_| id.is_some() || holder.is_empty()) {
        return Account::new(kind, id).map_err(|fault| Error::Input(fault.to_string()));
    }
    let mut ids = Vec::from_iter(id);
    if id.is_none() && !searchable(holder).is_empty() {
        let found = directory::find(tx, Some(holder), Uuid::nil(), CANDIDATES_MAX).await?;
        let is_exact = |name: &Option<String>| name.as_deref().map(searchable) == Some(searchable(holder));
        let has_exact = found.iter().any(|(_, label)| is_exact(&label.name));
        ids.extend(found.iter().filter(|(_, label)| !has_exact || is_exact(&label.name)).map(|(id, _)| *id));
    }
    let mut accounts = Vec::new();
    for id in ids {
        match kind {
            Some(kind) => accounts.extend(Account::new(kind, Some(id))),
            None => accounts.extend(explain::accounts(tx, id).await?.iter().map(|found| found.account)),
        }
    }
    accounts.retain(|account| kind.is_some() || !account.kind().is_debt());
    match accounts[..] {
        [only] => Ok(only),
        [] => Err(Error::Input(format!("no account is called \"{text}\""))),
        _ => Err(Error::Input(format!("several accounts are called \"{text}\"; give its kind, or its holder's id"))),
    }
}
