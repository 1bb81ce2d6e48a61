//! gRPC's health checking protocol.

use futures_util::stream::{self, StreamExt};
use tonic::{Request, Response, Status};

use super::{Replies, Reply};
use crate::grpc::messages::health_pb::health_check_response::ServingStatus;
use crate::grpc::messages::health_pb::{self as pb, HealthCheckRequest, HealthCheckResponse};
use crate::grpc::messages::pb::judge_service_server::SERVICE_NAME;
use crate::grpc::transport::{Lifecycle, Phase};

/// The server as a whole, and its one service.
const SERVICES: [&str; 2] = ["", SERVICE_NAME];

pub(super) struct Health(pub Lifecycle);

impl Health {
    fn status(&self, service: &str) -> ServingStatus {
        match (SERVICES.contains(&service), self.0.is_serving()) {
            (false, _) => ServingStatus::ServiceUnknown,
            (true, true) => ServingStatus::Serving,
            (true, false) => ServingStatus::NotServing,
        }
    }
}

fn response(status: ServingStatus) -> HealthCheckResponse {
    HealthCheckResponse { status: status.into() }
}

#[tonic::async_trait]
impl pb::health_server::Health for Health {
    type WatchStream = Replies<HealthCheckResponse>;

    async fn check(&self, request: Request<HealthCheckRequest>) -> Reply<HealthCheckResponse> {
        match self.status(&request.get_ref().service) {
            ServingStatus::ServiceUnknown => {
                Err(Status::not_found("no such service; List names them"))
            }
            status => Ok(Response::new(response(status))),
        }
    }

    async fn list(&self, _: Request<pb::HealthListRequest>) -> Reply<pb::HealthListResponse> {
        let statuses = SERVICES.map(|service| (service.to_owned(), response(self.status(service))));
        Ok(Response::new(pb::HealthListResponse { statuses: statuses.into() }))
    }

    async fn watch(&self, request: Request<HealthCheckRequest>) -> Reply<Self::WatchStream> {
        let (now, lifecycle) = (self.status(&request.get_ref().service), self.0.clone());
        let change = stream::once(async move {
            lifecycle.reaches(Phase::Leaving).await;
            ServingStatus::NotServing
        });
        let changes = change.take(usize::from(now == ServingStatus::Serving));
        let statuses = stream::iter([now]).chain(changes).chain(stream::pending());
        Ok(Response::new(statuses.map(|status| Ok(response(status))).boxed()))
    }
}
