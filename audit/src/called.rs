//! The one way in which a person names an account, whichever door they use.

use kernel_store::ReadTx;
use kernel_values::{Lang, phrase, text::IS_EMPTY};
use uuid::Uuid;
use wallet_domain::{Account, AccountKind, directory::searchable};
use wallet_posting::directory;
use wallet_projections::{AccountBalance, account_by_id, balances_of};

use crate::{Error, Result};

/// Of the names that contain a text. Any more, and the text is far from one name.
const CANDIDATES_MAX: i64 = 10_000;
const SUGGESTIONS_MAX: usize = 3;

/// The identifier of those given that a person means, by itself or by its name in either language.
pub fn meant<T: Copy + AsRef<str>>(text: &str, among: impl IntoIterator<Item = T>) -> Option<T> {
    let is_so_named = |identifier: &str| {
        let names = Lang::ALL.into_iter().filter_map(|lang| wallet_domain::WORDS.name(identifier, lang));
        names.chain([identifier.into()]).any(|name| searchable(&name) == searchable(text))
    };
    among.into_iter().find(|identifier| is_so_named(identifier.as_ref()))
}

/// It takes the account's id, or else a kind, a holder or both, as in `Комиссия агентства: ООО «Север»`.
///
/// A holder is an id, a whole name or an ИНН. An account that is named by its kind need not be open yet.
pub async fn account_called(tx: &mut ReadTx, text: &str) -> Result<Account> {
    account_with_hints(tx, text, SUGGESTIONS_MAX).await
}

/// The same for someone who may not read the directory, and so is told no other names.
pub async fn account_called_quietly(tx: &mut ReadTx, text: &str) -> Result<Account> {
    account_with_hints(tx, text, 0).await
}

async fn account_with_hints(tx: &mut ReadTx, text: &str, hints: usize) -> Result<Account> {
    let text = text.trim();
    let unreadable = match text.parse() {
        Ok(account) => return Ok(account),
        Err(_) if text.is_empty() => return Err(Error::Input(IS_EMPTY.into())),
        Err(fault) => fault,
    };
    if let Ok(id) = text.parse::<Uuid>() {
        let unknown = || Error::NotFound(phrase!("no-account-has-id", id = id.to_string()));
        return account_by_id(tx, id).await?.ok_or_else(unknown);
    }
    let (first, rest) = text.split_once(':').unwrap_or((text, ""));
    let (kind, holder) = meant(first, AccountKind::ALL).map_or((None, text), |kind| (Some(kind), rest.trim()));
    let id = id_in(tx, holder).await?;
    if let Some(kind) = kind.filter(|_| id.is_some() || holder.is_empty()) {
        return Account::new(kind, id).map_err(Error::Input);
    }
    let (ids, near) =
        if let Some(id) = id { (vec![id], Vec::new()) } else { holders_called(tx, holder, hints).await? };
    let mut accounts = Vec::new();
    for id in ids {
        let open: Vec<_> = accounts_of(tx, id).await?.iter().map(|found| found.account).collect();
        // A name must not open an agency's account for an agent.
        let is_of_its_sort =
            |new: &Account| open.is_empty() || open.iter().any(|it| is_personal(*it) == is_personal(*new));
        match kind {
            Some(kind) => accounts.extend(Account::new(kind, Some(id)).ok().filter(is_of_its_sort)),
            None => accounts.extend(open),
        }
    }
    accounts.retain(|account| kind.is_some() || !account.kind().is_debt());
    let unknown = phrase!("no-account-is-called", text);
    Err(Error::Input(match accounts[..] {
        [only] => return Ok(only),
        [] if !near.is_empty() => phrase!("did-you-mean", unknown, names = near.join(", ")),
        [] if text.is_ascii() && !text.contains(' ') => unreadable,
        [] => unknown,
        _ => phrase!("several-accounts", text),
    }))
}

fn is_personal(account: Account) -> bool {
    matches!(account.without_debt(), Account::Agent(_) | Account::Referral(_))
}

/// That of a holder who is written as `GUID` or `Name (GUID)`.
async fn id_in(tx: &mut ReadTx, holder: &str) -> Result<Option<Uuid>> {
    let (name, id) = holder.strip_suffix(')').and_then(|rest| rest.rsplit_once('(')).unwrap_or(("", holder));
    let Ok(id) = Uuid::try_parse(id) else { return Ok(None) };
    if name.is_empty() {
        return Ok(Some(id));
    }
    let known = directory::labels_of(tx, [id]).await?.remove(&id).and_then(|label| label.name);
    if known.is_some_and(|known| searchable(&known) != searchable(name.trim())) {
        return Err(Error::Input(phrase!("name-is-not-that-ids", id = id.to_string(), name = name.trim())));
    }
    Ok(Some(id))
}

/// Those with just this name or ИНН, and some names that only contain it. A part of a name moves no money.
async fn holders_called(tx: &mut ReadTx, text: &str, hints: usize) -> Result<(Vec<Uuid>, Vec<String>)> {
    let sought = searchable(text);
    let found = if sought.is_empty() {
        Vec::new()
    } else {
        directory::find(tx, Some(text), Uuid::nil(), CANDIDATES_MAX).await?
    };
    let is_it = |field: &Option<String>| field.as_deref().is_some_and(|it| searchable(it) == sought);
    let (exact, near): (Vec<_>, Vec<_>) = found.into_iter().partition(|(_, it)| is_it(&it.name) || is_it(&it.inn));
    let names = near.into_iter().filter_map(|(_, label)| label.name).take(hints);
    Ok((exact.into_iter().map(|(id, _)| id).collect(), names.collect()))
}

/// A mistyped holder must not pass for one with nothing to show.
pub async fn open_account_called(tx: &mut ReadTx, text: &str) -> Result<AccountBalance> {
    let account = account_called(tx, text).await?;
    let open = balances_of(tx, [account.id()]).await?.pop();
    open.ok_or_else(|| Error::NotFound(phrase!("account-has-no-entries", account)))
}

/// The account with this id, or the accounts of this holder.
pub(crate) async fn accounts_of(tx: &mut ReadTx, id: Uuid) -> Result<Vec<AccountBalance>> {
    let held = Account::all_of(id).map(Account::id);
    let mut found = balances_of(tx, held.chain([id])).await?;
    found.sort_unstable_by_key(|found| found.account);
    Ok(found)
}
