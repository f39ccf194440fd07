//! KurrentDB's `Streams` service in memory, over real gRPC. Each rule names the server's source file that has it.

use std::{
    collections::{HashMap, HashSet},
    sync::{Arc, Mutex},
};

use axum::{
    Router,
    body::Body,
    extract::{Path, Request, State},
    http::HeaderMap,
    response::Response,
    routing::post,
};
use futures_util::{TryStreamExt, stream};
use serde_json::{Value, json};
use tonic::{Status, Streaming, codec::ProstCodec, server::Grpc};
use tower::service_fn;

use super::protocol::*;

/// `MaxAppendSize` in ClusterVNodeOptions.cs.
const APPEND_BYTES_MAX: usize = 1 << 20;

/// `VNodeState` in gossip.proto.
const LEADER: i32 = 8;

#[derive(Default)]
struct Streams {
    events: HashMap<Vec<u8>, Vec<Proposed>>,
    tombstones: HashSet<Vec<u8>>,
}

/// Returns its URL. It runs until the test ends.
pub async fn start() -> String {
    start_refusing(|_| None).await
}

/// `refusal` sees each call to the `Streams` and `Gossip` services first.
pub async fn start_refusing(refusal: impl Fn(&HeaderMap) -> Option<Status> + Clone + Send + Sync + 'static) -> String {
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("kurrentdb://{}?tls=false", listener.local_addr().unwrap());
    let guarded = move |streams, path: Path<(String, String)>, request: Request| async move {
        match (path.0.0.ends_with(".Streams") || path.0.0.ends_with(".Gossip"))
            .then(|| refusal(request.headers()))
            .flatten()
        {
            Some(status) => status.into_http(),
            None => answer(streams, path, request).await,
        }
    };
    let router = Router::new().route("/{service}/{method}", post(guarded)).with_state(Arc::default());
    tokio::spawn(axum::serve(listener, router).into_future());
    url
}

async fn answer(
    State(streams): State<Arc<Mutex<Streams>>>,
    Path((service, method)): Path<(String, String)>,
    request: Request,
) -> Response {
    let streams = || streams.lock().unwrap();
    match method.as_str() {
        "Append" => {
            let append = |call: tonic::Request<Streaming<WriteRequest>>| async {
                let parts = call.into_inner().try_collect().await?;
                streams().append(parts).map(tonic::Response::new).map_err(|status| *status)
            };
            Grpc::new(ProstCodec::default()).client_streaming(service_fn(append), request).await
        }
        // Gossip.cs. This node is its cluster's leader.
        "Read" if service.ends_with(".Gossip") => {
            let port = request.uri().port_u16().unwrap().into();
            let end_point = Some(EndPoint { address: "127.0.0.1".into(), port });
            let members = vec![Member { state: LEADER, is_alive: true, end_point }];
            let gossip =
                |_: tonic::Request<Empty>| async { Ok(tonic::Response::new(Cluster { members: members.clone() })) };
            Grpc::new(ProstCodec::default()).unary(service_fn(gossip), request).await
        }
        "Read" => {
            let read = |call: tonic::Request<ReadRequest>| async {
                let answers = streams().read(call.into_inner().options.unwrap()).map_err(|status| *status)?;
                Ok(tonic::Response::new(stream::iter(answers.into_iter().map(Ok))))
            };
            Grpc::new(ProstCodec::default()).server_streaming(service_fn(read), request).await
        }
        "Delete" | "Tombstone" => {
            let delete = |call: tonic::Request<WriteRequest>| async {
                streams().delete(call.into_inner().options.unwrap().stream.unwrap().bytes, method == "Tombstone");
                Ok(tonic::Response::new(DeleteResponse { position: Some(Position::default()) }))
            };
            Grpc::new(ProstCodec::default()).unary(service_fn(delete), request).await
        }
        _ => Status::unimplemented("").into_http(),
    }
    .map(Body::new)
}

/// RpcExceptions.cs
pub fn exception(name: &str, mut status: Status) -> Box<Status> {
    status.metadata_mut().insert("exception", name.parse().unwrap());
    status.into()
}

impl Streams {
    fn open(&mut self, name: &[u8]) -> Result<&mut Vec<Proposed>, Box<Status>> {
        if self.tombstones.contains(name) {
            return Err(exception("stream-deleted", Status::failed_precondition("the stream is deleted")));
        }
        Ok(self.events.entry(name.into()).or_default())
    }

    fn setting(&self, name: &[u8], setting: &str) -> Option<u64> {
        let metadata = self.events.get(&[b"$$", name].concat())?.last()?;
        serde_json::from_slice::<Value>(&metadata.data).ok()?[setting].as_u64()
    }

