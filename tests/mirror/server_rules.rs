//! What the mirror takes a server to do. On a real one, these show whether the stand-in is true to it.

use kurrentdb::{CurrentRevision, DeleteStreamOptions, Error};

use super::*;

fn events(ids: &[Uuid], bytes: usize) -> Vec<EventData> {
    ids.iter().map(|id| EventData::json("Test", &"x".repeat(bytes)).unwrap().id(*id)).collect()
}

#[tokio::test(flavor = "multi_thread")]
async fn an_append_goes_only_where_it_says_and_only_once() {
    let (mirror, ids) = (Mirror::new().await, [(); 3].map(|()| Uuid::new_v4()));
    assert!(matches!(mirror.events().await, Err(Error::ResourceNotFound)));
    for _ in 0..2 {
        assert_eq!(mirror.append(StreamState::NoStream, events(&ids[..2], 1)).await.unwrap().next_expected_version, 1);
    }
    for (expected, ids) in [(StreamState::NoStream, &ids[..]), (StreamState::StreamRevision(2), &ids[2..])] {
        let answer = mirror.append(expected, events(ids, 1)).await;
        assert!(matches!(answer, Err(Error::WrongExpectedVersion { current: CurrentRevision::Current(1), .. })));
    }
    assert_eq!(mirror.length().await, 2);
}

/// A real server must run with `MaxAppendSize` at 1 MiB for this one.
#[tokio::test(flavor = "multi_thread")]
async fn an_append_over_the_limit_is_refused_whole() {
    let (mirror, ids) = (Mirror::new().await, [(); 3].map(|()| Uuid::new_v4()));
    assert!(matches!(mirror.append(StreamState::NoStream, events(&ids, 400_000)).await, Err(Error::Grpc { .. })));
    assert_eq!(mirror.length().await, 0);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_soft_deleted_stream_looks_new_and_can_be_written_over() {
    let mirror = Mirror::new().await;
    mirror.append(StreamState::NoStream, events(&[Uuid::new_v4()], 1)).await.unwrap();
    mirror.client.delete_stream(mirror.stream.as_str(), &DeleteStreamOptions::default()).await.unwrap();
    assert!(matches!(mirror.events().await, Err(Error::ResourceNotFound)));
    let again = mirror.append(StreamState::NoStream, events(&[Uuid::new_v4()], 1)).await.unwrap();
    assert_eq!(again.next_expected_version, 1);
}
