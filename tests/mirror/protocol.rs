//! The fields of KurrentDB's `Streams` service that the stand-in uses. A oneof is laid out as optional fields, which
//! is the same on the wire.

use std::collections::HashMap;

macro_rules! messages {
    ($($name:ident { $($field:ident: $type:ty = [$($wire:tt)+]),* $(,)? })+) => {$(
        #[derive(Clone, PartialEq, prost::Message)]
        pub struct $name {
            $(#[prost($($wire)+)] pub $field: $type,)*
        }
    )+};
}

messages! {
    Empty {}
    Name { bytes: Vec<u8> = [bytes = "vec", tag = "3"] }
    Id {
        structured: Option<Halves> = [message, optional, tag = "1"],
        string: Option<String> = [string, optional, tag = "2"],
    }
    Halves { high: i64 = [int64, tag = "1"], low: i64 = [int64, tag = "2"] }
    Position { commit: u64 = [uint64, tag = "1"], prepare: u64 = [uint64, tag = "2"] }

    WriteRequest {
        options: Option<WriteOptions> = [message, optional, tag = "1"],
        event: Option<Proposed> = [message, optional, tag = "2"],
    }
    WriteOptions {
        stream: Option<Name> = [message, optional, tag = "1"],
        revision: Option<u64> = [uint64, optional, tag = "2"],
        no_stream: Option<Empty> = [message, optional, tag = "3"],
    }
    Proposed {
        id: Option<Id> = [message, optional, tag = "1"],
        metadata: HashMap<String, String> = [map = "string, string", tag = "2"],
        custom_metadata: Vec<u8> = [bytes = "vec", tag = "3"],
        data: Vec<u8> = [bytes = "vec", tag = "4"],
    }
    AppendResponse {
        success: Option<Success> = [message, optional, tag = "1"],
        wrong_revision: Option<WrongRevision> = [message, optional, tag = "2"],
    }
    Success {
        revision: Option<u64> = [uint64, optional, tag = "1"],
        position: Option<Position> = [message, optional, tag = "3"],
    }
    WrongRevision {
        current: Option<u64> = [uint64, optional, tag = "6"],
        current_no_stream: Option<Empty> = [message, optional, tag = "7"],
        expected: Option<u64> = [uint64, optional, tag = "8"],
        expected_no_stream: Option<Empty> = [message, optional, tag = "11"],
    }
    DeleteResponse { position: Option<Position> = [message, optional, tag = "1"] }

    ReadRequest { options: Option<ReadOptions> = [message, optional, tag = "1"] }
    ReadOptions {
        from: Option<ReadFrom> = [message, optional, tag = "1"],
        backwards: bool = [bool, tag = "3"],
        count: u64 = [uint64, tag = "5"],
    }
    ReadFrom {
        stream: Option<Name> = [message, optional, tag = "1"],
        revision: Option<u64> = [uint64, optional, tag = "2"],
    }
    ReadResponse {
        event: Option<Resolved> = [message, optional, tag = "1"],
        not_found: Option<Empty> = [message, optional, tag = "4"],
        last_revision: Option<u64> = [uint64, optional, tag = "6"],
    }
    Resolved {
        event: Option<Recorded> = [message, optional, tag = "1"],
        commit_position: Option<u64> = [uint64, optional, tag = "3"],
    }
    Recorded {
        id: Option<Id> = [message, optional, tag = "1"],
        stream: Option<Name> = [message, optional, tag = "2"],
        revision: u64 = [uint64, tag = "3"],
        metadata: HashMap<String, String> = [map = "string, string", tag = "6"],
        data: Vec<u8> = [bytes = "vec", tag = "8"],
    }
}

#[derive(Clone, prost::Message)]
pub struct Cluster {
    #[prost(message, repeated, tag = "1")]
    pub members: Vec<Member>,
}

#[derive(Clone, prost::Message)]
pub struct Member {
    #[prost(int32, tag = "3")]
    pub state: i32,
    #[prost(bool, tag = "4")]
    pub is_alive: bool,
    #[prost(message, optional, tag = "5")]
    pub end_point: Option<EndPoint>,
}

#[derive(Clone, prost::Message)]
pub struct EndPoint {
    #[prost(string, tag = "1")]
    pub address: String,
    #[prost(uint32, tag = "2")]
    pub port: u32,
}