    fn is_soft_deleted(&self, name: &[u8]) -> bool {
        self.setting(name, "$tb") == Some(i64::MAX.unsigned_abs())
    }

    fn truncate_before(&mut self, name: &[u8], revision: u64) {
        let metadata = [("type", "$metadata"), ("content-type", "application/json")];
        self.events.entry([b"$$", name].concat()).or_default().push(Proposed {
            id: Some(Id { structured: None, string: Some(uuid::Uuid::new_v4().to_string()) }),
            metadata: metadata.map(|(key, value)| (key.into(), value.into())).into(),
            data: json!({"$tb": revision}).to_string().into(),
            ..Proposed::default()
        });
    }

    fn delete(&mut self, name: Vec<u8>, for_good: bool) {
        if for_good { _ = self.tombstones.insert(name) } else { self.truncate_before(&name, i64::MAX.unsigned_abs()) }
    }

    /// Streams.Append.cs, and `CheckCommit` in IndexWriter.cs
    fn append(&mut self, parts: Vec<WriteRequest>) -> Result<AppendResponse, Box<Status>> {
        let WriteOptions { stream, revision, no_stream } = parts[0].options.clone().unwrap();
        let (name, new): (_, Vec<_>) = (stream.unwrap().bytes, parts.into_iter().filter_map(|it| it.event).collect());
        let size = |event: &Proposed| event.data.len() + event.custom_metadata.len() + 2 * event.metadata["type"].len();
        if new.iter().map(size).sum::<usize>() > APPEND_BYTES_MAX {
            return Err(exception("maximum-append-size-exceeded", Status::invalid_argument("the append is too large")));
        }
        let is_soft_deleted = self.is_soft_deleted(&name);
        let events = self.open(&name)?;
        let (length, count) = (events.len() as u64, new.len() as u64);
        let start = revision.map(|revision| revision + 1).or(no_stream.as_ref().map(|_| 0)).unwrap_or(length);
        let there = events.iter().skip(start.try_into().unwrap()).take(new.len());
        let is_repeat = there.map(|event| &event.id).eq(new.iter().map(|event| &event.id));
        let success = |end: u64| AppendResponse {
            success: Some(Success { revision: Some(end - 1), position: Some(Position::default()) }),
            wrong_revision: None,
        };
        if is_repeat {
            return Ok(success(start + count));
        }
        if start != length && !(is_soft_deleted && start == 0) {
            let (current, current_no_stream) = (length.checked_sub(1), (length == 0).then_some(Empty {}));
            let wrong = WrongRevision { current, current_no_stream, expected: revision, expected_no_stream: no_stream };
            return Ok(AppendResponse { success: None, wrong_revision: Some(wrong) });
        }
        events.extend(new);
        if is_soft_deleted {
            self.truncate_before(&name, length);
        }
        Ok(success(length + count))
    }

    /// IndexReader.cs, and Enumerator.ReadStreamForwards.cs
    fn read(&mut self, ReadOptions { from, backwards, count }: ReadOptions) -> Result<Vec<ReadResponse>, Box<Status>> {
        let ReadFrom { stream, revision } = from.unwrap();
        let name = &stream.as_ref().unwrap().bytes;
        let (length, nothing) = (self.open(name)?.len() as u64, ReadResponse::default);
        if length == 0 || self.is_soft_deleted(name) {
            return Ok(vec![ReadResponse { not_found: Some(Empty {}), ..nothing() }]);
        }
        let kept = self.setting(name, "$maxCount").unwrap_or(length);
        let first = self.setting(name, "$tb").unwrap_or(0).max(length.saturating_sub(kept));
        let revisions: Vec<_> = if backwards {
            let end = revision.map_or(length, |revision| length.min(revision + 1));
            (first.max(end.saturating_sub(count))..end).rev().collect()
        } else {
            let start = first.max(revision.unwrap_or(0));
            (start..length.min(start.saturating_add(count))).collect()
        };
        let event = |revision: u64| {
            let Proposed { id, mut metadata, data, .. } = self.events[name][usize::try_from(revision).unwrap()].clone();
            metadata.insert("created".into(), "0".into());
            let event = Some(Recorded { id, stream: stream.clone(), revision, metadata, data });
            ReadResponse { event: Some(Resolved { event, commit_position: Some(0) }), ..nothing() }
        };
        let end = ReadResponse { last_revision: Some(length - 1), ..nothing() };
        Ok(revisions.into_iter().map(event).chain([end]).collect())
    }
}
