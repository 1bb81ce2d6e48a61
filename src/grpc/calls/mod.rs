//! What each RPC does.

mod batch_call;
mod check_call;
mod cost;
mod facts_call;
mod handler;
mod health;
mod jobs;
mod question;
mod reflection;
mod request;
mod routes;
mod searches;
mod service;
mod text_call;
mod time_slices;

pub(super) use handler::Shared;
pub(super) use routes::routes;
pub(crate) use searches::SearchPool;

type Reply<T> = Result<tonic::Response<T>, tonic::Status>;
/// The messages of a reply that is a stream.
type Replies<T> = futures_util::stream::BoxStream<'static, Result<T, tonic::Status>>;
