//! A method, as the transport sees it.

use std::convert::Infallible;
use std::sync::Arc;

use futures_util::future::BoxFuture;
use http::{Request, Response};
use tonic::body::Body;

use super::context::CallContext;
use super::upload::Upload;

type Answering = BoxFuture<'static, Result<Response<Body>, Infallible>>;
type Handler = dyn Fn(Request<Upload>, &Arc<CallContext>) -> Answering + Send + Sync;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Access {
    /// Needs the token, and counts as one of the server's streams.
    Guarded,
    /// Needs neither, so that probes work under load and strangers cannot use up the streams.
    Open,
    /// The same, and it is silent by nature and never ends by itself.
    OpenWatch,
}

pub(crate) struct Route {
    pub path: String,
    /// For metrics and logs, which never hold a client's own words.
    pub label: String,
    pub access: Access,
    /// Whether its request is a stream of messages.
    pub is_stream: bool,
    pub message_bytes: usize,
    /// The most that answering a message of a given length can take, beside the message.
    pub work_bytes: fn(usize) -> usize,
    pub handler: Box<Handler>,
}
