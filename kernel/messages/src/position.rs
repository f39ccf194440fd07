//! A `MessageId` that holds its event's position in the outbox of rewards.
//!
//! A fact keeps its message's id, so the wallet can tell which facts lie past the position that rewards' balances are
//! as of. The id is a UUID of version 8: six bytes of position, and a mark in place of the last two.

use uuid::Uuid;

const MARK: [u8; 2] = *b"po";

/// `random` keeps it unique even if a restored store gives a position out again.
pub fn message_id(position: i64, random: Uuid) -> Uuid {
    let mut bytes = random.into_bytes();
    bytes[..6].copy_from_slice(&position.to_be_bytes()[2..]);
    bytes[14..].copy_from_slice(&MARK);
    Uuid::new_v8(bytes)
}

pub fn position_in(message_id: &str) -> Option<i64> {
    let id =
        Uuid::try_parse(message_id).ok().filter(|id| id.get_version_num() == 8 && id.as_bytes().ends_with(&MARK))?;
    Some((id.as_u64_pair().0 >> 16).cast_signed())
}
