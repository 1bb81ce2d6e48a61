//! gRPC's reflection protocol. tonic's own server ends the stream at an unknown name, where the
//! protocol answers inside it.

use std::collections::HashMap;
use std::sync::Arc;

use futures_util::stream::{BoxStream, StreamExt, TryStreamExt};
use prost::Message;
use prost_types::{DescriptorProto, EnumDescriptorProto, FileDescriptorProto};
use tonic::{Code, Request, Response, Status, Streaming};
use tonic_reflection::pb::v1::server_reflection_request::MessageRequest;
use tonic_reflection::pb::v1::server_reflection_response::MessageResponse;
use tonic_reflection::pb::v1::{self as pb, ServerReflectionRequest, ServerReflectionResponse};

pub(super) struct Reflection(Arc<Index>);

#[derive(Default)]
struct Index {
    /// Each file's descriptor, by its name.
    files: HashMap<String, Vec<u8>>,
    /// The name of the file that defines each symbol.
    symbols: HashMap<String, String>,
    services: Vec<String>,
}

impl Reflection {
    pub fn new(files: &[FileDescriptorProto]) -> Reflection {
        let mut index = Index::default();
        for file in files {
            let mut symbols = Vec::new();
            for service in &file.service {
                let name = format!("{}.{}", file.package(), service.name());
                symbols.extend(
                    service.method.iter().map(|method| format!("{name}.{}", method.name())),
                );
                symbols.push(name.clone());
                index.services.push(name);
            }
            list_types(file.package(), &file.message_type, &file.enum_type, &mut symbols);
            index
                .symbols
                .extend(symbols.into_iter().map(|symbol| (symbol, file.name().to_owned())));
            index.files.insert(file.name().to_owned(), file.encode_to_vec());
        }
        Reflection(Arc::new(index))
    }
}

fn list_types(
    scope: &str,
    messages: &[DescriptorProto],
    enums: &[EnumDescriptorProto],
    symbols: &mut Vec<String>,
) {
    for listed in enums {
        symbols.push(format!("{scope}.{}", listed.name()));
        for value in &listed.value {
            symbols.extend([
                format!("{scope}.{}", value.name()),
                format!("{scope}.{}.{}", listed.name(), value.name()),
            ]);
        }
    }
    for message in messages {
        let name = format!("{scope}.{}", message.name());
        let members = message
            .field
            .iter()
            .map(|field| field.name())
            .chain(message.oneof_decl.iter().map(|oneof| oneof.name()));
        symbols.extend(members.map(|member| format!("{name}.{member}")));
        list_types(&name, &message.nested_type, &message.enum_type, symbols);
        symbols.push(name);
    }
}

impl Index {
    fn answer(&self, request: Option<&MessageRequest>) -> MessageResponse {
        let error = |code: Code, message: &str| {
            MessageResponse::ErrorResponse(pb::ErrorResponse {
                error_code: code.into(),
                error_message: message.into(),
            })
        };
        let file = match request {
            Some(MessageRequest::FileByFilename(name)) => self.files.get(name),
            Some(MessageRequest::FileContainingSymbol(symbol)) => {
                self.symbols.get(symbol).map(|name| &self.files[name])
            }
            Some(MessageRequest::FileContainingExtension(_)) => None,
            Some(MessageRequest::AllExtensionNumbersOfType(name)) => {
                let none = pb::ExtensionNumberResponse {
                    base_type_name: name.clone(),
                    extension_number: Vec::new(),
                };
                return MessageResponse::AllExtensionNumbersResponse(none);
            }
            Some(MessageRequest::ListServices(_)) => {
                let service = self
                    .services
                    .iter()
                    .map(|name| pb::ServiceResponse { name: name.clone() })
                    .collect();
                return MessageResponse::ListServicesResponse(pb::ListServiceResponse { service });
            }
            None => return error(Code::InvalidArgument, "the request asks for nothing"),
        };
        file.map_or_else(
            || error(Code::NotFound, "no such file or symbol"),
            |file| {
                MessageResponse::FileDescriptorResponse(pb::FileDescriptorResponse {
                    file_descriptor_proto: vec![file.clone()],
                })
            },
        )
    }
}

#[tonic::async_trait]
impl pb::server_reflection_server::ServerReflection for Reflection {
    type ServerReflectionInfoStream = BoxStream<'static, Result<ServerReflectionResponse, Status>>;

    async fn server_reflection_info(
        &self,
        request: Request<Streaming<ServerReflectionRequest>>,
    ) -> Result<Response<Self::ServerReflectionInfoStream>, Status> {
        let index = Arc::clone(&self.0);
        let responses = request.into_inner().map_ok(move |request| ServerReflectionResponse {
            valid_host: request.host.clone(),
            message_response: Some(index.answer(request.message_request.as_ref())),
            original_request: Some(request),
        });
        Ok(Response::new(responses.boxed()))
    }
}
