//! The methods served: every one that the API's descriptors name.

use std::future::ready;
use std::sync::Arc;

use futures_util::FutureExt;
use http::{Request, Uri};
use prost::Message;
use prost_types::{FileDescriptorProto, FileDescriptorSet, MethodDescriptorProto};
use tonic::Status;
use tonic::codec::CompressionEncoding::Gzip;
use tonic::codegen::Service;
use tonic_reflection::pb::v1::server_reflection_server::{self, ServerReflectionServer};

use super::cost;
use super::handler::{Handler, Shared};
use super::health::Health;
use super::reflection::Reflection;
use crate::grpc::messages::DESCRIPTOR;
use crate::grpc::messages::health_pb::health_server::{self, HealthServer};
use crate::grpc::messages::pb::judge_service_server::{self, JudgeServiceServer};
use crate::grpc::transport::{Access, Answering, Lifecycle, Route, Upload};

/// Health answers without a token, so it must not let a stranger make the server buffer much.
const MAX_AUXILIARY_MESSAGE_BYTES: usize = 4 << 10;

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
    let (health, reflection) =
        (Arc::new(Health(lifecycle.clone())), Arc::new(Reflection::new(&files)));
    let route = |service: &str, method: &MethodDescriptorProto| {
        let (path, limit) = (format!("/{service}/{}", method.name()), MAX_AUXILIARY_MESSAGE_BYTES);
        let (shared, health, reflection) =
            (Arc::clone(&shared), Arc::clone(&health), Arc::clone(&reflection));
        let is_stream = method.client_streaming();
        match service {
            judge_service_server::SERVICE_NAME => Route {
                path,
                label: method.name().into(),
                access: Access::Guarded,
                is_stream,
                message_bytes,
                work_bytes: cost::most_for(method.name()),
                handler: Box::new(move |request, call| {
                    let handler = Handler { shared: Arc::clone(&shared), call: Arc::clone(call) };
                    call!(JudgeServiceServer::new(handler), message_bytes, request)
                }),
            },
            health_server::SERVICE_NAME => Route {
                path,
                label: format!("Health{}", method.name()),
                access: if method.server_streaming() { Access::OpenWatch } else { Access::Open },
                is_stream,
                message_bytes: limit,
                work_bytes: |_| 0,
                handler: Box::new(move |request, _| {
                    call!(HealthServer::from_arc(Arc::clone(&health)), limit, request)
                }),
            },
            // Clients differ in which version of reflection they ask, and on the wire the two are one.
            _ => Route {
                path,
                label: if service == server_reflection_server::SERVICE_NAME {
                    "Reflection"
                } else {
                    "ReflectionAlpha"
                }
                .into(),
                access: Access::Guarded,
                is_stream,
                message_bytes: limit,
                work_bytes: |_| 0,
                handler: Box::new(move |mut request, _| {
                    *request.uri_mut() = Uri::from_static(
                        "/grpc.reflection.v1.ServerReflection/ServerReflectionInfo",
                    );
                    call!(ServerReflectionServer::from_arc(Arc::clone(&reflection)), limit, request)
                }),
            },
        }
    };
    let mut routes = Vec::new();
    for (file, service) in
        files.iter().flat_map(|file| file.service.iter().map(move |service| (file, service)))
    {
        let name = format!("{}.{}", file.package(), service.name());
        routes.extend(service.method.iter().map(|method| route(&name, method)));
    }
    let handler = Box::new(|request, _: &_| no_such_method(request));
    (
        routes,
        Route {
            path: String::new(),
            label: "Unknown".into(),
            access: Access::Guarded,
            is_stream: false,
            message_bytes: 0,
            work_bytes: |_| 0,
            handler,
        },
    )
}

fn no_such_method(_: Request<Upload>) -> Answering {
    ready(Ok(Status::unimplemented("no such method; reflection lists them").into_http())).boxed()
}
