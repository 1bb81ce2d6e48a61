//! Health and reflection.

use oxo_judge::fuzzing::health_pb;
use prost::Message;
use tonic::Code;
use tonic_reflection::pb::v1 as reflection;

use super::call::Wire;
use crate::common::skipping::done;

pub(super) fn check_health(wire: Wire, is_list: bool, service: u8) {
    let service = ["", "oxo.v1.JudgeService", "oxo.v1.Judge"][usize::from(service % 3)];
    let request = [health_pb::HealthCheckRequest { service: service.into() }.encode_to_vec()];
    if is_list {
        let listed = wire.call::<health_pb::HealthListResponse>(
            "/grpc.health.v1.Health/List",
            4 << 10,
            &request,
        );
        assert!(listed.is_none_or(|(lists, _)| {
            lists[0].statuses.values().map(|health| health.status).eq([1, 1])
        }));
    } else if let Some((found, code)) = wire.call::<health_pb::HealthCheckResponse>(
        "/grpc.health.v1.Health/Check",
        4 << 10,
        &request,
    ) {
        let expected =
            if service == "oxo.v1.Judge" { (None, Code::NotFound) } else { (Some(1), Code::Ok) };
        assert_eq!((found.first().map(|health| health.status), code), expected);
    }
}

/// An unknown symbol is answered inside the stream, which goes on.
pub(super) fn check_reflection(wire: Wire, is_alpha: bool, symbols: [u8; 2]) {
    use reflection::server_reflection_request::MessageRequest;
    use reflection::server_reflection_response::MessageResponse;
    let symbols = symbols.map(|choice| {
        ["oxo.v1.JudgeService.Analyze", "grpc.health.v1.Health", "oxo.v1.Square.row", "oxo.v2"]
            [usize::from(choice % 4)]
    });
    let messages = symbols.map(|symbol| {
        let message_request = Some(MessageRequest::FileContainingSymbol(symbol.into()));
        reflection::ServerReflectionRequest { host: String::new(), message_request }.encode_to_vec()
    });
    let path = format!(
        "/grpc.reflection.v1{}.ServerReflection/ServerReflectionInfo",
        if is_alpha { "alpha" } else { "" }
    );
    let Some((responses, code)) =
        wire.call::<reflection::ServerReflectionResponse>(&path, 4 << 10, &messages)
    else {
        return done();
    };
    let are_known = responses.iter().map(|response| {
        matches!(response.message_response, Some(MessageResponse::FileDescriptorResponse(_)))
    });
    assert!(code == Code::Ok && are_known.eq(symbols.map(|symbol| symbol != "oxo.v2")));
}
