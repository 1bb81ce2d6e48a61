//! The answers to requests that are no gRPC calls.

use http::header::{ALLOW, CONTENT_TYPE};
use http::{HeaderValue, Method, Request, Response, StatusCode};
use tonic::Status;

use super::phase::Lifecycle;

pub(super) const NOT_GRPC: &str =
    "This is Oxo, a gRPC service over HTTP/2. Try: grpcurl HOST:PORT list\n";

/// The answer to `GET` or `HEAD /health`, for a proxy or a probe that speaks no gRPC.
pub(super) fn health_page<T>(
    request: &Request<T>,
    lifecycle: &Lifecycle,
) -> Option<Response<&'static str>> {
    if request.uri().path() != "/health" {
        return None;
    }
    let (status, text) = match lifecycle.is_serving() {
        true => (StatusCode::OK, "SERVING\n"),
        false => (StatusCode::SERVICE_UNAVAILABLE, "NOT_SERVING\n"),
    };
    let mut page = Response::new(match *request.method() {
        Method::GET => text,
        Method::HEAD => "",
        _ => return None,
    });
    *page.status_mut() = status;
    Some(page)
}

/// The answer to a request that is no gRPC call. A browser or a plain HTTP probe would take the 200
/// of a gRPC error for success.
pub(super) fn refusal_page<T>(request: &Request<T>) -> Option<Response<&'static str>> {
    let kind = request.headers().get(CONTENT_TYPE);
    let status = match request.method() {
        _ if !kind.is_some_and(|kind| kind.as_bytes().starts_with(b"application/grpc")) => {
            StatusCode::UNSUPPORTED_MEDIA_TYPE
        }
        &Method::POST => return None,
        _ => StatusCode::METHOD_NOT_ALLOWED,
    };
    let refusal = Status::internal("expected a gRPC request, which is a POST").into_http::<()>();
    let mut page = refusal.map(|()| if request.method() == Method::HEAD { "" } else { NOT_GRPC });
    *page.status_mut() = status;
    page.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static("text/plain"));
    page.headers_mut().insert(ALLOW, HeaderValue::from_static("POST"));
    Some(page)
}
