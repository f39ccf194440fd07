//! COPY, on a task of its own: the caller goes on with its work while the server takes the rows.

use std::num::TryFromIntError;

use tokio::{
    sync::mpsc::{Receiver, Sender, channel},
    task::JoinHandle,
};

use super::Link;
use crate::{Failure, Result, Rows, StoreError, Value};

const HEADER: &[u8] = b"PGCOPY\n\xff\r\n\0\0\0\0\0\0\0\0\0";
const TRAILER: [u8; 2] = (-1_i16).to_be_bytes();
const PIECE_BYTES: usize = 64 << 10;
/// How far the caller may run ahead of the server.
const PIECES_QUEUED_MAX: usize = 64;

/// Gives the connection back, with what came of the COPY.
pub(super) type Copying = JoinHandle<(Link, Result<()>)>;

/// The caller's end. If it is dropped before it is finished, the COPY fails.
pub struct CopyIn {
    pieces: Sender<Piece>,
    bytes: Vec<u8>,
}

struct Piece {
    bytes: Vec<u8>,
    is_last: bool,
}

impl CopyIn {
    pub(super) fn start(mut link: Link, table: &str, columns: &str) -> (Self, Copying) {
        let sql = format!("COPY {table} ({columns}) FROM STDIN (FORMAT binary)");
        let (pieces, queued) = channel(PIECES_QUEUED_MAX);
        let copying = tokio::spawn(async move {
            let copied = send_all(&mut link, &sql, queued).await;
            (link, copied)
        });
        (Self { pieces, bytes: HEADER.to_vec() }, copying)
    }

    pub async fn add(&mut self, rows: &Rows<'_>) -> Result<()> {
        let too_large = |_| StoreError::Failed(Failure::Statement, "a row is too large to store".into());
        for row in rows.iter() {
            encode(row, &mut self.bytes).map_err(too_large)?;
            if self.bytes.len() >= PIECE_BYTES {
                let bytes = std::mem::replace(&mut self.bytes, Vec::with_capacity(2 * PIECE_BYTES));
                // If the task has ended, it has the error.
                self.pieces.send(Piece { bytes, is_last: false }).await.ok();
            }
        }
        Ok(())
    }

    pub async fn finish(mut self) {
        self.bytes.extend(TRAILER);
        self.pieces.send(Piece { bytes: self.bytes, is_last: true }).await.ok();
    }
}

async fn send_all(Link { connection, watch }: &mut Link, sql: &str, mut queued: Receiver<Piece>) -> Result<()> {
    let mut copy = watch.call(connection.copy_in_raw(sql)).await?;
    while let Some(Piece { bytes, is_last }) = queued.recv().await {
        watch.call(copy.send(bytes)).await?;
        if is_last {
            return watch.call(copy.finish()).await.map(drop);
        }
    }
    Err(StoreError::Failed(Failure::Statement, "an insert was given up".into()))
}

fn encode(row: &[Value<'_>], out: &mut Vec<u8>) -> Result<(), TryFromIntError> {
    out.extend(i16::try_from(row.len())?.to_be_bytes());
    for value in row {
        let bytes: &[u8] = match value {
            Value::Int(Some(number)) => &number.to_be_bytes(),
            Value::Uuid(Some(id)) => id.as_bytes(),
            Value::Text(Some(text)) => text.as_bytes(),
            Value::Bytes(Some(bytes)) => bytes,
            Value::Int(None) | Value::Uuid(None) | Value::Text(None) | Value::Bytes(None) => {
                out.extend((-1_i32).to_be_bytes());
                continue;
            }
        };
        out.extend(i32::try_from(bytes.len())?.to_be_bytes());
        out.extend_from_slice(bytes);
    }
    Ok(())
}
