//! Ids that follow from what they name. A step that is entered again after a restore then gets the id that the wallet
//! knows it by, and moves nothing twice.

use std::fmt::Display;

use uuid::Uuid;

const MARK: [u8; 2] = *b"id";

/// Of the `ordinal`-th thing of a kind that belongs to `owner`.
pub(crate) fn derived(owner: Uuid, kind: &str, ordinal: impl Display) -> Uuid {
    let mut bytes = Uuid::new_v5(&owner, format!("{kind} {ordinal}").as_bytes()).into_bytes();
    bytes[14..].copy_from_slice(&MARK);
    Uuid::new_v8(bytes)
}

/// What the wallet knows a share's `ordinal`-th settled compensation by.
pub(crate) fn of_compensation(share_id: Uuid, ordinal: impl Display) -> Uuid {
    derived(share_id, "compensation", ordinal)
}

/// No caller may choose such an id, or it could take that of a deal that is still to come.
pub fn is_derived(id: Uuid) -> bool {
    id.get_version_num() == 8 && id.as_bytes().ends_with(&MARK)
}
