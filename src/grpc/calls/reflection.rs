//! gRPC's reflection protocol. tonic's own server ends the stream at an unknown name, where the
//! protocol answers inside it.

use std::collections::HashMap;
use std::sync::Arc;

use futures_util::stream::{StreamExt, TryStreamExt};
use prost::Message;
use prost_types::{DescriptorProto, EnumDescriptorProto, FileDescriptorProto};
use tonic::{Code, Request, Response, Streaming};
use tonic_reflection::pb::v1::server_reflection_request::MessageRequest;
use tonic_reflection::pb::v1::server_reflection_response::MessageResponse;
use tonic_reflection::pb::v1::{self as pb, ServerReflectionRequest, ServerReflectionResponse};

use super::{Replies, Reply};

pub(super) struct Reflection(Arc<Index>);

#[derive(Default)]
struct Index {
    /// Each file's descriptor, by its name.
    files: HashMap<String, Vec<u8>>,
    /// The name of the file that defines each symbol.
    symbols: HashMap<String, String>,
    services: Vec<pb::ServiceResponse>,
}

impl Reflection {
    pub fn new(files: &[FileDescriptorProto]) -> Reflection {
        let mut index = Index::default();
        for file in files {
            let mut symbols = types_in(file.package(), &file.message_type, &file.enum_type);
            for service in &file.service {
                let name = format!("{}.{}", file.package(), service.name());
                symbols.extend(service.method.iter().map(|it| format!("{name}.{}", it.name())));
                symbols.push(name.clone());
                index.services.push(pb::ServiceResponse { name });
            }
            index.symbols.extend(symbols.into_iter().map(|it| (it, file.name().to_owned())));
            index.files.insert(file.name().to_owned(), file.encode_to_vec());
        }
        Reflection(Arc::new(index))
    }
}

/// The full names of these types, and of all that is in them.
fn types_in(
    scope: &str,
    messages: &[DescriptorProto],
    enums: &[EnumDescriptorProto],
) -> Vec<String> {
    let mut symbols = Vec::new();
    for listed in enums {
        symbols.push(format!("{scope}.{}", listed.name()));
        for value in &listed.value {
            symbols.push(format!("{scope}.{}", value.name()));
            symbols.push(format!("{scope}.{}.{}", listed.name(), value.name()));
        }
    }
    for message in messages {
        let name = format!("{scope}.{}", message.name());
        symbols.extend(message.field.iter().map(|field| format!("{name}.{}", field.name())));
        symbols.extend(message.oneof_decl.iter().map(|oneof| format!("{name}.{}", oneof.name())));
        symbols.extend(types_in(&name, &message.nested_type, &message.enum_type));
        symbols.push(name);
    }
    symbols
}

impl Index {
    fn answer(&self, request: Option<&MessageRequest>) -> MessageResponse {
        let error = |code: Code, message: &str| {
            let (error_code, error_message) = (code.into(), message.into());
            MessageResponse::ErrorResponse(pb::ErrorResponse { error_code, error_message })
        };
        let file_name = match request {
            Some(MessageRequest::FileByFilename(name)) => Some(name),
            Some(MessageRequest::FileContainingSymbol(symbol)) => self.symbols.get(symbol),
            Some(MessageRequest::FileContainingExtension(_)) => None,
            Some(MessageRequest::AllExtensionNumbersOfType(name)) => {
                let (base_type_name, extension_number) = (name.clone(), Vec::new());
                let none = pb::ExtensionNumberResponse { base_type_name, extension_number };
                return MessageResponse::AllExtensionNumbersResponse(none);
            }
            Some(MessageRequest::ListServices(_)) => {
                let service = self.services.clone();
                return MessageResponse::ListServicesResponse(pb::ListServiceResponse { service });
            }
            None => return error(Code::InvalidArgument, "the request asks for nothing"),
        };
        let Some(file) = file_name.and_then(|name| self.files.get(name)) else {
            return error(Code::NotFound, "no such file or symbol");
        };
        let found = pb::FileDescriptorResponse { file_descriptor_proto: vec![file.clone()] };
        MessageResponse::FileDescriptorResponse(found)
    }
}

#[tonic::async_trait]
impl pb::server_reflection_server::ServerReflection for Reflection {
    type ServerReflectionInfoStream = Replies<ServerReflectionResponse>;

    async fn server_reflection_info(
        &self,
        request: Request<Streaming<ServerReflectionRequest>>,
    ) -> Reply<Self::ServerReflectionInfoStream> {
        let index = Arc::clone(&self.0);
        let responses = request.into_inner().map_ok(move |request| ServerReflectionResponse {
            valid_host: request.host.clone(),
            message_response: Some(index.answer(request.message_request.as_ref())),
            original_request: Some(request),
        });
        Ok(Response::new(responses.boxed()))
    }
}
