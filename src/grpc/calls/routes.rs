//! The methods served: every one that the API's descriptors name.

use std::future::ready;
use std::sync::Arc;

use futures_util::FutureExt;
use http::Uri;
use prost::Message;
use prost_types::{FileDescriptorProto, FileDescriptorSet, MethodDescriptorProto};
use tonic::Status;
use tonic::codec::CompressionEncoding::Gzip;
use tonic::codegen::Service;
use tonic_reflection::pb::v1::server_reflection_server::ServerReflectionServer;

use super::cost;
use super::handler::{Handler, Shared};
use super::health::Health;
use super::reflection::Reflection;
use crate::grpc::messages::DESCRIPTOR;
use crate::grpc::messages::health_pb::health_server::{self, HealthServer};
use crate::grpc::messages::pb::judge_service_server::{self, JudgeServiceServer};
use crate::grpc::transport::{Access, Lifecycle, Route};

/// Health answers without a token, so it must not let a stranger make the server buffer much.
const MAX_AUXILIARY_MESSAGE_BYTES: usize = 4 << 10;
const REFLECTION_V1: &str = "/grpc.reflection.v1.ServerReflection/ServerReflectionInfo";

/// Generated services are always ready, so they are called without asking.
macro_rules! call {
    ($server:expr, $limit:expr, $request:expr) => {
        $server.accept_compressed(Gzip).max_decoding_message_size($limit).call($request)
    };
}

fn descriptors() -> Vec<FileDescriptorProto> {
    use tonic_reflection::pb::{v1, v1alpha};
    let sets = [
        DESCRIPTOR,
        tonic_types::pb::FILE_DESCRIPTOR_SET,
        v1::FILE_DESCRIPTOR_SET,
        v1alpha::FILE_DESCRIPTOR_SET,
    ];
    sets.into_iter()
        .flat_map(|set| FileDescriptorSet::decode(set).expect("the build wrote these").file)
        .collect()
}

/// A route for each method, and one for any other path.
pub(crate) fn routes(
    shared: Shared,
    lifecycle: &Lifecycle,
    message_bytes: usize,
) -> (Vec<Route>, Route) {
    let (files, shared) = (descriptors(), Arc::new(shared));
    let health = Arc::new(Health(lifecycle.clone()));
    let reflection = Arc::new(Reflection::new(&files));
    let route = |service: &str, method: &MethodDescriptorProto| {
        let (path, is_stream) =
            (format!("/{service}/{}", method.name()), method.client_streaming());
        let usual = Route { path, is_stream, ..unknown_method() };
        let limit = MAX_AUXILIARY_MESSAGE_BYTES;
        let (shared, health, reflection) = (shared.clone(), health.clone(), reflection.clone());
        match service {
            judge_service_server::SERVICE_NAME => Route {
                label: method.name().into(),
                message_bytes,
                work_bytes: cost::most_for(method.name()),
                handler: Box::new(move |request, call| {
                    let handler = Handler { shared: Arc::clone(&shared), call: Arc::clone(call) };
                    call!(JudgeServiceServer::new(handler), message_bytes, request)
                }),
                ..usual
            },
            health_server::SERVICE_NAME => Route {
                label: format!("Health{}", method.name()),
                access: if method.server_streaming() { Access::OpenWatch } else { Access::Open },
                message_bytes: limit,
                handler: Box::new(move |request, _| {
                    call!(HealthServer::from_arc(Arc::clone(&health)), limit, request)
                }),
                ..usual
            },
            // Clients differ in which version of reflection they ask, and on the wire the two are one.
            _ => Route {
                label: if service.contains("alpha") { "ReflectionAlpha" } else { "Reflection" }
                    .into(),
                message_bytes: limit,
                handler: Box::new(move |mut request, _| {
                    *request.uri_mut() = Uri::from_static(REFLECTION_V1);
                    call!(ServerReflectionServer::from_arc(Arc::clone(&reflection)), limit, request)
                }),
                ..usual
            },
        }
    };
    let mut routes = Vec::new();
    for file in &files {
        for service in &file.service {
            let name = format!("{}.{}", file.package(), service.name());
            routes.extend(service.method.iter().map(|method| route(&name, method)));
        }
    }
    (routes, unknown_method())
}

fn unknown_method() -> Route {
    let refusal = || Status::unimplemented("no such method; reflection lists them").into_http();
    Route {
        path: String::new(),
        label: "Unknown".into(),
        access: Access::Guarded,
        is_stream: false,
        message_bytes: 0,
        work_bytes: |_| 0,
        handler: Box::new(move |_, _| ready(Ok(refusal())).boxed()),
    }
}
