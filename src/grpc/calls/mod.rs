//! What each RPC does.

mod batch_call;
mod check_call;
mod handler;
mod health;
mod question;
mod reflection;
mod request;
mod routes;
mod searches;
mod service;
mod text_call;
mod turns;
mod work;

pub(super) use handler::Shared;
pub(super) use routes::routes;
pub(crate) use searches::SearchPool;
