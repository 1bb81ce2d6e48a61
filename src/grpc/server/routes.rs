//! The services behind the gate: the judge, health and reflection.

use std::convert::Infallible;

use futures_util::future::{BoxFuture, FutureExt};
use http::{Request, Response};
use tonic::Status;
use tonic::body::Body;
use tonic::codec::CompressionEncoding::Gzip;
use tonic::codegen::Service as HttpService;
use tonic_health::ServingStatus;
use tonic_health::server::{HealthReporter, health_reporter};

use super::upload::Upload;
use crate::grpc::DESCRIPTOR;
use crate::grpc::pb::judge_service_server::{JudgeServiceServer, SERVICE_NAME};
use crate::grpc::service::Service;

/// Health answers without a token, so it must not let a stranger make the server buffer much.
const MAX_AUXILIARY_MESSAGE_BYTES: usize = 4 << 10;

/// The methods served. Metrics and logs are labelled with these, never with a client's own words.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Method {
    Judge,
    JudgeStream,
    JudgeText,
    Validate,
    Check,
    Analyze,
    AnalyzeStream,
    HealthCheck,
    HealthWatch,
    Reflection,
    ReflectionAlpha,
    Unknown,
}

impl Method {
    pub fn of(path: &str) -> Method {
        match path {
            "/oxo.v1.JudgeService/Judge" => Method::Judge,
            "/oxo.v1.JudgeService/JudgeStream" => Method::JudgeStream,
            "/oxo.v1.JudgeService/JudgeText" => Method::JudgeText,
            "/oxo.v1.JudgeService/Validate" => Method::Validate,
            "/oxo.v1.JudgeService/Check" => Method::Check,
            "/oxo.v1.JudgeService/Analyze" => Method::Analyze,
            "/oxo.v1.JudgeService/AnalyzeStream" => Method::AnalyzeStream,
            "/grpc.health.v1.Health/Check" => Method::HealthCheck,
            "/grpc.health.v1.Health/Watch" => Method::HealthWatch,
            "/grpc.reflection.v1.ServerReflection/ServerReflectionInfo" => Method::Reflection,
            "/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo" => {
                Method::ReflectionAlpha
            }
            _ => Method::Unknown,
        }
    }
}

type Answering = BoxFuture<'static, Result<Response<Body>, Infallible>>;
type Route = Box<dyn Fn(Request<Upload>) -> Answering + Send + Sync>;

/// Generated services are always ready, so they are called without asking.
fn route<S>(service: S) -> Route
where
    S: HttpService<Request<Upload>, Future = Answering> + Clone + Send + Sync + 'static,
{
    Box::new(move |request| service.clone().call(request))
}

pub(super) struct Routes {
    judge: Route,
    compressing_judge: Route,
    health: Route,
    reflection: Route,
    reflection_alpha: Route,
    reporter: HealthReporter,
}

impl Routes {
    pub async fn new(
        service: Service,
        message_bytes: usize,
    ) -> Result<Routes, tonic_reflection::server::Error> {
        macro_rules! serving {
            ($server:expr, $limit:expr) => {
                $server.accept_compressed(Gzip).max_decoding_message_size($limit)
            };
        }
        let judge = serving!(JudgeServiceServer::new(service), message_bytes);
        let (reporter, health) = health_reporter();
        reporter.set_service_status(SERVICE_NAME, ServingStatus::Serving).await;
        // The two versions of reflection are separate services, and clients differ in which they ask.
        let reflection = || {
            tonic_reflection::server::Builder::configure()
                .register_encoded_file_descriptor_set(DESCRIPTOR)
                .register_encoded_file_descriptor_set(tonic_health::pb::FILE_DESCRIPTOR_SET)
                .register_encoded_file_descriptor_set(tonic_types::pb::FILE_DESCRIPTOR_SET)
        };
        Ok(Routes {
            judge: route(judge.clone()),
            compressing_judge: route(judge.send_compressed(Gzip)),
            health: route(serving!(health, MAX_AUXILIARY_MESSAGE_BYTES)),
            reflection: route(serving!(reflection().build_v1()?, MAX_AUXILIARY_MESSAGE_BYTES)),
            reflection_alpha: route(serving!(
                reflection().build_v1alpha()?,
                MAX_AUXILIARY_MESSAGE_BYTES
            )),
            reporter,
        })
    }

    pub fn call(
        &self,
        method: Method,
        request: Request<Upload>,
    ) -> impl Future<Output = Response<Body>> + use<> {
        // Most clients accept gzip without being asked to, and it costs far more than judging. So
        // only a client that compresses gets compressed replies.
        let is_compressed =
            || request.headers().get("grpc-encoding").is_some_and(|name| name == "gzip");
        let answering = match method {
            Method::HealthCheck | Method::HealthWatch => (self.health)(request),
            Method::Reflection => (self.reflection)(request),
            Method::ReflectionAlpha => (self.reflection_alpha)(request),
            Method::Unknown => {
                let status = Status::unimplemented("no such method; `oxo proto` lists them");
                std::future::ready(Ok(status.into_http())).boxed()
            }
            _ if is_compressed() => (self.compressing_judge)(request),
            _ => (self.judge)(request),
        };
        answering.map(|Ok(response)| response)
    }

    pub async fn stop_serving(&self) {
        for service in ["", SERVICE_NAME] {
            self.reporter.set_service_status(service, ServingStatus::NotServing).await;
        }
    }
}
