//! A proxy's own error page, as the gRPC status that it stands for.

use std::task::{Context, Poll};

use futures_util::TryFutureExt;
use futures_util::future::MapOk;
use http::{HeaderValue, Request, Response};
use tonic::body::Body;
use tonic::codegen::Service;
use tonic::transport::Channel;
use tonic::transport::channel::ResponseFuture;
use tonic::{Code, Status};

/// Without this, tonic would take the page for a damaged message.
#[derive(Clone, Debug)]
pub(super) struct Proxied(pub Channel);

impl Service<Request<Body>> for Proxied {
    type Response = Response<Body>;
    type Error = tonic::transport::Error;
    type Future = MapOk<ResponseFuture, fn(Response<Body>) -> Response<Body>>;

    fn poll_ready(&mut self, context: &mut Context<'_>) -> Poll<Result<(), Self::Error>> {
        self.0.poll_ready(context)
    }

    fn call(&mut self, request: Request<Body>) -> Self::Future {
        self.0.call(request).map_ok(as_grpc)
    }
}

/// By the table in gRPC's own `http-grpc-status-mapping.md`.
fn as_grpc(response: Response<Body>) -> Response<Body> {
    let code = match response.status().as_u16() {
        _ if response.headers().contains_key("grpc-status") => return as_sent(response),
        200 => return response,
        400 => Code::Internal,
        401 => Code::Unauthenticated,
        403 => Code::PermissionDenied,
        404 => Code::Unimplemented,
        429 | 502..=504 => Code::Unavailable,
        _ => Code::Unknown,
    };
    let message = format!("a proxy answered with HTTP {}", response.status());
    as_sent(Status::new(code, message).into_http())
}

/// Marks a status that the other end sent in place of a reply, unlike those that tonic makes up.
pub(super) const WAS_SENT: &str = "oxo-status-was-sent";

fn as_sent(mut response: Response<Body>) -> Response<Body> {
    response.headers_mut().insert(WAS_SENT, HeaderValue::from_static(""));
    response
}
