use std::{
    pin::Pin,
    task::{Context, Poll, ready},
};

use axum::body::{Body, Bytes, HttpBody};
use hyper::body::{Frame, SizeHint};

/// Given a body whole, the connection would buffer it and drop its guard at once.
pub(crate) const CHUNK_BYTES: usize = 64 << 10;

/// Keeps `guard` until the client has taken the body, or has gone.
pub(crate) fn holding(body: Body, guard: impl Send + Unpin + 'static) -> Body {
    Body::new(HeldBody { body, rest: Bytes::new(), _guard: guard })
}

struct HeldBody<Guard> {
    body: Body,
    rest: Bytes,
    _guard: Guard,
}

impl<Guard: Unpin> HttpBody for HeldBody<Guard> {
    type Data = Bytes;
    type Error = axum::Error;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
    ) -> Poll<Option<Result<Frame<Bytes>, axum::Error>>> {
        if self.rest.is_empty() {
            let Some(frame) = ready!(Pin::new(&mut self.body).poll_frame(context)) else { return Poll::Ready(None) };
            self.rest = frame?.into_data().unwrap_or_default();
        }
        let length = self.rest.len().min(CHUNK_BYTES);
        Poll::Ready(Some(Ok(Frame::data(self.rest.split_to(length)))))
    }

    fn size_hint(&self) -> SizeHint {
        self.body.size_hint() + SizeHint::with_exact(self.rest.len() as u64)
    }
}
